package index

import (
	"cmp"
	"slices"
)

// Match is an object that a question or a chain names.
type Match struct {
	Container string `json:"input"`
	File      string `json:"file"`
	ID        int64  `json:"id"`
	Type      string `json:"type"`
	Name      string `json:"name"` // for a component without one, its GameObject's
	Size      int64  `json:"size"`

	row, file int64
	inPackage bool // see Engine.Packages
}

// Step is an object on a chain, and its field that leads to the next.
type Step struct {
	Match
	Field string `json:"field,omitempty"`
}

// Chain is a shortest path of references from a root to an object.
type Chain struct {
	root
	Labels []string `json:"labels,omitempty"` // of the root's address
	Steps  []Step   `json:"steps"`            // the last is the object itself
}

type root struct {
	// Kind is asset, resource, scene or settings, or for packages map or root; or unreferenced, for the far
	// end of a chain to an object that no root leads to.
	Kind    string `json:"rootKind"`
	Root    string `json:"root"`
	Address string `json:"address,omitempty"`
}

// Rules are what an engine adds to the search for roots. The zero value adds nothing.
type Rules struct {
	// PreloadClasses list whatever is in the build already, so they are no reason for it.
	PreloadClasses []int32
	// IsSettings reports whether every object of the named file is a root.
	IsSettings func(file string) bool
}

// graph is the references of an index. It keeps the roots in memory, since a
// search from a common shader can visit half of the build.
type graph struct {
	*DB
	rules    Rules
	assets   map[int64][]root // by object
	scenes   map[int64]string // by file
	settings map[int64]bool   // by file
	catalogs bool
}

func (db *DB) graph(rules Rules) graph {
	g := graph{db, rules, map[int64][]root{}, map[int64]string{}, map[int64]bool{}, db.hasCatalogs()}
	for row := range db.rows("SELECT object, kind, name FROM assets ORDER BY name") {
		g.assets[row.ColumnInt64(0)] = append(g.assets[row.ColumnInt64(0)], root{Kind: row.ColumnText(1), Root: row.ColumnText(2)})
	}
	for row := range db.rows("SELECT id, name FROM scene_view") {
		g.scenes[row.ColumnInt64(0)] = row.ColumnText(1)
	}
	for row := range db.rows("SELECT id, name FROM serialized_files") {
		if rules.IsSettings != nil && rules.IsSettings(row.ColumnText(1)) {
			g.settings[row.ColumnInt64(0)] = true
		}
	}
	return g
}

// link is an object that the search has reached, with its field that points at the next one toward the target.
type link struct {
	row, file int64
	field     string
	next      *link
}

// why returns a chain from each root that leads to the target, shortest first.
// It stops at limit, and reports whether there are more.
func (g graph) why(target Match, limit int) (chains []Chain, more bool) {
	met, found := map[int64]bool{target.row: true}, map[root]bool{}
	var last *link
	for queue := []*link{{row: target.row, file: target.file}}; len(queue) > 0 && g.err == nil; queue = queue[1:] {
		last = queue[0]
		for _, r := range g.rootsOf(last) {
			chain := g.chainFrom(r, last.file)
			if found[chain.root] {
				continue
			}
			if len(chains) == limit {
				return chains, true
			}
			chain.Steps = g.steps(last)
			found[chain.root], chains = true, append(chains, chain)
		}
		for _, referrer := range g.referrers(last) {
			if !met[referrer.row] {
				met[referrer.row], queue = true, append(queue, referrer)
			}
		}
	}
	if len(chains) == 0 {
		chains = append(chains, Chain{root: root{Kind: "unreferenced"}, Steps: g.steps(last)})
	}
	return chains, false
}

// chainFrom returns a chain without steps. Its address tells apart roots of several bundles that have one name, such as 0.
func (g graph) chainFrom(r root, file int64) Chain {
	if !g.catalogs {
		return Chain{root: r}
	}
	var row int64
	r.Address, row = g.addressOf(r, file)
	return Chain{root: r, Labels: g.labelsOf(row)}
}

func (g graph) rootsOf(l *link) []root {
	roots := slices.Clip(g.assets[l.row])
	if name, isScene := g.scenes[l.file]; isScene {
		return append(roots, root{Kind: "scene", Root: name})
	}
	if g.settings[l.file] {
		return append(roots, root{Kind: "settings", Root: g.object(l.row).Type})
	}
	return roots
}

// referrers returns the objects that point at one. Preload tables are left out.
func (g graph) referrers(to *link) []*link {
	// All of a scene loads, so what refers to one of its objects adds nothing.
	if _, inScene := g.scenes[to.file]; inScene {
		return nil
	}
	var links []*link
	for row := range g.rows(`SELECT object, serialized_file, property_path, type FROM refs CROSS JOIN objects ON id = object
		WHERE referenced_object = ?`, to.row) {
		if !slices.Contains(g.rules.PreloadClasses, int32(row.ColumnInt64(3))) {
			links = append(links, &link{row.ColumnInt64(0), row.ColumnInt64(1), row.ColumnText(2), to})
		}
	}
	slices.SortFunc(links, func(a, b *link) int {
		return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(len(a.field), len(b.field)), cmp.Compare(a.field, b.field))
	})
	return links
}

func (g graph) steps(from *link) []Step {
	var steps []Step
	for l := from; l != nil; l = l.next {
		steps = append(steps, Step{g.object(l.row), l.field})
	}
	return steps
}
