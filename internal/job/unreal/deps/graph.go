// Package deps works out which Unreal packages need which, and prints the graph.
// [Build] gives the graph as data.
package deps

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
)

// Status says what became of the search for a package.
type Status string

// The values are those of the JSON output.
const (
	Found      Status = "found"
	NotFound   Status = "missing"
	Native     Status = "native"
	Unreadable Status = "unreadable"
)

// Package is a node of the graph.
type Package struct {
	Name   string
	File   *search.File // nil unless Found or Unreadable
	Status Status
	Links  []Link // what it needs, or in a reverse graph who uses it
	// Unchecked is set if it is NotFound, and so is all of its mount.
	Unchecked bool

	scan    *scan
	users   []Link
	named   bool // the user named its file
	reached bool
	parent  *Package // through which it is nearest to a root
}

// Link leads to a neighbour. A soft reference is a path that is loaded on
// request; a hard one is an import, loaded with the package that has it.
type Link struct {
	*Package
	Soft bool
	// Owned is set between a map and a package that it owns without listing it.
	Owned search.Ownership
}

// UncheckedMount is a mount, such as /Engine, that packages refer to and that is not on the search path.
type UncheckedMount struct {
	Name     string
	Packages int
}

// Unresolved is an import that would fail to load.
type Unresolved struct {
	Importer    *Package
	Class, Path string
	Reason      string
}

// Graph is what can be reached from some roots. Its files are closed.
type Graph struct {
	Roots      []*Package
	Packages   []*Package // nearest first
	Unresolved []Unresolved
	Unchecked  []UncheckedMount // by name
	Reverse    bool             // links lead to users
	Partial    int              // cooked packages whose soft references are not all known
}

func (b *builder) addRoot(p *Package) {
	if !p.reached {
		p.reached = true
		b.Roots = append(b.Roots, p)
	}
}

func (b *builder) inFile(file *search.File) *Package {
	if b.byFile[file] == nil {
		b.byFile[file] = &Package{Name: b.path.Name(file), File: file, Status: Found}
	}
	return b.byFile[file]
}

func (b *builder) named(name string) *Package {
	key := strings.ToLower(name)
	if known := b.byName[key]; known != nil {
		return known
	}
	p := &Package{Name: name, Status: NotFound}
	if upk.IsNativePackage(name) {
		p.Status = Native
	} else if file, err := b.path.Find(name); err == nil {
		p = b.inFile(file)
		if strings.HasPrefix(name, "/") {
			p.Name = name // outside a project, only its users know a file's whole name
		}
	} else {
		p.Unchecked = b.layout.LacksMount(name)
	}
	b.byName[key] = p
	return p
}

// follow finds all that the roots lead to, a level at a time.
func (b *builder) follow(ctx context.Context) error {
	if b.Reverse {
		b.findUsers(ctx)
	}
	level := b.Roots
	b.read(ctx, level)
	for depth := 0; len(level) > 0 && ctx.Err() == nil; depth++ {
		b.Packages = append(b.Packages, level...)
		if depth > 0 && depth == b.options.Depth {
			break
		}
		next := b.link(level)
		b.read(ctx, next)
		if b.options.checks() && ctx.Err() == nil {
			b.check(level)
		}
		level = next
	}
	return ctx.Err()
}

// read scans the packages that have a file and have not been scanned. It stops early if ctx ends.
func (b *builder) read(ctx context.Context, packages []*Package) {
	unread := slices.DeleteFunc(slices.Clone(packages), func(p *Package) bool { return p.File == nil || p.scan != nil })
	work := func(p *Package) (*Package, error) {
		p.scan = b.options.scan(search.Input{File: p.File, Named: p.named})
		return p, ctx.Err()
	}
	for p, err := range parallel.Map(b.options.Jobs, slices.Values(unread), work) {
		switch {
		case err != nil:
			return
		case p.scan.unreadable:
			p.Status = Unreadable
			b.outcome.NotOpened(p.File, p.scan.err)
		case p.scan.err != nil:
			b.outcome.Damaged(p.File.Label(), p.scan.err)
		}
		b.outcome.Unnamed(p.scan.unnamed)
		if p.scan.partial {
			b.Partial++
		}
		b.progress.Add(1)
	}
}

// link gives a level its links, and returns the packages that they reach first.
func (b *builder) link(level []*Package) (next []*Package) {
	for _, p := range level {
		p.Links = p.users
		if !b.options.Reverse {
			p.Links = b.needs(p)
		}
		for _, to := range p.Links {
			if !to.reached {
				to.reached, to.parent = true, p
				next = append(next, to.Package)
			}
		}
	}
	return next
}

func (b *builder) needs(p *Package) (links []Link) {
	if p.scan == nil {
		return nil
	}
	places := map[*Package]int{} // several names can lead to one file
	for _, owned := range b.layout.OwnedBy(p.Name) {
		to := b.named(owned.Name)
		if _, linked := places[to]; !linked && to.File != nil {
			places[to], links = len(links), append(links, Link{Package: to, Owned: owned.How})
		}
	}
	for _, n := range p.scan.needs {
		to := b.named(n.name)
		switch i, linked := places[to]; {
		case to == p: // a package that refers to itself gets no link
		case linked:
			links[i].Soft = links[i].Soft && n.soft
		default:
			places[to], links = len(links), append(links, Link{Package: to, Soft: n.soft})
		}
	}
	return links
}

func (b *builder) findUsers(ctx context.Context) {
	var all []*Package
	for _, file := range b.path.Files() {
		all = append(all, b.inFile(file))
	}
	b.read(ctx, all)
	for _, user := range all {
		for _, to := range b.needs(user) {
			to.users = append(to.users, Link{user, to.Soft, to.Owned})
		}
	}
}

func (b *builder) check(level []*Package) {
	for _, p := range level {
		if p.scan == nil {
			continue
		}
		for _, n := range p.scan.needs {
			from := b.named(n.name)
			for _, m := range n.imports {
				if reason := whyUnresolved(m, from); reason != "" {
					b.Unresolved = append(b.Unresolved, Unresolved{p, m.class, n.name + "." + m.path, reason})
				}
			}
		}
	}
}

// countUnchecked sums up the packages of absent mounts.
func (g *Graph) countUnchecked() {
	byKey := map[string]UncheckedMount{}
	for _, p := range g.Packages {
		if mount := search.Mount(p.Name); p.Unchecked && p.parent != nil {
			key := strings.ToLower(mount)
			byKey[key] = UncheckedMount{mount, byKey[key].Packages + 1}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		g.Unchecked = append(g.Unchecked, byKey[key])
	}
}
