package texture

// ASTC's HDR endpoint modes. Their 12-bit values are roughly logarithmic.

func astcIsHDR(kind uint8) bool { return (1<<2|1<<3|1<<7|1<<11|1<<14|1<<15)>>kind&1 != 0 }

// astcHDROne is 1.0.
const astcHDROne = 0x780

// astcWide is a pair of 16-bit endpoints.
type astcWide struct {
	from, to [4]int32
	hdr      [4]bool
}

func (d *astcDecoder) paintHDR(dst []byte, stride int, weights []uint32, owners *[astcMostPixels]uint8) {
	var pairs [4]astcWide
	values := d.values[:]
	for i, kind := range d.kinds[:d.partitions] {
		pairs[i] = astcWideEndpoints(kind, (*[8]uint8)(values))
		values = values[astcValueCount(kind):]
	}
	for i, both := range weights {
		pair, pixel := &pairs[owners[i]], dst[i/d.side*stride+i%d.side*4:]
		for c := range uint(4) {
			w := int32(both & 0xffff)
			if d.mode.dual && c == d.second {
				w = int32(both >> 16)
			}
			v := (pair.from[c]*(64-w) + pair.to[c]*w + 32) >> 6
			pixel[c] = byte(v >> 8)
			if pair.hdr[c] {
				pixel[c] = byte(halfToByte(logToHalf(v)))
			}
		}
	}
}

func logToHalf(v int32) uint16 {
	mantissa := v & 0x7ff
	mantissa = max(3*mantissa, 4*mantissa-512, 5*mantissa-2048)
	return uint16(min(v>>11<<10+mantissa>>3, 0x7bff))
}

func astcWideEndpoints(kind uint8, stored *[8]uint8) astcWide {
	var w astcWide
	if !astcIsHDR(kind) {
		from, to := astcEndpoints(kind, stored)
		for c := range 4 {
			w.from[c], w.to[c] = int32(from>>(8*c)&0xff)*257, int32(to>>(8*c)&0xff)*257
		}
		return w
	}
	var v [8]int32
	for i, b := range stored {
		v[i] = int32(b)
	}
	switch kind {
	case 2, 3:
		from, to := astcHDRLuminance(kind, v[0], v[1])
		w.from, w.to = [4]int32{from, from, from}, [4]int32{to, to, to}
	case 7:
		w.from, w.to = astcHDRScaled(&v)
	default:
		w.from, w.to = astcHDRDirect(&v)
	}
	w.from[3], w.to[3] = astcHDROne, astcHDROne
	if kind == 15 {
		w.from[3], w.to[3] = astcHDRAlpha(v[6], v[7])
	}
	for c := range 4 {
		w.from[c], w.to[c], w.hdr[c] = min(max(w.from[c], 0), 0xfff)<<4, min(max(w.to[c], 0), 0xfff)<<4, true
	}
	if kind == 14 {
		w.from[3], w.to[3], w.hdr[3] = v[6]*257, v[7]*257, false
	}
	return w
}

func astcHDRLuminance(kind uint8, a, b int32) (from, to int32) {
	switch {
	case kind == 2 && b >= a:
		return a << 4, b << 4
	case kind == 2:
		return b<<4 + 8, a<<4 - 8
	case a&0x80 != 0:
		from = b&0xe0<<4 | a&0x7f<<2
		return from, from + b&0x1f<<2
	}
	from = b&0xf0<<4 | a&0x7f<<1
	return from, from + b&0x0f<<1
}

func astcHDRAlpha(a, b int32) (from, to int32) {
	mode := uint(a>>7 | b>>6&2)
	a, b = a&0x7f, b&0x7f
	if mode == 3 {
		return a << 5, b << 5
	}
	from = (a | b<<(mode+1)&0x780) << (4 - mode)
	return from, from + signExtend(b, 6-mode)<<(4-mode)
}

// An astcSpareBit says which bit of which field a spare bit supplies, in each
// of the submodes whose bit is set in modes.
type astcSpareBit struct{ modes, spare, field, bit uint8 }

func placeSpareBits(fields []int32, places []astcSpareBit, mode int32, spares ...int32) {
	for _, p := range places {
		if p.modes>>mode&1 != 0 {
			fields[p.field] |= spares[p.spare] & 1 << p.bit
		}
	}
}

// The fields are red, green, blue and scale.
var astcScaledBits = []astcSpareBit{
	{0x3b, 4, 0, 6}, {0x04, 3, 0, 6}, {0x10, 5, 0, 7}, {0x0f, 2, 0, 7}, {0x05, 1, 0, 8},
	{0x0a, 0, 0, 8}, {0x05, 0, 0, 9}, {0x02, 6, 0, 9}, {0x01, 3, 0, 10}, {0x02, 5, 0, 10},
	{0x3a, 1, 1, 5}, {0x30, 0, 1, 6}, {0x3a, 3, 2, 5}, {0x30, 2, 2, 6},
	{0x3d, 6, 3, 5}, {0x2d, 5, 3, 6}, {0x04, 4, 3, 7},
}

// astcHDRScaled reads mode 7: a colour, and how much darker the first endpoint is.
func astcHDRScaled(v *[8]int32) (from, to [4]int32) {
	mode, major := v[0]>>6, v[1]>>7|v[2]>>7<<1
	if major == 3 {
		mode, major = 4+mode/3, mode%3
	}
	f := [4]int32{v[0] & 63, v[1] & 31, v[2] & 31, v[3] & 31}
	placeSpareBits(f[:], astcScaledBits, mode, v[1]>>6, v[1]>>5, v[2]>>6, v[2]>>5, v[3]>>7, v[3]>>6, v[3]>>5)
	if mode != 5 {
		f[1], f[2] = f[0]-f[1], f[0]-f[2]
	}
	f[0], f[major] = f[major], f[0]
	for c := range 3 {
		from[c], to[c] = (f[c]-f[3])<<max(mode, 1), f[c]<<max(mode, 1)
	}
	return from, to
}

// The fields are the specification's a, b0, b1 and c.
var astcDirectBits = []astcSpareBit{
	{0xa4, 0, 0, 9}, {0x08, 2, 0, 9}, {0x50, 4, 0, 9}, {0x50, 5, 0, 10}, {0xa0, 1, 0, 10}, {0xc0, 2, 0, 11},
	{0x5b, 0, 1, 6}, {0x12, 2, 1, 7}, {0x5b, 1, 2, 6}, {0x12, 3, 2, 7},
	{0x04, 1, 3, 6}, {0xe8, 3, 3, 6}, {0x20, 2, 3, 7},
}

// astcHDRDirect reads the colours of modes 11, 14 and 15: the major channel of
// the second endpoint, and differences from it.
func astcHDRDirect(v *[8]int32) (from, to [4]int32) {
	mode, major := v[1]>>7|v[2]>>7<<1|v[3]>>7<<2, v[4]>>7|v[5]>>7<<1
	if major == 3 {
		return [4]int32{v[0] << 4, v[2] << 4, v[4] & 0x7f << 5}, [4]int32{v[1] << 4, v[3] << 4, v[5] & 0x7f << 5}
	}
	f := [4]int32{v[0] | v[1]&64<<2, v[2] & 63, v[3] & 63, v[1] & 63}
	placeSpareBits(f[:], astcDirectBits, mode, v[2]>>6, v[3]>>6, v[4]>>6, v[5]>>6, v[4]>>5, v[5]>>5)
	size := [8]uint{7, 6, 7, 6, 5, 6, 5, 6}[mode]
	to = [4]int32{f[0], f[0] - f[1], f[0] - f[2]}
	from = [4]int32{to[0] - f[3], to[1] - f[3] - signExtend(v[4], size), to[2] - f[3] - signExtend(v[5], size)}
	for c := range 3 {
		from[c], to[c] = from[c]<<(mode>>1^3), to[c]<<(mode>>1^3)
	}
	from[0], from[major] = from[major], from[0]
	to[0], to[major] = to[major], to[0]
	return from, to
}
