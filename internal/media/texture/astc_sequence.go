package texture

import "sync"

// ASTC's integer sequences. Each number has some plain bits, and perhaps a digit
// in base 3 or 5. Five such trits share 8 bits, and three quints share 7.

// An astcCoding is one range of numbers.
type astcCoding struct {
	base, bits uint       // base is 1 if there is no digit
	values     [256]uint8 // what digit<<bits|plain stands for
}

// size returns the bits that count numbers take.
func (c *astcCoding) size(count uint) uint {
	switch c.base {
	case 3:
		return count*c.bits + (8*count+4)/5
	case 5:
		return count*c.bits + (7*count+2)/3
	}
	return count * c.bits
}

type astcTables struct {
	trits     [256][5]uint8
	quints    [128][3]uint8
	weights   [12]astcCoding
	endpoints [17]astcCoding
	// endpointCoding is the finest coding that fits, by pairs of values and then bits.
	endpointCoding [astcMostValues/2 + 1][128]*astcCoding
}

// An astcRange gives the constants that spread a range with a digit over 0..255
// or 0..64: the specification's C, and its B as the sum of a term for each plain
// bit above the lowest.
type astcRange struct {
	base, bits uint
	scale      uint
	terms      [5]uint
}

var astcWeightRanges = [12]astcRange{
	{base: 1, bits: 1}, {base: 3}, {base: 1, bits: 2}, {base: 5}, {base: 3, bits: 1, scale: 50}, {base: 1, bits: 3},
	{base: 5, bits: 1, scale: 28}, {3, 2, 23, [5]uint{0b1000101}}, {base: 1, bits: 4}, {5, 2, 13, [5]uint{0b1000010}},
	{3, 3, 11, [5]uint{0b0100001, 0b1000010}}, {base: 1, bits: 5},
}

var astcEndpointRanges = [17]astcRange{
	{base: 3, bits: 1, scale: 204},
	{base: 1, bits: 3},
	{base: 5, bits: 1, scale: 113},
	{3, 2, 93, [5]uint{0b100010110}},
	{base: 1, bits: 4},
	{5, 2, 54, [5]uint{0b100001100}},
	{3, 3, 44, [5]uint{0b010000101, 0b100001010}},
	{base: 1, bits: 5},
	{5, 3, 26, [5]uint{0b010000010, 0b100000101}},
	{3, 4, 22, [5]uint{0b001000001, 0b010000010, 0b100000100}},
	{base: 1, bits: 6},
	{5, 4, 13, [5]uint{0b001000000, 0b010000001, 0b100000010}},
	{3, 5, 11, [5]uint{0b000100000, 0b001000000, 0b010000001, 0b100000010}},
	{base: 1, bits: 7},
	{5, 5, 6, [5]uint{0b000100000, 0b001000000, 0b010000000, 0b100000001}},
	{3, 6, 5, [5]uint{0b000010000, 0b000100000, 0b001000000, 0b010000000, 0b100000001}},
	{base: 1, bits: 8},
}

var loadASTC = sync.OnceValue(func() *astcTables {
	t := new(astcTables)
	for i := range t.trits {
		t.trits[i] = unpackTrits(uint8(i))
	}
	for i := range t.quints {
		t.quints[i] = unpackQuints(uint8(i))
	}
	for i, r := range astcWeightRanges {
		t.weights[i] = r.coding(6)
		for j, w := range t.weights[i].values {
			t.weights[i].values[j] = w + w/33 // from 0..63 to 0..64
		}
	}
	for i, r := range astcEndpointRanges {
		t.endpoints[i] = r.coding(8)
		for pairs := range t.endpointCoding {
			for room := t.endpoints[i].size(2 * uint(pairs)); room < 128; room++ {
				t.endpointCoding[pairs][room] = &t.endpoints[i]
			}
		}
	}
	return t
})

// coding spreads the range over numbers of size bits.
func (r astcRange) coding(size uint) astcCoding {
	c := astcCoding{base: r.base, bits: r.bits}
	for v := range r.base << r.bits {
		c.values[v] = uint8(r.unquantise(v, size))
	}
	return c
}

func (r astcRange) unquantise(v, size uint) uint {
	switch {
	case r.base == 1:
		repeated := v << (size - r.bits)
		for filled := r.bits; filled < size; filled *= 2 {
			repeated |= repeated >> filled
		}
		return repeated
	case r.bits == 0:
		weight := v * 64 / (r.base - 1)
		return weight - weight/33
	}
	sum := v >> r.bits * r.scale
	for i, term := range r.terms[:r.bits-1] {
		sum += v >> (i + 1) & 1 * term
	}
	mirror := v & 1 * (2<<size - 1)
	return mirror&(1<<(size-1)) | (sum^mirror)>>2
}

func unpackTrits(packed uint8) [5]uint8 {
	rest, t3, t4 := packed&31, packed>>5&3, packed>>7
	switch {
	case packed>>2&7 == 7:
		rest, t3, t4 = packed>>5<<2|packed&3, 2, 2
	case t3 == 3:
		t3, t4 = t4, 2
	}
	switch {
	case rest&3 == 3:
		return [5]uint8{min(rest>>2&3, 2), rest >> 4, 2, t3, t4}
	case rest>>2&3 == 3:
		return [5]uint8{rest & 3, 2, 2, t3, t4}
	}
	return [5]uint8{rest & 3, rest >> 2 & 3, rest >> 4, t3, t4}
}

func unpackQuints(packed uint8) [3]uint8 {
	rest, q2 := packed&31, packed>>5
	if packed>>1&3 == 3 {
		if q2 == 0 {
			return [3]uint8{4, 4, min(packed&1<<2|packed>>3, 4)}
		}
		rest, q2 = packed&0x19|^q2&3<<1, 4
	}
	if rest&7 == 5 {
		return [3]uint8{rest >> 3, 4, q2}
	}
	return [3]uint8{rest & 7, rest >> 3, q2}
}

// readSequence decodes count numbers, and up to four more to finish a group.
func (t *astcTables) readSequence(dst []uint8, b bits128, c *astcCoding, count uint) {
	n, mask := c.bits&15, uint64(1)<<c.bits-1
	value := func(digit uint8, plain uint64) uint8 { return c.values[digit<<(n&7)|uint8(plain&mask)] }
	switch c.base {
	case 1:
		for i := range dst[:count] {
			dst[i] = c.values[uint8(b.take(n))]
		}
	case 3:
		b = b.lowest(c.size(count))
		for i := uint(0); i < count; i += 5 {
			g := b.take(5*n + 8)
			g1, g2, g3, g4 := g>>n, g>>(2*n+2), g>>(3*n+4), g>>(4*n+5)
			d := &t.trits[uint8(g1&3|g2&3<<2|g3&1<<4|g4&3<<5|g4>>(n+2)<<7)]
			out := (*[5]uint8)(dst[i:])
			out[0], out[1], out[2], out[3], out[4] = value(d[0], g), value(d[1], g1>>2), value(d[2], g2>>2), value(d[3], g3>>1), value(d[4], g4>>2)
		}
	default:
		b = b.lowest(c.size(count))
		for i := uint(0); i < count; i += 3 {
			g := b.take(3*n + 7)
			g1, g2 := g>>n, g>>(2*n+3)
			d := &t.quints[(g1&7|g2&3<<3|g2>>(n+2)<<5)&127]
			out := (*[3]uint8)(dst[i:])
			out[0], out[1], out[2] = value(d[0], g), value(d[1], g1>>3), value(d[2], g2>>2)
		}
	}
}
