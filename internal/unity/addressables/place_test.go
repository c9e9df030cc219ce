package addressables_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/catalogtest"
	"github.com/assetlens/assetlens/internal/unity/addressables"
)

func listing(locations ...string) string {
	var bundles []catalogtest.Location
	for _, location := range locations {
		bundles = append(bundles, catalogtest.Bundle("", location, catalogtest.Options{Hash: hash}))
	}
	return string(catalogtest.JSON(bundles, catalogtest.JSONStyle{}))
}

// layOut writes files with their content, and empty ones for the names.
func layOut(t *testing.T, files map[string]string, names string) string {
	root, all := t.TempDir(), maps.Clone(files)
	for name := range strings.FieldsSeq(names) {
		all[name] = ""
	}
	for name, content := range all {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestPlace(t *testing.T) {
	mixed := listing(catalogtest.Local+"own", "https://host/Win/a", "https://host/Win/b?v=2")
	player := map[string]string{"aa/settings.json": string(catalogtest.Settings("catalog.json")), "aa/catalog.json": mixed}
	server := map[string]string{"Win/catalog_1.json": mixed}
	for name, c := range map[string]struct {
		catalogs    map[string]string
		files, want string // a bundle that is not there is ! if it should be, and otherwise -
	}{
		"a player":                   {player, "aa/standalonewindows64/OWN", "aa/standalonewindows64/OWN - -"},
		"a player without its own":   {player, "aa/own", "! - -"},
		"a player with some remote":  {player, "aa/Win/a", "! aa/Win/a !"},
		"a server":                   {server, "Win/a Win/b", "- Win/a Win/b"},
		"an empty server":            {server, "", "- ! !"},
		"a backup hides nothing":     {server, "Win/a Win/old/a Win/old/b", "- Win/a !"},
		"nor does another platform":  {map[string]string{"Mac/catalog.json": listing("https://host/Mac/a"), "Win/catalog.json": listing("https://host/Win/a")}, "Win/a", "! Win/a"},
		"nor a namesake's subfolder": {map[string]string{"catalog.json": listing(`Remote\\x/a`, `Remote\\y/a`)}, "x/a", "x/a !"},
		"an escaped URL":             {map[string]string{"catalog.json": listing("https://host/%61b")}, "ab", "ab"},
		"a catalog by another name":  {map[string]string{"dlc.json": listing("https://host/a"), "other.json": `{"a":1}`}, "a", "a"},
	} {
		build := must(addressables.Scan(t.Context(), layOut(t, c.catalogs, c.files)))
		var got []string
		for _, found := range build.Catalogs {
			for _, p := range build.Place(found) {
				if p.File != nil {
					got = append(got, p.File.Rel)
				} else {
					got = append(got, map[bool]string{true: "!", false: "-"}[p.Expected])
				}
			}
		}
		if strings.Join(got, " ") != c.want || len(build.Problems)+len(build.Absent) > 0 {
			t.Errorf("%s: got %q, want %q; %v %v", name, got, c.want, build.Problems, build.Absent)
		}
	}
}

func TestListings(t *testing.T) {
	mixed := listing(catalogtest.Local+"own", "https://host/Win/sub/a")
	root := layOut(t, map[string]string{
		"aa/settings.json": string(catalogtest.Settings("catalog.json")), "aa/catalog.json": mixed,
		"aa/StandaloneWindows64/catalog_1.0.json": mixed, "aa/StandaloneWindows64/catalog_0.9.json": mixed, "Win/catalog_1.0.json": mixed,
	}, "")
	for file, want := range map[string]int{"aa/StandaloneWindows64/own": 2, "aa/own": 0, "Win/sub/a": 1, "Win/backup/a": 0, "Win/sub/b": 0} {
		if _, got, err := addressables.Listings(t.Context(), filepath.Join(root, file)); len(got) != want || err != nil {
			t.Errorf("%s is in %d catalogs, want %d; %v", file, len(got), want, err)
		}
	}
}
