package oodle

import (
	"math/bits"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// roundSize is the symbols of one round: five from each of three streams,
// which is as many as one load is sure to hold.
const roundSize = 15

// huffmanPositions are the bit positions of a group's three streams. The first
// and third run forward, from the start of the area, and the second backward.
type huffmanPositions [3]uint

// huffmanArray decodes a table and then one or two groups of streams.
func (d *decoder) huffmanArray(c *cursor.Cursor, dst []byte, twoGroups bool) {
	r := tableReader{data: rest(c)}
	only, err := d.huffman.read(&r)
	fail(c, err)
	c.Bytes(int(wholeBytes(r.pos)))
	if only >= 0 {
		fill(dst, byte(only))
		return
	}
	if twoGroups {
		first, half := c.Sub(u24(c)), (len(dst)+1)/2
		d.huffmanGroup(first, dst[:half])
		c.Adopt(first)
		dst = dst[half:]
	}
	d.huffmanGroup(c, dst)
}

func (d *decoder) huffmanGroup(c *cursor.Cursor, dst []byte) {
	firstSize := uint(c.U16())
	area := c.Bytes(c.Len())
	if !c.OK() {
		return
	}
	s, t := &d.streams, &d.huffman
	s.load(area)
	pos := huffmanPositions{2: 8 * firstSize}
	whole := len(dst) - len(dst)%roundSize
	huffmanRounds(dst[:whole], t, s, &pos)
	for i := whole; i < len(dst); i++ {
		stream := i % 3
		word := s.forwardLow(pos[stream])
		if stream == 1 {
			word = s.backwardLow(pos[stream])
		}
		entry := t[word%uint64(len(t))]
		dst[i] = byte(entry >> 8)
		pos[stream] += uint(byte(entry))
	}
	if wholeBytes(pos[0]) != firstSize {
		fail(c, errStreamsMiss)
	}
	fail(c, s.meet(pos[2], pos[1]))
}

// huffmanRoundsPortable fills dst, which is whole rounds.
func huffmanRoundsPortable(dst []byte, t *huffmanTable, s *streamPair, pos *huffmanPositions) {
	// The marker sinks as bits are shifted out, and so counts them.
	const marker, mask = 1 << 63, uint64(len(t) - 1)
	for ; len(dst) >= roundSize; dst = dst[roundSize:] {
		a, b, c := s.forwardLow(pos[0])|marker, s.backwardLow(pos[1])|marker, s.forwardLow(pos[2])|marker
		out := (*[roundSize]byte)(dst)
		for i := 0; i < roundSize-2; i += 3 {
			x, y, z := t[a&mask], t[b&mask], t[c&mask]
			a, b, c = a>>(x&63), b>>(y&63), c>>(z&63)
			out[i], out[i+1], out[i+2] = byte(x>>8), byte(y>>8), byte(z>>8)
		}
		pos[0] += uint(bits.LeadingZeros64(a))
		pos[1] += uint(bits.LeadingZeros64(b))
		pos[2] += uint(bits.LeadingZeros64(c))
	}
}
