package scan

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gen "github.com/assetlens/assetlens/internal/testkit/gamegen"
	"github.com/assetlens/assetlens/pkg/assets"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestStreamFilesGoWithTheirOwners(t *testing.T) {
	folder := t.TempDir()
	for _, name := range strings.Fields(`level0 level0.resS level1.resS sharedassets0.assets.split0 sharedassets0.assets.split1
		sharedassets0.assets.resS.split0 sharedassets0.resource packed/data.unity3d packed/sharedassets0.resource`) {
		check(t, os.MkdirAll(filepath.Join(folder, filepath.Dir(name)), 0o700))
		check(t, os.WriteFile(filepath.Join(folder, name), []byte{1}, 0o600))
	}
	for root, want := range map[string]string{
		"":            "level0=2 level1.resS=1 packed/data.unity3d=2 sharedassets0.assets.split0=4",
		"level0":      "level0=2",
		"level0.resS": "level0.resS=1",
	} {
		inputs, err := List(filepath.Join(folder, root))
		check(t, err)
		var got []string
		for _, in := range inputs {
			got = append(got, fmt.Sprint(in.Rel, "=", in.Size))
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q lists %q", root, got)
		}
	}
}

func TestDirectoryFindsTheNearest(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 9))
	location := func(name string) string {
		for range r.IntN(4) {
			name = []string{"a", "a-b", "ab", "b"}[r.IntN(4)] + "/" + name
		}
		return name
	}
	for range 2000 {
		files, from := []string{location("X"), location("x"), location("x"), location("x")}, location("y")
		found, _ := NewDirectory(files, func(file string) string { return file }).Find("x", from)
		if slices.ContainsFunc(files, func(other string) bool { return sharedFolders(other, from) > sharedFolders(found, from) }) {
			t.Fatalf("from %s, %s is not the nearest of %q", from, found, files)
		}
	}
}

func read(t testing.TB, path string) *Container {
	inputs, err := List(path)
	check(t, err)
	return Read(inputs[0], func(path string) (*assets.Build, error) { return assets.Open(path) })
}

func TestHashFollowsContentOnly(t *testing.T) {
	hashes := func(f *gen.File, pixels, shaders string) [2]uint64 {
		f.Add(1, gen.Texture2D{Stream: f.Stream([]byte(pixels))})
		f.Add(2, gen.Material{Shader: f.External(shaders, 7)})
		folder := t.TempDir()
		check(t, f.WriteLoose(folder))
		objects := read(t, folder).Files[0].Objects
		return [2]uint64{objects[0].Hash, objects[1].Hash}
	}
	first := hashes(&gen.File{Name: "a"}, "red", "lit")
	elsewhere := &gen.File{Name: "b", BigEndian: true}
	elsewhere.Stream([]byte("padding"))
	elsewhere.External("another", 1)
	if copied := hashes(elsewhere, "red", "LIT"); copied != first {
		t.Errorf("copies hash to %x and %x", first, copied)
	}
	if other := hashes(&gen.File{Name: "a"}, "RED", "unlit"); other[0] == first[0] || other[1] == first[1] {
		t.Errorf("different objects hash to %x and %x", first, other)
	}
}

func TestCondense(t *testing.T) {
	var problems []error
	for i := range 40 {
		problems = append(problems, errors.New(fmt.Sprint(i/2)))
	}
	if got := fmt.Sprint(Condense("a", problems)); got != "[0 1 2 3 4 5 6 7 8 9 a: and 10 more problems]" {
		t.Error(got)
	}
}

func FuzzRead(f *testing.F) {
	file, folder := &gen.File{Name: "level0"}, f.TempDir()
	passes := []gen.Pass{{Vertex: gen.Program{Variants: []gen.Variant{{Keywords: []uint16{0}}}}}}
	for i, o := range []gen.Object{
		gen.Shader{Form: gen.SerializedShader{SubShaders: []gen.SubShader{{Passes: passes}}, Keywords: []string{"FOG"}}},
		gen.Mesh{Vertices: gen.VertexData{Channels: []gen.ChannelInfo{{Dimension: 3}}}},
		gen.AssetBundle{Container: map[string]gen.AssetInfo{"a": {Asset: gen.Local(1)}, "b.unity": {}}},
		gen.BuildSettings{Scenes: []string{"b.unity"}},
		gen.Texture2D{Stream: gen.StreamingInfo{Size: 4, Path: file.Name}},
	} {
		file.Add(int64(i+1), o)
	}
	check(f, file.WriteLoose(folder))
	seed, err := os.ReadFile(filepath.Join(folder, file.Name))
	check(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		path := filepath.Join(t.TempDir(), file.Name)
		check(t, os.WriteFile(path, data, 0o600))
		for _, problem := range read(t, path).Problems {
			if !strings.Contains(problem.Error(), file.Name) {
				t.Errorf("the file is not named in: %v", problem)
			}
		}
	})
}
