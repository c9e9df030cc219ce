package inspect

import (
	"context"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unreal/deps"
)

// DependencyOptions say where to look for packages, and how far to go.
type DependencyOptions struct {
	// SearchPath has folders and containers, each perhaps with its mount point: /Game=Content.
	// Without it, packages are looked for around the input.
	SearchPath []string
	Reverse    bool // find what uses the input, and not what it needs
	HardOnly   bool // leave out soft references
	Depth      int  // levels to follow; zero is all
}

// Graph is the outcome of [Unreal.Dependencies].
type Graph struct {
	Packages     []Package // the inputs, and then the others, nearest first
	Dependencies []Dependency
	Unresolved   []UnresolvedImport
}

// Package is a node of a [Graph].
type Package struct {
	Name string // such as /Game/Maps/Harbour
	File string // empty unless one was found
	// Status is "found", "missing", "unreadable", or "native" for one that is code.
	Status string
	Root   bool // it is one of the inputs
}

// Dependency says that the package named From needs the one named To, in a reverse graph too.
type Dependency struct {
	From, To string
	Soft     bool // To is loaded on request, and not with From
}

// UnresolvedImport is an import that would fail to load.
type UnresolvedImport struct {
	Package     string // that has the import
	Class, Path string
	Reason      string // for people
}

// Dependencies returns the packages that an input needs, directly or not. The input
// may also be the name of a package on the search path. If only some packages could
// not be read, both a graph and an error are returned.
func (u Unreal) Dependencies(ctx context.Context, input string, o DependencyOptions) (*Graph, error) {
	hints, err := u.hints()
	if err != nil {
		return nil, err
	}
	r := &reporter{warn: u.Warn}
	options := deps.Options{Hints: hints, Path: o.SearchPath, Reverse: o.Reverse, HardOnly: o.HardOnly, Depth: o.Depth, Jobs: u.Jobs}
	found, err := deps.Build(ctx, []string{input}, options, r)
	if err != nil {
		return nil, r.finish(err)
	}
	if found.Partial > 0 {
		r.Warnf("soft references may be missing from %s whose properties could not all be read", textfmt.Count(found.Partial, "cooked package"))
	}
	return graphOf(found), r.finish(nil)
}

func graphOf(found *deps.Graph) *Graph {
	g, isRoot := new(Graph), map[*deps.Package]bool{}
	for _, p := range found.Roots {
		isRoot[p] = true
	}
	for _, p := range found.Packages {
		node := Package{Name: p.Name, Status: string(p.Status), Root: isRoot[p]}
		if p.File != nil {
			node.File = p.File.String()
		}
		g.Packages = append(g.Packages, node)
		for _, link := range p.Links {
			d := Dependency{p.Name, link.Name, link.Soft}
			if found.Reverse {
				d.From, d.To = d.To, d.From
			}
			g.Dependencies = append(g.Dependencies, d)
		}
	}
	for _, u := range found.Unresolved {
		g.Unresolved = append(g.Unresolved, UnresolvedImport{u.Importer.Name, u.Class, u.Path, u.Reason})
	}
	return g
}
