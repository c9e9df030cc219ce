package texture

import (
	"math"
	"slices"
)

// The blocks are those of S3TC, in the Khronos Data Format Specification.

// encodeAlphas uses the mode with six steps between the extremes.
func encodeAlphas(alphas [16]byte) uint64 {
	high, low := int(slices.Max(alphas[:])), int(slices.Min(alphas[:]))
	block := uint64(high | low<<8)
	for i := 0; i < len(alphas) && high > low; i++ {
		step := ((high-int(alphas[i]))*14 + high - low) / (2 * (high - low))
		block |= [8]uint64{0, 2, 3, 4, 5, 6, 7, 1}[step] << (16 + 3*i)
	}
	return block
}

// shade is red, green and blue, from 0 to 255.
type shade [3]float32

func (a shade) plus(b shade, times float32) shade {
	// The conversions forbid fused arithmetic, so every processor writes the same bytes.
	return shade{a[0] + float32(b[0]*times), a[1] + float32(b[1]*times), a[2] + float32(b[2]*times)}
}

func (a shade) dot(b shade) float32 {
	return float32(a[0]*b[0]) + float32(a[1]*b[1]) + float32(a[2]*b[2])
}

// quantised returns the nearest colour of 5, 6 and 5 bits, packed and as a decoder sees it.
func (a shade) quantised() (packed uint64, seen shade) {
	for i, bits := range [3]int{5, 6, 5} {
		n := uint64(math.Round(float64(min(max(a[i], 0), 255)) * float64(int(1)<<bits-1) / 255))
		packed, seen[i] = packed<<bits|n, float32(n<<(8-bits)|n>>(2*bits-8))
	}
	return packed, seen
}

type shadeBlock [16]shade

// colourFit is a block's two end colours, and each pixel's step from the first, in thirds.
type colourFit struct {
	ends  [2]uint64
	steps [16]int
	miss  float32
}

// encode starts from the two ends of the colours' main axis, and then moves the
// ends to where they best suit the steps that the pixels took.
func (b *shadeBlock) encode() uint64 {
	best := b.fit(b.extremes())
	for range 2 {
		next := b.fit(b.solve(&best.steps))
		if next.miss >= best.miss {
			break
		}
		best = next
	}
	codes := [4]uint64{0, 2, 3, 1}
	switch {
	case best.ends[0] < best.ends[1]:
		best.ends, codes = [2]uint64{best.ends[1], best.ends[0]}, [4]uint64{1, 3, 2, 0}
	case best.ends[0] == best.ends[1]:
		codes = [4]uint64{} // In DXT1, equal ends would make code 3 transparent.
	}
	block := best.ends[0] | best.ends[1]<<16
	for i, step := range best.steps {
		block |= codes[step] << (32 + 2*i)
	}
	return block
}

// extremes finds the main axis by power iteration, from the colour that lies furthest out.
func (b *shadeBlock) extremes() (low, high shade) {
	var mean, axis shade
	for _, c := range b {
		mean = mean.plus(c, 1.0/16)
	}
	for _, c := range b {
		if offset := c.plus(mean, -1); offset.dot(offset) > axis.dot(axis) {
			axis = offset
		}
	}
	for range 3 {
		var next shade
		for _, c := range b {
			offset := c.plus(mean, -1)
			next = next.plus(offset, offset.dot(axis))
		}
		axis = shade{}.plus(next, 1/max(float32(math.Sqrt(float64(next.dot(next)))), 1e-6))
	}
	low, high = b[0], b[0]
	for _, c := range b {
		if c.dot(axis) < low.dot(axis) {
			low = c
		} else if c.dot(axis) > high.dot(axis) {
			high = c
		}
	}
	return low, high
}

func (b *shadeBlock) fit(first, second shade) (f colourFit) {
	f.ends[0], first = first.quantised()
	f.ends[1], second = second.quantised()
	span := second.plus(first, -1)
	scale := 3 / max(span.dot(span), 1)
	for i, c := range b {
		offset := c.plus(first, -1)
		f.steps[i] = min(max(int(float32(offset.dot(span)*scale)+0.5), 0), 3)
		miss := offset.plus(span, -float32(f.steps[i])/3)
		f.miss += miss.dot(miss)
	}
	return f
}

// solve returns the ends with the least squared error for these steps.
func (b *shadeBlock) solve(steps *[16]int) (first, second shade) {
	var aa, ab, bb int
	var towardFirst, towardSecond shade
	for i, step := range steps {
		aa, ab, bb = aa+(3-step)*(3-step), ab+(3-step)*step, bb+step*step
		towardFirst, towardSecond = towardFirst.plus(b[i], float32(3-step)), towardSecond.plus(b[i], float32(step))
	}
	determinant := float32(aa*bb-ab*ab) / 3
	if determinant == 0 {
		return b[0], b[0]
	}
	first = shade{}.plus(towardFirst, float32(bb)/determinant).plus(towardSecond, -float32(ab)/determinant)
	second = shade{}.plus(towardSecond, float32(aa)/determinant).plus(towardFirst, -float32(ab)/determinant)
	return first, second
}
