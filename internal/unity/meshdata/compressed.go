package meshdata

import (
	"math"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// packedInts reads a PackedBitVector: items of a few bits each, the lowest first.
func (r *reader) packedInts(parent typetree.Value, name string) []uint32 {
	v := r.field(parent, name)
	count, width, data := r.int(v, "m_NumItems"), r.int(v, "m_BitSize"), r.bytes(v, "m_Data")
	if count <= 0 {
		return nil
	}
	if width < 0 || width > 32 || count*width > 8*int64(len(data)) || width == 0 && count > limits.MeshZeros {
		r.failf("%s has %d items of %d bits in %d bytes", name, count, width, len(data))
		return nil
	}
	items := make([]uint32, count)
	var pending uint64
	var held int64
	for i := range items {
		for ; held < width; held += 8 {
			pending, data = pending|uint64(data[0])<<held, data[1:]
		}
		items[i] = uint32(pending & (1<<width - 1))
		pending, held = pending>>width, held-width
	}
	return items
}

// packedFloats reads a PackedBitVector whose items are even steps over a range.
func (r *reader) packedFloats(parent typetree.Value, name string) []float32 {
	items, v := r.packedInts(parent, name), r.field(parent, name)
	steps := max(math.Exp2(float64(r.int(v, "m_BitSize")))-1, 1)
	start, step := get(r, v, "m_Start", typetree.Value.Float), get(r, v, "m_Range", typetree.Value.Float)/steps
	floats := make([]float32, len(items))
	for i, item := range items {
		floats[i] = float32(start + step*float64(item))
	}
	return floats
}

func (r *reader) readCompressed(v typetree.Value) {
	m := &r.mesh
	positions := vectors[[3]float32](r.packedFloats(v, "m_Vertices"), 3)
	if len(positions) == 0 {
		return
	}
	m.Positions = positions
	r.unpackUVs(r.packedFloats(v, "m_UV"), r.int(v, "m_UVInfo"))
	m.Normals = vectors[[3]float32](r.directions(r.packedFloats(v, "m_Normals"), r.packedInts(v, "m_NormalSigns"), 1), 3)
	m.Tangents = vectors[[4]float32](r.directions(r.packedFloats(v, "m_Tangents"), r.packedInts(v, "m_TangentSigns"), 2), 4)
	if colors := r.packedFloats(v, "m_FloatColors"); len(colors) > 0 {
		m.Colors = vectors[[4]float32](colors, 4)
	} else if colors := r.packedInts(v, "m_Colors"); len(colors) > 0 {
		m.Colors = byteColors(colors)
	}
	if poses := r.packedFloats(v, "m_BindPoses"); len(poses) > 0 {
		m.BindPoses = byColumns(poses)
	}
	if weights := r.packedInts(v, "m_Weights"); len(weights) > 0 {
		r.unpackSkin(weights, r.packedInts(v, "m_BoneIndices"))
	}
}

// unpackUVs parts sets that follow one another. info has four bits for each: its
// dimension less one, and 4 if it is present. Before Unity 5 there is no info.
func (r *reader) unpackUVs(numbers []float32, info int64) {
	const present, twoPlainSets = 4, 0x55
	if info == 0 {
		info = twoPlainSets
	}
	for set := 0; set < uvSets && len(numbers) > 0; set, info = set+1, info>>4 {
		if info&present != 0 {
			dimension := int(info&3) + 1
			size := min(dimension*len(r.mesh.Positions), len(numbers))
			r.mesh.UVs[set], numbers = vectors[[2]float32](numbers[:size], dimension), numbers[size:]
		}
	}
}

// directions completes unit vectors from their x and y. Each has the sign of its
// z, and a tangent that of its w too, where 0 is negative.
func (r *reader) directions(xy []float32, signs []uint32, signsEach int) (numbers []float32) {
	if len(signs) < len(xy)/2*signsEach {
		r.failf("%d directions have %d signs", len(xy)/2, len(signs))
		return nil
	}
	sign := func(bit uint32) float32 { return float32(min(bit, 1))*2 - 1 }
	for ; len(xy) >= 2; xy, signs = xy[2:], signs[signsEach:] {
		z := float32(math.Sqrt(float64(max(1-xy[0]*xy[0]-xy[1]*xy[1], 0))))
		numbers = append(numbers, xy[0], xy[1], z*sign(signs[0]))
		if signsEach == 2 {
			numbers = append(numbers, sign(signs[1]))
		}
	}
	return numbers
}

// unpackSkin reads weights in 31sts. A vertex ends when they reach 31, and a fourth is not stored.
func (r *reader) unpackSkin(stored, bones []uint32) {
	const whole = 31
	m := &r.mesh
	m.Joints, m.Weights = make([][4]uint16, len(m.Positions)), make([][4]float32, len(m.Positions))
	for vertex := range m.Joints {
		for i, left := 0, uint32(whole); left > 0; i++ {
			if len(bones) == 0 || i < 3 && len(stored) == 0 {
				r.failf("the bone weights end at vertex %d of %d", vertex, len(m.Joints))
				return
			}
			weight := left
			if i < 3 {
				weight, stored = min(stored[0], left), stored[1:]
			}
			m.Joints[vertex][i], m.Weights[vertex][i] = uint16(bones[0]), float32(weight)/whole
			bones, left = bones[1:], left-weight
		}
	}
}
