package index

import (
	"testing"

	gen "github.com/assetlens/assetlens/internal/testkit/gamegen"
)

// fonts has three files with a chain and a cycle of pointers. The copy has other IDs. The
// other has the same IDs and names as the first, and differs only at the end of each.
func fonts(t testing.TB) string {
	folder := t.TempDir()
	for _, v := range []struct {
		name   string
		first  int64
		weight float32
	}{{"first", 0, 1}, {"copy", 100, 1}, {"other", 0, 2}} {
		f := &gen.File{Name: v.name}
		at := func(id int64) gen.Pointer { return gen.Local(v.first + id) }
		f.Add(v.first+1, gen.Material{Name: "ink", Floats: map[string]float32{"weight": v.weight}})
		f.Add(v.first+2, gen.MeshRenderer{Materials: []gen.Pointer{at(1)}})
		f.Add(v.first+3, gen.GameObject{Name: "label", Components: []gen.Pointer{at(2), at(4)}})
		f.Add(v.first+4, gen.Transform{GameObject: at(3)})
		check(t, f.WriteLoose(folder))
	}
	return folder
}

func TestDuplicatesGoByWhatPointersLeadTo(t *testing.T) {
	expect(t, indexOf(t, fonts(t)), "SELECT type, copies, instr(in_files, 'other') FROM view_duplicates ORDER BY 1",
		"GameObject|2|0", "Material|2|0", "MeshRenderer|2|0", "Transform|2|0")
}
