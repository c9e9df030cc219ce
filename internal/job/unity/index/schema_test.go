package index

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

// frozen returns a copy of the index that the first release of this schema wrote
// for the harbour. With -update it is written, but only if there is none.
func frozen(t *testing.T) string {
	fixture := filepath.Join(clitest.Root(t), "fixtures", "index", fmt.Sprintf("schema%d.db.gz", index.SchemaVersion))
	if _, err := os.Stat(fixture); err != nil && clitest.Updating() {
		data, err := os.ReadFile(indexOf(t, harbour(t)))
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

const columnsQuery = `SELECT owner.name, part.cid, part.name FROM sqlite_schema AS owner, pragma_table_xinfo(owner.name) AS part
	WHERE owner.type IN ('table', 'view')`

func TestFrozenSchemaStillHolds(t *testing.T) {
	folder := harbour(t)
	old, current := frozen(t), indexOf(t, folder)
	columns := query(t, current, columnsQuery)
	for _, column := range query(t, old, columnsQuery) {
		if !slices.Contains(columns, column) {
			t.Errorf("%s is gone or has moved, which needs a new SchemaVersion", column)
		}
	}
	// An update mixes old rows with new, so hashes must keep their values too.
	const hashes = "SELECT container, object_id, hash FROM object_view ORDER BY 1, 2"
	expect(t, current, hashes, query(t, old, hashes)...)
	check(t, Report(t.Context(), old, filepath.Join(t.TempDir(), "report.html"), "", Options{}, new(status.Log)))
	check(t, Why(t.Context(), io.Discard, old, Question{Name: "wood_grain"}, new(status.Log)))
	update(t, old, folder)
	if !slices.Equal(content(t, old), content(t, current)) {
		t.Error("updating the frozen index gives other content than a fresh one")
	}
}

func manual(t *testing.T) string {
	text, err := os.ReadFile(filepath.Join(clitest.Root(t), "docs", "index.md"))
	check(t, err)
	return string(text)
}

func TestDocumentedQueriesFindRows(t *testing.T) {
	queries := regexp.MustCompile("(?s)```sql\r?\n(.*?)```").FindAllStringSubmatch(manual(t), -1)
	if len(queries) == 0 {
		t.Fatal("the manual has no queries")
	}
	for _, path := range []string{frozen(t), indexOf(t, harbour(t))} {
		for _, match := range queries {
			if len(query(t, path, match[1])) == 0 {
				t.Errorf("no rows from:\n%s", match[1])
			}
		}
	}
}

func TestEveryColumnIsDocumented(t *testing.T) {
	text := manual(t)
	for _, column := range query(t, indexOf(t, harbour(t)), columnsQuery) {
		parts := strings.Split(column, "|")
		if !strings.Contains(text, "`"+parts[0]+"`") || !strings.Contains(text, "`"+parts[2]+"`") {
			t.Errorf("docs/index.md lacks %s.%s", parts[0], parts[2])
		}
	}
	if !strings.Contains(text, fmt.Sprint(applicationID)) {
		t.Error("docs/index.md has another application ID")
	}
}

func TestCorpus(t *testing.T) {
	corpus := os.Getenv("ASSETLENS_CORPUS")
	if corpus == "" {
		t.Skip("ASSETLENS_CORPUS is not set")
	}
	db := indexOf(t, filepath.Join(corpus, "unity", "udt", "2019.4.0f1", "assetbundle"))
	expect(t, db, "SELECT count(*) FROM object_view", "138")
	expect(t, db, "SELECT vertices * vertex_size = streamed_size FROM mesh_view WHERE name = 'Lame'", "1")
}
