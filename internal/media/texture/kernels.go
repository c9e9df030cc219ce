package texture

import "hash/adler32"

// The loops that touch every byte of a PNG. Each hands whole vectors to its twin
// in assembly, where there is one, and finishes the rest itself.

// subtractRow sets dst to row less above, and then above to row.
func subtractRow(dst, row, above []byte) {
	const high = 0x80808080_80808080
	done := subtractVectors(dst[:len(row)], row, above[:len(row)])
	dst, row, above = dst[done:], row[done:], above[done:]
	for ; len(row) >= 8 && len(above) >= 8 && len(dst) >= 8; dst, row, above = dst[8:], row[8:], above[8:] {
		x, y := le.Uint64(row), le.Uint64(above)
		le.PutUint64(dst, (x|high-y&^high)^(x^^y)&high)
		le.PutUint64(above, x)
	}
	for i, x := range row {
		dst[i], above[i] = x-above[i], x
	}
}

// keepChannels copies the first keep bytes of each pixel of size bytes.
func keepChannels(dst, src []byte, keep, size int) {
	if keep == 3 {
		pixels := dropAlphaVectors(dst, src)
		dst, src = dst[3*pixels:], src[4*pixels:]
	}
	for ; len(dst) >= 8 && len(src) >= 8; dst, src = dst[keep:], src[size:] {
		le.PutUint64(dst, le.Uint64(src))
	}
	for ; len(dst) > 0; dst, src = dst[keep:], src[size:] {
		copy(dst[:keep], src)
	}
}

const adlerModulus = 65521

// updateAdler returns the Adler-32 of some bytes followed by data, given theirs.
func updateAdler(sum uint32, data []byte) uint32 {
	sum, done := adlerVectors(sum, data)
	return joinAdler(sum, adler32.Checksum(data[done:]), len(data)-done)
}

// joinAdler returns the Adler-32 of two pieces, from their sums and the length of the second.
func joinAdler(first, second uint32, length int) uint32 {
	carried := uint64(first&0xffff) + adlerModulus - 1
	low := (carried + uint64(second&0xffff)) % adlerModulus
	high := (uint64(first>>16) + uint64(second>>16) + carried*uint64(length)) % adlerModulus
	return uint32(high<<16 | low)
}
