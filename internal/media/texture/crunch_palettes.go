package texture

import "math/bits"

// Each entry of a crunch palette is stored as its change from the entry before.

// A crunchField is one channel of an endpoint.
type crunchField struct{ code, shift, mask uint32 }

var (
	dxtEndpointFields   = []crunchField{{0, 11, 31}, {1, 5, 63}, {0, 0, 31}, {0, 27, 31}, {1, 21, 63}, {0, 16, 31}}
	etcEndpointFields   = []crunchField{{0, 0, 31}, {0, 8, 31}, {0, 16, 31}, {0, 24, 31}} // red, green, blue, table
	alphaEndpointFields = []crunchField{{0, 0, 255}, {0, 8, 255}}
)

func (f *crunchFile) readColourEndpoints(r *bitReader, count int) {
	if f.isETC() {
		f.colour.endpoints = readEndpoints(r, count, etcEndpointFields, r.readCode())
		return
	}
	f.colour.endpoints = readEndpoints(r, count, dxtEndpointFields, r.readCode(), r.readCode())
}

func (f *crunchFile) readAlphaEndpoints(r *bitReader, count int) {
	f.alpha.endpoints = readEndpoints(r, count, alphaEndpointFields, r.readCode())
}

func readEndpoints(r *bitReader, count int, fields []crunchField, codes ...*huffman) []uint32 {
	endpoints := make([]uint32, count)
	var last uint32
	for i := range endpoints {
		for _, f := range fields {
			endpoints[i] |= (last>>f.shift + uint32(r.symbol(codes[f.code]))) & f.mask << f.shift
		}
		last = endpoints[i]
	}
	return endpoints
}

// selectorGrid holds a step for each pixel, from the first endpoint to the second.
type selectorGrid [16]uint8

// advance reads the next entry, two pixels to a symbol, for steps of size bits.
func (g *selectorGrid) advance(r *bitReader, code *huffman, size int, stream Crunch) {
	most := 1<<size - 1
	for i := 0; i < 16; i += 2 {
		symbol, a, b := r.symbol(code), int(g[i]), int(g[i+1])
		if stream == CrunchFork {
			a, b = a^symbol, b^symbol>>size
		} else {
			a, b = a+symbol%(2*most+1)-most, b+symbol/(2*most+1)-most
		}
		g[i], g[i+1] = uint8(a&most), uint8(b&most)
	}
}

func (g *selectorGrid) transposed() *selectorGrid {
	var t selectorGrid
	for i, step := range g {
		t[i%4*4+i/4] = step
	}
	return &t
}

// The next three functions return a block's indexes as little-endian bytes.

func (g *selectorGrid) dxt(size int, indexOfStep [8]uint8) (v uint64) {
	for i, step := range g {
		v |= uint64(indexOfStep[step&7]) << (size * i)
	}
	return v
}

func (g *selectorGrid) etc() uint64 {
	var v uint32
	for i, step := range g {
		v |= [4]uint32{1<<16 | 1, 1 << 16, 0, 1}[step&3] << i
	}
	return uint64(bits.ReverseBytes32(v))
}

func (g *selectorGrid) eac() (v uint64) {
	for i, step := range g {
		v |= [8]uint64{3, 2, 1, 0, 4, 5, 6, 7}[step&7] << (61 - 3*i)
	}
	return bits.ReverseBytes64(v)
}

func (f *crunchFile) readColourSelectors(r *bitReader, count int) {
	f.colour.selectors = f.readSelectors(r, count, 2, [8]uint8{0, 2, 3, 1}, (*selectorGrid).etc)
}

func (f *crunchFile) readAlphaSelectors(r *bitReader, count int) {
	f.alpha.selectors = f.readSelectors(r, count, 3, [8]uint8{0, 2, 3, 4, 5, 6, 7, 1}, (*selectorGrid).eac)
}

func (f *crunchFile) readSelectors(r *bitReader, count, size int, dxtIndexes [8]uint8, etc func(*selectorGrid) uint64) []uint64 {
	code := r.readCode()
	selectors := make([]uint64, 0, count)
	var grid selectorGrid
	for range count {
		grid.advance(r, code, size, f.stream)
		if f.isETC() {
			selectors = append(selectors, etc(&grid), etc(grid.transposed()))
		} else {
			selectors = append(selectors, grid.dxt(size, dxtIndexes))
		}
	}
	return selectors
}
