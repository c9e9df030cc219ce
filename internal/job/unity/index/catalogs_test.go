package index

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/report"
	"github.com/assetlens/assetlens/internal/testkit/catalogtest"
	"github.com/assetlens/assetlens/internal/testkit/clitest"
	gen "github.com/assetlens/assetlens/internal/testkit/gamegen"
)

// addressedHarbour has a catalog for a prefab, a scene, a resource and a scene of the player.
func addressedHarbour(t *testing.T) string {
	folder := harbour(t)
	player, level := &gen.File{Name: "globalgamemanagers"}, &gen.File{Name: "level0"}
	player.Add(1, gen.ResourceManager{Container: map[string]gen.Pointer{"help/tips": player.Add(3, gen.TextAsset{Name: "Tips"})}})
	player.Add(2, gen.BuildSettings{Scenes: []string{"Assets/Scenes/Menu.unity"}})
	level.Add(1, gen.RenderSettings{})
	check(t, player.WriteLoose(folder))
	check(t, level.WriteLoose(folder))
	check(t, os.WriteFile(filepath.Join(folder, "catalog.json"), catalogtest.JSON([]catalogtest.Location{
		catalogtest.Bundle("https://example.com/", "shared.bundle", catalogtest.Options{Size: 100}),
		catalogtest.Bundle("https://example.com/market/", "crate.bundle", catalogtest.Options{Size: 20}),
		catalogtest.Bundle("https://example.com/", "harbour.bundle", catalogtest.Options{Size: 3}),
		{Keys: []string{"Crate", "port"}, ID: "Assets/Props/market/crate.prefab", Type: "UnityEngine.GameObject", Needs: []int{1, 0}},
		{Keys: []string{"Port", "port"}, ID: "Assets/Scenes/Harbour.unity", Type: catalogtest.SceneType, Needs: []int{2, 0}},
		{Keys: []string{"Help/Tips"}, ID: "Help/Tips", Type: "UnityEngine.TextAsset"},
		{Keys: []string{"Menu"}, ID: "Scenes/Menu", Type: catalogtest.SceneType},
	}, catalogtest.JSONStyle{}), 0o600))
	return folder
}

func TestAddressesFindTheirObjects(t *testing.T) {
	db := indexOf(t, addressedHarbour(t))
	expect(t, db, "SELECT address, labels, bundle, bundle_size, container, name FROM address_view LEFT JOIN object_view ON object_view.id = object",
		"Crate|port|crate.bundle|120|market/crate.bundle|crate", "Port|port|harbour.bundle|103||", "Help/Tips|||0|globalgamemanagers|Tips", "Menu|||0||")
	expect(t, db, "SELECT address, name FROM catalog_addresses AS a JOIN scene_view ON scene_view.id = a.serialized_file ORDER BY 1",
		"Menu|Assets/Scenes/Menu.unity", "Port|Assets/Scenes/Harbour.unity")
	const crate = "SELECT object FROM assets WHERE name LIKE '%market/crate.prefab'"
	const port = "SELECT id FROM object_view WHERE container = 'harbour.bundle'"
	for from, start := range map[string]string{
		"address_view WHERE address = 'Crate'": crate, "address_view WHERE address = 'Port'": port, "label_view": crate + " UNION " + port,
	} {
		expect(t, db, "SELECT objects, object_size FROM "+from, query(t, db, `WITH RECURSIVE needed(id) AS (`+start+`
			UNION SELECT referenced_object FROM refs JOIN needed ON object = needed.id) SELECT count(*), sum(size) FROM needed JOIN objects USING (id)`)...)
	}
}

func TestWhyTakesScenesAndShadowedLabels(t *testing.T) {
	db := indexOf(t, addressedHarbour(t))
	for name, want := range map[string]string{
		"Port":       "address \"Port\" (Scene; labelled port) in catalog.json\n  loads 103 B in 2 bundles\n",
		"label:port": "label \"port\" (2 addresses) in catalog.json\n  loads 123 B in 3 bundles\n",
		"Menu":       "is in the player, and loads no bundle\n  uses 1 object",
		"Tips":       `is the resource help/tips (address "Help/Tips")`,
		"barrel":     `from the scene Assets/Scenes/Harbour.unity (address "Port"; labelled port)`,
	} {
		var out strings.Builder
		check(t, Why(t.Context(), &out, db, Question{Name: name}, new(status.Log)))
		if !strings.Contains(out.String(), want) {
			t.Errorf("why %s lacks %q:\n%s", name, want, &out)
		}
	}
}

func TestAddressesFollowUpdates(t *testing.T) {
	folder, db := addressedHarbour(t), frozen(t, 1)
	execute(t, db, "CREATE TABLE addresses (mine); INSERT INTO addresses VALUES (7); CREATE TABLE Catalogs (mine)")
	if _, err := Run(t.Context(), folder, db, plainOptions(), new(status.Log)); !strings.Contains(fmt.Sprint(err), "needs the name Catalogs") {
		t.Errorf("with a table of the user's in the way: %v", err)
	}
	execute(t, db, "DROP TABLE Catalogs")
	update(t, db, folder)
	const crate = "SELECT object IS NULL, mine FROM address_view, addresses WHERE address = 'Crate'"
	expect(t, db, crate, "0|7")
	check(t, os.Remove(filepath.Join(folder, "market", "crate.bundle")))
	update(t, db, folder)
	expect(t, db, crate, "1|7")
	check(t, os.Remove(filepath.Join(folder, "catalog.json")))
	update(t, db, folder)
	expect(t, db, crate)
}

func TestReportShowsWhatKeysPullIn(t *testing.T) {
	folder, path := t.TempDir(), filepath.Join(t.TempDir(), "report.html")
	check(t, catalogtest.WriteGame(folder, false))
	check(t, Report(t.Context(), folder, path, "", plainOptions(), new(status.Log)))
	page, err := os.ReadFile(path)
	check(t, err)
	data, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(regexp.MustCompile(`H4sI[\w+/=]+`).Find(page))))
	check(t, err)
	var build report.Build
	check(t, json.NewDecoder(data).Decode(&build))
	var got []string
	for _, table := range build.Tables {
		got = append(got, fmt.Sprint(table.Title, " ", table.Count, ": ", strings.Join(table.Rows[0], "|")))
	}
	const want = `Addresses 4: Ferry|4848|76|GameObject|ships|ferry.bundle (2.3 KiB), paints.bundle (2.5 KiB)|Texture2D Rust
Labels 1: ships|7156|104|2|paints.bundle (2.5 KiB), ferry.bundle (2.3 KiB), tug.bundle (2.3 KiB)|Texture2D Rust`
	if got := strings.Join(got, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestCatalogTablesAreDocumented(t *testing.T) {
	const page = "docs/unity/addressables.md"
	db, text := indexOf(t, filepath.Join(clitest.Root(t), "fixtures", "addressables", "v2")), clitest.Page(t, page)
	for _, sql := range clitest.Blocks(t, page, "sql") {
		if len(query(t, db, sql)) == 0 {
			t.Errorf("no rows from:\n%s", sql)
		}
	}
	for _, column := range query(t, db, columnsQuery+" AND (owner.name LIKE 'catalog%' OR owner.name LIKE 'address%' OR owner.name = 'label_view')") {
		parts := strings.Split(column, "|")
		if !regexp.MustCompile("(?m)^\\| `" + parts[0] + "` .*`" + parts[2] + "`").MatchString(text) {
			t.Errorf("%s lacks %s.%s", page, parts[0], parts[2])
		}
	}
}
