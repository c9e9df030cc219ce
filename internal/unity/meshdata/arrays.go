package meshdata

import (
	"slices"

	"github.com/assetlens/assetlens/internal/media/mesh"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const uvSets = 8

// readArrays reads what is stored as plain arrays: every attribute before Unity
// 3.5, skins before 2018, and bind poses.
func (r *reader) readArrays() {
	m, floats := &r.mesh, func(name string) []float32 { return asFloats(r.words(r.Value, name)) }
	m.Positions = vectors[[3]float32](floats("m_Vertices"), 3)
	m.Normals = vectors[[3]float32](floats("m_Normals"), 3)
	m.Tangents = vectors[[4]float32](floats("m_Tangents"), 4)
	m.UVs[0], m.UVs[1] = vectors[[2]float32](floats("m_UV"), 2), vectors[[2]float32](floats("m_UV1"), 2)
	m.Colors = byteColors(r.words(r.Value, "m_Colors"))
	m.BindPoses = byColumns(floats("m_BindPose"))
	skin := r.words(r.Value, "m_Skin")
	for ; len(skin) >= 8; skin = skin[8:] {
		m.Weights = append(m.Weights, [4]float32(asFloats(skin[:4])))
		m.Joints = append(m.Joints, [4]uint16{uint16(skin[4]), uint16(skin[5]), uint16(skin[6]), uint16(skin[7])})
	}
}

// byteColors unpacks words whose lowest byte is red.
func byteColors(words []uint32) (colors [][4]float32) {
	for _, word := range words {
		var color [4]float32
		for i := range color {
			color[i] = float32(byte(word>>(8*i))) / 255
		}
		colors = append(colors, color)
	}
	return colors
}

// byColumns transposes matrices that are stored by rows.
func byColumns(numbers []float32) [][16]float32 {
	matrices := make([][16]float32, len(numbers)/16)
	for i := range 16 * len(matrices) {
		matrices[i/16][i%4*4+i%16/4] = numbers[i]
	}
	return matrices
}

// readShapes reads the blend shapes of Unity 4.3 and later. Of a shape that has
// several frames it takes the last, which is the one at full weight.
func (r *reader) readShapes(shapes typetree.Value) {
	const moveWords = 10 // position, normal, tangent and the vertex's index
	moves, frames := r.words(shapes, "vertices"), r.items(shapes, "shapes")
	total := int64(len(moves) / moveWords)
	left := total
	for _, channel := range r.items(shapes, "channels") {
		shape := mesh.Shape{Name: string(r.bytes(channel, "name"))}
		last := r.int(channel, "frameIndex") + r.int(channel, "frameCount") - 1
		if last < 0 || last >= int64(len(frames)) {
			continue // A shape may have no frames.
		}
		first, count := r.int(frames[last], "firstVertex"), r.int(frames[last], "vertexCount")
		if first < 0 || count < 0 || count > min(total-first, left) {
			r.failf("the blend shape %q has %d of the %d moves, from %d", shape.Name, count, total, first)
			return
		}
		left -= count
		for words := range slices.Chunk(moves[first*moveWords:(first+count)*moveWords], moveWords) {
			numbers := asFloats(words[:6])
			shape.Moves = append(shape.Moves, mesh.Move{Vertex: words[9], Position: [3]float32(numbers), Normal: [3]float32(numbers[3:])})
		}
		r.mesh.Shapes = append(r.mesh.Shapes, shape)
	}
}
