package texture

// ASTC's LDR endpoint modes.

type astcColour struct{ r, g, b, a int32 }

func (c astcColour) pixel() uint32 {
	return clampByte(c.r) | clampByte(c.g)<<8 | clampByte(c.b)<<16 | clampByte(c.a)<<24
}

// contracted undoes blue contraction, which gives near-greys one more bit.
func (c astcColour) contracted() astcColour {
	return astcColour{(c.r + c.b) >> 1, (c.g + c.b) >> 1, c.b, c.a}
}

func astcGrey(v, alpha int32) uint32 { return clampByte(v)*0x010101 | clampByte(alpha)<<24 }

// astcOffset reads a base and a signed offset, whose highest bit belongs to the base.
func astcOffset(base, offset uint8) (from, to int32) {
	from = int32(base>>1 | offset&0x80)
	return from, from + signExtend(int32(offset>>1), 6)
}

func astcEndpoints(kind uint8, v *[8]uint8) (from, to uint32) {
	switch kind {
	case 0: // luminance
		return astcGrey(int32(v[0]), 255), astcGrey(int32(v[1]), 255)
	case 1: // luminance, base and offset
		base := int32(v[0]>>2 | v[1]&0xc0)
		return astcGrey(base, 255), astcGrey(base+int32(v[1]&63), 255)
	case 4: // luminance and alpha
		return astcGrey(int32(v[0]), int32(v[2])), astcGrey(int32(v[1]), int32(v[3]))
	case 5: // luminance and alpha, base and offset
		l0, l1 := astcOffset(v[0], v[1])
		a0, a1 := astcOffset(v[2], v[3])
		return astcGrey(l0, a0), astcGrey(l1, a1)
	case 6, 10: // RGB and a scale, and with 10 two alphas
		r, g, b, scale := uint32(v[0]), uint32(v[1]), uint32(v[2]), uint32(v[3])
		from, to = rgb(r*scale>>8, g*scale>>8, b*scale>>8), rgb(r, g, b)
		if kind == 10 {
			from, to = from&^solid|uint32(v[4])<<24, to&^solid|uint32(v[5])<<24
		}
		return from, to
	}
	return astcColourPair(kind, v)
}

// astcColourPair reads RGB (8) or RGBA (12), or the same as base and offset (9, 13).
func astcColourPair(kind uint8, v *[8]uint8) (from, to uint32) {
	a := astcColour{int32(v[0]), int32(v[2]), int32(v[4]), int32(v[6])}
	b := astcColour{int32(v[1]), int32(v[3]), int32(v[5]), int32(v[7])}
	if kind&1 != 0 {
		a.r, b.r = astcOffset(v[0], v[1])
		a.g, b.g = astcOffset(v[2], v[3])
		a.b, b.b = astcOffset(v[4], v[5])
		a.a, b.a = astcOffset(v[6], v[7])
	}
	if kind < 12 {
		a.a, b.a = 255, 255
	}
	if b.r+b.g+b.b < a.r+a.g+a.b {
		a, b = b.contracted(), a.contracted()
	}
	return a.pixel(), b.pixel()
}
