package index

import (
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
	"github.com/assetlens/assetlens/internal/testkit/dbtest"
)

// frozen returns a copy of the index that the first release of a schema wrote
// for the harbour.
func frozen(t *testing.T, version int) string {
	return dbtest.Frozen(t, fmt.Sprintf("schema%d.db.gz", version), func() string {
		if version != index.SchemaVersion {
			t.Fatalf("schema %d cannot be written again", version)
		}
		return indexOf(t, harbour(t))
	})
}

const columnsQuery = dbtest.ColumnsQuery

func TestFrozenSchemasStillHold(t *testing.T) {
	for version := 1; version <= index.SchemaVersion; version++ {
		t.Run(fmt.Sprint(version), func(t *testing.T) { testFrozen(t, frozen(t, version)) })
	}
}

func testFrozen(t *testing.T, old string) {
	folder := harbour(t)
	current := indexOf(t, folder)
	dbtest.ExpectColumnsKept(t, old, current)
	// An update mixes old rows with new, so hashes must keep their values too.
	const hashes = "SELECT container, object_id, hash FROM object_view ORDER BY 1, 2"
	expect(t, current, hashes, query(t, old, hashes)...)
	check(t, Report(t.Context(), old, filepath.Join(t.TempDir(), "report.html"), "", Options{}, new(status.Log)))
	check(t, Why(t.Context(), io.Discard, old, Question{Name: "wood_grain"}, new(status.Log)))
	execute(t, old, `CREATE TABLE mine (x); INSERT INTO mine VALUES (7); CREATE VIEW my_view AS SELECT x, name FROM mine, view_duplicates`)
	update(t, old, folder)
	expect(t, old, "SELECT * FROM my_view, pragma_user_version LIMIT 1", fmt.Sprint("7|wood_grain|", index.SchemaVersion))
	if !slices.Equal(contentOf(t, old), contentOf(t, current)) {
		t.Error("updating the frozen index gives other content than a fresh one")
	}
}

func TestUpgradeKeepsTheRowsOfUnchangedFiles(t *testing.T) {
	folder := fonts(t)
	path := indexOf(t, folder)
	want := contentOf(t, path)
	// The frozen index cannot serve, since the times of its files are gone.
	execute(t, path, `DROP VIEW view_duplicates; DROP VIEW view_potential_duplicates; DROP VIEW object_contents;
		DROP TABLE equal_objects; DROP TABLE index_properties; PRAGMA user_version = 1;
		ALTER TABLE objects DROP COLUMN value_hash; ALTER TABLE externals DROP COLUMN unchecked;
		CREATE TABLE notes (object REFERENCES objects ON DELETE CASCADE); INSERT INTO notes SELECT max(id) FROM objects;
		CREATE TABLE Equal_Objects (mine)`)
	if _, err := Run(t.Context(), folder, path, plainOptions(), new(status.Log)); !strings.Contains(fmt.Sprint(err), "needs the name Equal_Objects") {
		t.Errorf("with a table of the user's in the way: %v", err)
	}
	execute(t, path, "ALTER TABLE Equal_Objects RENAME TO mine")
	update(t, path, folder)
	expect(t, path, "SELECT count(*) FROM notes JOIN objects ON id = object", "1")
	if !slices.Equal(contentOf(t, path), want) {
		t.Error("the upgraded index differs from a fresh one")
	}
	if got := update(t, path, folder); got.Read != 0 {
		t.Errorf("after the upgrade: %+v", got)
	}
}

func manual(t *testing.T) string {
	text, err := os.ReadFile(filepath.Join(clitest.Root(t), "docs", "unity", "index.md"))
	check(t, err)
	return string(text)
}

func TestDocumentedQueriesFindRows(t *testing.T) {
	queries := regexp.MustCompile("(?s)```sql\r?\n(.*?)```").FindAllStringSubmatch(manual(t), -1)
	if len(queries) == 0 {
		t.Fatal("the manual has no queries")
	}
	for _, path := range []string{frozen(t, 1), indexOf(t, harbour(t))} {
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
			t.Errorf("docs/unity/index.md lacks %s.%s", parts[0], parts[2])
		}
	}
	if !strings.Contains(text, fmt.Sprint(applicationID)) {
		t.Error("docs/unity/index.md has another application ID")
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
