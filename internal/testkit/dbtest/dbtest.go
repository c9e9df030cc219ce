// Package dbtest helps tests to look into an index.
package dbtest

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Rows returns the rows of a query, with | between columns.
func Rows(t testing.TB, path, sql string) (rows []string) {
	t.Helper()
	conn, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READONLY)
	check(t, err)
	row, _, err := conn.Prepare(sql)
	check(t, err)
	for row.Step() {
		cells := make([]string, row.ColumnCount())
		for i := range cells {
			cells[i] = row.ColumnText(i)
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	check(t, errors.Join(row.Err(), row.Close(), conn.Close()))
	return rows
}

// Expect checks the rows of a query.
func Expect(t *testing.T, path, sql string, want ...string) {
	t.Helper()
	if got := Rows(t, path, sql); !slices.Equal(got, want) {
		t.Errorf("%s\n got: %q\nwant: %q", sql, got, want)
	}
}

// Execute runs statements that change a database.
func Execute(t *testing.T, path, sql string) {
	t.Helper()
	conn, err := sqlite3.Open(path)
	check(t, err)
	check(t, errors.Join(conn.Exec(sql), conn.Close()))
}

// ColumnsQuery gives the table or view, position and name of each column.
const ColumnsQuery = `SELECT owner.name, part.cid, part.name FROM sqlite_schema AS owner, pragma_table_xinfo(owner.name) AS part
	WHERE owner.type IN ('table', 'view')`

// ExpectColumnsKept checks that a query written for the old index still works on the current one.
func ExpectColumnsKept(t *testing.T, old, current string) {
	t.Helper()
	columns := Rows(t, current, ColumnsQuery)
	for _, column := range Rows(t, old, ColumnsQuery) {
		if !slices.Contains(columns, column) {
			t.Errorf("%s is gone or has moved, which needs a new SchemaVersion", column)
		}
	}
}

// Frozen returns a copy of a database in fixtures/index. With -update the one that
// write makes is frozen, but only if there is none.
func Frozen(t *testing.T, name string, write func() (path string)) string {
	t.Helper()
	fixture := filepath.Join(clitest.Root(t), "fixtures", "index", name)
	if _, err := os.Stat(fixture); err != nil && clitest.Updating() {
		data, err := os.ReadFile(write())
		check(t, err)
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, err = w.Write(data)
		check(t, errors.Join(err, w.Close()))
		clitest.Golden(t, fixture, packed.Bytes())
	}
	packed, err := os.ReadFile(fixture)
	check(t, err)
	r, err := gzip.NewReader(bytes.NewReader(packed))
	check(t, err)
	data, err := io.ReadAll(r)
	check(t, err)
	path := filepath.Join(t.TempDir(), "frozen.db")
	check(t, os.WriteFile(path, data, 0o600))
	return path
}
