package index

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/glob"
	"github.com/assetlens/assetlens/internal/suggest"
)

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
	similar := db.texts("SELECT name FROM objects WHERE instr(lower(name), lower(?)) ORDER BY length(name), size DESC LIMIT 1", stem)
	switch {
	case len(similar) > 0 && strings.EqualFold(similar[0], wanted):
		return " (an object of another type has)"
	case len(similar) > 0:
		return fmt.Sprintf(" (did you mean %q?)", similar[0])
	}
	return suggest.Hint(wanted, db.texts("SELECT DISTINCT name FROM objects WHERE abs(length(name) - length(?)) < 3", wanted))
}

func (db *DB) object(id int64) (o Object) {
	for row := range db.rows(`SELECT path, file.name, o.object_id, types.name,
		coalesce(nullif(o.name, ''), (SELECT name FROM objects WHERE id = o.game_object)), o.size, file.id
		FROM objects AS o JOIN serialized_files AS file ON file.id = o.serialized_file
		JOIN containers ON containers.id = container JOIN types ON types.id = o.type WHERE o.id = ?`, id) {
		o = Object{
			Container: row.ColumnText(0), File: row.ColumnText(1), ID: row.ColumnInt64(2), Type: row.ColumnText(3),
			Name: row.ColumnText(4), Size: row.ColumnInt64(5), row: id, file: row.ColumnInt64(6),
		}
	}
	return o
}
