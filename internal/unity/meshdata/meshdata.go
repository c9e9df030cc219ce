// Package meshdata reads Unity's Mesh class, of Unity 2.6 and later. The layouts
// follow the engine's type trees for Mesh, VertexData and CompressedMesh.
package meshdata

import (
	"cmp"
	"fmt"
	"math"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/media/mesh"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Source is a Mesh object, and what its file knows.
type Source struct {
	Value     typetree.Value
	Version   unityver.Version
	BigEndian bool
	Streamed  []byte // the range that m_StreamData names, if any
}

// reader keeps its first failure. A field that this version of Unity lacks reads as zero.
type reader struct {
	Source
	mesh mesh.Mesh
	err  error
}

// Read returns the mesh, converted to glTF's conventions.
func Read(s Source) (*mesh.Mesh, error) {
	r := &reader{Source: s, err: s.Value.Err()}
	m := &r.mesh
	m.Name = string(r.bytes(s.Value, "m_Name"))
	m.UVs = make([][][2]float32, uvSets)
	r.readArrays()
	r.readVertexData(r.field(s.Value, "m_VertexData"))
	compressed := r.field(s.Value, "m_CompressedMesh")
	r.readCompressed(compressed)
	r.readSubmeshes(r.packedInts(compressed, "m_Triangles"))
	r.readShapes(r.field(s.Value, "m_Shapes"))
	if err := cmp.Or(r.err, m.Check()); err != nil {
		return nil, err
	}
	m.FromLeftHanded()
	return m, nil
}

func (r *reader) failf(format string, args ...any) { r.note(fmt.Errorf(format, args...)) }

func (r *reader) note(err error) { r.err = cmp.Or(r.err, err) }

// field returns a field of v, or a Value whose Layout is nil if v lacks it.
func (r *reader) field(v typetree.Value, name string) typetree.Value {
	if v.Layout() == nil || r.err != nil {
		return absent
	}
	for _, f := range v.Layout().Fields {
		if f.Name == name {
			field := v.Field(name)
			r.note(field.Err())
			return field
		}
	}
	return absent
}

var absent typetree.Value

// get reads a field with one of Value's methods.
func get[T any](r *reader, v typetree.Value, name string, read func(typetree.Value) (T, error)) (value T) {
	if field := r.field(v, name); field.Layout() != nil {
		var err error
		value, err = read(field)
		r.note(err)
	}
	return value
}

func (r *reader) int(v typetree.Value, name string) int64 { return get(r, v, name, typetree.Value.Int) }

func (r *reader) bytes(v typetree.Value, name string) []byte {
	return get(r, v, name, typetree.Value.Bytes)
}

// items returns the elements of an array.
func (r *reader) items(v typetree.Value, name string) (items []typetree.Value) {
	array := r.field(v, name)
	if array.Layout() == nil {
		return nil
	}
	for item := range array.All() {
		r.note(item.Err())
		items = append(items, item)
	}
	return items
}

// words returns an array of structs of four-byte numbers, as one list.
func (r *reader) words(v typetree.Value, name string) []uint32 {
	raw := get(r, v, name, typetree.Value.Raw)
	words := make([]uint32, max(len(raw)/4-1, 0))
	for i := range words {
		words[i] = uint32(cursor.Uint(raw[4+4*i:][:4], r.BigEndian))
	}
	return words
}

func asFloats(words []uint32) []float32 {
	floats := make([]float32, len(words))
	for i, word := range words {
		floats[i] = math.Float32frombits(word)
	}
	return floats
}

// vectors groups numbers that come stride to a vertex. Components that they lack are zero.
func vectors[V [2]float32 | [3]float32 | [4]float32](numbers []float32, stride int) []V {
	if len(numbers) == 0 {
		return nil
	}
	out := make([]V, len(numbers)/stride)
	for i := range out {
		for j := range min(stride, len(out[i])) {
			out[i][j] = numbers[i*stride+j]
		}
	}
	return out
}
