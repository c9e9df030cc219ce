package index

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/base/suggest"
)

// find returns the objects, largest first, whose name or asset path matches a
// [glob.Pattern], whose path ID it is, or whose row is in keyed. A typeName that is not empty narrows them.
func (db *DB) find(wanted, typeName string, keyed []int64) ([]Match, error) {
	// Paths are stored with forward slashes, however the user types them.
	paths, pathErr := glob.Compile(strings.ReplaceAll(wanted, `\`, "/"))
	names, err := glob.Compile(wanted)
	if err != nil {
		return nil, err
	}
	q := search{wanted: wanted, keyed: keyed, name: names.Match, path: func(name string) bool {
		return pathErr == nil && (paths.Match(name) || paths.Match(path.Base(name)))
	}}
	var objects []Match
	for _, row := range db.matches(q, typeName) {
		objects = append(objects, db.object(row))
	}
	if len(objects) == 0 {
		// Not a failure of the database, which can still be asked other things.
		noun, keys := "object", "name, asset path or ID"
		if db.engine.Packages {
			noun, keys = "asset", "name or path"
		} else if db.hasCatalogs() {
			keys = "name, address, label, asset path or ID"
		}
		err = fmt.Errorf("%s: no %s has the %s %q%s", db.path, cmp.Or(typeName, noun), keys, wanted, db.hint(q, typeName))
	}
	slices.SortStableFunc(objects, func(a, b Match) int { return cmp.Compare(b.Size, a.Size) })
	return objects, cmp.Or(db.err, err)
}

// search is what the user typed, and which names and asset paths it matches.
type search struct {
	wanted     string
	name, path func(string) bool
	keyed      []int64
}

const ofType = " FROM objects CROSS JOIN types ON types.id = type WHERE (?1 = '' OR types.name = ?1 COLLATE NOCASE)"

// packagesQuery gives the object that stands for each package, with the package's name and its file's path.
const packagesQuery = `SELECT objects.id, file.name, path FROM serialized_files AS file CROSS JOIN containers ON containers.id = container
	CROSS JOIN objects ON serialized_file = file.id AND object_id = 0 WHERE ?`

// matches returns the rows of the objects that a search finds.
func (db *DB) matches(q search, typeName string) (rows []int64) {
	assets := map[int64]bool{}
	for _, row := range q.keyed {
		assets[row] = true
	}
	for row := range db.rows("SELECT object, name FROM assets") {
		if q.path(row.ColumnText(1)) {
			assets[row.ColumnInt64(0)] = true
		}
	}
	for row := range db.rows(packagesQuery, db.engine.Packages) {
		if q.path(row.ColumnText(1)) || q.path(row.ColumnText(2)) || strings.HasSuffix(q.wanted, "/"+row.ColumnText(2)) {
			assets[row.ColumnInt64(0)] = true
		}
	}
	id, notID := strconv.ParseInt(strings.TrimPrefix(q.wanted, "#"), 10, 64)
	for row := range db.rows("SELECT objects.id, objects.name, object_id"+ofType, typeName) {
		if name := row.ColumnText(1); name != "" && q.name(name) || notID == nil && !db.engine.Packages && row.ColumnInt64(2) == id || assets[row.ColumnInt64(0)] {
			rows = append(rows, row.ColumnInt64(0))
		}
	}
	return rows
}

// hint guesses why a search found nothing.
func (db *DB) hint(q search, typeName string) string {
	if typeName != "" {
		if others := db.matches(q, ""); len(others) > 0 {
			flag := "--type"
			if db.engine.Packages {
				flag = "--class"
			}
			return fmt.Sprintf(" (try %s %s)", flag, db.object(others[0]).Type)
		}
	}
	for _, scene := range db.texts("SELECT name FROM scene_view") {
		if q.path(scene) || q.path(strings.TrimSuffix(scene, ".unity")) {
			return fmt.Sprintf(" (%q is a scene, where chains start)", scene)
		}
	}
	if hint := db.keyHint(q.wanted); hint != "" {
		return hint
	}
	for _, absent := range db.texts("SELECT DISTINCT path FROM externals WHERE ? AND target IS NULL", db.engine.Packages) {
		if q.path(absent) {
			return fmt.Sprintf(" (%q is not in the input; the view package_refs shows what refers to it)", absent)
		}
	}
	stem := strings.TrimSuffix(path.Base(q.wanted), path.Ext(q.wanted))
	const shortestStem = 3
	if len(stem) >= shortestStem {
		// Case is ignored only at the start of a name, where a chance match is less likely.
		longer := db.texts("SELECT objects.name"+ofType+` AND (instr(objects.name, ?2) OR instr(lower(objects.name), lower(?2)) = 1)
			ORDER BY length(objects.name), size DESC LIMIT 1`, typeName, stem)
		if len(longer) > 0 {
			return fmt.Sprintf(" (did you mean %q?)", longer[0])
		}
	}
	return suggest.Hint(q.wanted, db.texts("SELECT DISTINCT objects.name"+ofType+" AND abs(length(objects.name) - length(?2)) < 3", typeName, q.wanted))
}

func (db *DB) object(id int64) (o Match) {
	for row := range db.rows(`SELECT path, file.name, o.object_id, types.name,
		coalesce(nullif(o.name, ''), (SELECT name FROM objects WHERE id = o.game_object)), o.size, file.id
		FROM objects AS o JOIN serialized_files AS file ON file.id = o.serialized_file
		JOIN containers ON containers.id = container JOIN types ON types.id = o.type WHERE o.id = ?`, id) {
		o = Match{
			Container: row.ColumnText(0), File: row.ColumnText(1), ID: row.ColumnInt64(2), Type: row.ColumnText(3),
			Name: row.ColumnText(4), Size: row.ColumnInt64(5), row: id, file: row.ColumnInt64(6), inPackage: db.engine.Packages,
		}
	}
	return o
}
