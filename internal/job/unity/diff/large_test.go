package diff_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/limits"
	gen "github.com/assetlens/assetlens/internal/testkit/gamegen"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// summary returns the text of a comparison, which must meet no problem.
func summary(t *testing.T, before, after *gen.File, all bool) string {
	t.Helper()
	oldFolder, newFolder := t.TempDir(), t.TempDir()
	check(t, before.WriteLoose(oldFolder))
	check(t, after.WriteLoose(newFolder))
	o := options()
	o.JSON, o.All, o.Jobs = false, all, 1
	var out bytes.Buffer
	result, err := run(&out, oldFolder, newFolder, o)
	if err != nil || len(result.Problems) > 0 {
		t.Fatal(err, result.Problems)
	}
	return out.String()
}

func expectLines(t *testing.T, text string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains(text, line) {
			t.Errorf("no %q in:\n%.2000s", line, text)
		}
	}
}

// Past the objects that it lists, a summary only counts, by a shorter way.
func TestUnlistedObjectsCountAsListedOnesDo(t *testing.T) {
	before, after := gen.Scene{Objects: 4000}, gen.Scene{Objects: 4000, MovedEvery: 2, Shift: 3}
	for _, all := range []bool{false, true} {
		expectLines(t, summary(t, before.File(), after.File(), all), "Objects:  500 changed, 3 added, 3500 changed in ID only\n")
	}
}

func TestOrderOfAMapIsNoChangeInAnUnlistedObject(t *testing.T) {
	materials := func(isNew bool) *gen.File {
		f := &gen.File{Name: "level0"}
		for id := range int64(1200) {
			m := gen.Material{Name: fmt.Sprint(id), Floats: map[string]float32{"a": 1}}
			if isNew && id < 150 {
				m.Floats["a"] = 2
			}
			f.Add(id+1, m)
		}
		slots := []typetree.Pair[string, typetree.PPtr[gen.Texture]]{{Key: "_MainTex"}, {Key: "_BumpMap"}}
		if isNew {
			slices.Reverse(slots)
		}
		f.Add(2000, gen.Material{Name: "reordered", Textures: slots})
		return f
	}
	expectLines(t, summary(t, materials(false), materials(true), false), "Objects:  150 changed\n")
}

func TestHugeObjectIsComparedInItsFile(t *testing.T) {
	data := make([]byte, limits.LoadedObject+1)
	mesh := func(indices uint32, vertices []byte) *gen.File {
		f := &gen.File{Name: "level0"}
		f.Add(1, gen.Mesh{Name: "terrain", SubMeshes: []gen.SubMesh{{Indices: 3}, {Indices: indices}}, Vertices: gen.VertexData{Data: vertices}})
		return f
	}
	edited := bytes.Clone(data)
	edited[70_000], edited[len(data)-1] = 1, 1
	expectLines(t, summary(t, mesh(6, data), mesh(9, edited), false), "m_SubMeshes[1].indexCount: 6 -> 9",
		fmt.Sprintf("xxh3 %016x>  (2 of %d bytes changed, first at 70000)", xxh3.Hash(edited), len(data)))
	expectLines(t, summary(t, mesh(6, data), mesh(6, edited[:80_000]), false),
		fmt.Sprintf("(%d bytes, first difference at 70000)", 80_000-len(data)))
}
