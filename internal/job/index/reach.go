package index

import (
	"path"
	"slices"
	"strings"
)

// namedRoot is an object that a bundle or a player lists by name, or a scene.
type namedRoot struct {
	file, object, size int64 // a scene has only a file
	typeName, script   string
}

// rootSet is the roots of one name in one place: an asset with its sub-assets, in stored order.
type rootSet struct {
	place string // the path of the bundle or the player's file that lists them
	roots []namedRoot
	used  *usage // once it is known
}

// rootKey has no bundle for a resource or a scene of the player.
type rootKey struct{ bundle, name string }

type namedRoots map[rootKey][]*rootSet

const namedRootsQuery = `SELECT containers.path, file.name, roots.kind, roots.name, externals.target, target.id, target.size, types.name,
	(SELECT class_name FROM refs CROSS JOIN monoscripts ON monoscripts.id = referenced_object
	 WHERE types.name = 'MonoBehaviour' AND refs.object = target.id AND property_path = 'm_Script')
	FROM roots CROSS JOIN objects AS owner ON owner.id = roots.object CROSS JOIN serialized_files AS file ON file.id = owner.serialized_file
	CROSS JOIN containers ON containers.id = file.container CROSS JOIN externals ON externals.id = roots.external
	LEFT JOIN objects AS target ON roots.kind != 'scene' AND target.serialized_file = externals.target AND target.object_id = roots.path_id
	LEFT JOIN types ON types.id = target.type
	WHERE externals.target IS NOT NULL AND (roots.kind = 'scene' OR target.id IS NOT NULL) ORDER BY roots.rowid`

func (db *DB) namedRoots() namedRoots {
	all := namedRoots{}
	for row := range db.rows(namedRootsQuery) {
		// In an app package, a file's name starts with the path of its bundle.
		place, kind, name := path.Join(row.ColumnText(0), path.Dir(row.ColumnText(1))), row.ColumnText(2), strings.ToLower(row.ColumnText(3))
		r := namedRoot{row.ColumnInt64(4), row.ColumnInt64(5), row.ColumnInt64(6), row.ColumnText(7), row.ColumnText(8)}
		if kind != "resource" {
			all.add(rootKey{place, name}, place, r)
		}
		if kind != "asset" {
			all.add(playerKey(name), place, r)
		}
	}
	return all
}

// playerKey evens out that a catalog names Assets/Scenes/Menu.unity as Scenes/Menu.
func playerKey(name string) rootKey {
	return rootKey{name: strings.TrimSuffix(strings.TrimPrefix(name, "assets/"), ".unity")}
}

func (all namedRoots) add(key rootKey, place string, r namedRoot) {
	sets := all[key]
	if len(sets) == 0 || sets[len(sets)-1].place != place {
		sets = append(sets, &rootSet{place: place})
		all[key] = sets
	}
	last := sets[len(sets)-1]
	last.roots = append(last.roots, r)
}

// find returns what an address names in its own bundle, or without one in the nearest player. It may be nil.
func (all namedRoots) find(c *Catalog, own *CatalogBundle, a Address) (nearest *rootSet) {
	name := strings.ToLower(validText(a.Path))
	key := playerKey(name)
	if own != nil {
		key = rootKey{path.Clean(validText(own.Path)), name}
	}
	for _, set := range all[key] {
		if nearest == nil || commonPrefix(set.place, c.Path) > commonPrefix(nearest.place, c.Path) {
			nearest = set
		}
	}
	return nearest
}

func commonPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// ofType returns the root that a game gets when it asks for a type.
func (s *rootSet) ofType(name string) namedRoot {
	i := slices.IndexFunc(s.roots, func(r namedRoot) bool { return r.typeName == name || r.script == name })
	if i < 0 { // the script may be in a bundle that is not at hand
		i = slices.IndexFunc(s.roots, func(r namedRoot) bool { return r.typeName == "MonoBehaviour" })
	}
	return s.roots[max(i, 0)]
}

// usage is the objects that some roots lead to, with the roots.
type usage struct{ objects, size, largest Number }

// reach follows references forward. It reads those of an object once, since most are shared.
// Each asset's preload table lists what it reaches, so the work grows only with the build's size.
type reach struct {
	*DB
	nodes  map[int64]*node
	search int
}

type node struct {
	row, size int64
	targets   []*node
	search    int // the last that came by, or 0 while targets is unread
}

func newReach(db *DB) *reach { return &reach{DB: db, nodes: map[int64]*node{}} }

func (r *reach) of(set *rootSet) usage {
	if set.used == nil {
		set.used = new(r.from(set))
	}
	return *set.used
}

func (r *reach) from(sets ...*rootSet) usage {
	r.search++
	used, largest := usage{largest: Unknown}, int64(-1)
	for stack := r.starts(sets); len(stack) > 0 && r.err == nil; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if n.search == r.search {
			continue
		}
		if n.search == 0 {
			n.targets = r.read("SELECT id, size FROM refs CROSS JOIN objects ON id = referenced_object WHERE object = ?", n.row)
		}
		n.search, stack = r.search, append(stack, n.targets...)
		used.objects, used.size = used.objects+1, used.size+Number(n.size)
		if n.size > largest {
			largest, used.largest = n.size, Number(n.row)
		}
	}
	r.fail(r.ctx.Err())
	return used
}

func (r *reach) starts(sets []*rootSet) (nodes []*node) {
	for _, set := range sets {
		for _, root := range set.roots {
			if root.object == 0 {
				nodes = append(nodes, r.read("SELECT id, size FROM objects WHERE serialized_file = ?", root.file)...)
			} else {
				nodes = append(nodes, r.node(root.object, root.size))
			}
		}
	}
	return nodes
}

// read returns the nodes of a query for objects' rows and sizes.
func (r *reach) read(query string, parameter int64) (nodes []*node) {
	for row := range r.rows(query, parameter) {
		nodes = append(nodes, r.node(row.ColumnInt64(0), row.ColumnInt64(1)))
	}
	return nodes
}

func (r *reach) node(row, size int64) *node {
	if r.nodes[row] == nil {
		r.nodes[row] = &node{row: row, size: size}
	}
	return r.nodes[row]
}
