package meshdata

import (
	"errors"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/media/mesh"
)

// The values of the engine's GfxPrimitiveType.
const (
	triangles = iota
	triangleStrip
	quads
	lines
	lineStrip
	points
)

func (r *reader) indexSize() int64 {
	isOldAndWide := r.field(r.Value, "m_Use16BitIndices").Layout() != nil && r.int(r.Value, "m_Use16BitIndices") == 0
	if isOldAndWide || r.int(r.Value, "m_IndexFormat") == 1 {
		return 4
	}
	return 2
}

// readSubmeshes cuts them from a compressed mesh's indices, or else from the index buffer.
func (r *reader) readSubmeshes(indices []uint32) {
	size := r.indexSize()
	if len(indices) == 0 {
		for data := r.bytes(r.Value, "m_IndexBuffer"); int64(len(data)) >= size; data = data[size:] {
			indices = append(indices, uint32(cursor.Uint(data[:size], r.BigEndian)))
		}
	}
	left := limits.MeshIndexUses * int64(len(indices))
	for i, item := range r.items(r.Value, "m_SubMeshes") {
		first, count := r.int(item, "firstByte")/size, r.int(item, "indexCount")
		if first < 0 || count < 0 || count > min(int64(len(indices))-first, left) {
			r.failf("submesh %d has %d of the %d indices, from %d", i, count, len(indices), first)
			return
		}
		left -= count
		own, base := make([]uint32, count), uint32(r.int(item, "baseVertex"))
		for j := range own {
			own[j] = indices[first+int64(j)] + base
		}
		topology := r.int(item, "topology") + min(r.int(item, "isTriStrip"), triangleStrip)
		r.mesh.Submeshes = append(r.mesh.Submeshes, r.submesh(topology, own))
	}
}

func (r *reader) submesh(topology int64, indices []uint32) mesh.Submesh {
	s := mesh.Submesh{Topology: mesh.Triangles, Indices: indices}
	switch topology {
	case triangles:
	case triangleStrip:
		s.Indices = fromStrip(indices)
	case quads:
		for s.Indices = nil; len(indices) >= 4; indices = indices[4:] {
			s.Indices = append(s.Indices, indices[0], indices[1], indices[2], indices[0], indices[2], indices[3])
		}
	case lines:
		s.Topology = mesh.Lines
	case lineStrip:
		s.Topology = mesh.LineStrip
	case points:
		s.Topology = mesh.Points
	default:
		r.failf("topology %d: %w", topology, errors.ErrUnsupported)
	}
	return s
}

// fromStrip turns every second triangle round, and drops those that only join two strips.
func fromStrip(strip []uint32) (list []uint32) {
	for i := 2; i < len(strip); i++ {
		a, b, c := strip[i-2], strip[i-1], strip[i]
		if i%2 == 1 {
			a, b = b, a
		}
		if a != b && b != c && a != c {
			list = append(list, a, b, c)
		}
	}
	return list
}
