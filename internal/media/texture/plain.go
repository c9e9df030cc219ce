package texture

import "math/bits"

// This file has the uncompressed formats of up to 8 bits a channel.

func rowRGBA8(dst, src []byte) { copy(dst, src) }

func rowA8(dst, src []byte) {
	for i, a := range src {
		le.PutUint32(dst[4*i:], uint32(a)<<24)
	}
}

func rowR8(dst, src []byte) {
	for i, v := range src {
		le.PutUint32(dst[4*i:], uint32(v)*0x010101|solid)
	}
}

// convert16 and the two functions after it are inlined, together with pixel.
func convert16(dst, src []byte, pixel func(v uint32) uint32) {
	for ; len(src) >= 2 && len(dst) >= 4; src, dst = src[2:], dst[4:] {
		le.PutUint32(dst, pixel(uint32(le.Uint16(src))))
	}
}

func convert24(dst, src []byte, pixel func(v uint32) uint32) {
	for ; len(src) >= 3 && len(dst) >= 4; src, dst = src[3:], dst[4:] {
		le.PutUint32(dst, pixel(uint32(le.Uint16(src))|uint32(src[2])<<16))
	}
}

func convert32(dst, src []byte, pixel func(v uint32) uint32) {
	for ; len(src) >= 4 && len(dst) >= 4; src, dst = src[4:], dst[4:] {
		le.PutUint32(dst, pixel(le.Uint32(src)))
	}
}

func swapRedAndBlue(v uint32) uint32 { return bits.RotateLeft32(bits.ReverseBytes32(v), -8) }

func rowRG8(dst, src []byte)  { convert16(dst, src, func(v uint32) uint32 { return v | solid }) }
func rowRGB8(dst, src []byte) { convert24(dst, src, func(v uint32) uint32 { return v | solid }) }

func rowBGR8(dst, src []byte) {
	convert24(dst, src, func(v uint32) uint32 { return swapRedAndBlue(v) | solid })
}

func rowBGRA8(dst, src []byte) { convert32(dst, src, swapRedAndBlue) }

func rowARGB8(dst, src []byte) {
	convert32(dst, src, func(v uint32) uint32 { return bits.RotateLeft32(v, -8) })
}

// expand5 and expand6 repeat the highest bits of a value to fill a byte.
func expand5(v uint32) uint32 { return v<<3 | v>>2 }
func expand6(v uint32) uint32 { return v<<2 | v>>4 }

func from565(v uint32) uint32 { return rgb(expand5(v>>11), expand6(v>>5&63), expand5(v&31)) }

func rowRGB565(dst, src []byte) { convert16(dst, src, from565) }

func rowARGB4444(dst, src []byte) {
	convert16(dst, src, func(v uint32) uint32 { return (v>>8&15 | v&0xf0<<4 | v&15<<16 | v&0xf000<<12) * 17 })
}

func rowRGBA4444(dst, src []byte) {
	convert16(dst, src, func(v uint32) uint32 { return (v>>12 | v&0xf00 | v&0xf0<<12 | v&15<<24) * 17 })
}

func rowARGB1555(dst, src []byte) {
	convert16(dst, src, func(v uint32) uint32 {
		return expand5(v>>10&31) | expand5(v>>5&31)<<8 | expand5(v&31)<<16 | v>>15*solid
	})
}

// rowYUY2 converts with the studio-range coefficients of BT.601.
func rowYUY2(dst, src []byte) {
	for i := range len(src) / 2 {
		pair := src[i/2*4:]
		y, u, v := 298*(int32(src[2*i])-16)+128, int32(pair[1])-128, int32(pair[3])-128
		le.PutUint32(dst[4*i:], rgb(clampByte((y+409*v)>>8), clampByte((y-100*u-208*v)>>8), clampByte((y+516*u)>>8)))
	}
}

func stripP8(dst []byte, _ int, s *Surface, l *layout, x, y, count int) {
	for i, index := range s.blocks(l, x, y, count) {
		var pixel [4]byte
		if int(index) < len(s.Palette) {
			c := s.Palette[index]
			pixel = [4]byte{c.R, c.G, c.B, c.A}
		}
		*(*[4]byte)(dst[4*i:]) = pixel
	}
}
