package oodletest

import (
	"bytes"
	"slices"
)

// Coding is a way to store an array.
type Coding int

// The codings.
const (
	Stored Coding = iota
	Huffman
	HuffmanPair // two groups of streams
	HuffmanList // the older tables
	HuffmanSpans
	TANS
	Runs
	Joined
	Woven
	Mixed // any of the others, by chance
)

var kinds = [...]int{Huffman: 2, HuffmanPair: 4, HuffmanList: 2, HuffmanSpans: 2, TANS: 1, Runs: 3, Joined: 5, Woven: 5}

// array codes data with a short header where it fits.
func (e *encoder) array(data []byte) []byte {
	kind, payload := e.payload(data)
	saved := len(data) - len(payload) - 1
	switch {
	case kind == 0 && len(data) < 1<<12:
		return append(bigEndian(nil, 0x8000|len(data), 2), data...)
	case kind != 0 && len(payload) < 1<<10 && saved < 1<<10:
		return append(bigEndian(nil, (8|kind)<<20|saved<<10|len(payload), 3), payload...)
	}
	return withLongHeader(kind, payload, len(data))
}

// longArray is for the places where the first byte's top bit means something else.
func (e *encoder) longArray(data []byte) []byte {
	kind, payload := e.payload(data)
	return withLongHeader(kind, payload, len(data))
}

func withLongHeader(kind int, payload []byte, size int) []byte {
	if kind == 0 {
		return append(bigEndian(nil, size, 3), payload...)
	}
	header := bigEndian(nil, kind<<20|(size-1)<<2|len(payload)>>16, 3)
	return append(bigEndian(header, len(payload), 2), payload...)
}

func (e *encoder) payload(data []byte) (kind int, payload []byte) {
	coding := e.Arrays
	switch {
	case len(data) == 0:
		coding = Stored
	case e.depth > 1 || e.depth == 1 && coding >= Runs && coding != Mixed:
		coding = Huffman
	case coding == Mixed:
		coding = Coding(e.random.IntN(int(Mixed)))
	}
	e.depth++
	switch coding {
	case Stored:
	case TANS:
		payload = e.tans(data)
	case Runs:
		payload = e.runs(data)
	case Joined:
		payload = slices.Concat([]byte{2}, e.array(data[:len(data)/3]), e.array(data[len(data)/3:]))
	case Woven:
		payload = e.weave([][]byte{data})
	default:
		payload = e.huffman(data, coding)
	}
	e.depth--
	if payload == nil || len(payload) >= len(data) {
		return 0, data
	}
	return kinds[coding], payload
}

func (e *encoder) runs(data []byte) []byte {
	if bytes.Count(data, data[:1]) == len(data) {
		return data[:1]
	}
	var s runScript
	for len(data) > 0 {
		copied := 0
		for copied < len(data) && runLength(data[copied:]) < 4 {
			copied++
		}
		end := copied + runLength(data[copied:])
		s.add(data[:copied], data[copied:end])
		data = data[end:]
	}
	slices.Reverse(s.orders)
	if e.random.IntN(2) == 0 {
		return slices.Concat([]byte{0}, s.data, s.orders)
	}
	if front := e.array(s.data); front[0] != 0 {
		return append(front, s.orders...)
	}
	return nil
}

func runLength(data []byte) int {
	n := 0
	for n < len(data) && data[n] == data[0] {
		n++
	}
	return n
}

type runScript struct {
	data, orders []byte // the orders as they are read, which is backward
	filler       byte
}

func (s *runScript) add(literals, run []byte) {
	if len(run) > 0 && run[0] != s.filler {
		s.filler, s.data, s.orders = run[0], append(s.data, run[0]), append(s.orders, 1)
	}
	s.data = append(s.data, literals...)
	copied, filled := len(literals), len(run)
	for copied >= 64 {
		n := min(copied/64, 0x700)
		s.orders, copied = bigEndian(s.orders, 0x1ff+n, 2), copied-64*n
	}
	if rest := filled % 128; copied <= 15 && rest >= 3 && rest <= 15 {
		s.orders = append(s.orders, byte(rest<<4|(15-copied)))
	} else {
		s.orders = bigEndian(s.orders, (rest+64)*64+copied, 2)
	}
	if filled >= 128 {
		s.orders = bigEndian(s.orders, 0x8ff+filled/128, 2)
	}
}

// weave cuts the outputs at random, and deals the pieces to a few sources.
func (e *encoder) weave(outputs [][]byte) []byte {
	sources, joint := make([][]byte, e.random.IntN(4)), e.random.IntN(2)
	out := []byte{0x80 | byte(len(sources))}
	if len(sources) == 0 {
		for _, output := range outputs {
			out = append(out, e.array(output)...)
		}
		return out
	}
	var steps, widths []byte
	var lengths streamPair
	addPiece := func(source, length int) {
		lengths[len(widths)%2].high(length, log2(length))
		steps, widths = append(steps, byte(source|joint*log2(length)<<4)), append(widths, byte(log2(length)))
	}
	for _, output := range outputs {
		for len(output) > 0 {
			source, length := e.random.IntN(len(sources)), 1+e.random.IntN(min(len(output), 1<<15))
			sources[source], output = append(sources[source], output[:length]...), output[length:]
			addPiece(source+1, length)
		}
		if joint == 1 {
			addPiece(0, 5)
		} else {
			steps = append(steps, 0)
		}
	}
	for _, source := range sources {
		out = append(out, e.array(source)...)
	}
	out = append(littleEndian(out, joint<<15|len(lengths.bytes()), 2), e.array(steps)...)
	if joint == 0 {
		out = append(out, e.array(widths)...)
	}
	return append(out, lengths.bytes()...)
}
