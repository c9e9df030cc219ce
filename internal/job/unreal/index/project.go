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
	kindGenerated = "generated" // made by the editor or the cooker inside a project, and not read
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
	byName     map[string]*search.File // the packages of UE4 and later, in lower case
	localized  map[string][]string     // by the lower-case name of the package that they stand in for
	source     string
	projects   []string // the folders below source that have a .uproject, each with a closing slash unless it is source
	overridden int
	namesakes  []string // the paths of packages whose name an earlier one has
}

func newProject(o Options) *project {
	return &project{Options: o, path: o.NewPath(), byName: map[string]*search.File{}, localized: map[string][]string{}}
}

// build lists source, without the output, which may lie in it.
func (p *project) build(source, output string) (index.Build, error) {
	source = folderOfProject(source)
	set := sources.FindOn(p.path, []string{source})
	if err := p.requireReadable(set); err != nil {
		return index.Build{}, err
	}
	p.source, p.projects = source, projectsIn(set.Listing)
	p.addDisk(set.Listing, output)
	p.addEntries(set.Listing)
	p.nameItems()
	if !slices.ContainsFunc(p.items, func(it item) bool { return it.file.File != nil }) {
		return index.Build{}, fmt.Errorf("%s: the project has no packages in its Content or Plugins folder", source)
	}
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
		isContainer = isContainer || strings.EqualFold(path.Ext(file.Rel), ".ucas")
		_, isCompanion := search.CompanionOf(file.Rel)
		switch {
		case p.isGenerated(file.Rel, isContainer || isCompanion || it.file.File != nil):
			it.kind, it.file = kindGenerated, search.Input{}
		case isContainer:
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
		for _, extension := range upk.CompanionExtensions() {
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
		if in.Container() == "" || p.isGenerated(in.Rel, true) {
			return
		}
		it.Input, it.kind = index.Input{Path: in.Rel, Stamp: shared, Unpacked: in.EntrySize("")}, kindEntry
		if in.Rel == in.Path { // the container was named itself
			it.Path = filepath.Base(in.Container()) + "/" + in.Rel
		}
		for _, extension := range siblings {
			it.Unpacked += in.EntrySize(extension)
		}
		p.items, p.overridden = append(p.items, it), listing.Overridden
	}
	siblings := upk.CompanionExtensions()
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
		if key := strings.ToLower(it.name); p.byName[key] != nil {
			p.namesakes = append(p.namesakes, it.Path)
		} else if strings.HasPrefix(key, "/") {
			p.byName[key] = it.file.File
		}
		// /Game/L10N/fr/UI/Logo stands in for /Game/UI/Logo.
		mount := search.Mount(it.name)
		if below, ok := strings.CutPrefix(strings.ToLower(it.name[len(mount):]), "/l10n/"); ok {
			_, rest, _ := strings.Cut(below, "/")
			key := strings.ToLower(mount) + "/" + rest
			p.localized[key] = append(p.localized[key], it.name)
		}
	}
}

// note says what was left out, and what had to be chosen.
func (p *project) note(r status.Reporter) {
	outcome.NoteOverridden(r, p.overridden)
	generated := 0
	for i := range p.items {
		if p.items[i].kind == kindGenerated {
			generated++
		}
	}
	if generated > 0 {
		r.Notef("%s counted on disk, but not read: the editor's working folders, and builds inside the project", textfmt.Count(generated, "file"))
	}
	if len(p.namesakes) > 0 {
		r.Warnf("references do not lead to %s whose name another has too, starting with %s; name one project or build at a time",
			textfmt.Count(len(p.namesakes), "package"), textfmt.Safe(p.namesakes[0]))
	}
}
