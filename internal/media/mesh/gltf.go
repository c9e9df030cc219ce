package mesh

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// The types below are those of Khronos's glTF 2.0 specification, as far as they are used.

type document struct {
	Asset       map[string]string `json:"asset"`
	Scene       int               `json:"scene"`
	Scenes      []node            `json:"scenes"`
	Nodes       []node            `json:"nodes"`
	Meshes      []gltfMesh        `json:"meshes,omitempty"`
	Materials   []material        `json:"materials,omitempty"`
	Skins       []skin            `json:"skins,omitempty"`
	Accessors   []accessor        `json:"accessors,omitempty"`
	BufferViews []bufferView      `json:"bufferViews,omitempty"`
	Buffers     []buffer          `json:"buffers,omitempty"`

	binary cursor.Writer
}

// node also serves as a scene, which has only Nodes.
type node struct {
	Name        string    `json:"name,omitempty"`
	Nodes       []int     `json:"nodes,omitempty"`
	Children    []int     `json:"children,omitempty"`
	Mesh        *int      `json:"mesh,omitempty"`
	Skin        *int      `json:"skin,omitempty"`
	Translation []float32 `json:"translation,omitempty"`
	Rotation    []float32 `json:"rotation,omitempty"`
	Scale       []float32 `json:"scale,omitempty"`
}

type gltfMesh struct {
	Name       string              `json:"name,omitempty"`
	Primitives []primitive         `json:"primitives"`
	Extras     map[string][]string `json:"extras,omitempty"`
}

// attributes maps names such as POSITION to accessors.
type attributes map[string]int

type primitive struct {
	Attributes attributes   `json:"attributes"`
	Indices    int          `json:"indices"`
	Material   int          `json:"material"`
	Mode       Topology     `json:"mode"`
	Targets    []attributes `json:"targets,omitempty"`
}

type material struct {
	Name    string             `json:"name"`
	Surface map[string]float32 `json:"pbrMetallicRoughness"`
}

type skin struct {
	InverseBindMatrices int   `json:"inverseBindMatrices"`
	Joints              []int `json:"joints"`
}

type accessor struct {
	BufferView    *int      `json:"bufferView,omitempty"`
	ComponentType int       `json:"componentType"`
	Count         int       `json:"count"`
	Type          string    `json:"type"`
	Min           []float64 `json:"min,omitempty"`
	Max           []float64 `json:"max,omitempty"`
	Sparse        *sparse   `json:"sparse,omitempty"`
}

type sparse struct {
	Count   int        `json:"count"`
	Indices sparseList `json:"indices"`
	Values  sparseList `json:"values"`
}

type sparseList struct {
	BufferView    int `json:"bufferView"`
	ComponentType int `json:"componentType,omitempty"`
}

type bufferView struct {
	Buffer     int `json:"buffer"`
	ByteOffset int `json:"byteOffset"`
	ByteLength int `json:"byteLength"`
	Target     int `json:"target,omitempty"`
}

type buffer struct {
	ByteLength int `json:"byteLength"`
}

// Component types and buffer targets.
const (
	unsignedShort = 5123
	unsignedInt   = 5125
	float         = 5126
	vertexTarget  = 34962
	indexTarget   = 34963
)

// view stores the numbers that write appends, and returns their buffer view.
func (d *document) view(target int, write func(w *cursor.Writer)) int {
	start := d.binary.Len()
	write(&d.binary)
	d.BufferViews = append(d.BufferViews, bufferView{ByteOffset: start, ByteLength: d.binary.Len() - start, Target: target})
	d.binary.Align(4)
	return len(d.BufferViews) - 1
}

func (d *document) add(a accessor) int {
	d.Accessors = append(d.Accessors, a)
	return len(d.Accessors) - 1
}

type vector interface {
	[2]float32 | [3]float32 | [4]float32 | [16]float32
}

// floatView stores vectors, each as mend returns it. glTF allows only finite numbers.
func floatView[V vector](d *document, target int, vectors []V, mend func(V) V) int {
	return d.view(target, func(w *cursor.Writer) {
		w.Data = slices.Grow(w.Data, 4*len(vectors)*len(vectors[0]))
		for _, v := range vectors {
			v = mend(finite(v))
			for i := range len(v) {
				w.Data = binary.LittleEndian.AppendUint32(w.Data, math.Float32bits(v[i]))
			}
		}
	})
}

func floatAccessor[V vector](d *document, target int, vectors []V, mend func(V) V) accessor {
	kind := map[int]string{2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(vectors[0])]
	return accessor{BufferView: new(floatView(d, target, vectors, mend)), ComponentType: float, Count: len(vectors), Type: kind}
}

func (d *document) write(w io.Writer) error {
	if d.binary.Len() > 0 {
		d.Buffers = []buffer{{d.binary.Len()}}
	}
	text, err := json.Marshal(d)
	if err != nil {
		return err
	}
	var head cursor.Writer
	head.Bytes([]byte("glTF\x02\x00\x00\x00size"))
	text = append(text, "   "[:cursor.Padding(int64(len(text)), 4)]...)
	head.U32(uint32(len(text)))
	head.Bytes(append([]byte("JSON"), text...))
	if d.binary.Len() > 0 {
		head.U32(uint32(d.binary.Len()))
		head.Bytes([]byte("BIN\x00"))
	}
	size := uint64(head.Len()) + uint64(d.binary.Len())
	if size > math.MaxUint32 {
		return fmt.Errorf("a glTF file of %d bytes: %w", size, errors.ErrUnsupported)
	}
	head.PatchUint(8, size, 4)
	if _, err := w.Write(head.Data); err != nil {
		return err
	}
	_, err = w.Write(d.binary.Data)
	return err
}
