package oodle

import (
	"bytes"
	"math"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// firstDistance is what every recent distance is at the start of a chunk.
const firstDistance = 8

// numberList is the new distances or the long lengths of a chunk. Commands index
// it without a check, and are held to its count once they have all run.
type numberList struct {
	items [maxMatches]uint32
	count int
}

func (l *numberList) at(i int) uint32 { return l.items[uint(i)%maxMatches] }

// resize returns the list's n items, to be filled.
func (l *numberList) resize(c *cursor.Cursor, n int) []uint32 {
	if n > maxMatches {
		c.Failf("%d distances or lengths are too many for a chunk", n)
		n = 0
	}
	l.count = n
	return l.items[:n]
}

// numberCodes is a byte for each distance and long length of Kraken or
// Leviathan. Bits from the end of the chunk complete them.
type numberCodes struct {
	scale                          uint64 // 0 if the distances are unscaled
	distances, remainders, lengths []byte
}

func (d *decoder) readCodes(c *cursor.Cursor) (codes numberCodes) {
	if nextHasTopBit(c) {
		codes.scale = uint64(c.U8() - 127)
	}
	codes.distances = d.array(c)
	if codes.scale > 1 {
		codes.remainders = d.array(c)
		if len(codes.remainders) != len(codes.distances) {
			c.Failf("%d distances have %d remainders", len(codes.distances), len(codes.remainders))
		}
	}
	codes.lengths = d.array(c)
	return codes
}

// readNumbers fills d.distances and d.lengths from the codes and the rest of the
// chunk. A length is kept as its excess over the largest that a command holds itself.
func (d *decoder) readNumbers(c *cursor.Cursor, codes numberCodes) {
	const overflow, maxOverflows = 255, 512
	distances, lengths := d.distances.resize(c, len(codes.distances)), d.lengths.resize(c, len(codes.lengths))
	s := &d.streams
	s.load(c.Bytes(c.Len()))
	overflows, backward := golomb(s.backwardHigh(0), 0)
	if overflows > maxOverflows || int(overflows) != bytes.Count(codes.lengths, []byte{overflow}) {
		c.Failf("the count of overflows, %d, does not fit the lengths", overflows)
	}
	if !c.OK() {
		return
	}
	table := unscaledCodes()
	if codes.scale > 0 {
		table = scaledCodes()
	}
	tail := alternating{streams: s, backward: backward}
	readDistances(distances, codes.distances, table, &tail)
	for i, remainder := range codes.remainders {
		distances[i] = uint32(min(uint64(distances[i])*codes.scale+uint64(remainder), math.MaxInt32))
	}
	for i, code := range codes.lengths {
		lengths[i] = uint32(code)
		if code == overflow {
			lengths[i] += tail.golomb(6)
		}
	}
	fail(c, s.meet(tail.forward, tail.backward))
}

// readDistances leaves the turn with the forward stream, however many there are.
func readDistances(dst []uint32, codes []byte, table *distanceTable, tail *alternating) {
	s, forward, backward := tail.streams, tail.forward, tail.backward
	dst = dst[:len(codes)]
	i := 1
	for ; i < len(codes); i += 2 {
		a, b := table[codes[i-1]], table[codes[i]]
		dst[i-1], dst[i] = a.distance(s.forwardHigh(forward)), b.distance(s.backwardHigh(backward))
		forward, backward = forward+uint(a.width), backward+uint(b.width)
	}
	if i == len(codes) {
		last := table[codes[i-1]]
		dst[i-1] = last.distance(s.forwardHigh(forward))
		forward += uint(last.width)
	}
	tail.forward, tail.backward = forward, backward
}
