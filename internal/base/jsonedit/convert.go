package jsonedit

import (
	"bytes"
	"encoding/base64"
	"math"
	"strconv"
	"strings"
)

// Bool returns true or false, which may also be written 1 or 0.
func (v Value) Bool() (bool, error) {
	if v.Kind() != String {
		switch string(v.text()) {
		case "true", "1":
			return true, nil
		case "false", "0":
			return false, nil
		}
	}
	return false, v.mismatch(Bool.String())
}

// Int returns a whole number that fits a signed integer of that many bits.
// It is exact, and takes 1.0, 1e3 and the string "1" too.
func (v Value) Int(bits int) (int64, error) {
	digits, err := v.whole()
	if err != nil {
		return 0, err
	}
	n, err := strconv.ParseInt(string(digits), 10, bits)
	if err != nil {
		return 0, v.Errorf("%s is out of range: want %d to %d", v, int64(-1)<<(bits-1), int64(math.MaxInt64)>>(64-bits))
	}
	return n, nil
}

// Uint is [Value.Int] for an unsigned integer.
func (v Value) Uint(bits int) (uint64, error) {
	digits, err := v.whole()
	if err != nil || string(digits) == "-0" {
		return 0, err
	}
	n, err := strconv.ParseUint(string(digits), 10, bits)
	if err != nil {
		return 0, v.Errorf("%s is out of range: want 0 to %d", v, uint64(math.MaxUint64)>>(64-bits))
	}
	return n, nil
}

// whole returns the number with neither point nor exponent.
func (v Value) whole() ([]byte, error) {
	text := v.text()
	if isInteger(text) {
		return text, nil
	}
	if v.Kind() == Number {
		if digits, ok := multiplyOut(string(text)); ok {
			return []byte(digits), nil
		}
	}
	return nil, v.mismatch("a whole number")
}

func isInteger(text []byte) bool {
	rest, found := cutDigits(bytes.TrimPrefix(text, []byte("-")))
	return found && len(rest) == 0
}

func multiplyOut(number string) (digits string, whole bool) {
	const tooManyZeros = 21 // for any 64-bit integer
	mantissa, power, _ := strings.Cut(strings.ToLower(number), "e")
	integer, fraction, _ := strings.Cut(mantissa, ".")
	digits = strings.TrimRight(integer+fraction, "0")
	if digits == "" || digits == "-" {
		return "0", true
	}
	exponent, _ := strconv.ParseInt(power, 10, 32) // 0 if there is none, and clamped if huge
	zeros := exponent + int64(len(integer)-len(digits))
	if zeros < 0 {
		return "", false
	}
	return digits + strings.Repeat("0", int(min(zeros, tooManyZeros))), true
}

// Float returns the nearest float of 32 or 64 bits. It takes "NaN", "Infinity"
// and "-Infinity", but no number that would round to infinity.
func (v Value) Float(bits int) (float64, error) {
	if v.Kind() == Number {
		f, err := strconv.ParseFloat(string(v.text()), bits)
		if err != nil {
			return 0, v.Errorf("%s is out of range for a %d-bit float", v, bits)
		}
		return f, nil
	}
	switch string(v.text()) {
	case "NaN":
		return math.NaN(), nil
	case "Infinity":
		return math.Inf(1), nil
	case "-Infinity":
		return math.Inf(-1), nil
	}
	return 0, v.mismatch(Number.String())
}

// IsNaN reports whether v is "NaN", which says nothing of the payload to store.
func (v Value) IsNaN() bool { return string(v.text()) == "NaN" }

// Text returns a string, or the bytes of {"$base64":"..."}, which stands for a
// string that is not UTF-8.
func (v Value) Text() (string, error) {
	if v.Kind() == Object && v.Len() == 1 && v.Get("$base64").Exists() {
		data, err := v.Get("$base64").Bytes()
		return string(data), err
	}
	if err := v.Expect(String); err != nil {
		return "", err
	}
	return string(v.text()), nil
}

// Bytes decodes a string of base64, with or without its padding.
func (v Value) Bytes() ([]byte, error) {
	if v.Kind() != String {
		return nil, v.mismatch("a string of base64")
	}
	data, err := base64.RawStdEncoding.AppendDecode([]byte{}, bytes.TrimRight(v.text(), "=\r\n"))
	if err != nil {
		return nil, v.Errorf("%w", err)
	}
	return data, nil
}
