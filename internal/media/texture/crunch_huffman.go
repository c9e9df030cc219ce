package texture

import "fmt"

// A bitReader reads from the highest bit of each byte. Past the end, or after a
// fault, it goes on giving numbers, so that callers check once.
type bitReader struct {
	data    []byte
	next    int    // the first byte that is not wholly in buffer
	buffer  uint64 // from the highest bit
	count   uint
	invalid bool
}

func (r *bitReader) check(what string) error {
	if r.invalid {
		return fmt.Errorf("%s hold an invalid code", what)
	}
	if 8*int64(r.next)-int64(r.count) > 8*int64(len(r.data)) {
		return fmt.Errorf("%s end early", what)
	}
	return nil
}

// refill adds 32 bits.
func (r *bitReader) refill() {
	var word [4]byte
	if r.next+4 <= len(r.data) {
		word = [4]byte(r.data[r.next:])
	} else if r.next < len(r.data) {
		copy(word[:], r.data[r.next:])
	}
	r.buffer |= uint64(be.Uint32(word[:])) << (32 - r.count)
	r.next += 4
	r.count += 32
}

// bits reads a number of up to 16 bits.
func (r *bitReader) bits(n uint) int {
	if r.count < n {
		r.refill()
	}
	v := r.buffer >> (64 - n)
	r.buffer <<= n
	r.count -= n
	return int(v)
}

const (
	longestCode = 16
	mostSymbols = 8192
)

// A huffman is a canonical code, as a table over as many bits as its longest code has.
type huffman struct {
	shift   uint
	entries []uint32 // symbol<<8 | length, or 0 for bits that start no code
}

func (r *bitReader) symbol(h *huffman) int {
	if r.count < longestCode {
		r.refill()
	}
	entry := h.entries[r.buffer>>(h.shift&63)]
	length := uint(entry & 31)
	if length == 0 {
		r.invalid = true
	}
	r.buffer <<= length
	r.count -= length
	return int(entry >> 8)
}

func (r *bitReader) newHuffman(lengths []uint8) *huffman {
	var counts, starts [longestCode + 1]int
	longest := 1
	for _, n := range lengths {
		counts[n]++
		longest = max(longest, int(n))
	}
	h := &huffman{shift: uint(64 - longest), entries: make([]uint32, 1<<longest)}
	used := 0
	for n := 1; n <= longest; n++ {
		starts[n] = used
		used += counts[n] << (longest - n)
	}
	if used > len(h.entries) {
		r.invalid = true
		return h
	}
	for symbol, n := range lengths {
		if n == 0 {
			continue
		}
		span := h.entries[starts[n]:][:1<<(longest-int(n))]
		starts[n] += len(span)
		for i := range span {
			span[i] = uint32(symbol)<<8 | uint32(n)
		}
	}
	return h
}

// The lengths of a code are coded too, much as in DEFLATE: symbols above 16 are runs.
var (
	lengthSymbolOrder = [21]uint8{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}
	lengthRuns        = [4]struct {
		least   int
		bits    uint
		repeats bool // the last length, and not zero
	}{{3, 3, false}, {11, 7, false}, {3, 2, true}, {7, 6, true}}
)

func (r *bitReader) readCode() *huffman {
	lengths := make([]uint8, r.bits(14))
	if len(lengths) > 0 && (len(lengths) > mostSymbols || !r.readLengths(lengths)) {
		r.invalid = true
	}
	return r.newHuffman(lengths)
}

func (r *bitReader) readLengths(lengths []uint8) bool {
	var sizes [len(lengthSymbolOrder)]uint8
	sent := r.bits(5)
	if sent > len(sizes) {
		return false
	}
	for _, symbol := range lengthSymbolOrder[:sent] {
		sizes[symbol] = uint8(r.bits(3))
	}
	code := r.newHuffman(sizes[:])
	for i := 0; i < len(lengths); {
		symbol := r.symbol(code)
		if symbol <= longestCode {
			lengths[i] = uint8(symbol)
			i++
			continue
		}
		run := lengthRuns[symbol-longestCode-1]
		end := i + run.least + r.bits(run.bits)
		if end > len(lengths) || run.repeats && i == 0 {
			return false
		}
		for ; run.repeats && i < end; i++ {
			lengths[i] = lengths[i-1]
		}
		i = end
	}
	return true
}
