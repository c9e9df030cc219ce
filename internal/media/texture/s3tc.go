package texture

// BC1 to BC5: the chapters S3TC and RGTC of the Khronos specification.

func blockBC1(dst []byte, stride int, src []byte) {
	colourBlock(dst, stride, le.Uint64(src), true, solid)
}

func blockBC1Alpha(dst []byte, stride int, src []byte) {
	colourBlock(dst, stride, le.Uint64(src), true, 0)
}

func blockBC2(dst []byte, stride int, src []byte) {
	colourBlock(dst, stride, le.Uint64(src[8:]), false, 0)
	for y := range 4 {
		a, b := src[2*y], src[2*y+1]
		putChannel(dst[y*stride+3:], a&15*17, a>>4*17, b&15*17, b>>4*17)
	}
}

func blockBC3(dst []byte, stride int, src []byte) {
	colourBlock(dst, stride, le.Uint64(src[8:]), false, 0)
	channelBC4(dst[3:], stride, src)
}

func blockBC5(dst []byte, stride int, src []byte) {
	twoChannels(dst, stride, src, channelBC4)
}

// twoChannels decodes a block of red and then one of green.
func twoChannels(dst []byte, stride int, src []byte, channel func(dst []byte, stride int, src []byte)) {
	for y := range 4 {
		putRow(dst[y*stride:], solid, solid, solid, solid)
	}
	channel(dst, stride, src)
	channel(dst[1:], stride, src[8:])
}

// colourBlock decodes two colours and 2-bit indexes. Only in BC1 does the order
// of the colours choose a palette of three, whose fourth entry is spare.
func colourBlock(dst []byte, stride int, block uint64, isBC1 bool, spare uint32) {
	first, second := uint32(block&0xffff), uint32(block>>16&0xffff)
	a, b := from565(first), from565(second)
	palette := [4]uint32{a, b, (a | b) - (a^b)&0xfefefefe>>1, spare}
	if first > second || !isBC1 {
		palette[2], palette[3] = thirds(a, b)
	}
	indexes := uint32(block >> 32)
	for y := range 4 {
		putRow(dst[y*stride:], palette[indexes&3], palette[indexes>>2&3], palette[indexes>>4&3], palette[indexes>>6&3])
		indexes >>= 8
	}
}

// thirds returns the opaque colours one and two thirds of the way from a to b.
func thirds(a, b uint32) (nearA, nearB uint32) {
	// Each channel has 20 bits, which leaves room to divide by multiplying.
	const each, third = 1 | 1<<20 | 1<<40, 683
	spread := func(c uint32) uint64 { return uint64(c&0xff) | uint64(c&0xff00)<<12 | uint64(c&0xff0000)<<24 }
	gather := func(v uint64) uint32 { return uint32(v>>11&0xff|v>>23&0xff00|v>>35&0xff0000) | solid }
	x, y := spread(a), spread(b)
	return gather((2*x + y + each) * third), gather((x + 2*y + each) * third)
}

// channelBC4 decodes one channel from two values and 3-bit indexes.
func channelBC4(dst []byte, stride int, src []byte) {
	block := le.Uint64(src)
	a, b := uint32(block&0xff), uint32(block>>8&0xff)
	palette := [8]byte{byte(a), byte(b), 7: 255}
	steps, reciprocal := 5, uint32(1<<16/5+1)
	if a > b {
		steps, reciprocal = 7, 1<<16/7+1
	}
	value, step := a<<16+1<<15, (b-a)*reciprocal
	for i := 2; i <= steps; i++ {
		value += step
		palette[i&7] = byte(value >> 16)
	}
	indexes := block >> 16
	for y := range 4 {
		putChannel(dst[y*stride:], palette[indexes&7], palette[indexes>>3&7], palette[indexes>>6&7], palette[indexes>>9&7])
		indexes >>= 12
	}
}
