//go:build !purego

package texture

import "github.com/klauspost/cpuid/v2"

// vectors returns how many whole vectors of size bytes the processor can take.
func vectors(size int) int {
	const vectorSize = 32
	if !cpuid.CPU.Has(cpuid.AVX2) {
		return 0
	}
	return max(size, 0) / vectorSize
}

func subtractVectors(dst, row, above []byte) (done int) {
	n := vectors(len(row))
	if n > 0 {
		subtractAVX2(&dst[0], &row[0], &above[0], n)
	}
	return 32 * n
}

func dropAlphaVectors(dst, src []byte) (pixels int) {
	// Each store runs four bytes past its pixels.
	n := vectors(min(len(src), (len(dst)-4)/3*4))
	if n > 0 {
		dropAlphaAVX2(&dst[0], &src[0], n)
	}
	return 8 * n
}

func adlerVectors(sum uint32, data []byte) (updated uint32, done int) {
	const most = 4096 // for which the weighted sum fits 32 bits
	for n := vectors(min(len(data), most)); n > 0; n = vectors(min(len(data)-done, most)) {
		plain, weighted := sumsAVX2(&data[done], n)
		low := sum & 0xffff
		sum = (sum>>16+uint32(32*n)*low+weighted)%adlerModulus<<16 | (low+plain)%adlerModulus
		done += 32 * n
	}
	return sum, done
}

//go:noescape
func subtractAVX2(dst, row, above *byte, vectors int)

//go:noescape
func dropAlphaAVX2(dst, src *byte, vectors int)

// sumsAVX2 adds the bytes up, and again with each times its distance from the end.
//
//go:noescape
func sumsAVX2(data *byte, vectors int) (plain, weighted uint32)
