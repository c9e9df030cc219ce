package textfmt

import (
	"fmt"
	"unicode"
	"unicode/utf8"
)

// Safe returns s for use within one line of a terminal or table: control codes,
// direction overrides and bytes that are not UTF-8 are written as escapes.
func Safe(s string) string { return safe(s, false) }

// SafeLines is [Safe] for text whose tabs and line ends should stay.
func SafeLines(s string) string { return safe(s, true) }

// AppendSafeLines appends what [SafeLines] returns.
func AppendSafeLines(dst, s []byte) []byte { return appendSafe(dst, s, true) }

func safe(s string, lines bool) string {
	if plainPrefix(s) == len(s) {
		return s
	}
	return string(appendSafe(nil, []byte(s), lines))
}

func plainPrefix[S string | []byte](s S) int {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return i
		}
	}
	return len(s)
}

func appendSafe(dst, s []byte, lines bool) []byte {
	for {
		plain := plainPrefix(s)
		dst, s = append(dst, s[:plain]...), s[plain:]
		if len(s) == 0 {
			return dst
		}
		r, size := utf8.DecodeRune(s)
		switch {
		case !isUnsafe(r, size), lines && isLayout(s):
			dst = append(dst, s[:size]...)
		case size > 1 || r == '\t' || r == '\n' || r == '\r':
			dst = appendJSONEscape(dst, r)
		default:
			dst = append(dst, '\\', 'x', hexDigits[s[0]>>4], hexDigits[s[0]&15])
		}
		s = s[size:]
	}
}

// isLayout passes a carriage return only ahead of a line feed: alone, it overwrites the line.
func isLayout(s []byte) bool {
	return s[0] == '\t' || s[0] == '\n' || s[0] == '\r' && len(s) > 1 && s[1] == '\n'
}

func isUnsafe(r rune, size int) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return size == 1 || r < 0xa0 || unicode.Is(unicode.Bidi_Control, r)
}

// Size returns a byte count for people to read: 512 B, 1.5 KiB, -3.0 MiB.
func Size(n int64) string {
	if n > -1024 && n < 1024 {
		return fmt.Sprintf("%d B", n)
	}
	value, units := float64(n)/1024, "KMGTPE"
	for value >= 1024 || value <= -1024 {
		value, units = value/1024, units[1:]
	}
	return fmt.Sprintf("%.1f %ciB", value, units[0])
}

// Count returns a number with its noun: 1 object, 2 objects.
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
