package oodletest

import (
	"math/bits"
	"slices"
)

type bitWriter struct {
	bytes []byte
	count int
}

func (w *bitWriter) bit(bit, shift int) {
	if w.count%8 == 0 {
		w.bytes = append(w.bytes, 0)
	}
	w.bytes[w.count/8] |= byte(bit & 1 << shift)
	w.count++
}

// high writes a field of n bits, starting with the most significant.
func (w *bitWriter) high(v, n int) {
	for i := n - 1; i >= 0; i-- {
		w.bit(v>>i, 7-w.count%8)
	}
}

// low writes a field of n bits, starting with the least significant.
func (w *bitWriter) low(v, n int) {
	for i := range n {
		w.bit(v>>i, w.count%8)
	}
}

func (w *bitWriter) unary(zeros int) { w.high(1, zeros+1) }

func (w *bitWriter) golomb(v, k int) { w.high(v+1<<k, 2*log2(v+1<<k)-k+1) }

// streamPair is a forward and a backward stream.
type streamPair [2]bitWriter

func (p *streamPair) bytes() []byte {
	backward := slices.Clone(p[1].bytes)
	slices.Reverse(backward)
	return slices.Concat(p[0].bytes, backward)
}

func log2(v int) int { return bits.Len(uint(v)) - 1 }

// unsigned maps 0, -1, 1, -2, ... to 0, 1, 2, 3, ...
func unsigned(v int) int {
	if v < 0 {
		return -2*v - 1
	}
	return 2 * v
}

// symbolSet describes the byte values that occur by the spans between them.
type symbolSet struct {
	symbols []int
	spans   []span // all but the last present one
}

type span struct{ class, x, width int }

func newSymbolSet(counts *[256]int) (s symbolSet) {
	present := 0
	for symbol, count := range counts {
		if count == 0 {
			continue
		}
		next := 0
		if len(s.symbols) > 0 {
			next = s.symbols[len(s.symbols)-1] + 1
		}
		if gap := symbol - next; gap > 0 {
			if present > 0 {
				s.spans = append(s.spans, span{log2(present), present, log2(present)})
			}
			s.spans, present = append(s.spans, span{log2(gap+1) - 1, gap + 1, log2(gap + 1)}), 0
		}
		s.symbols = append(s.symbols, symbol)
		present++
	}
	return s
}

// writeUnaries writes the counts, a number for each symbol, and the spans' classes.
func (s symbolSet) writeUnaries(w *bitWriter, quotients []int) {
	n, spans := len(s.symbols), len(s.spans)
	w.high(n-1, 8)
	if n < 256 {
		values := 2 * min(n, 257-n)
		width := log2(values-1) + 1
		if short := 1<<width - values; spans < short {
			w.high(spans, width-1)
		} else {
			w.high(spans+short, width)
		}
	}
	for _, q := range quotients {
		w.unary(q)
	}
	for _, span := range s.spans {
		w.unary(span.class)
	}
}

func (s symbolSet) writeSpans(w *bitWriter) {
	for _, span := range s.spans {
		w.high(span.x, span.width)
	}
}

func histogram(data []byte) *[256]int {
	var counts [256]int
	for _, b := range data {
		counts[b]++
	}
	return &counts
}
