package texture

// EAC, ETC2's coding of one channel: a base, a multiplier, a table and 3-bit indexes.

// eacModifiers holds the first half of each table. Entry i+4 is -1 less entry i.
var eacModifiers = [16][4]int8{
	{-3, -6, -9, -15}, {-3, -7, -10, -13}, {-2, -5, -8, -13}, {-2, -4, -6, -13},
	{-3, -6, -8, -12}, {-3, -7, -9, -11}, {-4, -7, -8, -11}, {-3, -5, -8, -11},
	{-2, -6, -8, -10}, {-2, -5, -8, -10}, {-2, -4, -8, -10}, {-2, -5, -7, -10},
	{-3, -4, -7, -10}, {-1, -2, -3, -10}, {-4, -6, -8, -9}, {-3, -5, -7, -9},
}

func blockEACRG(dst []byte, stride int, src []byte) { twoChannels(dst, stride, src, channelEAC11) }

func blockEACRGSigned(dst []byte, stride int, src []byte) {
	twoChannels(dst, stride, src, channelEAC11Signed)
}

func channelEAC8(dst []byte, stride int, src []byte) {
	block := be.Uint64(src)
	base, multiplier := int32(block>>56), int32(block>>52&15)
	var palette [8]byte
	for i, m := range &eacModifiers[block>>48&15] {
		change := int32(m) * multiplier
		palette[i], palette[i+4] = byte(max(base+change, 0)), byte(min(base-change-multiplier, 255))
	}
	paintEAC(dst, stride, &palette, block)
}

// channelEAC11 gives the highest 8 bits of 11. Those are what the 8-bit format
// gives, except that a multiplier of 0 stands for one eighth.
func channelEAC11(dst []byte, stride int, src []byte) {
	if src[1]>>4 != 0 {
		channelEAC8(dst, stride, src)
		return
	}
	base := int32(src[0])*8 + 4
	var palette [8]byte
	for i, m := range &eacModifiers[src[1]&15] {
		palette[i], palette[i+4] = byte(max(base+int32(m), 0)>>3), byte(min(base-int32(m)-1, 2047)>>3)
	}
	paintEAC(dst, stride, &palette, be.Uint64(src))
}

func channelEAC11Signed(dst []byte, stride int, src []byte) {
	unsigned := [8]byte(src)
	unsigned[0] ^= 0x80
	channelEAC11(dst, stride, unsigned[:])
}

func paintEAC(dst []byte, stride int, palette *[8]byte, indexes uint64) {
	for y := range 4 {
		putChannel(dst[y*stride:], palette[indexes>>45&7], palette[indexes>>33&7], palette[indexes>>21&7], palette[indexes>>9&7])
		indexes <<= 3
	}
}
