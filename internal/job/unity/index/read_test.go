package index

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	gen "github.com/assetlens/assetlens/internal/testkit/gamegen"
)

func readPath(t testing.TB, path string) *index.Container {
	inputs, err := scan.List(path)
	check(t, err)
	return read(t.Context(), inputs[0], scan.Options{})
}

func TestHashFollowsContentOnly(t *testing.T) {
	hashes := func(f *gen.File, pixels, shaders string) [2]uint64 {
		f.Add(1, gen.Texture2D{Stream: f.Stream([]byte(pixels))})
		f.Add(2, gen.Material{Shader: f.External(shaders, 7)})
		folder := t.TempDir()
		check(t, f.WriteLoose(folder))
		objects := readPath(t, folder).Files[0].Objects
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
		for _, problem := range readPath(t, path).Problems {
			if !strings.Contains(problem.Error(), file.Name) {
				t.Errorf("the file is not named in: %v", problem)
			}
		}
	})
}
