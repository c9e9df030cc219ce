package diff

import (
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/textfmt"
)

const (
	shortBytes = 32 // longer byte arrays are summarised
	unlimited  = math.MaxInt
)

func (v Value) isShortBytes() bool { return v.size <= shortBytes && int64(len(v.data)) == v.size }

func (v Value) float() (f float64, bitSize int) {
	if v.kind == single {
		return float64(math.Float32frombits(uint32(v.bits))), 32
	}
	return math.Float64frombits(v.bits), 64
}

// encode writes the whole value, except for the content of long byte arrays.
func (v Value) encode(e *textfmt.Encoder) {
	switch v = v.described(); v.kind {
	case boolean:
		e.Bool(v.bits != 0)
	case signed:
		e.Int(int64(v.bits))
	case unsigned:
		e.Uint(v.bits)
	case single, double:
		e.Float(v.float())
	case text:
		e.Text([]byte(v.text))
	case binary:
		if v.isShortBytes() {
			e.Base64(v.data)
			return
		}
		e.Object().Key("bytes").Int(v.size).Key("xxh3").String(fmt.Sprintf("%016x", v.bits)).EndObject()
	case reference, structure, keyed:
		if v.kind == reference && len(v.members) == 0 {
			e.String(v.text)
			return
		}
		encodeMembers(e.Object(), v.members...).EndObject()
	case list:
		e.Array()
		for i := range int(v.size) {
			v.at(i).encode(e)
		}
		e.EndArray()
	default:
		e.Null()
	}
}

func (v Value) appendJSON(dst []byte) []byte {
	e := textfmt.Encoder{Buf: dst}
	v.encode(&e)
	return e.Buf
}

// encodeMembers continues an open object, leaving out absent values.
func encodeMembers(e *textfmt.Encoder, members ...Member) *textfmt.Encoder {
	for _, m := range members {
		if m.Value.Exists() {
			m.Value.encode(e.Key(m.Name))
		}
	}
	return e
}

// appendText appends a one-line form, and abbreviates once dst is limit long.
func (v Value) appendText(dst []byte, limit int) []byte {
	switch v.kind {
	case single, double:
		f, bitSize := v.float()
		return textfmt.AppendFloat(dst, f, bitSize)
	case text:
		return appendExcerpt(dst, v.text, 0, max(limit-len(dst), shortBytes))
	case binary:
		if v.size == 0 {
			return append(dst, "<empty>"...)
		}
		if v.isShortBytes() {
			return fmt.Appendf(dst, "<%x>", v.data)
		}
		return fmt.Appendf(dst, "<%s, xxh3 %016x>", textfmt.Size(v.size), v.bits)
	case reference:
		return append(dst, v.described().text...)
	case structure, keyed:
		return append(appendParts(append(dst, '{'), len(v.members), limit, func(dst []byte, i int) []byte {
			return v.members[i].Value.appendText(append(append(dst, v.members[i].Name...), ": "...), limit)
		}), '}')
	case list:
		return append(appendParts(append(dst, '['), int(v.size), limit, func(dst []byte, i int) []byte {
			return v.at(i).appendText(dst, limit)
		}), ']')
	default:
		return v.appendJSON(dst)
	}
}

func appendParts(dst []byte, n, limit int, part func(dst []byte, i int) []byte) []byte {
	for i := range n {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if len(dst) >= limit {
			return fmt.Appendf(dst, "... %d more", n-i)
		}
		dst = part(dst, i)
	}
	return dst
}

// appendExcerpt quotes about width bytes of s from start on.
func appendExcerpt(dst []byte, s string, start, width int) []byte {
	start = runeStart(s, start)
	end := runeStart(s, start+min(width, len(s)-start))
	if start > 0 {
		dst = append(dst, "..."...)
	}
	dst = strconv.AppendQuote(dst, s[start:end])
	if end < len(s) {
		dst = append(dst, "..."...)
	}
	return dst
}

func runeStart(s string, i int) int {
	for back := 1; back < utf8.UTFMax && i > 0 && i < len(s) && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return i
}

func commonPrefix[S string | []byte](a, b S) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// detail says what the two values, as shown, do not.
func (c Change) detail() string {
	a, b := c.Old, c.New
	switch {
	case a.kind == single && b.kind == double, a.kind == double && b.kind == single:
		return "precision changed"
	case a.kind != b.kind:
		return ""
	case a.kind == binary && a.hasLongBytes() && b.hasLongBytes():
		return describeBytes(a, b)
	case a.kind == single || a.kind == double:
		before, _ := a.float()
		if after, _ := b.float(); math.IsNaN(before) && math.IsNaN(after) {
			return fmt.Sprintf("bits %#x became %#x", a.bits, b.bits)
		}
	}
	return ""
}
