package index

import (
	_ "embed"
	"fmt"
	"iter"
	"regexp"
)

var (
	//go:embed tables.sql
	tables string
	//go:embed views.sql
	views string
	//go:embed schema2.sql
	schema2 string
	//go:embed indexes.sql
	indexes string
)

// prettySize formats a size in SQL. Units are spelled as UnityDataTools spells them.
const prettySize = `CASE WHEN $1 >> 30 THEN printf('%.1f GB', $1 / 1073741824.0) ` +
	`WHEN $1 >> 20 THEN printf('%.1f MB', $1 / 1048576.0) WHEN $1 >> 10 THEN printf('%.1f KB', $1 / 1024.0) ELSE $1 || ' B' END`

func (db *DB) createSchema(b Build) {
	db.script(fmt.Sprintf("PRAGMA application_id = %d", applicationID))
	db.script(tables + withPrettySizes(views))
	db.upgradeSchema()
	db.script(withPrettySizes(b.Engine.Views))
	db.enumerate("INSERT INTO texture_formats VALUES (?, ?)", b.TextureFormats)
	db.enumerate("INSERT INTO audio_formats VALUES (?, ?)", b.AudioFormats)
	db.enumerate("INSERT INTO audio_load_types VALUES (?, ?)", b.AudioLoadTypes)
}

// upgradeSchema turns schema 1 into schema 2, and leaves alone what a user has added.
func (db *DB) upgradeSchema() {
	for _, name := range []string{"index_properties", "equal_objects", "object_contents"} {
		db.requireFreeName(name)
	}
	db.script(withPrettySizes(schema2) + fmt.Sprintf("PRAGMA user_version = %d", SchemaVersion))
	db.setProperty(commandProperty, db.engine.Command)
}

func (db *DB) requireFreeName(name string) {
	for _, taken := range db.texts("SELECT name FROM sqlite_schema WHERE lower(name) = ?", name) {
		db.fail(fmt.Errorf("this version needs the name %s, which something of yours has; rename that first", taken))
	}
}

func withPrettySizes(sql string) string {
	return regexp.MustCompile(`PRETTY\(([\w.]+)\)`).ReplaceAllString(sql, prettySize)
}

func (db *DB) enumerate(insert string, names iter.Seq2[int64, string]) {
	if names == nil {
		return
	}
	for number, name := range names {
		db.exec(insert, number, name)
	}
}
