package oodle

import (
	"errors"
	"math/bits"
)

const maxCodeLength = 11

var (
	errHuffmanTable = errors.New("a Huffman table is not valid")
	errIncomplete   = errors.New("a Huffman code is not complete")
)

// huffmanTable is indexed by the next bits of a stream. An entry has the code's
// length in its low byte, and the symbol in its high one.
type huffmanTable [1 << maxCodeLength]uint16

// codeLengths is the symbols of each code length, in the order of their table.
type codeLengths struct {
	symbols [maxCodeLength + 1][256]byte
	counts  [maxCodeLength + 1]int
	invalid bool
}

func (l *codeLengths) add(symbol, length int) {
	if length < 1 || length > maxCodeLength {
		l.invalid = true
		return
	}
	l.symbols[length][l.counts[length]] = byte(symbol)
	l.counts[length]++
}

// readList reads the older coding that names each of n symbols.
func (l *codeLengths) readList(r *tableReader, n int) {
	width := r.bits(3)
	l.invalid = width > 4
	for range n {
		l.add(r.bits(8), r.bits(width)+1)
	}
}

// readSpans reads the older coding that walks over all 256 symbols.
func (l *codeLengths) readSpans(r *tableReader) {
	k, average := r.bits(2), 32
	for symbol, present := 0, r.bits(1) == 1; symbol < 256; present = !present {
		end := symbol + r.golomb(1) + 1
		if end > 256 {
			l.invalid = true
			return
		}
		for ; present && symbol < end; symbol++ {
			length := signed(r.unary()<<k+r.bits(k)) + (average+2)>>2
			l.add(symbol, length)
			average = length + (3*average+2)>>2
		}
		symbol = end
	}
}

// readGrouped reads the newer coding, whose fields are grouped by sort.
func (l *codeLengths) readGrouped(r *tableReader) error {
	var set symbolSet
	var lengths [256]int
	k, sum := r.bits(2), 30
	set.readUnaries(r)
	for i := range set.count {
		difference := signed(int(set.quotients[i])<<k + r.bits(k))
		lengths[i] = difference + 1 + sum>>2
		sum += difference
	}
	err := set.readSpans(r)
	for i := range set.count {
		l.add(int(set.symbols[i]), lengths[i])
	}
	return err
}

// read reads a table. One that has a single symbol needs no codes: the symbol
// is returned, and otherwise -1.
func (t *huffmanTable) read(r *tableReader) (only int, err error) {
	var lengths codeLengths
	switch r.bits(2) {
	case 0:
		n := r.bits(8)
		if n == 1 {
			return r.bits(8), nil
		}
		lengths.readList(r, n)
	case 1:
		lengths.readSpans(r)
	case 2:
		err = lengths.readGrouped(r)
	default:
		return -1, errHuffmanTable
	}
	if err != nil {
		return -1, err
	}
	return -1, t.build(&lengths)
}

// build assigns canonical codes, as Deflate does. The table doubles for each
// length, which repeats the entries of all shorter codes with one copy.
func (t *huffmanTable) build(l *codeLengths) error {
	if l.invalid {
		return errHuffmanTable
	}
	code := 0
	for length := 1; length <= maxCodeLength; length++ {
		half := 1 << (length - 1)
		copy(t[half:2*half], t[:half])
		code *= 2
		if code+l.counts[length] > 2*half {
			return errIncomplete
		}
		for _, symbol := range l.symbols[length][:l.counts[length]] {
			t[bits.Reverse16(uint16(code))>>(16-length)] = uint16(symbol)<<8 | uint16(length)
			code++
		}
	}
	if code != len(t) {
		return errIncomplete
	}
	return nil
}
