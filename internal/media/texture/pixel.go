package texture

import (
	"encoding/binary"
	"math"
)

// Decoders hold a pixel in a uint32, with red in the lowest byte.

var (
	le = binary.LittleEndian
	be = binary.BigEndian
)

// solid is opaque black.
const solid = 0xff << 24

func rgb(r, g, b uint32) uint32 { return r | g<<8 | b<<16 | solid }

func clampByte(v int32) uint32 { return uint32(min(max(v, 0), 255)) }

// putRow stores four pixels.
func putRow(dst []byte, a, b, c, d uint32) {
	row := (*[16]byte)(dst)
	le.PutUint32(row[0:], a)
	le.PutUint32(row[4:], b)
	le.PutUint32(row[8:], c)
	le.PutUint32(row[12:], d)
}

// putChannel stores one channel of four pixels.
func putChannel(dst []byte, a, b, c, d byte) {
	row := (*[13]byte)(dst)
	row[0], row[4], row[8], row[12] = a, b, c, d
}

func fillBlock(dst []byte, stride, width, height int, pixel uint32) {
	for y := range height {
		for row := dst[y*stride:][:4*width]; len(row) >= 4; row = row[4:] {
			le.PutUint32(row, pixel)
		}
	}
}

// lanes is a pixel with 16 bits for each channel, so that one multiplication
// scales all four. From the lowest, they are red, blue, green and alpha: the
// order that is cheapest to convert.
type lanes uint64

const (
	eachLane  lanes = 0x0001_0001_0001_0001
	laneBytes       = 0xff * eachLane
)

func toLanes(pixel uint32) lanes { return (lanes(pixel) | lanes(pixel)<<24) & laneBytes }

// pixel returns the low byte of each lane.
func (v lanes) pixel() uint32 {
	v &= laneBytes
	return uint32(v | v>>24)
}

// A ramp blends two colours in 64 steps, as BC7 and ASTC do.
type ramp struct{ start, step lanes }

func newRamp(from, to lanes) ramp { return ramp{from << 6, to - from} }

// at returns 64 times the blend. The lanes of step borrow from each other where
// they are negative, and the sum pays that back.
func (r ramp) at(weight uint32) lanes { return r.start + r.step*lanes(weight) }

// bits128 is a block whose fields are read from the lowest bit up.
type bits128 struct{ low, high uint64 }

func loadBits(src []byte) bits128 { return bits128{le.Uint64(src), le.Uint64(src[8:])} }

// take removes the lowest n bits, of which there may be up to 63.
func (b *bits128) take(n uint) uint64 {
	n &= 63
	v := b.low & (1<<n - 1)
	b.low = b.low>>n | b.high<<1<<(63-n)
	b.high >>= n
	return v
}

// from returns the bits from position n up.
func (b bits128) from(n uint) bits128 {
	if n >= 64 {
		return bits128{b.high >> (n - 64), 0}
	}
	b.take(n)
	return b
}

// lowest returns the lowest n bits, with zeros above them.
func (b bits128) lowest(n uint) bits128 {
	if n >= 64 {
		return bits128{b.low, b.high & (1<<(n-64) - 1)}
	}
	return bits128{b.low & (1<<n - 1), 0}
}

// signExtend reads the lowest n bits of v as two's complement.
func signExtend(v int32, n uint) int32 { return v << (32 - n) >> (32 - n) }

// unitHalf returns a half-precision float, clamped to 0..1. NaN gives 0.
func unitHalf(h uint16) float32 {
	const one, infinity, smallestNormal = 0x3c00, 0x7c00, 0x0400
	switch {
	case h > infinity: // negative, or NaN
		return 0
	case h >= one:
		return 1
	case h < smallestNormal:
		return float32(h) / (1 << 24)
	}
	return math.Float32frombits(uint32(h)<<13 + (127-15)<<23)
}

// halfToByte converts explicitly, since a fused multiply-add would round
// differently on some processors.
func halfToByte(h uint16) uint32 { return uint32(float32(unitHalf(h)*255) + 0.5) }

// unitToWord scales 0..1 to 16 bits, clamping the rest. NaN gives 0.
func unitToWord(v float32) uint16 {
	if v > 0 {
		return uint16(float32(min(v, 1)*0xffff) + 0.5)
	}
	return 0
}
