package index

import (
	"fmt"
	"iter"
	"path/filepath"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/report"
)

// Engine is what the indexes of one engine have of their own.
type Engine struct {
	// Command is the program that reads and writes them. It is stored, and no other is let in.
	Command string
	// Packages is set if each file is known by its name, and its object 0 stands for it.
	// Classes then have no numbers.
	Packages bool
	// Views is SQL that a new database runs after the shared schema.
	Views string
	// Undecoded describes n objects that are not Decoded, and what is missing for that reason.
	Undecoded func(n int64) Gap
	// Summarise, if set, adds notes to the totals of a run.
	Summarise func(q Query, r status.Reporter)
	// Sizes says on the page what sizes count.
	Sizes string
	// Tables are more tabs for the page.
	Tables []Table
}

// Gap is the words for objects that could not be decoded.
type Gap struct {
	Run    string // after indexing; the remedy follows
	Why    string // after an answer
	Cause  string // on the page, before the types
	Effect string // on the page, after them
}

// Query runs SQL on an index, and yields the columns of each row as text.
type Query func(sql string) iter.Seq[[]string]

// Table is a tab of the page, whose rows a query gives.
type Table struct {
	report.Table
	Query string
}

func (db *DB) query(sql string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for row := range db.rows(sql) {
			cells := make([]string, row.ColumnCount())
			for i := range cells {
				cells[i] = safe(row, i)
			}
			if !yield(cells) {
				return
			}
		}
	}
}

// The rows of index_properties.
const (
	commandProperty = "command"
	sourceProperty  = "source"
)

// property returns "" for one that the index lacks.
func (db *DB) property(name string) string {
	if db.version == firstSchema {
		return map[string]string{commandProperty: "binary2text"}[name]
	}
	for row := range db.rows("SELECT value FROM index_properties WHERE name = ?", name) {
		return row.ColumnText(0)
	}
	return ""
}

func (db *DB) setProperty(name, value string) {
	db.exec("INSERT OR REPLACE INTO index_properties VALUES (?, ?)", name, value)
}

// otherEngineError says that an index belongs to another command.
type otherEngineError string

func (e otherEngineError) Error() string {
	return fmt.Sprintf("an index of another engine, written by %q", string(e))
}

// relativeSource returns the path of a build as seen from its index, so that the two can move together.
func relativeSource(index, source string) string {
	source, sourceErr := filepath.Abs(source)
	folder, folderErr := filepath.Abs(filepath.Dir(index))
	if relative, err := filepath.Rel(folder, source); err == nil && sourceErr == nil && folderErr == nil {
		source = relative
	}
	return validText(filepath.ToSlash(source))
}

// source returns where the build was when it was indexed, or "".
func (db *DB) source() string {
	source := filepath.FromSlash(db.property(sourceProperty))
	if source == "" || filepath.IsAbs(source) {
		return source
	}
	return filepath.Join(filepath.Dir(db.path), source)
}
