package export

import "io"

// Mesh is geometry in glTF's conventions: right-handed with y up, front faces
// wound counter-clockwise, and v counted from the top of a texture. Every list of
// vertex attributes is empty, or as long as Positions.
type Mesh struct {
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
}

// Submesh is the part of a mesh that has one material.
type Submesh struct {
	Topology Topology
	Indices  []uint32
}

// Topology says how indices form primitives. Strips of triangles, and quads, come as [Triangles].
type Topology uint8

// The topologies, numbered as glTF's modes.
const (
	Points    Topology = 0
	Lines     Topology = 1
	LineStrip Topology = 3
	Triangles Topology = 4
)

// Mesh decodes a mesh. Every index of the result names one of its vertices.
func (a Asset) Mesh() (*Mesh, error) {
	m, err := read(a, a.mesh)
	if err != nil {
		return nil, err
	}
	out := &Mesh{
		Positions: m.Positions, Normals: m.Normals, Tangents: m.Tangents, Colors: m.Colors,
		UVs: m.UVs, Joints: m.Joints, Weights: m.Weights, BindPoses: m.BindPoses,
	}
	for _, s := range m.Submeshes {
		out.Submeshes = append(out.Submeshes, Submesh{Topology(s.Topology), s.Indices})
	}
	return out, nil
}

// WriteGLB writes what [Asset.Mesh] returns, and its blend shapes, as binary glTF.
func (a Asset) WriteGLB(w io.Writer) error {
	m, err := read(a, a.mesh)
	if err != nil {
		return err
	}
	return m.WriteGLB(w)
}
