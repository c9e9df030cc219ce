package oodle

import (
	"errors"
	"math/bits"
)

var errSymbolSet = errors.New("a code table's set of symbols is not valid")

// symbolSet is the part that the newer Huffman table and the larger tANS table
// share: which byte values occur, and a unary number for each.
type symbolSet struct {
	count, spans int
	quotients    [256]uint8
	spanClasses  [256]uint8
	symbols      [256]byte
}

// readUnaries reads the counts, then the unary numbers of the symbols and of the spans.
func (s *symbolSet) readUnaries(r *tableReader) {
	s.count = r.bits(8) + 1
	if s.count < 256 {
		s.spans = truncatedBinary(r, 2*min(s.count, 257-s.count))
	}
	for i := range s.count {
		s.quotients[i] = uint8(r.unary())
	}
	for i := range s.spans {
		s.spanClasses[i] = uint8(r.unary())
	}
}

// truncatedBinary reads one of n values, of which the lowest take one bit less.
func truncatedBinary(r *tableReader, n int) int {
	width := bits.Len(uint(n - 1))
	short := 1<<width - n
	x := r.bits(width - 1)
	if x < short {
		return x
	}
	return 2*x + r.bits(1) - short
}

// readSpans lists the symbols. Spans are in turn absent and present, and the
// last, which is present, is implied.
func (s *symbolSet) readSpans(r *tableReader) error {
	next, found := 0, 0
	for i := 0; i <= s.spans; i++ {
		size, absent := s.count-found, (s.spans-i)%2
		if i < s.spans {
			width := int(s.spanClasses[i]) + absent
			if width > 8 {
				return errSymbolSet
			}
			size = 1<<width - absent + r.bits(width)
		}
		if size < 1 || next+size > 256 {
			return errSymbolSet
		}
		for symbol := next; absent == 0 && symbol < next+size; symbol++ {
			s.symbols[found] = byte(symbol)
			found++
		}
		next += size
	}
	return nil
}
