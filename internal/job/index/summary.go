package index

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/report"
)

const problemsQuery = "SELECT path, message FROM problems JOIN containers ON id = container ORDER BY path, problems.rowid"

// Summary counts what an index holds.
type Summary struct {
	Objects, References int64
	WithoutTrees        int64
	Problems            []error
}

// Summary returns the totals, and the problems of all runs that still stand.
func (db *DB) Summary() (Summary, error) {
	s := Summary{
		Objects:      db.number("SELECT count(*) FROM objects"),
		References:   db.number("SELECT count(*) FROM pointers"),
		WithoutTrees: db.WithoutTrees(),
	}
	for row := range db.rows(problemsQuery) {
		s.Problems = append(s.Problems, errors.New(row.ColumnText(1)))
	}
	return s, db.err
}

// WithoutTrees counts the objects that are known only by class, size and bytes.
func (db *DB) WithoutTrees() int64 {
	return db.number("SELECT count(*) FROM objects WHERE NOT decoded AND hash IS NOT NULL")
}

// Report gathers what a report page shows.
func (db *DB) Report(title string) (*report.Build, error) {
	b := &report.Build{Title: textfmt.Safe(title)}
	db.reportObjects(b)
	db.reportDuplicates(b)
	db.reportDangling(b)
	for row := range db.rows(problemsQuery) {
		b.Totals.Problems++
		if len(b.Problems) < report.MaxRows {
			b.Problems = append(b.Problems, report.Problem{Container: safe(row, 0), Message: safe(row, 1)})
		}
	}
	return b, db.err
}

func safe(row *sqlite3.Stmt, column int) string { return textfmt.Safe(row.ColumnText(column)) }

func (db *DB) reportObjects(b *report.Build) {
	containers, types := map[int64]int32{}, map[int64]int32{}
	for row := range db.rows("SELECT id, path, kind, size FROM containers ORDER BY path") {
		containers[row.ColumnInt64(0)] = int32(len(b.Containers))
		b.Containers = append(b.Containers, report.Container{Path: safe(row, 1), Kind: safe(row, 2), Size: row.ColumnInt64(3)})
	}
	for row := range db.rows("SELECT id, name FROM types ORDER BY id") {
		types[row.ColumnInt64(0)] = int32(len(b.Types))
		b.Types = append(b.Types, safe(row, 1))
	}
	b.Objects.Grow(int(db.number("SELECT count(*) FROM objects")))
	// A component goes by its GameObject's name.
	for row := range db.rows(`SELECT container, o.type, o.size, o.object_id,
		coalesce(nullif(o.name, ''), (SELECT name FROM objects WHERE id = o.game_object))
		FROM objects AS o CROSS JOIN serialized_files AS file ON file.id = o.serialized_file
		ORDER BY o.size DESC, o.id`) {
		b.Objects.Add(containers[row.ColumnInt64(0)], types[row.ColumnInt64(1)], row.ColumnInt64(2), row.ColumnInt64(3), safe(row, 4))
	}
}

func (db *DB) reportDuplicates(b *report.Build) {
	const maxListed = 8
	for row := range db.rows("SELECT name, type, in_files, copies, size, wasted_size FROM view_duplicates") {
		b.Totals.Wasted += row.ColumnInt64(5)
		b.Totals.Duplicates++
		if len(b.Duplicates) == report.MaxRows {
			continue
		}
		files := strings.SplitN(safe(row, 2), ",", maxListed+1)
		if len(files) > maxListed {
			files[maxListed] = "\u2026"
		}
		b.Duplicates = append(b.Duplicates, report.Duplicate{
			Name: safe(row, 0), Type: safe(row, 1), Containers: strings.Join(files, ", "),
			Copies: row.ColumnInt64(3), Size: row.ColumnInt64(4), Wasted: row.ColumnInt64(5),
		})
	}
}

func (db *DB) reportDangling(b *report.Build) {
	for row := range db.rows("SELECT name, type, container, property_path, property_type, target_id, target_file, reason FROM view_dangling_refs") {
		b.Totals.Dangling++
		if len(b.Dangling) < report.MaxRows {
			b.Dangling = append(b.Dangling, report.Dangling{
				Name: safe(row, 0), Type: safe(row, 1), Container: safe(row, 2), Field: safe(row, 3),
				Target: fmt.Sprintf("%s %d in %s", safe(row, 4), row.ColumnInt64(5), safe(row, 6)), Reason: safe(row, 7),
			})
		}
	}
}
