// Package deps works out which Unreal packages need which, and prints the graph.
package deps

import (
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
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

	scan    *scan
	users   []Link
	reached bool
	parent  *Package // through which it is nearest to a root
}

// Link leads to a neighbour. A soft reference is a path that is loaded on
// request; a hard one is an import, loaded with the package that has it.
type Link struct {
	*Package
	Soft bool
}

// Unresolved is an import that would fail to load.
type Unresolved struct {
	Importer    *Package
	Class, Path string
	Reason      string
}

// A graph is what can be reached from some roots.
type graph struct {
	Roots      []*Package
	Packages   []*Package // nearest first
	Unresolved []Unresolved
	Problems   []error // damage in the files that were read
	Partial    int     // cooked packages whose soft references are not all known

	options  Options
	path     search.Path
	progress *status.Progress
	byFile   map[*search.File]*Package
	byName   map[string]*Package
}

func (g *graph) addRoot(p *Package) {
	if !p.reached {
		p.reached = true
		g.Roots = append(g.Roots, p)
	}
}

func (g *graph) inFile(file *search.File) *Package {
	if g.byFile[file] == nil {
		g.byFile[file] = &Package{Name: g.path.Name(file), File: file, Status: Found}
	}
	return g.byFile[file]
}

func (g *graph) named(name string) *Package {
	key := strings.ToLower(name)
	if known := g.byName[key]; known != nil {
		return known
	}
	p := &Package{Name: name, Status: NotFound}
	if upk.IsNativePackage(name) {
		p.Status = Native
	} else if file, err := g.path.Find(name); err == nil {
		p = g.inFile(file)
		if strings.HasPrefix(name, "/") {
			p.Name = name // outside a project, only its users know a file's whole name
		}
	}
	g.byName[key] = p
	return p
}

// follow finds all that the roots lead to, a level at a time.
func (g *graph) follow() {
	if g.options.Reverse {
		g.findUsers()
	}
	level := g.Roots
	g.read(level)
	for depth := 0; len(level) > 0; depth++ {
		g.Packages = append(g.Packages, level...)
		if depth > 0 && depth == g.options.Depth {
			return
		}
		next := g.link(level)
		g.read(next)
		if g.options.checks() {
			g.check(level)
		}
		level = next
	}
}

// read scans the packages that have a file and have not been scanned.
func (g *graph) read(packages []*Package) {
	unread := slices.DeleteFunc(slices.Clone(packages), func(p *Package) bool { return p.File == nil || p.scan != nil })
	work := func(p *Package) (*Package, error) {
		p.scan = g.options.scan(p.File, g.options.checks())
		return p, p.scan.err
	}
	for p, err := range parallel.Map(0, slices.Values(unread), work) {
		if err != nil {
			g.Problems = append(g.Problems, err)
		}
		if p.scan.unreadable {
			p.Status = Unreadable
		}
		if p.scan.partial {
			g.Partial++
		}
		g.progress.Add(1)
	}
}

// link gives a level its links, and returns the packages that they reach first.
func (g *graph) link(level []*Package) (next []*Package) {
	for _, p := range level {
		p.Links = p.users
		if !g.options.Reverse {
			p.Links = g.needs(p)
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

func (g *graph) needs(p *Package) (links []Link) {
	if p.scan == nil {
		return nil
	}
	places := map[*Package]int{} // several names can lead to one file
	for _, n := range p.scan.needs {
		to := g.named(n.name)
		switch i, linked := places[to]; {
		case to == p: // its paths to its own objects say nothing, nor does a native package's import of itself
		case linked:
			links[i].Soft = links[i].Soft && n.soft
		default:
			places[to], links = len(links), append(links, Link{to, n.soft})
		}
	}
	return links
}

func (g *graph) findUsers() {
	var all []*Package
	for _, file := range g.path.Files() {
		all = append(all, g.inFile(file))
	}
	g.read(all)
	for _, user := range all {
		for _, to := range g.needs(user) {
			to.users = append(to.users, Link{user, to.Soft})
		}
	}
}

func (g *graph) check(level []*Package) {
	for _, p := range level {
		if p.scan == nil {
			continue
		}
		for _, n := range p.scan.needs {
			from := g.named(n.name)
			for _, m := range n.imports {
				if reason := whyUnresolved(m, from); reason != "" {
					g.Unresolved = append(g.Unresolved, Unresolved{p, m.class, n.name + "." + m.path, reason})
				}
			}
		}
	}
}
