package texture

// ETC1 and ETC2, from the Khronos specification. A block is a big-endian word,
// and numbers its pixels down the columns. Every valid ETC1 block means the same
// in ETC2, which uses the blocks whose second colour would overflow.

// etcModifiers holds the small and the large change of brightness of each table.
var etcModifiers = [8][2]uint8{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}

// etcDistances is the table of the T and H modes.
var etcDistances = [8]uint8{3, 6, 11, 16, 23, 32, 41, 64}

const (
	etcFlipped      = 1 << 32 // the halves lie one above the other
	etcDifferential = 1 << 33 // with 1-bit alpha, this bit means opaque
)

func blockETC2(dst []byte, stride int, src []byte) { decodeETC(dst, stride, be.Uint64(src), false) }

func blockETC2A1(dst []byte, stride int, src []byte) {
	block := be.Uint64(src)
	decodeETC(dst, stride, block|etcDifferential, block&etcDifferential == 0)
}

func blockETC2A8(dst []byte, stride int, src []byte) {
	decodeETC(dst, stride, be.Uint64(src[8:]), false)
	channelEAC8(dst[3:], stride, src)
}

func decodeETC(dst []byte, stride int, block uint64, hasHoles bool) {
	var palette [8]uint32
	var secondHalf uint64 // 4 in the nibble of each pixel that uses the second half of the palette
	first, second, overflow := etcBaseColours(block)
	switch {
	case overflow == 0:
		etcShades((*[4]uint32)(palette[:4]), first, etcModifiers[block>>37&7], hasHoles)
		etcShades((*[4]uint32)(palette[4:]), second, etcModifiers[block>>34&7], hasHoles)
		secondHalf = 0x4444_4444_0000_0000
		if block&etcFlipped != 0 {
			secondHalf = 0x4400_4400_4400_4400
		}
	case overflow&0xff != 0:
		etcModeT(&palette, block)
	case overflow&0xff00 != 0:
		etcModeH(&palette, block)
	default:
		etcPlanar(dst, stride, block)
		return
	}
	if hasHoles {
		palette[2], palette[6] = 0, 0
	}
	indexes := toNibbles(uint16(block)) | toNibbles(uint16(block>>16))<<1 | secondHalf
	for y := range 4 {
		putRow(dst[y*stride:], palette[indexes&7], palette[indexes>>16&7], palette[indexes>>32&7], palette[indexes>>48&7])
		indexes >>= 4
	}
}

// etcBaseColours returns the colours of a block's halves. A byte of overflow is
// not zero if that channel of the second colour is out of range.
func etcBaseColours(block uint64) (first, second, overflow uint32) {
	const each = 0x010101
	stored := swapRedAndBlue(uint32(block >> 40))
	if block&etcDifferential == 0 {
		return stored>>4&(15*each)*17 | solid, stored&(15*each)*17 | solid, 0
	}
	first = stored >> 3 & (31 * each)
	second = first + (stored&(7*each) ^ 4*each) + (64-4)*each // 64 more, so that no byte borrows
	overflow = second&(96*each) ^ 64*each
	second &= 31 * each
	return first<<3 | first>>2&(7*each) | solid, second<<3 | second>>2&(7*each) | solid, overflow
}

// toNibbles moves bit i to bit 4*i.
func toNibbles(bits uint16) uint64 {
	v := uint64(bits)
	v = (v | v<<24) & 0x000000ff_000000ff
	v = (v | v<<12) & 0x000f000f_000f000f
	v = (v | v<<6) & 0x03030303_03030303
	return (v | v<<3) & 0x11111111_11111111
}

// addBytes adds eight pairs of bytes, stopping at 255.
func addBytes(a, b uint64) uint64 {
	const high = 0x80808080_80808080
	low := a&^high + b&^high
	carries := (a&b | (a|b)&low) & high
	return low | (a|b)&high | carries>>7*0xff
}

// etcShades makes a colour lighter by each of two amounts, and then darker.
func etcShades(shades *[4]uint32, colour uint32, amounts [2]uint8, hasHoles bool) {
	if hasHoles {
		amounts[0] = 0
	}
	both, by := uint64(colour)|uint64(colour)<<32, (uint64(amounts[0])|uint64(amounts[1])<<32)*0x010101
	lighter, darker := addBytes(both, by), ^addBytes(^both, by)
	*shades = [4]uint32{uint32(lighter), uint32(lighter >> 32), uint32(darker), uint32(darker >> 32)}
}

func lighterAndDarker(colour uint32, distance uint8) (lighter, darker uint32) {
	pair := addBytes(uint64(colour)|uint64(^colour)<<32, uint64(distance)*0x00010101_00010101)
	return uint32(pair), ^uint32(pair >> 32)
}

// from444 expands 12 bits, with red highest.
func from444(v uint64) uint32 { return uint32(v>>8&15|v&0xf0<<4|v&15<<16)*17 | solid }

func etcModeT(palette *[8]uint32, block uint64) {
	palette[0], palette[2] = from444(block>>49&0xc00|block>>48&0x3ff), from444(block>>36)
	palette[1], palette[3] = lighterAndDarker(palette[2], etcDistances[block>>33&6|block>>32&1])
}

func etcModeH(palette *[8]uint32, block uint64) {
	first, second := block>>51&0xfe0|block>>48&0x18|block>>47&7, block>>35&0xfff
	distance := block>>32&4 | block>>31&2
	if first >= second {
		distance++
	}
	palette[0], palette[1] = lighterAndDarker(from444(first), etcDistances[distance])
	palette[2], palette[3] = lighterAndDarker(from444(second), etcDistances[distance])
}

// etcPlanar paints a gradient from the colours at the origin, to its right and below it.
func etcPlanar(dst []byte, stride int, block uint64) {
	six := func(v uint64) uint64 { return v&63<<2 | v&63>>4 }
	seven := func(v uint64) uint64 { return v&127<<1 | v&127>>6 }
	colour := func(r, g, b uint64) lanes { return lanes(r | b<<16 | g<<32) }
	origin := colour(six(block>>57), seven(block>>50&64|block>>49&63), six(block>>43&32|block>>40&24|block>>39&7))
	right := colour(six(block>>33&62|block>>32&1), seven(block>>25), six(block>>19)) - origin
	down := colour(six(block>>13), seven(block>>6), six(block)) - origin
	// Four times a channel lies between -510 and 1530. With 2048 added, no lane is
	// negative, bit 11 means "not below 0", and bit 10 then means "above 255".
	start := 4*origin + (2048+2)*eachLane
	clamp := func(v lanes) uint32 {
		return ((v>>2 | v>>10&eachLane*0xff) & (v >> 11 & eachLane * 0xff)).pixel() | solid
	}
	for y := range 4 {
		putRow(dst[y*stride:], clamp(start), clamp(start+right), clamp(start+2*right), clamp(start+3*right))
		start += down
	}
}
