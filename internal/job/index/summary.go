package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/job/report"
)

// problemsQuery gives each message once, since every entry of a locked container has the same one.
const problemsQuery = `SELECT min(path), message FROM problems JOIN containers ON id = container
	GROUP BY message ORDER BY 1, min(problems.rowid)`

// summarise reports the totals, and the problems of all runs that still stand.
func (db *DB) summarise(written, more, remedy string, r status.Reporter) error {
	objects, references := db.number("SELECT count(*) FROM objects"), db.number("SELECT count(*) FROM pointers")
	withoutTrees := db.withoutTrees()
	if db.err != nil {
		return db.err
	}
	noun := "object"
	if db.engine.Packages {
		noun, objects = "package", db.packages()
	}
	more = db.addressCount() + more
	r.Notef("%s: %s, %s%s", written, textfmt.Count(objects, noun), textfmt.Count(references, "reference"), more)
	if withoutTrees > 0 {
		r.Notef("%s; %s", db.engine.Undecoded(withoutTrees).Run, remedy)
	}
	if db.engine.Summarise != nil {
		db.engine.Summarise(db.query, r)
	}
	for row := range db.rows(problemsQuery) {
		r.Problem(errors.New(row.ColumnText(1)))
	}
	return db.err
}

// packages leaves out the other files, which have no format.
func (db *DB) packages() int64 {
	return db.number("SELECT count(*) FROM serialized_files WHERE format != 0")
}

// treeless is the objects that are known only by class, size and bytes.
const treeless = " FROM objects WHERE NOT decoded AND hash IS NOT NULL"

func (db *DB) withoutTrees() int64 { return db.number("SELECT count(*)" + treeless) }

// Page says which web page to write.
type Page struct {
	Path, Title string
	Remedy      string // how to supply missing types
}

// Report indexes a build into a temporary database, and writes its page.
func Report(ctx context.Context, b Build, page Page, r status.Reporter) error {
	db, err := connect(ctx, "", "the temporary database", sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	if err != nil {
		return err
	}
	freshUpdate(b).apply(db, r)
	if db.err != nil {
		return db.close()
	}
	return cmp.Or(db.writePage(page, func() (Build, error) { return b, nil }, r), db.close())
}

// ReportIndex writes the page of the index at path. For thumbnails it calls list with the path that was indexed.
func ReportIndex(ctx context.Context, path string, engine Engine, list func(source string) (Build, error), page Page, r status.Reporter) error {
	return with(ctx, path, engine, func(db *DB) error {
		return db.writePage(page, func() (Build, error) {
			if db.source() == "" {
				return Build{}, errors.New("the index does not say where its build is; run the index command again")
			}
			return list(db.source())
		}, r)
	})
}

func (db *DB) writePage(page Page, open func() (Build, error), r status.Reporter) error {
	build, err := db.report(page, open)
	if err != nil {
		return err
	}
	if err := output.Write(page.Path, func(w io.Writer) error { return report.Write(w, build) }); err != nil {
		return err
	}
	if build.NoThumbnails != "" {
		r.Notef("%s", build.NoThumbnails)
	}
	return db.summarise(page.Path, "", page.Remedy, r)
}

// treelessNotice says what the page lacks for want of type trees, or returns "".
func (db *DB) treelessNotice(remedy string) string {
	const typesNamed = 6
	n := db.withoutTrees()
	if n == 0 {
		return ""
	}
	types := db.texts("SELECT (SELECT name FROM types WHERE id = type)" + treeless + " GROUP BY type ORDER BY sum(size) DESC, type")
	if len(types) > typesNamed {
		types = append(types[:typesNamed], "\u2026")
	}
	gap := db.engine.Undecoded(n)
	return textfmt.Safe(fmt.Sprintf("This report is incomplete: %s (%s). %s To see them, %s.", gap.Cause, strings.Join(types, ", "), gap.Effect, remedy))
}

// report gathers what a page shows.
func (db *DB) report(page Page, open func() (Build, error)) (*report.Build, error) {
	b := &report.Build{
		Title: textfmt.Safe(page.Title), Notice: db.treelessNotice(page.Remedy),
		Command: db.engine.Command, Packages: db.engine.Packages, Sizes: db.engine.Sizes,
	}
	if b.Packages {
		b.Totals.Packages = db.packages()
	}
	thumbnails := db.reportThumbnails(b, open)
	db.reportObjects(b, thumbnails)
	db.reportDuplicates(b, thumbnails)
	db.reportDangling(b)
	for _, table := range db.engine.Tables {
		for cells := range db.query(table.Query) {
			table.Add(cells)
		}
		b.Tables = append(b.Tables, table.Table)
	}
	b.Tables = append(b.Tables, db.keyTables()...)
	for row := range db.rows(problemsQuery) {
		b.Totals.Problems++
		if len(b.Problems) < report.MaxRows {
			b.Problems = append(b.Problems, report.Problem{Container: safe(row, 0), Message: safe(row, 1)})
		}
	}
	return b, db.err
}

func safe(row *sqlite3.Stmt, column int) string { return textfmt.Safe(row.ColumnText(column)) }

func (db *DB) reportObjects(b *report.Build, thumbnails map[int64]int) {
	containers, types := map[int64]int32{}, map[int64]int32{}
	for row := range db.rows(`SELECT id, path, kind, size, iif(?, (SELECT name FROM serialized_files WHERE container = containers.id AND name LIKE '%/%'), '')
		FROM containers ORDER BY path`, b.Packages) {
		containers[row.ColumnInt64(0)] = int32(len(b.Containers))
		b.Containers = append(b.Containers, report.Container{Path: safe(row, 1), Kind: safe(row, 2), Size: row.ColumnInt64(3), Package: safe(row, 4)})
	}
	for row := range db.rows("SELECT id, name FROM types ORDER BY id") {
		types[row.ColumnInt64(0)] = int32(len(b.Types))
		b.Types = append(b.Types, safe(row, 1))
	}
	b.Objects.Grow(int(db.number("SELECT count(*) FROM objects")))
	// A component goes by its GameObject's name.
	for row := range db.rows(`SELECT container, o.type, o.size, o.object_id,
		coalesce(nullif(o.name, ''), (SELECT name FROM objects WHERE id = o.game_object)), o.hash
		FROM objects AS o CROSS JOIN serialized_files AS file ON file.id = o.serialized_file
		ORDER BY o.size DESC, o.id`) {
		if number := thumbnails[row.ColumnInt64(5)]; number > 0 {
			b.Thumbnails[number-1].Objects = append(b.Thumbnails[number-1].Objects, len(b.Objects.Size))
		}
		b.Objects.Add(containers[row.ColumnInt64(0)], types[row.ColumnInt64(1)], row.ColumnInt64(2), row.ColumnInt64(3), safe(row, 4))
	}
}

func (db *DB) reportDuplicates(b *report.Build, thumbnails map[int64]int) {
	const maxListed = 8
	for row := range db.rows("SELECT name, type, in_files, copies, size, wasted_size, hash FROM view_duplicates") {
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
			Copies: row.ColumnInt64(3), Size: row.ColumnInt64(4), Wasted: row.ColumnInt64(5), Thumbnail: thumbnails[row.ColumnInt64(6)],
		})
	}
}

func (db *DB) reportDangling(b *report.Build) {
	for row := range db.rows("SELECT name, type, container, property_path, property_type, target_id, target_file, reason FROM view_dangling_refs") {
		b.Totals.Dangling++
		if len(b.Dangling) == report.MaxRows {
			continue
		}
		target := fmt.Sprintf("%s %d in %s", safe(row, 4), row.ColumnInt64(5), safe(row, 6))
		if b.Packages {
			target = strings.TrimSpace(safe(row, 4) + " " + safe(row, 6))
		}
		b.Dangling = append(b.Dangling, report.Dangling{
			Name: safe(row, 0), Type: safe(row, 1), Container: safe(row, 2), Field: safe(row, 3), Target: target, Reason: safe(row, 7),
		})
	}
}
