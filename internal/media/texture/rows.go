package texture

// A rowReader decodes some columns of a surface, one row of blocks at a time,
// so that the pixels stay in the processor's cache until they are used.
type rowReader struct {
	surface      *Surface
	layout       *layout
	first, count int // the columns of blocks
	from, to     int // the wanted bytes of each row of strip
	stride       int
	depth        int // bytes a channel
	strip        []byte
	stripRow     int // the row of blocks that strip holds
}

// reset prepares to read columns left to right of a surface that passed Check.
// depth is 1, or the depth of the format.
func (r *rowReader) reset(s *Surface, left, right, depth int) {
	l := &layouts[s.Format]
	first := left / l.width
	count := (right+l.width-1)/l.width - first
	stride := count * l.width * 4 * l.depth()
	from := (left - first*l.width) * 4 * depth
	// The spare bytes let a decoder slice four whole pixels from any channel of the last block.
	size := stride*l.height + 4
	*r = rowReader{
		surface: s, layout: l, first: first, count: count, from: from, to: from + (right-left)*4*depth,
		stride: stride, depth: depth, strip: resize(r.strip, size), stripRow: -1,
	}
}

// row returns the RGBA pixels of row y of the upright picture. They are valid
// until the next call.
func (r *rowReader) row(y int) []byte {
	if r.surface.BottomUp {
		y = r.surface.Height - 1 - y
	}
	if stripRow := y / r.layout.height; stripRow != r.stripRow {
		r.stripRow = stripRow
		r.decodeStrip()
	}
	return r.strip[y%r.layout.height*r.stride:][r.from:r.to]
}

func (r *rowReader) decodeStrip() {
	l, dst := r.layout, r.strip[:r.stride*r.layout.height]
	switch {
	case l.strip != nil:
		l.strip(dst, r.stride, r.surface, l, r.first, r.stripRow, r.count)
	case l.row != nil:
		l.row(dst, r.surface.blocks(l, r.first, r.stripRow, r.count))
	case l.deepRow != nil:
		l.deepRow(dst, r.surface.blocks(l, r.first, r.stripRow, r.count), l)
		if r.depth == 1 {
			narrow(dst)
		}
	default:
		decodeBlocks(r.strip, r.stride, r.surface.blocks(l, r.first, r.stripRow, r.count), l)
		if l.channels == grey {
			greyFromRed(dst)
		}
	}
}

// decodeBlocks decodes a row of blocks of 4 by 4 pixels. Textures have large flat
// areas, where a block equals the one before, and its pixels can be copied.
func decodeBlocks(dst []byte, stride int, src []byte, l *layout) {
	size, decode := l.size, l.block
	for at, x := 0, 0; at < len(src); {
		block := src[at:][:size]
		decode(dst[x:], stride, block)
		first, head, tail := x, le.Uint64(block), le.Uint64(block[size-8:])
		at, x = at+size, x+16
		for at < len(src) && le.Uint64(src[at:]) == head && le.Uint64(src[at+size-8:]) == tail {
			at, x = at+size, x+16
		}
		for y := 0; x > first+16 && y < 4; y++ {
			row := dst[y*stride:][first:x]
			for pixels := [16]byte(row); len(row) >= 16; row = row[16:] {
				*(*[16]byte)(row) = pixels
			}
		}
	}
}

// blocks returns the stored bytes of count blocks from column x of block row y.
func (s *Surface) blocks(l *layout, x, y, count int) []byte {
	across, _ := l.blocks(s.Width, s.Height)
	return s.Data[(y*across+x)*l.size:][:count*l.size]
}

// narrow rounds 16-bit channels to 8 bits, in place.
func narrow(row []byte) {
	for i := range len(row) / 2 {
		row[i] = byte((uint32(be.Uint16(row[2*i:])) + 128) / 257)
	}
}

// greyFromRed takes an even number of pixels.
func greyFromRed(pixels []byte) {
	for ; len(pixels) >= 8; pixels = pixels[8:] {
		le.PutUint64(pixels, le.Uint64(pixels)&0xff_000000ff*0x010101|solid<<32|solid)
	}
}
