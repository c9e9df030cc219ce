package assets_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/zstd"

	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/pkg/assets"
)

// describeAll reads everything that needs another file: scripts, their code and streams.
func describeAll(t *testing.T, build *assets.Build, err error) string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for o, err := range build.Objects() {
		if err != nil {
			t.Fatal(err)
		}
		script, _ := o.Script()
		size, _ := o.Value().Size()
		streamed, _ := o.StreamedBytes()
		fmt.Fprintln(&text, o.File.Name, o.ID, o.Name(), script, size, fmt.Sprintf("%d", streamed), "partial:", o.TreeOrigin().Partial)
	}
	if err := build.Close(); err != nil {
		t.Error(err)
	}
	return text.String()
}

func TestOpenFSFindsWhatOpenDoes(t *testing.T) {
	playertest.WithoutUserSources(t)
	// Files in a zip archive have no ReadAt.
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	if err := errors.Join(w.AddFS(os.DirFS("../../fixtures")), w.Close()); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"unity/loose/level0", "unity/lighthouse.bundle", "players/Game_Data", "players/Game_Data/level0", "il2cpp/Build"} {
		build, err := assets.Open("../../fixtures/" + name)
		want := describeAll(t, build, err)
		for _, fsys := range []fs.FS{os.DirFS("../../fixtures"), archive} {
			build, err = assets.OpenFS(fsys, name)
			if got := describeAll(t, build, err); got != want || got == "" || strings.Contains(got, "partial: true") {
				t.Errorf("%s in %T: got\n%s\nwant\n%s", name, fsys, got, want)
			}
		}
	}
}

func TestOpenFSJoinsPartsAndStaysOffTheDisk(t *testing.T) {
	t.Chdir("../../fixtures/unity/loose") // which has the stream
	data, err := os.ReadFile("level0")
	if err != nil {
		t.Fatal(err)
	}
	fsys := fstest.MapFS{"level0.split0": {Data: data[:100]}, "level0.split1": {Data: data[100:]}}
	for _, name := range []string{".", "level0"} {
		build, err := assets.OpenFS(fsys, name)
		if text := describeAll(t, build, err); !strings.Contains(text, "level0 8 Stripes") || strings.Contains(text, "200 30 30") {
			t.Errorf("%s: got %s", name, text)
		}
	}
	for name, want := range map[string]error{"CAB-lighthouse.resS": fs.ErrNotExist, "../loose/level0": fs.ErrInvalid} {
		if _, err := assets.OpenFS(fsys, name); !errors.Is(err, want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestIdentify(t *testing.T) {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]assets.Kind{
		"unity/loose/level0": assets.KindSerialized, "unity/lighthouse.bundle": assets.KindBundle, "blob/lighthouse.blob": assets.KindBlob,
		"unreal/ue4.uasset": assets.KindUnrealPackage, "pak/sample.pak": assets.KindUnrealPak, "iostore/Locked.utoc": assets.KindUnrealIoStore,
		"players/compile.sh": assets.KindUnknown,
	} {
		data, err := os.ReadFile("../../fixtures/" + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, stored := range [][]byte{data, encoder.EncodeAll(data, nil)} {
			_, openErr := assets.OpenFS(fstest.MapFS{"a": {Data: stored}}, "a")
			if got := assets.Identify(bytes.NewReader(stored), int64(len(stored))); got != want || got.CanOpen() != (openErr == nil) {
				t.Errorf("%s: got %q, and from opening %v", name, got, openErr)
			}
		}
	}
}
