package index

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/stamp"
	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/job/unreal/outcome"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
)

// The kinds of rows in the table containers.
const (
	kindPackage   = "package"   // a loose one, with its .uexp and bulk files
	kindContainer = "container" // a .pak, .utoc or .ucas, whose entries are rows of their own
	kindEntry     = "entry"     // it takes no room on disk by itself
	kindGenerated = "generated" // in one of the editor's working folders, and not read
	kindOther     = "other"
)

// An item is a row of the table containers.
type item struct {
	index.Input
	file search.Input // zero unless it is a package, or could not be listed
	kind string
	name string // of a package, or the path of another file; empty if it holds no object
}

func (it *item) isPackage() bool { return it.file.File != nil && it.file.Err == nil }

// project is the files of one input.
type project struct {
	Options
	path       *search.Path
	items      []item
	layout     search.Layout
	localized  map[string][]string // by the lower-case name of the package that they stand in for
	isProject  bool                // there is a .uproject at the top
	overridden int
}

func newProject(o Options) *project {
	return &project{Options: o, path: o.NewPath(), localized: map[string][]string{}}
}

// build lists source, without the output, which may lie in it.
func (p *project) build(source, output string) (index.Build, error) {
	set := sources.FindOn(p.path, []string{source})
	if err := p.requireReadable(set); err != nil {
		return index.Build{}, err
	}
	for file := range set.OnDisk() {
		p.isProject = p.isProject || strings.EqualFold(path.Ext(file.Rel), ".uproject") && !strings.Contains(file.Rel, "/")
	}
	p.overridden = set.Overridden
	p.addDisk(set.Listing, output)
	p.addEntries(set.Listing)
	p.nameItems()
	b := index.Build{
		Engine: engine(), Source: source, Inputs: make([]index.Input, len(p.items)), Shared: p.sharedStamp(), Linker: p.linker, Jobs: p.Jobs,
		Read:     func(_ context.Context, i int) *index.Container { return p.read(&p.items[i]) },
		Pictures: func(i int) index.Pictures { return p.pictures(&p.items[i]) },
	}
	for i := range p.items {
		it := &p.items[i]
		b.Inputs[i] = it.Input
		// A map has new rows when an actor is added, although its file is the same.
		b.Inputs[i].Stamp += xxh3.HashString(fmt.Sprint(it.name, p.implied(it.name)))
	}
	return b, p.requireRoots(source)
}

// requireReadable fails if there is no package, or nothing that was named can be opened.
func (p *project) requireReadable(set *sources.Set) error {
	if err := set.Missing(); err != nil {
		return err
	}
	first := set.Packages[0]
	if !set.IsFile() && slices.ContainsFunc(set.Packages, func(in search.Input) bool { return in.Err == nil }) {
		return nil
	}
	f, err := first.Open(p.Release)
	if err != nil {
		return outcome.WithKeyHint(err)
	}
	return f.Close()
}

// isGenerated reports whether a file is in a folder that the editor fills, where cooked
// copies and autosaves would pass for the project's own packages.
func (p *project) isGenerated(rel string) bool {
	if !p.isProject {
		return false
	}
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(rel)), "/") {
		switch folder {
		case "saved", "intermediate", "deriveddatacache", "binaries":
			return true
		case "content":
			return false
		}
	}
	return false
}

func stemOf(rel string) string { return strings.ToLower(strings.TrimSuffix(rel, path.Ext(rel))) }

// addDisk adds each file on disk once, so that their sizes add up to the input's.
func (p *project) addDisk(listing *search.Listing, output string) {
	packages, owners := map[string]search.Input{}, map[string]int{}
	for _, in := range listing.Packages {
		if in.Container() == "" {
			packages[in.Rel] = in
		}
	}
	for file, isContainer := range listing.OnDisk() {
		if !file.Named && index.IsOutput(file.Path, output) {
			continue
		}
		it := item{Input: index.Input{Path: file.Rel}, file: packages[file.Rel], kind: kindOther}
		paths := []string{file.Path}
		if file.Named {
			paths = append(paths, besideNamed(file.Path)...)
		}
		it.Size, it.Stamp = stamp.Of(paths...)
		switch {
		case p.isGenerated(file.Rel):
			it.kind, it.file = kindGenerated, search.Input{}
		case isContainer || strings.EqualFold(path.Ext(file.Rel), ".ucas"):
			it.kind = kindContainer
		case it.isPackage():
			it.kind, owners[stemOf(file.Rel)] = kindPackage, len(p.items)
		default:
			it.name = file.Rel
		}
		p.items = append(p.items, it)
	}
	p.joinCompanions(owners)
}

// joinCompanions makes each .uexp and bulk file a part of its package, whose item owners has by stem.
func (p *project) joinCompanions(owners map[string]int) {
	for i := range p.items {
		it := &p.items[i]
		stem, isCompanion := search.CompanionOf(it.Path)
		if at, owned := owners[strings.ToLower(stem)]; owned && isCompanion && it.kind == kindOther {
			owner := &p.items[at]
			owner.Size, owner.Stamp = owner.Size+it.Size, owner.Stamp+it.Stamp
			it.kind = ""
		}
	}
	p.items = slices.DeleteFunc(p.items, func(it item) bool { return it.kind == "" })
}

// besideNamed returns the files that would go with a package or a .utoc. They need not exist.
func besideNamed(name string) (paths []string) {
	at := upk.Place{Path: name}
	if !strings.EqualFold(filepath.Ext(name), ".utoc") {
		for _, extension := range append(upk.BulkExtensions(), ".uexp") {
			paths = append(paths, at.Sibling(extension).Path)
		}
		return paths
	}
	for part := at.Sibling(".ucas").Path; ; part = at.Sibling(fmt.Sprintf("_s%d.ucas", len(paths))).Path {
		if _, err := os.Stat(part); err != nil {
			return paths
		}
		paths = append(paths, part)
	}
}

// addEntries adds what the containers hold. A patch can change any entry, so all share one stamp.
func (p *project) addEntries(listing *search.Listing) {
	if len(listing.Containers) == 0 {
		return
	}
	var shared uint64
	for i := range p.items {
		if p.items[i].kind == kindContainer {
			shared += p.items[i].Stamp
		}
	}
	add := func(in search.Input, it item, siblings ...string) {
		if in.Container() == "" || p.isGenerated(in.Rel) {
			return
		}
		it.Input, it.kind = index.Input{Path: in.Rel, Stamp: shared, Unpacked: in.EntrySize("")}, kindEntry
		if in.Rel == in.Path { // the container was named itself
			it.Path = filepath.Base(in.Container()) + "/" + in.Rel
		}
		for _, extension := range siblings {
			it.Unpacked += in.EntrySize(extension)
		}
		p.items = append(p.items, it)
	}
	siblings := append(upk.BulkExtensions(), ".uexp")
	for _, in := range listing.Packages {
		add(in, item{file: in}, siblings...)
	}
	for _, in := range listing.Others() {
		add(in, item{name: strings.TrimPrefix(in.GamePath(), "/")})
	}
}

// nameItems names the packages, and notes what those names tell.
func (p *project) nameItems() {
	for i := range p.items {
		it := &p.items[i]
		if !it.isPackage() {
			continue
		}
		it.name = p.path.Name(it.file.File)
		p.layout.Add(it.name)
		// /Game/L10N/fr/UI/Logo stands in for /Game/UI/Logo.
		mount := search.Mount(it.name)
		if below, ok := strings.CutPrefix(strings.ToLower(it.name[len(mount):]), "/l10n/"); ok {
			_, rest, _ := strings.Cut(below, "/")
			key := strings.ToLower(mount) + "/" + rest
			p.localized[key] = append(p.localized[key], it.name)
		}
	}
}

// An impliedReference is one that the engine follows by names alone.
type impliedReference struct{ to, kind string }

func (p *project) implied(name string) (all []impliedReference) {
	for _, owned := range p.layout.OwnedBy(name) {
		all = append(all, impliedReference{owned.Name, string(owned.How)})
	}
	for _, variant := range p.localized[strings.ToLower(name)] {
		all = append(all, impliedReference{variant, "localized"})
	}
	return all
}

// matches reports whether a pattern fits a package's name or file, the last part of either, or a folder above.
func (it *item) matches(pattern glob.Pattern) bool {
	for _, name := range []string{it.name, it.Path} {
		if pattern.Match(path.Base(name)) {
			return true
		}
		for ; name != "." && name != "/"; name = path.Dir(name) {
			if pattern.Match(name) || pattern.Match(name+"/") {
				return true
			}
		}
	}
	return false
}

// requireRoots fails for a mistyped root, which would make all that it needs look unused.
func (p *project) requireRoots(source string) error {
	for _, pattern := range p.Roots {
		if !slices.ContainsFunc(p.items, func(it item) bool { return it.isPackage() && it.matches(pattern) }) {
			return fmt.Errorf("%s: no package matches the root %q", source, pattern.String())
		}
	}
	return nil
}

func (p *project) noteLeftOut(r status.Reporter) {
	outcome.NoteOverridden(r, p.overridden)
	generated := 0
	for i := range p.items {
		if p.items[i].kind == kindGenerated {
			generated++
		}
	}
	if generated > 0 {
		r.Notef("%s in Saved, Intermediate, Binaries or DerivedDataCache counted on disk, but not read", textfmt.Count(generated, "file"))
	}
}

func (p *project) linker(files []index.FileRow) func(key string, from index.FileRow) int64 {
	byInput := make(map[string]int64, len(files))
	for _, f := range files {
		byInput[f.Input] = f.Row
	}
	rows, byName := make(map[*search.File]int64, len(files)), make(map[string]int64, len(files))
	for i := range p.items {
		if it := &p.items[i]; it.isPackage() {
			rows[it.file.File] = byInput[strings.ToValidUTF8(it.Path, "\uFFFD")]
		}
	}
	return func(name string, _ index.FileRow) int64 {
		row, known := byName[name]
		if !known {
			if file, err := p.path.Find(name); err == nil {
				row = rows[file]
			}
			// Before UE4, Core and Engine are what /Engine is since.
			if row == 0 && (p.layout.LacksMount(name) || upk.IsHashName(name) || name == "core" || name == "engine") {
				row = index.Unchecked
			}
			byName[name] = row
		}
		return row
	}
}
