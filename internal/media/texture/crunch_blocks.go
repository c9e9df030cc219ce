package texture

// Both crunch bitstreams code blocks in squares of four, so an odd row or column
// is followed by blocks that are read and dropped.

// crunchIndexes is a pair of indexes into the colour and the alpha palette.
type crunchIndexes struct{ colour, alpha int }

// A crunchColumn is what the fork remembers of the block above.
type crunchColumn struct {
	source       int           // of the endpoints of the next block down
	first, final crunchIndexes // the endpoints of its two halves, which differ only in ETC
}

// Where a block of the fork takes its endpoints from.
const (
	fromStream = iota
	fromLeft
	fromAbove
	fromAboveLeft // ETC only
)

type crunchUnpacker struct {
	*crunchFile
	r            *bitReader
	withAlpha    bool
	across, down int
	out          []byte

	endpoint, selector crunchIndexes // the last ones read
	aboveLeft          crunchIndexes
	columns            []crunchColumn
	layouts            int // the original's layouts that are read but not yet used, under a marker bit
}

func newCrunchUnpacker(f *crunchFile, r *bitReader) *crunchUnpacker {
	across, down := layouts[f.format].blocks(f.width, f.height)
	return &crunchUnpacker{
		crunchFile: f, r: r, withAlpha: f.hasAlpha(), across: across, down: down,
		columns: make([]crunchColumn, (across+1)&^1), layouts: 1,
	}
}

func (u *crunchUnpacker) unpackFace(out []byte) {
	u.out = out
	for y := 0; y < u.down && !u.r.invalid; y += 2 {
		switch {
		case u.stream == CrunchOriginal:
			u.originalRows(y)
		case u.isETC():
			u.etcRow(y)
			u.etcRow(y + 1)
		default:
			u.dxtRow(y)
			u.dxtRow(y + 1)
		}
	}
}

// step adds the next symbol to an index, wrapping round a palette of count entries.
func (u *crunchUnpacker) step(index int, code *huffman, count int) int {
	index += u.r.symbol(code)
	if index >= count {
		index -= count
	}
	return u.within(index, count)
}

func (u *crunchUnpacker) within(index, count int) int {
	if index >= count {
		u.r.invalid = true
		return 0
	}
	return index
}

func (u *crunchUnpacker) stepColour() {
	u.endpoint.colour = u.step(u.endpoint.colour, u.colour.endpointCode, len(u.colour.endpoints))
}

func (u *crunchUnpacker) stepAlpha() {
	if u.withAlpha {
		u.endpoint.alpha = u.step(u.endpoint.alpha, u.alpha.endpointCode, len(u.alpha.endpoints))
	}
}

// put stores a block, given its colour endpoints and the index of its alpha endpoints.
func (u *crunchUnpacker) put(x, y int, colours uint32, alphas int, selector crunchIndexes) {
	if x >= u.across || y >= u.down {
		return
	}
	colour := uint64(colours) | u.colour.selectors[selector.colour]<<32
	if !u.withAlpha {
		le.PutUint64(u.out[8*(y*u.across+x):], colour)
		return
	}
	block := u.out[16*(y*u.across+x):]
	le.PutUint64(block, uint64(u.alpha.endpoints[alphas])|u.alpha.selectors[selector.alpha]<<16)
	le.PutUint64(block[8:], colour)
}

// crunchTilings gives, for each layout of the original, which endpoints each block of a square uses.
var crunchTilings = [8]struct {
	count int
	tiles [4]uint8
}{
	{1, [4]uint8{0, 0, 0, 0}}, {2, [4]uint8{0, 0, 1, 1}}, {2, [4]uint8{0, 1, 0, 1}}, {3, [4]uint8{0, 0, 1, 2}},
	{3, [4]uint8{1, 2, 0, 0}}, {3, [4]uint8{0, 1, 0, 2}}, {3, [4]uint8{1, 0, 2, 0}}, {4, [4]uint8{0, 1, 2, 3}},
}

// originalRows reads a row of squares. Every second row runs from right to left.
func (u *crunchUnpacker) originalRows(y int) {
	for i := 0; i < len(u.columns); i += 2 {
		if y&2 == 0 {
			u.originalSquare(i, y)
		} else {
			u.originalSquare(len(u.columns)-2-i, y)
		}
	}
}

func (u *crunchUnpacker) originalSquare(x, y int) {
	if u.layouts == 1 {
		u.layouts = u.r.symbol(u.layoutCode)&511 | 512
	}
	tiling := &crunchTilings[u.layouts&7]
	u.layouts >>= 3
	var ends [4]crunchIndexes
	for i := range tiling.count {
		u.stepAlpha()
		ends[i].alpha = u.endpoint.alpha
	}
	for i := range tiling.count {
		u.stepColour()
		ends[i].colour = u.endpoint.colour
	}
	for i, tile := range tiling.tiles {
		if u.withAlpha {
			u.selector.alpha = u.step(u.selector.alpha, u.alpha.selectorCode, len(u.alpha.selectors))
		}
		u.selector.colour = u.step(u.selector.colour, u.colour.selectorCode, len(u.colour.selectors))
		u.put(x+i%2, y+i/2, u.colour.endpoints[ends[tile].colour], ends[tile].alpha, u.selector)
	}
}

// forkEndpoints moves on to the endpoints of a block, or of its first half.
func (u *crunchUnpacker) forkEndpoints(source int, column *crunchColumn) {
	switch source {
	case fromStream:
		u.stepColour()
		u.stepAlpha()
	case fromLeft:
	case fromAboveLeft:
		u.endpoint = u.aboveLeft
	case fromAbove:
		u.endpoint = column.first
	}
	column.first = u.endpoint
}

// forkSelectors reads a block's selectors. Each has variants entries in its palette.
func (u *crunchUnpacker) forkSelectors(variants, variant int) (s crunchIndexes) {
	s.colour = u.within(u.r.symbol(u.colour.selectorCode)*variants+variant, len(u.colour.selectors))
	if u.withAlpha {
		s.alpha = u.within(u.r.symbol(u.alpha.selectorCode)*variants+variant, len(u.alpha.selectors))
	}
	return s
}

// dxtRow reads a row of the fork. One symbol gives the sources of a square, down its columns.
func (u *crunchUnpacker) dxtRow(y int) {
	var sources int
	for x := range u.columns {
		column := &u.columns[x]
		source := column.source
		if y%2 == 0 {
			if x%2 == 0 {
				sources = u.r.symbol(u.layoutCode)
			}
			source, column.source = sources&3, sources>>2&3
			sources >>= 4
		}
		u.forkEndpoints(min(source, fromAbove), column)
		u.put(x, y, u.colour.endpoints[u.endpoint.colour], u.endpoint.alpha, u.forkSelectors(1, 0))
	}
}

// etcRow reads a row of the fork. One symbol gives the sources of two blocks, one
// above the other, and how each is split: not at all (0), flipped (1) or unflipped.
func (u *crunchUnpacker) etcRow(y int) {
	for x := range u.columns {
		column := &u.columns[x]
		source := column.source
		if y%2 == 0 {
			source = u.r.symbol(u.layoutCode)
			column.source = source >> 2
		}
		split := source >> 4 & 3
		flipped := split>>1 ^ 1
		u.forkEndpoints(source&3, column)
		selector := u.forkSelectors(2, flipped)
		if split != 0 {
			u.stepColour()
		}
		u.aboveLeft, column.final = column.final, u.endpoint
		colours := joinETCHalves(u.colour.endpoints[column.first.colour], u.colour.endpoints[u.endpoint.colour])
		u.put(x, y, colours|uint32(flipped)<<24, u.endpoint.alpha, selector)
	}
}

// joinETCHalves returns the first four bytes of an ETC block: differential if the
// colours are near enough, and otherwise with four bits of each.
func joinETCHalves(first, second uint32) uint32 {
	const each, differential = 0x010101, 2 << 24
	tables := first>>24<<29 | second>>24<<26
	first, second = first&(31*each), second&(31*each)
	if change := second + (64+4)*each - first; change&(0xf8*each) == 64*each {
		return first<<3 | (change&(7*each) ^ 4*each) | tables | differential
	}
	return first&(30*each)<<3 | second&(30*each)>>1 | tables
}
