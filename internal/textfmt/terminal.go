package textfmt

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe returns s for use within one line of a terminal or table: control codes,
// direction overrides and bytes that are not UTF-8 are written as escapes.
func Safe(s string) string { return escape(s, "") }

// SafeLines is [Safe] for text whose tabs and line feeds should stay.
func SafeLines(s string) string { return escape(s, "\t\n") }

func escape(s, keep string) string {
	var b strings.Builder
	done := 0
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		if isUnsafe(r, size) && !strings.ContainsRune(keep, r) {
			quoted := strconv.QuoteToASCII(s[i : i+size])
			b.WriteString(s[done:i])
			b.WriteString(quoted[1 : len(quoted)-1])
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return s
	}
	return b.String() + s[done:]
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
