package texture

import "math/bits"

// A bc7Mode gives the sizes, in bits, of a block's fields.
type bc7Mode struct {
	subsets                        uint
	partition, rotation, selection uint
	colour, alpha                  uint
	endpointLowBits, sharedLowBits bool // a lowest bit for each endpoint, or for each pair
	index, secondIndex             uint
}

var bc7Modes = [8]bc7Mode{
	{subsets: 3, partition: 4, colour: 4, endpointLowBits: true, index: 3},
	{subsets: 2, partition: 6, colour: 6, sharedLowBits: true, index: 3},
	{subsets: 3, partition: 6, colour: 5, index: 2},
	{subsets: 2, partition: 6, colour: 7, endpointLowBits: true, index: 2},
	{subsets: 1, rotation: 2, selection: 1, colour: 5, alpha: 6, index: 2, secondIndex: 3},
	{subsets: 1, rotation: 2, colour: 7, alpha: 8, index: 2, secondIndex: 2},
	{subsets: 1, colour: 7, alpha: 7, endpointLowBits: true, index: 4},
	{subsets: 2, partition: 6, colour: 5, alpha: 5, endpointLowBits: true, index: 2},
}

const alphaLane lanes = 0xffff << 48

func blockBC7(dst []byte, stride int, src []byte) {
	if src[0] == 0 {
		fillBlock(dst, stride, 4, 4, 0)
		return
	}
	number := uint(bits.TrailingZeros8(src[0]))
	m, b := &bc7Modes[number&7], loadBits(src)
	b.take(number + 1)
	head := uint(b.take(m.partition + m.rotation + m.selection))
	var ramps [4]ramp
	m.takeRamps(&b, &ramps)
	if m.secondIndex != 0 {
		m.paintTwoPlanes(dst, stride, &b, ramps[0], head&3, head>>2 != 0)
		return
	}
	var p partition
	if m.subsets > 1 {
		p = partitions[m.subsets&1][head&63]
	}
	indexes, subsets := b.takeIndexes(m.index, m.subsets, p), p.subsets
	weights, size, mask := &bptcWeights[m.index], m.index&7, uint64(1)<<m.index-1
	for y := range 4 {
		row := (*[16]byte)(dst[y*stride:])
		for x := 0; x <= 12; x += 4 {
			le.PutUint32(row[x:], (ramps[subsets&3].at(uint32(weights[indexes&mask&15])) >> 6).pixel())
			indexes >>= size
			subsets >>= 2
		}
	}
}

// takeRamps reads the endpoints of each subset. The ramps include the rounding.
func (m *bc7Mode) takeRamps(b *bits128, ramps *[4]ramp) {
	count, colour, alpha := 2*m.subsets, m.colour&15, m.alpha&15
	reds, greens, blues, alphas := b.take(count*colour), b.take(count*colour), b.take(count*colour), b.take(count*alpha)
	var lowBits uint64
	var extra uint
	if m.endpointLowBits {
		lowBits, extra = b.take(count), 1
	} else if m.sharedLowBits {
		shared := b.take(2)
		lowBits, extra = shared&1*3|shared&2*6, 1
	}
	colourMask, alphaMask := uint64(1)<<colour-1, uint64(1)<<alpha-1
	var ends [8]lanes
	for i := range count {
		low := lanes(lowBits&1) * eachLane
		c := lanes(reds&colourMask|blues&colourMask<<16|greens&colourMask<<32)<<extra | low&^alphaLane
		a := lanes(0xff)
		if alpha != 0 {
			a = fillByte(lanes(alphas&alphaMask)<<extra|low&1, alpha+extra)
		}
		ends[i&7] = fillByte(c, colour+extra) | a<<48
		reds, greens, blues, alphas, lowBits = reds>>colour, greens>>colour, blues>>colour, alphas>>alpha, lowBits>>1
	}
	for i := range m.subsets {
		r := newRamp(ends[2*i&7], ends[(2*i+1)&7])
		ramps[i&3] = ramp{r.start + 32*eachLane, r.step}
	}
}

// fillByte widens lanes of 4 to 8 bits to bytes, by repeating their highest bits.
func fillByte(v lanes, size uint) lanes {
	v <<= (8 - size) & 7
	return (v | v>>(size&15)) & laneBytes
}

// paintTwoPlanes paints modes 4 and 5, where alpha has indexes of its own and
// may then change places with another channel.
func (m *bc7Mode) paintTwoPlanes(dst []byte, stride int, b *bits128, r ramp, rotation uint, exchanged bool) {
	colourSize, alphaSize := m.index, m.secondIndex
	colours := b.takeIndexes(colourSize, 1, partition{})
	alphas := b.takeIndexes(alphaSize, 1, partition{})
	if exchanged {
		colours, alphas, colourSize, alphaSize = alphas, colours, alphaSize, colourSize
	}
	place := (8*rotation + 24) & 31 // of the channel that takes alpha's values
	var colourPalette, alphaPalette [8]uint32
	for i, weight := range bptcWeights[colourSize][:1<<colourSize] {
		c := (r.at(uint32(weight)) >> 6).pixel() &^ solid
		colourPalette[i&7] = c&^(0xff<<place) | c>>place<<24
	}
	for i, weight := range bptcWeights[alphaSize][:1<<alphaSize] {
		alphaPalette[i&7] = uint32(r.at(uint32(weight))>>54) & 0xff << place
	}
	colourMask, alphaMask := uint64(1)<<colourSize-1, uint64(1)<<alphaSize-1
	for y := range 4 {
		row := (*[16]byte)(dst[y*stride:])
		for x := 0; x <= 12; x += 4 {
			le.PutUint32(row[x:], colourPalette[colours&colourMask&7]|alphaPalette[alphas&alphaMask&7])
			colours >>= colourSize & 7
			alphas >>= alphaSize & 7
		}
	}
}
