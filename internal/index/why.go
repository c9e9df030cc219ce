package index

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/classid"
	"github.com/assetlens/assetlens/internal/glob"
	"github.com/assetlens/assetlens/internal/scan"
	"github.com/assetlens/assetlens/internal/suggest"
)

// Object identifies an object of the index.
type Object struct {
	Container string `json:"input"`
	File      string `json:"file"`
	ID        int64  `json:"id"`
	Type      string `json:"type"`
	Name      string `json:"name"` // for a component without one, its GameObject's
	Size      int64  `json:"size"`

	row, file int64
	inScene   bool
}

// Step is an object on a chain, and its field that leads to the next.
type Step struct {
	Object
	Field string `json:"field,omitempty"`
}

// Chain is a shortest path of references from a root to an object.
type Chain struct {
	// Kind is asset, resource, scene or settings; or unreferenced, for the far
	// end of a chain to an object that no root leads to.
	Kind  string `json:"rootKind"`
	Root  string `json:"root"`
	Steps []Step `json:"steps"` // the last is the object itself
}

// find returns the objects, largest first, whose name or asset path matches a
// [glob.Pattern], or whose path ID it is. A typeName that is not empty narrows them.
func (db *DB) find(wanted, typeName string) ([]Object, error) {
	pattern, err := glob.Compile(wanted)
	if err != nil {
		return nil, err
	}
	assets := db.assetsAt(wanted)
	id, _ := strconv.ParseInt(wanted, 10, 64)
	var objects []Object
	for row := range db.rows(`SELECT objects.id, objects.name, object_id FROM objects CROSS JOIN types ON types.id = type
		WHERE ?1 = '' OR types.name = ?1 COLLATE NOCASE`, typeName) {
		if name := row.ColumnText(1); name != "" && pattern.Match(name) || row.ColumnInt64(2) == id || assets[row.ColumnInt64(0)] {
			objects = append(objects, db.object(row.ColumnInt64(0)))
		}
	}
	if len(objects) == 0 {
		db.fail(fmt.Errorf("no %s has the name, asset path or ID %q%s", cmp.Or(typeName, "object"), wanted, db.hint(wanted)))
	}
	slices.SortStableFunc(objects, func(a, b Object) int { return cmp.Compare(b.Size, a.Size) })
	return objects, db.err
}

// assetsAt returns the objects whose asset path, or its last element, matches.
func (db *DB) assetsAt(wanted string) map[int64]bool {
	found := map[int64]bool{}
	// Paths are stored with forward slashes, however the user types them.
	pattern, err := glob.Compile(strings.ReplaceAll(wanted, `\`, "/"))
	if err != nil {
		return found
	}
	for row := range db.rows("SELECT object, name FROM assets") {
		if name := row.ColumnText(1); pattern.Match(name) || pattern.Match(path.Base(name)) {
			found[row.ColumnInt64(0)] = true
		}
	}
	return found
}

func (db *DB) hint(wanted string) string {
	stem := strings.TrimSuffix(path.Base(wanted), path.Ext(wanted))
	for _, name := range db.texts("SELECT name FROM objects WHERE instr(lower(name), lower(?)) ORDER BY length(name), size DESC LIMIT 1", stem) {
		if strings.EqualFold(name, wanted) {
			return " (an object of another type has)"
		}
		return fmt.Sprintf(" (did you mean %q?)", name)
	}
	return suggest.Hint(wanted, db.texts("SELECT DISTINCT name FROM objects WHERE abs(length(name) - length(?)) < 3", wanted))
}

func (db *DB) object(id int64) (o Object) {
	for row := range db.rows(`SELECT path, file.name, o.object_id, types.name,
		coalesce(nullif(o.name, ''), (SELECT name FROM objects WHERE id = o.game_object)), o.size, file.id, is_scene
		FROM objects AS o JOIN serialized_files AS file ON file.id = o.serialized_file
		JOIN containers ON containers.id = container JOIN types ON types.id = o.type WHERE o.id = ?`, id) {
		o = Object{
			Container: row.ColumnText(0), File: row.ColumnText(1), ID: row.ColumnInt64(2), Type: row.ColumnText(3),
			Name: row.ColumnText(4), Size: row.ColumnInt64(5), row: id, file: row.ColumnInt64(6), inScene: row.ColumnBool(7),
		}
	}
	return o
}

// link says through which field an object leads toward the target, and to what.
type link struct {
	field string
	next  int64
}

// why returns a chain from each root that leads to the target, shortest first.
// It stops at limit, and reports whether there are more.
func (db *DB) why(target Object, limit int) (chains []Chain, more bool) {
	links := map[int64]link{target.row: {}}
	seen := map[[2]string]bool{}
	var last Object
	for queue := []int64{target.row}; len(queue) > 0 && db.err == nil; queue = queue[1:] {
		last = db.object(queue[0])
		for _, root := range db.rootsOf(last) {
			if key := [2]string{root.Kind, root.Root}; !seen[key] {
				if len(chains) == limit {
					return chains, true
				}
				seen[key], root.Steps = true, db.follow(last.row, links)
				chains = append(chains, root)
			}
		}
		// All of a scene loads, so what refers to one of its objects adds nothing.
		if !last.inScene {
			queue = append(queue, db.newReferrers(last.row, links)...)
		}
	}
	if len(chains) == 0 {
		chains = append(chains, Chain{Kind: "unreferenced", Steps: db.follow(last.row, links)})
	}
	return chains, false
}

// rootsOf returns the chains, still without steps, that start at an object.
func (db *DB) rootsOf(o Object) []Chain {
	var roots []Chain
	for row := range db.rows("SELECT kind, name FROM assets WHERE object = ? ORDER BY name", o.row) {
		roots = append(roots, Chain{Kind: row.ColumnText(0), Root: row.ColumnText(1)})
	}
	if o.inScene {
		for _, name := range db.texts("SELECT name FROM scene_view WHERE id = ?", o.file) {
			roots = append(roots, Chain{Kind: "scene", Root: name})
		}
	} else if scan.Key(o.File) == "globalgamemanagers" {
		roots = append(roots, Chain{Kind: "settings", Root: o.Type})
	}
	return roots
}

// newReferrers links and returns the objects that point at one and were not
// met before. Tables that list everything to load are effects, not reasons.
func (db *DB) newReferrers(id int64, links map[int64]link) []int64 {
	var found []int64
	for row := range db.rows(`SELECT object, property_path FROM refs CROSS JOIN objects ON id = object
		WHERE referenced_object = ? AND type NOT IN (?, ?, ?) ORDER BY object, length(property_path), property_path`,
		id, int64(classid.AssetBundle), int64(classid.PreloadData), int64(classid.ResourceManager)) {
		referrer := row.ColumnInt64(0)
		if _, met := links[referrer]; !met {
			links[referrer] = link{row.ColumnText(1), id}
			found = append(found, referrer)
		}
	}
	return found
}

func (db *DB) follow(from int64, links map[int64]link) []Step {
	var steps []Step
	for id := from; id != 0; id = links[id].next {
		steps = append(steps, Step{db.object(id), links[id].field})
	}
	return steps
}
