package main

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/testkit/tpktest"
	"github.com/assetlens/assetlens/pkg/assets"
)

// fixtureDatabase returns a class database with the engine classes of the sample bundle.
func fixtureDatabase(t *testing.T, bundle string) []byte {
	build, err := assets.Open(bundle)
	if err != nil {
		t.Fatal(err)
	}
	defer build.Close()
	var classes []tpktest.Class
	for file, err := range build.Files() {
		if err != nil {
			t.Fatal(err)
		}
		for _, class := range file.Tables.Types {
			tree, _ := class.Tree()
			classes = append(classes, tpktest.Class{ID: class.Class, Revisions: []tpktest.Revision{{Since: "2022.3", Release: tree}}})
		}
	}
	return tpktest.File(classes...)
}

// Every install here has --url with a server on loopback.
func TestInstalledDatabaseIsUsed(t *testing.T) {
	playertest.WithoutUserSources(t)
	fixtures, index := filepath.Join(clitest.Root(t), "fixtures", "unity"), filepath.Join(t.TempDir(), "build.db")
	player, database := filepath.Join(fixtures, "formats", "no-trees"), fixtureDatabase(t, filepath.Join(fixtures, "lighthouse.bundle"))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(database) }))
	defer server.Close()
	for _, step := range []struct {
		args []string
		code int
		want string
	}{
		{[]string{player, "--stdout"}, 0, "Run 'binary2text types install'"},
		{[]string{"index", player, "-o", index}, 0, "missing for 9 objects"},
		{[]string{"types"}, 0, "no class database is set up"},
		{[]string{"types", "list", "--url", server.URL}, 2, "go with install"},
		{[]string{"types", "instal", "--url", server.URL}, 2, "neither list nor install"},
		{[]string{"types", "install", "--url", server.URL, "--sha256", "1f"}, 2, "not a SHA-256"},
		{[]string{"types", "install", "--url", server.URL, "--sha256", strings.Repeat("1f", 32)}, 2, "Nothing was changed"},
		{[]string{"types", "install", "--url", server.URL}, 0, "Unity 2022.3.0f1 to 2022.3.0f1"},
		{[]string{"types", "list"}, 0, "installed.tpk"},
		{[]string{player, "--stdout"}, 0, `m_Name "Stripes"`},
		{[]string{"index", player, "-o", index}, 1, "read 1 file"}, // now it misses the textures' .resS file
	} {
		var out strings.Builder
		if code := app().Run(step.args, &out, &out); code != step.code || !strings.Contains(out.String(), step.want) {
			t.Errorf("%q: exit code %d, want %d and %q in:\n%s", step.args, code, step.code, step.want, &out)
		}
	}
}
