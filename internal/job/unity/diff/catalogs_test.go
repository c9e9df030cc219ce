package diff_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/job/unity/diff"
	"github.com/assetlens/assetlens/internal/testkit/catalogtest"
)

func diffCatalogs(t *testing.T, before, after []catalogtest.Location, o diff.Options) string {
	t.Helper()
	oldPath, newPath := filepath.Join(t.TempDir(), "catalog_1.bin"), filepath.Join(t.TempDir(), "catalog_2.json")
	check(t, os.WriteFile(oldPath, catalogtest.Binary(before, catalogtest.BinaryStyle{Version: 2}), 0o666))
	check(t, os.WriteFile(newPath, catalogtest.JSON(after, catalogtest.JSONStyle{}), 0o666))
	var out strings.Builder
	_, err := run(&out, oldPath, newPath, o)
	check(t, err)
	return out.String()
}

func listed(loadPath, name string, hash, crc uint32) catalogtest.Location {
	cacheName, _, _ := strings.Cut(name, "_")
	return catalogtest.Bundle(loadPath, name, catalogtest.Options{Hash: fmt.Sprintf("%032x", hash), CRC: crc, Name: cacheName, Size: 1000})
}

func TestDownload(t *testing.T) {
	const remote, webGL = catalogtest.Remote, "{UnityEngine.AddressableAssets.Addressables.RuntimePath}/WebGL/"
	type bundles = []catalogtest.Location
	before := bundles{
		listed(remote, "renamed_1", 1, 1), listed(remote, "rebuilt", 2, 2), listed(remote, "uncached", 0, 3), listed(remote, "unnoticed", 4, 4),
		listed(catalogtest.Local, "installed", 5, 5), listed(webGL, "served", 6, 6), listed(remote, "gone", 7, 7),
	}
	after := bundles{
		listed(remote, "renamed_2", 1, 1), listed(remote, "rebuilt", 12, 12), listed(remote, "uncached", 0, 3), listed(remote, "unnoticed", 4, 14),
		listed(catalogtest.Local, "installed", 15, 15), listed(webGL, "served", 16, 16), listed(remote, "new", 8, 8),
	}
	const want = `{"kind":"download","change":"changed","bundles":3,"bytes":3000,` +
		`"files":[{"name":"rebuilt","size":1000},{"name":"served","size":1000},{"name":"new","size":1000}],"unknownSizes":0,` +
		`"uncached":[{"name":"uncached","size":1000}],"sameHash":[{"name":"unnoticed","size":1000}]}` + "\n"
	if got := diffCatalogs(t, before, after, options()); !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s\nwant it to end in\n%s", got, want)
	}
}

func TestEntriesFoldUnderTheirCause(t *testing.T) {
	before, after := catalogtest.Large(40), catalogtest.Large(40)
	after[0] = catalogtest.Bundle(catalogtest.Remote, "common.bundle", *after[0].Options) // which every address needs
	after = append(after, listed(catalogtest.Remote, "split.bundle", 1, 1))
	for i := range after {
		if len(after[i].Needs) > 0 {
			after[i].Needs = append(after[i].Needs, len(after)-1)
		}
	}
	after[len(after)-2].Keys[0] = "Anchor"
	got, _, _ := strings.Cut(diffCatalogs(t, before, after, diff.Options{}), "\n\n")
	want := `catalog_2.json  (by entry)
  ~ bundle "common.bundle"
      ~ name: "` + before[0].Keys[0] + `" -> "common.bundle"
  + bundle "split.bundle"  (1000 B)
  ~ 39 assets, such as Assets/Props/Set0/Prop0.prefab
      + dependencies: "split.bundle"
  ~ address "Anchor"  (GameObject)
      ~ address: "Assets/Props/Set0/Prop39.prefab" -> "Anchor"
      + dependencies: "split.bundle"`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if n := strings.Count(diffCatalogs(t, before, after, options()), `"field":"dependencies"`); n != 40 {
		t.Errorf("JSON has %d changed dependencies, want all 40", n)
	}
}
