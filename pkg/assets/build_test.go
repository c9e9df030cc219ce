package assets_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/sample"
	tt "github.com/assetlens/assetlens/internal/testkit/treetest"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
)

func valueOf[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func folderOf(t *testing.T, files map[string][]byte) string {
	t.Helper()
	folder := t.TempDir()
	for name, data := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// pointing returns a file whose one object points at an object of the named external.
func pointing(external string, id int64) []byte {
	w := valueOf(serialized.NewWriter(sample.Header()))
	tree := tt.Node("Sign", "Base", tt.Node("PPtr<Object>", "target", tt.Node("int", "m_FileID"), tt.Node("SInt64", "m_PathID")))
	if err := w.Add(1, serialized.NewType(9999, tree), tt.Data(int(w.AddExternal(serialized.External{Path: external})), id)); err != nil {
		panic(err)
	}
	var out bytes.Buffer
	valueOf(w.WriteTo(&out))
	return out.Bytes()
}

func follow(t *testing.T, path string, options ...assets.Option) (*assets.Object, error) {
	t.Helper()
	build := valueOf(assets.Open(path, options...))
	t.Cleanup(func() { _ = build.Close() })
	for object, err := range build.Objects() {
		if err == nil && object.TypeName() == "Sign" {
			runtime.GC() // what was passed over may be released, and must open again
			return object.Follow("target")
		}
	}
	t.Fatal("no Sign in", path)
	return nil, nil
}

func TestPointersCrossFiles(t *testing.T) {
	const inBundle = "archive:/cab-lighthouse/cab-lighthouse"
	level := valueOf(sample.Scene{}.File(sample.Header()))
	folder := folderOf(t, map[string][]byte{
		"a/coast.bundle":                valueOf(sample.Scene{}.Bundle(bundle.LZMA)),
		"b/coast.bundle":                valueOf(sample.Scene{Stormy: true}.Bundle(bundle.LZ4)),
		"b/sign":                        pointing(inBundle, sample.StripesID),
		"player/Shared.assets.split0":   level[:100],
		"player/Shared.assets.split1":   level[100:],
		"player/Resources/unity_extras": level,
		"player/level0":                 pointing("shared.assets", sample.GullID),
		"player/level1":                 pointing("library/unity_extras", sample.GullID),
		"player/level2":                 pointing("shared.assets", 404),
	})
	for _, level := range []string{"player/level0", "player/level1"} {
		if gull, err := follow(t, filepath.Join(folder, level)); err != nil || gull.Name() != "Gull" {
			t.Errorf("%s leads to %v: %v", level, gull, err)
		}
	}
	for _, search := range [][]string{{folder}, {filepath.Join(folder, "b/sign"), folder}} {
		stripes, err := follow(t, search[0], assets.WithSearchPath(search[1:]...))
		if err != nil || !bytes.Equal(valueOf(stripes.StreamedBytes()), sample.Scene{Stormy: true}.Stripes()) {
			t.Errorf("%v: want the nearer bundle's stripes, got %v: %v", search, stripes, err)
		}
	}
	for path, want := range map[string]assets.DanglingError{"b/sign": {File: inBundle}, "player/level2": {File: "Shared.assets", PathID: 404}} {
		_, err := follow(t, filepath.Join(folder, path))
		if got, ok := errors.AsType[*assets.DanglingError](err); !ok || got.File != want.File || got.PathID != want.PathID {
			t.Errorf("%s: got %v, want %+v", path, err, want)
		}
	}
}

func TestOneBadFileHidesNoOther(t *testing.T) {
	good := valueOf(sample.Scene{}.Bundle(bundle.LZ4))
	var apk bytes.Buffer
	archive := zip.NewWriter(&apk)
	valueOf(valueOf(archive.Create("assets/cut.bundle")).Write(good[:60]))
	valueOf(valueOf(archive.Create("assets/good.bundle")).Write(good))
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	build := valueOf(assets.Open(folderOf(t, map[string][]byte{"a.bundle": good[:60], "game.apk": apk.Bytes(), "readme.txt": []byte("hello")})))
	defer build.Close()
	var names, failures []string
	for file, err := range build.Files() {
		if err != nil {
			failures = append(failures, err.Error())
			continue
		}
		names = append(names, file.Name)
	}
	if len(names) != 1 || names[0] != "assets/good.bundle/"+sample.FileName {
		t.Errorf("read %q", names)
	}
	if len(failures) != 2 || !strings.Contains(failures[0], "a.bundle") || !strings.Contains(failures[1], "game.apk/assets/cut.bundle") {
		t.Errorf("failed on %q", failures)
	}
}

func TestOpenCallsAFileWhatItIs(t *testing.T) {
	folder := folderOf(t, map[string][]byte{"scene.unity": []byte("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n")})
	if _, err := assets.Open(filepath.Join(folder, "scene.unity")); !errors.Is(err, assets.ErrNotUnity) || !strings.Contains(err.Error(), "YAML") {
		t.Errorf("got %v", err)
	}
}
