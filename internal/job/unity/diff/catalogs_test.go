package diff_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/job/unity/diff"
	"github.com/assetlens/assetlens/internal/testkit/catalogtest"
	"github.com/assetlens/assetlens/internal/testkit/gamegen"
	"github.com/assetlens/assetlens/pkg/bundle"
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
		`"files":[{"name":"rebuilt","size":1000},{"name":"served","size":1000},{"name":"new","size":1000,"cause":"new"}],"unknownSizes":0,` +
		`"uncached":[{"name":"uncached","size":1000}],"sameHash":[{"name":"unnoticed","size":1000}]}` + "\n"
	if got := diffCatalogs(t, before, after, options()); !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s\nwant it to end in\n%s", got, want)
	}
}

// release writes the sample game, and returns its server's folder.
func release(t *testing.T, second bool) string {
	root := t.TempDir()
	check(t, catalogtest.WriteGame(root, second))
	return filepath.Join(root, "ServerData")
}

func TestDownloadsHaveCauses(t *testing.T) {
	var out strings.Builder
	_, err := run(&out, release(t, false), release(t, true), options())
	check(t, err)
	const want = `"files":[{"name":"tug.bundle","size":2696,"cause":"objects","objects":1,"objectSize":16},` +
		`{"name":"ferry.bundle","size":2308,"cause":"references"}]`
	if !strings.Contains(out.String(), want) {
		t.Errorf("got\n%s\nwant\n%s", &out, want)
	}
}

// publish adds a release to a server that keeps the earlier ones. Two of its bundles hold the same texture.
func publish(t *testing.T, server string, version uint32, pixels string) {
	var locations []catalogtest.Location
	for _, group := range []string{"menu", "shop", "music"} {
		name, file := fmt.Sprintf("%s_%032x.bundle", group, version), &gamegen.File{Name: "CAB-" + group}
		file.Add(1, gamegen.AssetBundle{Name: group})
		if group != "music" {
			file.Add(2, gamegen.Texture2D{Name: "atlas", Stream: file.Stream([]byte(pixels))})
		}
		check(t, gamegen.WriteBundle(filepath.Join(server, name), bundle.Uncompressed, file))
		locations = append(locations, listed(catalogtest.Remote, name, version, version))
	}
	check(t, os.WriteFile(filepath.Join(server, fmt.Sprintf("catalog_%d.json", version)), catalogtest.JSON(locations, catalogtest.JSONStyle{}), 0o666))
}

func TestCausesOnAServerThatKeepsOldReleases(t *testing.T) {
	before, after := t.TempDir(), t.TempDir()
	publish(t, before, 1, "red")
	publish(t, after, 1, "red")
	publish(t, after, 2, "blue")
	var out strings.Builder
	_, err := run(&out, before, after, diff.Options{})
	check(t, err)
	for line, want := range map[string]int{
		"catalog_2.json  (by entry)": 1, "objects: 1 changed": 2, "which is in 2 of these bundles": 2, "has the same content, and a new hash": 1,
		"compared with " + filepath.ToSlash(before): 3, "is new": 0,
	} {
		if got := strings.Count(out.String(), line); got != want {
			t.Errorf("%q occurs %d times, want %d:\n%s", line, got, want, &out)
		}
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
