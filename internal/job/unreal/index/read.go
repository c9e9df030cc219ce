package index

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/job/unreal/deps"
	"github.com/assetlens/assetlens/internal/job/unreal/outcome"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

const redirectorClass = "ObjectRedirector"

// unknownVersion is the format of a package that cannot be read. Zero marks the files that are no packages.
const unknownVersion = -1

// rows is the rows of one file while they are gathered. Its first object stands for the file.
type rows struct{ index.File }

// read summarises an item. A package that cannot be opened keeps its name and size, so that
// references to it are not taken for broken ones.
func (p *project) read(it *item) *index.Container {
	c := &index.Container{Kind: it.kind}
	if it.name == "" {
		return c
	}
	r := rows{index.File{Name: it.name, Key: strings.ToLower(it.name)}}
	r.Objects = []index.Object{{Name: path.Base(it.name), Type: "Unreadable", Size: it.Size + it.Unpacked, Owner: -1}}
	switch {
	case it.file.File == nil:
		r.Objects[0].Type, r.Objects[0].Decoded = strings.TrimSpace("File "+strings.ToLower(path.Ext(it.name))), true
	case it.file.Err != nil:
		c.Problems, c.Retry = []error{notOpened(it.file, it.file.Err)}, true
	default:
		c.UsesShared, r.Format = true, unknownVersion
		c.Problems, c.Retry = p.readPackage(it, &r)
		p.addNamed(it, &r)
	}
	c.Files = []index.File{r.File}
	return c
}

// notOpened words an error. The entries of a locked container all get the same words, which are shown once.
func notOpened(in search.Input, err error) error {
	if in.Container() != "" && new(outcome.Locked).Add(in.Container(), err) {
		for errors.Unwrap(err) != nil {
			err = errors.Unwrap(err)
		}
		err = fmt.Errorf("%s: packages could not be read: %w", in.Container(), err)
	}
	return errors.New(status.WithAdvice(err.Error(), outcome.WithKeyHint(err)))
}

// readPackage returns the package's problems, and whether another run might not have them.
func (p *project) readPackage(it *item, r *rows) (problems []error, retry bool) {
	defer profile.Begin(profile.Decode).End()
	pkg, err := outcome.Open(it.file, p.Hints, upk.CompanionExtensions()...)
	if err != nil {
		return []error{notOpened(it.file, err)}, true
	}
	defer pkg.Close()
	r.EngineVersion, r.Format, r.TypeTrees = pkg.Engine(), int64(pkg.Number()), !pkg.Unversioned()
	a := newAssets(pkg, p.Mappings)
	defer a.close()
	if pkg.Has(wire.Engine4) {
		a.describe(&r.Objects[0])
	} else {
		a.list(r)
	}
	if pkg.LacksExportData() {
		pkg.Damaged(upk.ErrNoExportData)
	}
	p.addReferences(pkg.File, r)

	var list index.ProblemList
	run := outcome.New(&list)
	run.Report(pkg)
	_ = run.Finish() // it fails only if no package was done
	// What a name table refers to depends on the other files, which only a container's stamp covers.
	return list.Problems, pkg.Unnamed != nil || !r.Objects[0].Decoded && it.kind == kindPackage
}

func (r *rows) refer(to, kind, class string) {
	r.Externals = append(r.Externals, index.External{Path: to, Key: strings.ToLower(to)})
	reference := index.Reference{Pointer: index.Pointer{FileID: int32(len(r.Externals))}, Field: kind, Type: class}
	r.Objects[0].References = append(r.Objects[0].References, reference)
}

func (p *project) addReferences(f *upk.File, r *rows) {
	references, partial := deps.References(f, p.Hints)
	r.Objects[0].Decoded = !partial
	seen := map[string]bool{r.Key: true}
	add := func(to, kind, class string) {
		if key := strings.ToLower(to); !seen[key] && !upk.IsNativePackage(to) {
			seen[key] = true
			r.refer(to, kind, class)
		}
	}
	for _, reference := range references {
		switch {
		case reference.Soft:
			add(reference.Package, "soft", "")
		case r.Objects[0].Type == redirectorClass:
			add(reference.Package, "redirect", reference.Class)
		default:
			add(reference.Package, "hard", reference.Class)
		}
	}
	// A soft path is stored as names, so the name table shows those that could not be decoded.
	for i := 0; partial && i < len(f.Names.Entries); i++ {
		if name, _, _ := strings.Cut(f.Names.Entries[i].Text, "."); strings.HasPrefix(name, "/") && p.find(name) != nil {
			add(name, "named", "")
		}
	}
}

// addNamed adds what follows from names: the packages that this one owns, and whether it is a root.
func (p *project) addNamed(it *item, r *rows) {
	for _, implied := range p.implied(it.name) {
		r.refer(implied.to, implied.kind, "")
	}
	owner, _ := search.Owner(it.name)
	isMap := owner == "" && strings.EqualFold(path.Ext(it.Path), ".umap") && r.Objects[0].Type != redirectorClass ||
		slices.ContainsFunc(r.Objects[1:], func(o index.Object) bool { return o.Type == "Level" || o.Type == "World" })
	if len(p.Roots) == 0 && isMap || slices.ContainsFunc(p.Roots, it.matches) {
		r.Roots = index.Roots{{Kind: "root", Name: it.name}}
		if isMap {
			r.Roots[0].Kind = "map"
		}
	}
}
