package oodletest

import (
	"math/bits"
	"slices"
)

const maxCodeLength = 11

// codeLengths returns a complete code for two or more symbols: it starts with
// every length at its limit, and shortens the code that gains most for its cost.
func codeLengths(counts *[256]int, symbols []int) (lengths [256]int) {
	room := 1<<maxCodeLength - len(symbols)
	for _, s := range symbols {
		lengths[s] = maxCodeLength
	}
	for room > 0 {
		best := -1
		for _, s := range symbols {
			fits := lengths[s] > 1 && 1<<(maxCodeLength-lengths[s]) <= room
			if fits && (best < 0 || counts[s]<<lengths[s] > counts[best]<<lengths[best]) {
				best = s
			}
		}
		room -= 1 << (maxCodeLength - lengths[best])
		lengths[best]--
	}
	return lengths
}

func (e *encoder) huffman(data []byte, coding Coding) []byte {
	counts := histogram(data)
	set := newSymbolSet(counts)
	var table bitWriter
	if len(set.symbols) == 1 {
		table.high(1<<8|set.symbols[0], 2+8+8)
		return table.bytes
	}
	lengths, k := codeLengths(counts, set.symbols), e.random.IntN(4)
	switch {
	case coding == HuffmanList && len(set.symbols) < 256:
		table.high(len(set.symbols)<<3|4, 2+8+3)
		for _, s := range set.symbols {
			table.high(s<<4|(lengths[s]-1), 8+4)
		}
	case coding == HuffmanSpans:
		writeLengthSpans(&table, &lengths, k)
	default:
		writeGroupedLengths(&table, set, &lengths, k)
	}
	if coding != HuffmanPair {
		return append(table.bytes, huffmanGroup(data, &lengths)...)
	}
	half := (len(data) + 1) / 2
	first := huffmanGroup(data[:half], &lengths)
	return slices.Concat(littleEndian(table.bytes, len(first), 3), first, huffmanGroup(data[half:], &lengths))
}

func writeLengthSpans(w *bitWriter, lengths *[256]int, k int) {
	w.high(1<<3|k<<1|min(lengths[0], 1), 2+2+1)
	average := 32
	for start, end := 0, 0; start < 256; start = end {
		for end < 256 && (lengths[end] > 0) == (lengths[start] > 0) {
			end++
		}
		w.golomb(end-start-1, 1)
		for _, length := range lengths[start:end] {
			if length > 0 {
				v := unsigned(length - (average+2)/4)
				w.unary(v >> k)
				w.high(v, k)
				average = length + (3*average+2)/4
			}
		}
	}
}

func writeGroupedLengths(w *bitWriter, set symbolSet, lengths *[256]int, k int) {
	var values, quotients []int
	sum := 30
	for _, s := range set.symbols {
		difference := lengths[s] - 1 - sum/4
		values, quotients = append(values, unsigned(difference)), append(quotients, unsigned(difference)>>k)
		sum += difference
	}
	w.high(2<<2|k, 2+2)
	set.writeUnaries(w, quotients)
	for _, v := range values {
		w.high(v, k)
	}
	set.writeSpans(w)
}

func huffmanGroup(data []byte, lengths *[256]int) []byte {
	var codes [256]int
	for length, code := 1, 0; length <= maxCodeLength; length, code = length+1, 2*code {
		for s := range codes {
			if lengths[s] == length {
				codes[s] = int(bits.Reverse16(uint16(code)) >> (16 - length))
				code++
			}
		}
	}
	var first bitWriter
	var others streamPair
	streams := [3]*bitWriter{&first, &others[1], &others[0]}
	for i, b := range data {
		streams[i%3].low(codes[b], lengths[b])
	}
	return slices.Concat(littleEndian(nil, len(first.bytes), 2), first.bytes, others.bytes())
}
