// Package mesh holds geometry apart from any engine, and writes it as binary glTF 2.0.
package mesh

import "fmt"

// Mesh is geometry in glTF's conventions: right-handed with y up, front faces
// wound counter-clockwise, and v counted from the top of a texture. Every list of
// vertex attributes is empty, or as long as Positions.
type Mesh struct {
	Name      string
	Positions [][3]float32
	Normals   [][3]float32
	Tangents  [][4]float32
	Colors    [][4]float32
	UVs       [][][2]float32 // by set
	Joints    [][4]uint16    // indexes of BindPoses
	Weights   [][4]float32   // of Joints
	// BindPoses has, for each bone, the matrix from the mesh's space to the bone's, by columns.
	BindPoses [][16]float32
	Submeshes []Submesh
	Shapes    []Shape
}

// Topology says how indices form primitives.
type Topology uint8

// The topologies, numbered as glTF's modes.
const (
	Points    Topology = 0
	Lines     Topology = 1
	LineStrip Topology = 3
	Triangles Topology = 4
)

// Submesh is the part of a mesh that has one material.
type Submesh struct {
	Topology Topology
	Indices  []uint32
}

// Shape is a blend shape, or morph target.
type Shape struct {
	Name  string
	Moves []Move
}

// Move is how far a shape at its full weight moves one vertex and its normal.
type Move struct {
	Vertex           uint32
	Position, Normal [3]float32
}

// Check returns an error unless the lists fit each other, as the other methods require.
func (m *Mesh) Check() error {
	count := len(m.Positions)
	lengths := []int{len(m.Normals), len(m.Tangents), len(m.Colors), len(m.Joints)}
	for _, set := range m.UVs {
		lengths = append(lengths, len(set))
	}
	for _, n := range lengths {
		if n != 0 && n != count {
			return fmt.Errorf("a mesh of %d vertices has an attribute for %d", count, n)
		}
	}
	if len(m.Weights) != len(m.Joints) {
		return fmt.Errorf("%d vertices have bones, and %d have weights", len(m.Joints), len(m.Weights))
	}
	return m.checkIndices()
}

func (m *Mesh) checkIndices() error {
	count := uint32(len(m.Positions))
	for i, s := range m.Submeshes {
		for _, index := range s.Indices {
			if index >= count {
				return fmt.Errorf("submesh %d uses vertex %d of %d", i, index, count)
			}
		}
	}
	for _, s := range m.Shapes {
		for _, move := range s.Moves {
			if move.Vertex >= count {
				return fmt.Errorf("the blend shape %q moves vertex %d of %d", s.Name, move.Vertex, count)
			}
		}
	}
	return nil
}

// FromLeftHanded converts a mesh that is left-handed with y up, and whose v
// counts from the bottom, by mirroring it in x.
func (m *Mesh) FromLeftHanded() {
	for _, vectors := range [][][3]float32{m.Positions, m.Normals} {
		for i := range vectors {
			vectors[i][0] *= -1
		}
	}
	for i, t := range m.Tangents {
		m.Tangents[i] = [4]float32{-t[0], t[1], t[2], -t[3]}
	}
	for _, set := range m.UVs {
		for i := range set {
			set[i][1] = 1 - set[i][1]
		}
	}
	for i := range m.BindPoses {
		// These are the entries in the row or the column of x, but not in both.
		for _, entry := range [...]int{1, 2, 3, 4, 8, 12} {
			m.BindPoses[i][entry] *= -1
		}
	}
	for _, s := range m.Shapes {
		for i := range s.Moves {
			s.Moves[i].Position[0] *= -1
			s.Moves[i].Normal[0] *= -1
		}
	}
	for _, s := range m.Submeshes {
		s.reverseWinding()
	}
}

func (s Submesh) reverseWinding() {
	for i := 2; s.Topology == Triangles && i < len(s.Indices); i += 3 {
		s.Indices[i-2], s.Indices[i] = s.Indices[i], s.Indices[i-2]
	}
}
