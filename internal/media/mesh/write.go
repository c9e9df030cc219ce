package mesh

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// WriteGLB writes the mesh as a binary glTF file. Values that glTF forbids and an
// engine shrugs off are mended: NaN becomes 0, normals and weights are normalised,
// and colours are clamped.
func (m *Mesh) WriteGLB(w io.Writer) error {
	if err := m.Check(); err != nil {
		return err
	}
	d := &document{
		Asset:  map[string]string{"version": "2.0", "generator": "assetlens"},
		Scenes: []node{{Nodes: []int{0}}},
		Nodes:  []node{{Name: m.Name}},
	}
	if slices.ContainsFunc(m.Submeshes, func(s Submesh) bool { return len(s.whole()) > 0 }) {
		d.addMesh(m)
	}
	return d.write(w)
}

// whole returns the indices that form whole primitives.
func (s Submesh) whole() []uint32 {
	n := len(s.Indices)
	switch {
	case s.Topology == Triangles:
		n -= n % 3
	case s.Topology == Lines, s.Topology == LineStrip && n == 1:
		n -= n % 2
	}
	return s.Indices[:n]
}

func (d *document) addMesh(m *Mesh) {
	out := gltfMesh{Name: m.Name}
	shared := primitive{Attributes: d.addAttributes(m)}
	if len(m.Joints) > 0 && len(m.BindPoses) > 0 {
		d.addSkin(m, shared.Attributes)
	}
	var names []string
	for _, shape := range m.Shapes {
		shared.Targets, names = append(shared.Targets, d.addShape(m, shape)), append(names, shape.Name)
		out.Extras = map[string][]string{"targetNames": names}
	}
	for i, s := range m.Submeshes {
		if len(s.whole()) == 0 {
			continue
		}
		// Importers keep submeshes apart only if their materials differ.
		shared.Indices, shared.Mode, shared.Material = d.addIndices(s.whole()), s.Topology, len(d.Materials)
		d.Materials = append(d.Materials, material{fmt.Sprintf("Submesh %d", i), map[string]float32{"metallicFactor": 0}})
		out.Primitives = append(out.Primitives, shared)
	}
	d.Meshes, d.Nodes[0].Mesh = []gltfMesh{out}, new(0)
}

func (d *document) addAttributes(m *Mesh) attributes {
	positions := floatAccessor(d, vertexTarget, m.Positions, same)
	positions.Min, positions.Max = bounds(m.Positions)
	all := attributes{"POSITION": d.add(positions)}
	if len(m.Normals) > 0 {
		all["NORMAL"] = d.add(floatAccessor(d, vertexTarget, m.Normals, unit))
	}
	if len(m.Tangents) > 0 && len(m.Normals) > 0 {
		all["TANGENT"] = d.add(floatAccessor(d, vertexTarget, m.Tangents, unitTangent))
	}
	if len(m.Colors) > 0 {
		all["COLOR_0"] = d.add(floatAccessor(d, vertexTarget, m.Colors, clamped))
	}
	sets := 0 // glTF allows no gap in their numbers.
	for _, set := range m.UVs {
		if len(set) > 0 {
			all[fmt.Sprintf("TEXCOORD_%d", sets)] = d.add(floatAccessor(d, vertexTarget, set, same))
			sets++
		}
	}
	return all
}

func (d *document) addIndices(indices []uint32) int {
	componentType, size := unsignedInt, 4
	if slices.Max(indices) < math.MaxUint16 {
		componentType, size = unsignedShort, 2
	}
	view := d.view(indexTarget, func(w *cursor.Writer) {
		for _, index := range indices {
			w.Uint(uint64(index), size)
		}
	})
	return d.add(accessor{BufferView: &view, ComponentType: componentType, Count: len(indices), Type: "SCALAR"})
}

// addShape stores only the vertices that move, in rising order as glTF requires.
func (d *document) addShape(m *Mesh, shape Shape) attributes {
	byVertex := func(a, b Move) int { return cmp.Compare(a.Vertex, b.Vertex) }
	moves := slices.SortedStableFunc(slices.Values(shape.Moves), byVertex)
	moves = slices.CompactFunc(moves, func(a, b Move) bool { return a.Vertex == b.Vertex })
	if len(moves) == 0 {
		moves = []Move{{}}
	}
	var positions, normals [][3]float32
	indices := d.view(0, func(w *cursor.Writer) {
		for _, move := range moves {
			w.U32(move.Vertex)
			positions, normals = append(positions, move.Position), append(normals, move.Normal)
		}
	})
	sparseOf := func(values [][3]float32) accessor {
		lists := &sparse{len(moves), sparseList{indices, unsignedInt}, sparseList{BufferView: floatView(d, 0, values, same)}}
		return accessor{ComponentType: float, Count: len(m.Positions), Type: "VEC3", Sparse: lists}
	}
	moved := sparseOf(positions)
	if len(moves) < len(m.Positions) {
		positions = append(positions, [3]float32{})
	}
	moved.Min, moved.Max = bounds(positions)
	target := attributes{"POSITION": d.add(moved)}
	if len(m.Normals) > 0 {
		target["NORMAL"] = d.add(sparseOf(normals))
	}
	return target
}

func bounds(points [][3]float32) (low, high []float64) {
	low, high = slices.Repeat([]float64{math.Inf(1)}, 3), slices.Repeat([]float64{math.Inf(-1)}, 3)
	for _, p := range points {
		for axis, x := range finite(p) {
			low[axis], high[axis] = min(low[axis], float64(x)), max(high[axis], float64(x))
		}
	}
	return low, high
}

func same[V vector](v V) V { return v }

func finite[V vector](v V) V {
	for i := range len(v) {
		if x := float64(v[i]); math.IsNaN(x) || math.IsInf(x, 0) {
			v[i] = 0
		}
	}
	return v
}

func length(v [3]float32) float64 {
	x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
	return math.Sqrt(x*x + y*y + z*z)
}

func unit(v [3]float32) [3]float32 {
	n := length(v)
	if n == 0 {
		return [3]float32{0, 1, 0}
	}
	return [3]float32{float32(float64(v[0]) / n), float32(float64(v[1]) / n), float32(float64(v[2]) / n)}
}

func unitTangent(t [4]float32) [4]float32 {
	v := unit([3]float32(t[:3]))
	return [4]float32{v[0], v[1], v[2], float32(math.Copysign(1, float64(t[3])))}
}

func clamped(c [4]float32) [4]float32 {
	for i := range c {
		c[i] = min(max(c[i], 0), 1)
	}
	return c
}
