// Package textfmt turns values from files into text: JSON strings, floats that
// read back exactly, and strings that are safe on a terminal.
package textfmt

import (
	"bytes"
	"encoding/base64"
	"math"
	"strconv"
	"unicode/utf8"
)

const hexDigits = "0123456789abcdef"

// AppendJSONString appends s as a JSON string. Bytes that are not UTF-8 become
// U+FFFD, so use it for labels, and [AppendJSONText] for values that must survive.
func AppendJSONString[S string | []byte](dst []byte, s S) []byte {
	return append(AppendJSONEscaped(append(dst, '"'), s), '"')
}

// plainInJSON marks the bytes that stand for themselves in a string.
var plainInJSON = func() (plain [256]bool) {
	for c := ' '; c < 0x7f; c++ {
		plain[c] = c != '"' && c != '\\'
	}
	return plain
}()

// AppendJSONEscaped appends what [AppendJSONString] puts between the quotes.
func AppendJSONEscaped[S string | []byte](dst []byte, s S) []byte {
	done := 0
	for i := 0; i < len(s); {
		if plainInJSON[s[i]] {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(string(s[i:min(i+utf8.UTFMax, len(s))]))
		if size == 1 || isUnsafe(r, size) {
			dst = appendJSONEscape(append(dst, s[done:i]...), r)
			done = i + size
		}
		i += size
	}
	return append(dst, s[done:]...)
}

func appendJSONEscape(dst []byte, r rune) []byte {
	switch r {
	case '"', '\\':
		return append(dst, '\\', byte(r))
	case '\n':
		return append(dst, `\n`...)
	case '\r':
		return append(dst, `\r`...)
	case '\t':
		return append(dst, `\t`...)
	}
	return append(dst, '\\', 'u', hexDigits[r>>12&15], hexDigits[r>>8&15], hexDigits[r>>4&15], hexDigits[r&15])
}

// AppendJSONText appends a string value of a file: a JSON string, or
// {"$base64":"..."} when it is not UTF-8.
func AppendJSONText(dst, s []byte) []byte {
	if utf8.Valid(s) {
		return AppendJSONString(dst, s)
	}
	dst = append(dst, `{"$base64":"`...)
	return append(base64.StdEncoding.AppendEncode(dst, s), `"}`...)
}

// AppendJSONFloat appends the shortest number that reads back as f at the given
// bit size, always with a point or an exponent. JSON has no non-finite numbers,
// so those are the strings "NaN", "Infinity" and "-Infinity".
func AppendJSONFloat(dst []byte, f float64, bitSize int) []byte {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return append(AppendFloat(append(dst, '"'), f, bitSize), '"')
	}
	start := len(dst)
	dst = AppendFloat(dst, f, bitSize)
	if digits := dst[start:]; bytes.IndexByte(digits, '.') < 0 && bytes.IndexByte(digits, 'e') < 0 {
		dst = append(dst, '.', '0')
	}
	return dst
}

// AppendFloat appends the shortest text that reads back as f at the given bit
// size: 42, 0.5, -0, 1e-07, NaN, Infinity.
func AppendFloat(dst []byte, f float64, bitSize int) []byte {
	size := math.Abs(f)
	switch {
	case f == 0 && math.Signbit(f):
		return append(dst, '-', '0')
	case size < 1<<24 && f == float64(int32(f)):
		// Most floats in real assets are whole, and this is several times faster.
		return strconv.AppendInt(dst, int64(f), 10)
	case size >= 1e-4 && size < 1e15:
		return strconv.AppendFloat(dst, f, 'f', -1, bitSize)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	}
	return strconv.AppendFloat(dst, f, 'e', -1, bitSize)
}
