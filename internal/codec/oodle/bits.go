package oodle

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// maxArea is the most bytes that an area of bit streams can have.
const maxArea = 1 << 18

// streamPair is an area that one bit stream reads forward and another backward.
//
// It holds a copy of the area. Reads go through a mask, so those of a damaged
// stream stay within the copy, and need no check until the streams should meet.
// Positions count the bits consumed.
type streamPair struct {
	data [2*maxArea + 8]byte
	size uint
}

const (
	areaMask = 2*maxArea - 1
	// areaStart leaves room for the last word that a backward stream loads.
	areaStart = 8
)

var errStreamsMiss = errors.New("two bit streams do not meet")

func (s *streamPair) load(area []byte) {
	s.size = uint(copy(s.data[areaStart:areaStart+maxArea], area))
}

func (s *streamPair) wordAfter(pos uint) uint64 {
	at := (areaStart + pos>>3) & areaMask
	return binary.LittleEndian.Uint64(s.data[at : at+8])
}

func (s *streamPair) wordBefore(pos uint) uint64 {
	at := (s.size - pos>>3) & areaMask
	return binary.LittleEndian.Uint64(s.data[at : at+8])
}

// forwardLow returns at least 57 bits of the forward stream, the first lowest.
func (s *streamPair) forwardLow(pos uint) uint64 { return s.wordAfter(pos) >> (pos & 7) }

// backwardLow returns at least 57 bits of the backward stream, the first lowest.
func (s *streamPair) backwardLow(pos uint) uint64 {
	return bits.ReverseBytes64(s.wordBefore(pos)) >> (pos & 7)
}

// forwardHigh returns at least 57 bits of the forward stream, the first highest.
func (s *streamPair) forwardHigh(pos uint) uint64 {
	return bits.ReverseBytes64(s.wordAfter(pos)) << (pos & 7)
}

// backwardHigh returns at least 57 bits of the backward stream, the first highest.
func (s *streamPair) backwardHigh(pos uint) uint64 { return s.wordBefore(pos) << (pos & 7) }

// meet checks that the streams, each padded to whole bytes, have used up the area.
func (s *streamPair) meet(forward, backward uint) error {
	if wholeBytes(forward)+wholeBytes(backward) != s.size {
		return errStreamsMiss
	}
	return nil
}

func wholeBytes(bits uint) uint { return (bits + 7) / 8 }

// topBits returns the highest n bits of a word. Two shifts allow n to be 0.
func topBits(word uint64, n uint) uint64 { return word >> 1 >> ((63 - n) & 63) }

// alternating reads high-first fields from the two streams of a pair in turn.
type alternating struct {
	streams           *streamPair
	forward, backward uint
	backwardNext      bool
}

func (a *alternating) peek() uint64 {
	if a.backwardNext {
		return a.streams.backwardHigh(a.backward)
	}
	return a.streams.forwardHigh(a.forward)
}

// skip consumes n bits, and passes the turn to the other stream.
func (a *alternating) skip(n uint) {
	if a.backwardNext {
		a.backward += n
	} else {
		a.forward += n
	}
	a.backwardNext = !a.backwardNext
}

func (a *alternating) bits(n uint) uint64 {
	v := topBits(a.peek(), n)
	a.skip(n)
	return v
}

func (a *alternating) golomb(k uint) uint32 {
	v, n := golomb(a.peek(), k)
	a.skip(n)
	return v
}

// golomb decodes an exponential Golomb number of order k from the top of a word.
// A longer number than any stream needs is cut short, and so fails a later check.
func golomb(word uint64, k uint) (value uint32, size uint) {
	const maxZeros = 18
	size = 2*min(uint(bits.LeadingZeros64(word)), maxZeros) + 1 + k
	return max(uint32(topBits(word, size)), 1<<k) - 1<<k, size
}

// tableReader reads the high-first bits of a code table. Past the end it gives zeros.
type tableReader struct {
	data []byte
	pos  uint
}

func (r *tableReader) peek() uint64 {
	at := min(r.pos>>3, uint(len(r.data)))
	if at+8 <= uint(len(r.data)) {
		return binary.BigEndian.Uint64(r.data[at:]) << (r.pos & 7)
	}
	var word [8]byte
	copy(word[:], r.data[at:])
	return binary.BigEndian.Uint64(word[:]) << (r.pos & 7)
}

// bits reads a field of at most 30 bits.
func (r *tableReader) bits(n int) int {
	v := topBits(r.peek(), uint(n))
	r.pos += uint(n)
	return int(v)
}

// unary counts the zeros before the next one, up to more than any table allows.
func (r *tableReader) unary() int {
	n := min(bits.LeadingZeros64(r.peek()), 56)
	r.pos += uint(n) + 1
	return n
}

func (r *tableReader) golomb(k uint) int {
	v, n := golomb(r.peek(), k)
	r.pos += n
	return int(v)
}

// signed maps 0, 1, 2, 3, ... to 0, -1, 1, -2, ...
func signed(v int) int { return v>>1 ^ -(v & 1) }
