package mesh

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
)

func triangle() *Mesh {
	return &Mesh{
		Name:      "Sail",
		Positions: [][3]float32{{1, 0, 0}, {0, 2, 0}, {0, 0, float32(math.NaN())}},
		Normals:   [][3]float32{{3, 0, 4}, {}, {0, 0, 1}},
		UVs:       [][][2]float32{nil, {{0, 0.25}, {1, 1}, {0, 0}}},
		Submeshes: []Submesh{{Triangles, nil}, {Triangles, []uint32{0, 1, 2}}},
	}
}

// readBack returns the document of a mesh's file, and a reader of its buffer views.
func readBack(t *testing.T, m *Mesh) (d document, read func(accessor int, into any)) {
	t.Helper()
	var file bytes.Buffer
	if err := m.WriteGLB(&file); err != nil {
		t.Fatal(err)
	}
	data := file.Bytes()
	textEnd := 20 + int(binary.LittleEndian.Uint32(data[12:]))
	if err := json.Unmarshal(data[20:textEnd], &d); err != nil || int(binary.LittleEndian.Uint32(data[8:])) != len(data) || len(data)%4 != 0 {
		t.Fatalf("a file of %d bytes starts with % x: %v", len(data), data[:20], err)
	}
	return d, func(accessor int, into any) {
		view := d.BufferViews[*d.Accessors[accessor].BufferView]
		if _, err := binary.Decode(data[textEnd+8+view.ByteOffset:][:view.ByteLength], binary.LittleEndian, into); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLeftHandedMeshIsMirroredAndMended(t *testing.T) {
	m := triangle()
	m.FromLeftHanded()
	d, read := readBack(t, m)
	p := d.Meshes[0].Primitives[0]
	var normals [3][3]float32
	var uvs [3][2]float32
	var indices [3]uint16
	read(p.Attributes["NORMAL"], &normals)
	read(p.Attributes["TEXCOORD_0"], &uvs)
	read(p.Indices, &indices)
	if normals != [3][3]float32{{-0.6, 0, 0.8}, {0, 1, 0}, {0, 0, 1}} || uvs[0] != [2]float32{0, 0.75} || indices != [3]uint16{2, 1, 0} {
		t.Errorf("normals %v, UVs %v, indices %v", normals, uvs, indices)
	}
	if a := d.Accessors[p.Attributes["POSITION"]]; !slices.Equal(a.Min, []float64{-1, 0, 0}) || !slices.Equal(a.Max, []float64{0, 2, 0}) {
		t.Errorf("bounds %v to %v", a.Min, a.Max)
	}
	if name := d.Materials[p.Material].Name; name != "Submesh 1" {
		t.Errorf("the material is %q", name)
	}
}

func TestSkin(t *testing.T) {
	m := triangle()
	m.Joints = [][4]uint16{{1, 1, 0, 9}, {1, 0, 0, 0}, {}}
	m.Weights = [][4]float32{{0.25, 0.125, 0.125, 0.5}, {}, {1}}
	// The second bone stands at (1, 2, 3), is turned a quarter about z, and is twice as large.
	m.BindPoses = [][16]float32{{}, {0, -0.5, 0, 0, 0.5, 0, 0, 0, 0, 0, 0.5, 0, -1, 0.5, -1.5, 1}}
	d, read := readBack(t, m)
	var joints [3][4]uint16
	var weights [3][4]float32
	read(d.Meshes[0].Primitives[0].Attributes["JOINTS_0"], &joints)
	read(d.Meshes[0].Primitives[0].Attributes["WEIGHTS_0"], &weights)
	if joints != [3][4]uint16{{1}} || weights != [3][4]float32{{0.75, 0.25}, {1}, {1}} {
		t.Errorf("joints %v, weights %v", joints, weights)
	}
	bone := d.Nodes[d.Skins[0].Joints[1]]
	got, want := slices.Concat(bone.Translation, bone.Rotation, bone.Scale), []float32{1, 2, 3, 0, 0, 0.7071, 0.7071, 2, 2, 2}
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
		t.Errorf("the bone is at %v", got)
	}
}

func TestShapesAreSparse(t *testing.T) {
	m := triangle()
	m.Shapes = []Shape{{"Billow", []Move{{Vertex: 2, Position: [3]float32{1, 1, 1}}, {Vertex: 0, Position: [3]float32{2, 1, 1}}}}}
	d, _ := readBack(t, m)
	a := d.Accessors[d.Meshes[0].Primitives[0].Targets[0]["POSITION"]]
	if a.Count != 3 || a.Sparse.Count != 2 || a.Min[0] != 0 || a.Max[0] != 2 || d.Meshes[0].Extras["targetNames"][0] != "Billow" {
		t.Errorf("got %+v", a)
	}
}

func TestEmptyMeshIsOnlyANode(t *testing.T) {
	if d, _ := readBack(t, &Mesh{Name: "Empty"}); len(d.Meshes)+len(d.Buffers) != 0 || d.Nodes[0].Name != "Empty" {
		t.Errorf("got %+v", d)
	}
}

func TestIndexOutsideTheMesh(t *testing.T) {
	m := triangle()
	m.Submeshes[1].Indices[1] = 3
	if err := m.WriteGLB(new(bytes.Buffer)); err == nil || !strings.Contains(err.Error(), "vertex 3 of 3") {
		t.Errorf("got %v", err)
	}
}
