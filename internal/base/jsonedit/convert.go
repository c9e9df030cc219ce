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
	if n, ok := v.digits(); ok && n>>(bits-1) == 0 {
		return int64(n), nil
	}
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
	if n, ok := v.digits(); ok && n>>bits == 0 {
		return n, nil
	}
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

// digits is the quick way to read a number that is nothing but digits, and too few to overflow.
func (v Value) digits() (n uint64, ok bool) {
	const most = 19
	if v.Kind() != Number || v.node().size > most {
		return 0, false
	}
	for _, c := range v.record.text[v.node().start:][:v.node().size] {
		if c-'0' > 9 {
			return 0, false
		}
		n = 10*n + uint64(c-'0')
	}
	return n, true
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
	if v.Kind() == String && v.section() == nil {
		return string(v.text()), nil
	}
	text, err := v.AppendText(nil)
	return string(text), err
}

// AppendText appends [Value.Text] to dst.
func (v Value) AppendText(dst []byte) ([]byte, error) {
	if encoded := v.base64Form(); encoded.Exists() {
		return encoded.AppendBytes(dst)
	}
	if err := v.Expect(String); err != nil {
		return nil, err
	}
	if text := v.section(); text != nil {
		return v.appendLong(dst, text)
	}
	return append(dst, v.text()...), nil
}

func (v Value) base64Form() Value {
	if v.Kind() != Object || v.Len() != 1 {
		return Value{}
	}
	return v.Get("$base64")
}

// TextSize returns a bound on the length of [Value.Text].
func (v Value) TextSize() int {
	switch encoded := v.base64Form(); {
	case encoded.Kind() == String:
		return encoded.BytesSize()
	case v.section() != nil:
		return int(v.section().Size())
	case v.Kind() == String:
		return int(v.node().size)
	}
	return 0
}

// BytesSize returns a bound on the length of [Value.Bytes].
func (v Value) BytesSize() int { return base64.RawStdEncoding.DecodedLen(v.TextSize()) }

// Bytes decodes a string of base64, with or without its padding.
func (v Value) Bytes() ([]byte, error) { return v.AppendBytes([]byte{}) }

// AppendBytes appends [Value.Bytes] to dst.
func (v Value) AppendBytes(dst []byte) ([]byte, error) {
	if v.Kind() != String {
		return nil, v.mismatch("a string of base64")
	}
	var text []byte
	var err error
	if long := v.section(); long == nil {
		text = v.text()
	} else if data, ok := appendLongBase64(dst, long); ok {
		return data, nil
	} else if text, err = v.appendLong(nil, long); err != nil { // to say where it is wrong
		return nil, err
	}
	data, err := base64.RawStdEncoding.AppendDecode(dst, bytes.TrimRight(text, "=\r\n"))
	if err != nil {
		return nil, v.Errorf("%w", err)
	}
	return data, nil
}
