package jsonedit

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// JavaScript, and jq before 1.7, hold every number as a double. What passes through
// them comes back with large integers rounded, and JavaScript drops the sign of zero.
// Neither is an edit. The functions here put back what the base had.

// firstInexact is where doubles begin to stand for more than one integer.
const firstInexact = 1 << 53

// IntOver is [Value.Int] for a value that replaces was. If the value is only
// was, rounded to a double, the result is was. A string is always taken exactly.
func (v Value) IntOver(bits int, was int64) (int64, error) {
	if v.isRounded(float64(was)) {
		return was, nil
	}
	return v.Int(bits)
}

// UintOver is [Value.IntOver] for an unsigned integer.
func (v Value) UintOver(bits int, was uint64) (uint64, error) {
	if v.isRounded(float64(was)) {
		return was, nil
	}
	return v.Uint(bits)
}

// FloatOver is [Value.Float] for a value that replaces was. The number 0 leaves
// a negative zero as it is; the string "0" replaces it.
func (v Value) FloatOver(bits int, was float64) (float64, error) {
	if v.Kind() == String && string(v.text()) == "0" {
		return 0, nil
	}
	f, err := v.Float(bits)
	if err == nil && f == 0 && was == 0 && math.Signbit(was) {
		return was, nil
	}
	return f, err
}

// SameNumber reports whether v is the scalar was, as it is or as it comes back from
// a tool that holds numbers as doubles. Either may be an integer in a string.
func (v Value) SameNumber(was Value) bool {
	double, err := strconv.ParseFloat(was.Literal(), 64)
	if err != nil {
		return false
	}
	if !isInteger(was.text()) {
		got, err := v.Float(64)
		return err == nil && was.Kind() == Number && got == double
	}
	digits, err := v.whole()
	return err == nil && string(digits) == was.Literal() || v.isRounded(double)
}

func (v Value) isRounded(double float64) bool {
	if math.Abs(double) < firstInexact {
		return false
	}
	got, ok := v.printedDouble()
	return ok && got == double
}

// printedDouble returns the large double of which v is a printed form. Digits that
// no printer of that double would write come from a person or an exact tool.
func (v Value) printedDouble() (double float64, ok bool) {
	if v.Kind() != Number || len(v.text()) < len("1e16") {
		return 0, false
	}
	text := string(v.text())
	double, err := strconv.ParseFloat(text, 64)
	if err != nil || math.Abs(double) < firstInexact {
		return 0, false
	}
	digits := significantDigits(text)
	printed := func(precision int) string { return significantDigits(strconv.FormatFloat(double, 'e', precision, 64)) }
	return double, digits == printed(-1) || digits == printed(len(digits)-1)
}

func significantDigits(number string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
}

// LargeInts undoes rounding where a value has no counterpart in the base, as in a
// list that grew or was sorted. It holds the base's integers that a double would
// round. The zero value is empty.
type LargeInts[T int64 | uint64] struct{ byDouble map[float64][]T }

// Add notes an integer of the base. Small ones are ignored.
func (l *LargeInts[T]) Add(n T) {
	double := float64(n)
	if math.Abs(double) < firstInexact || slices.Contains(l.byDouble[double], n) {
		return
	}
	if l.byDouble == nil {
		l.byDouble = map[float64][]T{}
	}
	// Three are enough to show that a number is ambiguous, and keep Add from being quadratic.
	if len(l.byDouble[double]) < 3 {
		l.byDouble[double] = append(l.byDouble[double], n)
	}
}

// MayBeRounded reports whether v is a number that [LargeInts.Restore] could change,
// so that a caller need gather the base's integers only then.
func (v Value) MayBeRounded() bool {
	_, ok := v.printedDouble()
	return ok
}

// HasExactInts reports whether the record that v is in holds a large integer that
// cannot have passed through a double. Its other numbers are then likely exact too.
func (v Value) HasExactInts() bool {
	const fewestDigits = 16
	if v.record == nil {
		return false
	}
	for i, n := range v.record.nodes {
		number := Value{record: v.record, index: i}
		if n.kind != Number || n.size < fewestDigits || !isInteger(number.text()) {
			continue
		}
		if double, printed := number.printedDouble(); !printed && double != 0 {
			return true
		}
	}
	return false
}

// Restore returns the integer of the base that v is a rounded form of, if there
// is one. It fails if there are several.
func (l *LargeInts[T]) Restore(v Value) (n T, found bool, err error) {
	double, ok := v.printedDouble()
	candidates := l.byDouble[double]
	switch {
	case !ok || len(candidates) == 0:
		return 0, false, nil
	case len(candidates) == 1:
		return candidates[0], true, nil
	}
	return 0, false, v.Errorf("%s may be a rounded %d or %d; write the one that is meant as a string",
		v, candidates[0], candidates[1])
}
