package typetree

import (
	"fmt"
	"math"
	"math/bits"
)

// convertBits converts a number, in the form that [Visitor.Scalar] receives,
// and reports whether it kept its value.
func convertBits(v uint64, from, to Kind) (converted uint64, exact bool) {
	if from.IsFloat() {
		return convertFloat(from.Float(v), to)
	}
	if from == Bool {
		v = bit(v != 0)
	}
	return convertInteger(v, from.IsSigned() && int64(v) < 0, to)
}

func convertFloat(f float64, to Kind) (uint64, bool) {
	switch {
	case to == Float64:
		return math.Float64bits(f), true
	case to == Float32:
		return uint64(math.Float32bits(float32(f))), float64(float32(f)) == f || math.IsNaN(f)
	case f != math.Trunc(f) || f < -(1<<63) || f >= 1<<64:
		return 0, false
	case f < 0:
		return convertInteger(uint64(int64(f)), true, to)
	}
	return convertInteger(uint64(f), false, to)
}

func convertInteger(v uint64, negative bool, to Kind) (uint64, bool) {
	width := 8 * to.Size()
	switch {
	case to.IsFloat():
		return integerToFloat(v, negative, to)
	case to == Bool:
		return v, v <= 1
	case negative:
		return v, to.IsSigned() && int64(v)>>(width-1) == -1
	case to.IsSigned():
		width--
	}
	return v, bits.Len64(v) <= width
}

func integerToFloat(v uint64, negative bool, to Kind) (uint64, bool) {
	f := float64(v)
	if negative {
		f, v = float64(int64(v)), -v
	}
	const float64Precision = 53
	converted, exact := convertFloat(f, to)
	return converted, exact && bits.Len64(v)-bits.TrailingZeros64(v) <= float64Precision
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func lossError(v uint64, from, to Kind) error {
	text := fmt.Sprint(v)
	switch {
	case from == Float32:
		text = fmt.Sprint(float32(from.Float(v)))
	case from == Float64:
		text = fmt.Sprint(from.Float(v))
	case from.IsSigned():
		text = fmt.Sprint(int64(v))
	}
	return fmt.Errorf("%w: the %s %s has no equal among the values of %s", ErrLoss, from, text, to)
}
