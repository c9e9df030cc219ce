package texture

import (
	"math"
	"strings"
)

// This file has the uncompressed formats that decode to 16 bits a channel.

func putDeep(dst []byte, r, g, b, a uint16) {
	be.PutUint64(dst, uint64(r)<<48|uint64(g)<<32|uint64(b)<<16|uint64(a))
}

// convertSamples decodes pixels whose channels are all of one type.
func convertSamples(dst, src []byte, l *layout, sample func(src []byte) uint16) {
	var places [4]int
	for i := range len(l.order) {
		places[i] = strings.IndexByte("rgba", l.order[i])
	}
	size := l.size / len(l.order)
	for ; len(src) > 0; src, dst = src[l.size:], dst[8:] {
		c := [4]uint16{3: 0xffff}
		for i, place := range places[:len(l.order)] {
			c[place] = sample(src[i*size:])
		}
		if l.channels == grey {
			c[1], c[2] = c[0], c[0]
		}
		putDeep(dst, c[0], c[1], c[2], c[3])
	}
}

func rowUnsigned16(dst, src []byte, l *layout) { convertSamples(dst, src, l, le.Uint16) }

func rowSigned8(dst, src []byte, l *layout) {
	convertSamples(dst, src, l, func(b []byte) uint16 { return uint16(b[0]^0x80) * 257 })
}

func rowSigned16(dst, src []byte, l *layout) {
	convertSamples(dst, src, l, func(b []byte) uint16 { return le.Uint16(b) ^ 0x8000 })
}

func halfToWord(h uint16) uint16 { return unitToWord(unitHalf(h)) }

func rowHalf(dst, src []byte, l *layout) {
	convertSamples(dst, src, l, func(b []byte) uint16 { return halfToWord(le.Uint16(b)) })
}

func rowFloat(dst, src []byte, l *layout) {
	convertSamples(dst, src, l, func(b []byte) uint16 { return unitToWord(math.Float32frombits(le.Uint32(b))) })
}

// convertWords decodes pixels that are packed into 32 bits.
func convertWords(dst, src []byte, pixel func(v uint32) (r, g, b, a uint16)) {
	for ; len(src) >= 4; src, dst = src[4:], dst[8:] {
		r, g, b, a := pixel(le.Uint32(src))
		putDeep(dst, r, g, b, a)
	}
}

func rowABGR2101010(dst, src []byte, _ *layout) {
	expand := func(v uint32) uint16 { return uint16(v&1023<<6 | v&1023>>4) }
	convertWords(dst, src, func(v uint32) (r, g, b, a uint16) {
		return expand(v), expand(v >> 10), expand(v >> 20), uint16(v>>30) * 0x5555
	})
}

// rowB10G11R11 reads floats that are halves with no sign and a shorter mantissa.
func rowB10G11R11(dst, src []byte, _ *layout) {
	convertWords(dst, src, func(v uint32) (r, g, b, a uint16) {
		return halfToWord(uint16(v & 0x7ff << 4)), halfToWord(uint16(v >> 11 & 0x7ff << 4)), halfToWord(uint16(v >> 22 << 5)), 0xffff
	})
}

func sharedExponent(red, green, blue uint32, exponent int) (r, g, b, a uint16) {
	scale := float32(math.Ldexp(1, exponent))
	return unitToWord(float32(red) * scale), unitToWord(float32(green) * scale), unitToWord(float32(blue) * scale), 0xffff
}

func rowRGB9E5(dst, src []byte, _ *layout) {
	convertWords(dst, src, func(v uint32) (r, g, b, a uint16) {
		return sharedExponent(v&511, v>>9&511, v>>18&511, int(v>>27)-24)
	})
}

func rowBGRE8(dst, src []byte, _ *layout) {
	convertWords(dst, src, func(v uint32) (r, g, b, a uint16) {
		return sharedExponent(v>>16&255, v>>8&255, v&255, int(v>>24)-136)
	})
}
