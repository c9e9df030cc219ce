package main

import (
	"archive/zip"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unity/webextract"
	"github.com/assetlens/assetlens/internal/testkit/bundletest"
	"github.com/assetlens/assetlens/internal/testkit/clitest"
	gen "github.com/assetlens/assetlens/internal/testkit/gamegen"
	"github.com/assetlens/assetlens/internal/testkit/mediatest"
	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/gfxformat"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
)

var damageRounds = flag.Int("damage-rounds", 12, "how often each sample build is damaged")

// build is the files of a folder, by name.
type build = map[string][]byte

func must[T any](t *testing.T) func(T, error) T {
	return func(v T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// generated returns what write puts in a folder.
func generated(t *testing.T, write ...func(folder string) error) build {
	folder, files := t.TempDir(), build{}
	for _, w := range write {
		must[int](t)(0, w(folder))
	}
	for _, entry := range must[[]os.DirEntry](t)(os.ReadDir(folder)) {
		files[entry.Name()] = must[[]byte](t)(os.ReadFile(filepath.Join(folder, entry.Name())))
	}
	return files
}

// texturedFile has a compressible stream, so that a bundle's blocks can fail to decode.
func texturedFile(name string) *gen.File {
	f := &gen.File{Name: name}
	f.Add(1, gen.AssetBundle{})
	f.Add(2, gen.Texture2D{Name: "sky", Stream: f.Stream([]byte(strings.Repeat("clouds and rain, ", 40) + strings.Repeat("sun ", 9000)))})
	f.Add(3, gen.Material{Name: "day", Floats: map[string]float32{"_Glossiness": 1}})
	return f
}

func playerWithTrees(t *testing.T) build {
	settings, level, shared := &gen.File{Name: "globalgamemanagers"}, &gen.File{Name: "level0"}, &gen.File{Name: "sharedassets0.assets"}
	settings.Add(1, gen.BuildSettings{Scenes: []string{"Assets/Main.unity"}})
	shared.Add(1, gen.Texture2D{Name: "sky", Stream: shared.Stream([]byte("some pixels"))})
	shared.Add(2, gen.Material{Name: "day"})
	level.Add(1, gen.RenderSettings{Skybox: level.External(shared.Name, 2)})
	return generated(t, settings.WriteLoose, level.WriteLoose, shared.WriteLoose)
}

func entriesOf(files build, folder string) (entries []bundletest.File) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entries = append(entries, bundletest.File{Name: folder + name, Data: files[name]})
	}
	return entries
}

func sampleBuilds(t *testing.T) map[string]build {
	bundled := func(c bundle.Compression) build {
		return generated(t, func(folder string) error {
			return gen.WriteBundle(filepath.Join(folder, "a.bundle"), c, texturedFile("CAB-a"))
		})
	}
	player, split := playerWithTrees(t), playerWithTrees(t)
	for i, part := range slices.Collect(slices.Chunk(split["sharedassets0.assets"], 500)) {
		split[fmt.Sprint("sharedassets0.assets.split", i)] = part
	}
	delete(split, "sharedassets0.assets")
	mono := playertest.Windows().Player(playertest.Turret(false))
	mono["Managed/Assembly-CSharp.dll"] = playertest.Fixture(t, "Game_Data/Managed/Assembly-CSharp.dll")
	lighthouse := must[[]byte](t)(os.ReadFile(filepath.Join(clitest.Root(t), "fixtures", "unity", "lighthouse.bundle")))
	return map[string]build{
		"player": player, "split": split, "mono": mono, "lighthouse": {"a.bundle": lighthouse},
		"lz4": bundled(bundle.LZ4), "lzma": bundled(bundle.LZMA),
		"stored":   {"game.apk": bundletest.Zip(zip.Store, entriesOf(player, "assets/bin/Data/"))},
		"deflated": {"game.apk": bundletest.Zip(zip.Deflate, entriesOf(player, "assets/bin/Data/"))},
		"webgl":    {"game.data.gz": bundletest.Gzip(bundletest.WebData(entriesOf(player, "")))},
	}
}

// damageOne cuts, changes or removes one file, and says what it did.
func damageOne(r *rand.Rand, original build) (damaged build, how string) {
	damaged = maps.Clone(original)
	name := slices.Sorted(maps.Keys(original))[r.IntN(len(original))]
	data := slices.Clone(original[name])
	at := r.IntN(len(data))
	switch r.IntN(8) {
	case 0:
		delete(damaged, name)
		return damaged, "without " + name
	case 1:
		data, how = data[:at], "cut"
	case 2:
		clear(data[at:min(at+64, len(data))])
		how = "zeroed"
	default:
		data[at], how = data[at]^1<<r.IntN(8), "flipped"
	}
	damaged[name] = data
	return damaged, fmt.Sprintf("%s %s at %d", name, how, at)
}

// complaint returns what a command said if it did not exit 0, and otherwise "".
func complaint(args ...string) string {
	var stdout, stderr strings.Builder
	if code := app().Run(args, &stdout, &stderr); code != 0 {
		return fmt.Sprintf("%s exits %d: %.400s %.400s", args[0], code, stderr.String(), stdout.String())
	}
	return ""
}

// firstComplaint is that of the first command that finds something wrong with a folder.
func firstComplaint(t *testing.T, folder string) string {
	scratch := t.TempDir()
	for _, args := range [][]string{{"--stdout", folder}, {"list", folder}, {"check", folder}, {"index", folder, "-o", filepath.Join(scratch, "i.db")}} {
		if said := complaint(args...); said != "" {
			return said
		}
	}
	var log status.Log
	// This fails for a folder without containers, which is no damage.
	_ = webextract.Extract(t.Context(), io.Discard, []string{folder}, webextract.Options{Output: filepath.Join(scratch, "x"), Recursive: true}, &log)
	if err := log.Err(); err != nil {
		return "webextract: " + err.Error()
	}
	return ""
}

func TestCheckAndDiffMissNoDamage(t *testing.T) {
	playertest.WithoutUserSources(t)
	for name, files := range sampleBuilds(t) {
		t.Run(name, func(t *testing.T) {
			original := playertest.Write(t, t.TempDir(), files)
			if said := firstComplaint(t, original) + complaint("check", original, original); said != "" {
				t.Fatalf("the sound build: %s", said)
			}
			r, found := rand.New(rand.NewPCG(13, uint64(len(name)))), 0
			for range *damageRounds {
				damaged, how := damageOne(r, files)
				if requireBothFind(t, original, playertest.Write(t, t.TempDir(), damaged), how) {
					found++
				}
			}
			if found == 0 {
				t.Error("no command found any damage")
			}
		})
	}
}

func TestSceneNeedsItsSharedAssets(t *testing.T) {
	playertest.WithoutUserSources(t)
	settings, level := &gen.File{Name: "globalgamemanagers"}, &gen.File{Name: "level0"}
	settings.Add(1, gen.BuildSettings{Scenes: []string{"Assets/Main.unity"}})
	level.Add(1, gen.RenderSettings{})
	folder := playertest.Write(t, t.TempDir(), generated(t, settings.WriteLoose, level.WriteLoose))
	if said := complaint("check", folder); !strings.Contains(said, "sharedassets0.assets is needed and is missing") {
		t.Errorf("got %q", said)
	}
}

func TestCrunchedTextureNeedsItsChecksum(t *testing.T) {
	pixels := append([]byte("Hx\x00\x4a\x00\x00\x00\x00\x00\x50"), make([]byte, 70)...)
	texture := &mediatest.Texture{Name: "sky", Width: 4, Height: 4, Format: gfxformat.DXT1Crunched, Pixels: pixels}
	header := serialized.Header{Format: 22, UnityVersion: "2022.3.10f1", Platform: 19, TypeTrees: true}
	file := must[[]byte](t)(mediatest.File(header, mediatest.Object{Class: classid.Texture2D, Value: texture}))
	if said := complaint("check", playertest.Write(t, t.TempDir(), build{"a.assets": file})); !strings.Contains(said, "crunch data: checksum error") {
		t.Errorf("got %q", said)
	}
}

// requireBothFind reports whether any command finds damage in a folder.
func requireBothFind(t *testing.T, original, folder, how string) bool {
	said := firstComplaint(t, folder)
	for _, args := range [][]string{{"check", folder}, {"diff", original, folder}} {
		if said != "" && complaint(args...) == "" {
			t.Errorf("%s: %s exits 0, but %s", how, args[0], said)
		}
	}
	return said != ""
}
