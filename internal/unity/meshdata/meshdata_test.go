package meshdata

import (
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/media/mesh"
	"github.com/assetlens/assetlens/internal/testkit/treetest"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func numbers(typeName, name string, fields ...string) *typetree.Node {
	parent := treetest.Node("Struct", name)
	for _, field := range fields {
		parent.Children = append(parent.Children, treetest.Node(typeName, field))
	}
	return parent
}

func byteVector(name string) *typetree.Node {
	return treetest.Vector(name, treetest.Node("UInt8", "data"))
}

func packed(name string) *typetree.Node {
	return treetest.Node("PackedBitVector", name, treetest.Node("int", "m_NumItems"), treetest.Node("float", "m_Range"),
		treetest.Node("float", "m_Start"), byteVector("m_Data"), treetest.Node("int", "m_BitSize"))
}

func submeshes(fields ...string) *typetree.Node {
	return treetest.Vector("m_SubMeshes", numbers("int", "data", append([]string{"firstByte", "indexCount"}, fields...)...))
}

type sample struct {
	name, version string
	fields        []*typetree.Node
	data          []byte
	streamed      []byte
	want          mesh.Mesh
}

func samples() []sample {
	const f0, f1, f2 = float32(0), float32(1), float32(2)
	absentChannels := func(n int) []byte { return make([]byte, 16*n) }
	return []sample{{
		name: "arrays and a strip", version: "2.6.1f3",
		fields: []*typetree.Node{submeshes("isTriStrip"), byteVector("m_IndexBuffer"), treetest.Vector("m_Vertices", numbers("float", "data", "x", "y", "z"))},
		data:   treetest.Data(1, 0, 5, 1, "\x00\x00\x01\x00\x02\x00\x03\x00\x03\x00", 4, f1, f0, f0, f2, f0, f0, f1, f1, f0, f2, f1, f0),
		want: mesh.Mesh{
			Positions: [][3]float32{{-1, 0, 0}, {-2, 0, 0}, {-1, 1, 0}, {-2, 1, 0}},
			Submeshes: []mesh.Submesh{{Topology: mesh.Triangles, Indices: []uint32{2, 1, 0, 3, 1, 2}}},
		},
	}, {
		name: "two streams, halves, and one bone a vertex", version: "2022.3.1f1",
		fields: []*typetree.Node{
			submeshes("topology", "baseVertex"), treetest.Node("int", "m_IndexFormat"), byteVector("m_IndexBuffer"),
			treetest.Node("VertexData", "m_VertexData", treetest.Node("int", "m_VertexCount"),
				treetest.Vector("m_Channels", numbers("int", "data", "stream", "offset", "format", "dimension")), byteVector("m_DataSize")),
		},
		data: treetest.Data(1, 0, 1, points, 1, 1, "\x00\x00\x00\x00",
			2, 14, 0, 0, 1, 3, absentChannels(12), 1, 0, 6, 1, ""),
		streamed: []byte("\x00\x3c\x00\xc0\x00\x38" + "\x00\x40\x01\x00\x00\x00" + "pad." + "\x07\x09"),
		want: mesh.Mesh{
			Positions: [][3]float32{{-1, -2, 0.5}, {-2, 0x1p-24, 0}}, Joints: [][4]uint16{{7}, {9}}, Weights: [][4]float32{{1}, {1}},
			Submeshes: []mesh.Submesh{{Topology: mesh.Points, Indices: []uint32{1}}},
		},
	}, {
		name: "compressed", version: "2019.4.0f1",
		fields: []*typetree.Node{submeshes("topology"), treetest.Node("CompressedMesh", "m_CompressedMesh",
			packed("m_Vertices"), packed("m_Normals"), packed("m_NormalSigns"), packed("m_Weights"), packed("m_BoneIndices"), packed("m_Triangles"))},
		data: treetest.Data(1, 0, 2, lines,
			6, float32(30), f1, "\x10\x32\x54", 4, 4, f1, f0, "\x01", 1, 2, f0, f0, "\x01", 1,
			4, f0, f0, "\x1f\x00\x00\x00", 8, 5, f0, f0, "\x21\x43\x05", 4, 2, f0, f0, "\x01", 1),
		want: mesh.Mesh{
			Positions: [][3]float32{{-1, 3, 5}, {-7, 9, 11}}, Normals: [][3]float32{{-1, 0, 0}, {0, 0, -1}},
			Joints: [][4]uint16{{1}, {2, 3, 4, 5}}, Weights: [][4]float32{{1}, {0, 0, 0, 1}},
			Submeshes: []mesh.Submesh{{Topology: mesh.Lines, Indices: []uint32{1, 0}}},
		},
	}}
}

func (s sample) read(t *testing.T, data []byte) (*mesh.Mesh, error) {
	t.Helper()
	plan, err := typetree.Compile(treetest.Node("Mesh", "Base", s.fields...), nil)
	if err != nil {
		t.Fatal(err)
	}
	return Read(Source{Value: plan.Open(typetree.Source{Data: data}), Version: unityver.Parse(s.version), Streamed: s.streamed})
}

func TestLayouts(t *testing.T) {
	for _, s := range samples() {
		got, err := s.read(t, s.data)
		s.want.UVs, s.want.BindPoses = make([][][2]float32, uvSets), [][16]float32{}
		if err != nil || !reflect.DeepEqual(*got, s.want) {
			t.Errorf("%s: got %+v, %v", s.name, got, err)
		}
	}
}

func TestVerticesBeyondTheirData(t *testing.T) {
	s := samples()[1]
	s.streamed = s.streamed[:17]
	if _, err := s.read(t, s.data); err == nil || !strings.Contains(err.Error(), "BlendIndices of 2 vertices does not fit") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	all := samples()
	for i, s := range all {
		f.Add(uint8(i), s.data)
	}
	f.Fuzz(func(t *testing.T, i uint8, data []byte) {
		if m, err := all[int(i)%len(all)].read(t, data); err == nil {
			if err := m.WriteGLB(io.Discard); err != nil {
				t.Fatalf("a mesh that was read cannot be written: %v", err)
			}
		}
	})
}
