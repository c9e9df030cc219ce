package wire

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// String is text, as UTF-8, that remembers how it was stored.
type String struct {
	Text string
	Form Form
}

// Form is a choice of encoding. Text that does not fit its form is saved wide.
type Form uint8

// The forms. The zero Form is whichever the engine would choose.
const (
	Latin1 Form = 1 + iota // with a terminator even when empty
	Wide
)

// String loads or saves a counted string.
func (a *Archive) String(s *String) {
	if a.saving {
		a.saveString(*s)
		return
	}
	var n int32
	a.Compact(&n)
	switch {
	case n == 0:
		*s = String{}
	case n > 0:
		*s = String{fromLatin1(a.terminated(a.in.Fit(int64(n), 1), 1)), Latin1}
	default:
		*s = String{a.fromUTF16(a.terminated(a.in.Fit(-int64(n), 2), 2)), Wide}
	}
}

// terminated loads n units and returns all but the last, which must be zero.
func (a *Archive) terminated(n, unit int) []byte {
	b := a.in.Bytes(n * unit)
	if !a.OK() {
		return nil
	}
	if cursor.Uint(b[len(b)-unit:], false) != 0 {
		a.Failf("a string has no terminator")
		return nil
	}
	return b[:len(b)-unit]
}

func fromLatin1(b []byte) string {
	for i, c := range b {
		if c < utf8.RuneSelf {
			continue
		}
		text := append(make([]byte, 0, 2*len(b)), b[:i]...)
		for _, c := range b[i:] {
			text = utf8.AppendRune(text, rune(c))
		}
		return string(text)
	}
	return string(b)
}

func (a *Archive) fromUTF16(b []byte) string {
	text := make([]byte, 0, len(b))
	for ; len(b) > 0; b = b[2:] {
		r := rune(cursor.Uint(b[:2], a.BigEndian))
		if utf16.IsSurrogate(r) {
			low := rune(cursor.Uint(b[2:min(4, len(b))], a.BigEndian))
			r = utf16.DecodeRune(r, low)
			if r == unicode.ReplacementChar {
				a.Irregular++
			} else {
				b = b[2:]
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return string(text)
}

func (a *Archive) saveString(s String) {
	var n int32
	if s == (String{}) {
		a.Compact(&n)
		return
	}
	if a.Narrows(s) {
		n = int32(utf8.RuneCountInString(s.Text) + 1)
		a.Compact(&n)
		a.BareString(&s.Text)
		return
	}
	units := append(utf16.Encode([]rune(s.Text)), 0)
	n = -int32(len(units))
	a.Compact(&n)
	for i := range units {
		a.U16(&units[i])
	}
}

// Narrows reports whether s is saved with one byte a character.
func (c *Context) Narrows(s String) bool {
	widest := rune(unicode.MaxLatin1)
	if s.Form != Latin1 && c.Has(Engine4) {
		widest = unicode.MaxASCII
	}
	return s.Form != Wide && !strings.ContainsFunc(s.Text, func(r rune) bool { return r > widest })
}

// BareString loads or saves Latin-1 text that has a terminator and no length.
func (a *Archive) BareString(s *string) {
	if !a.saving {
		*s = fromLatin1([]byte(a.in.CString()))
		return
	}
	for _, r := range *s {
		if r > unicode.MaxLatin1 {
			a.Failf("%q has characters that this engine version cannot store", *s)
		}
		a.out.U8(uint8(r))
	}
	a.out.U8(0)
}

// UTF8 loads or saves a counted UTF-8 string. The form Latin1 here means that the count includes a terminator.
func (a *Archive) UTF8(s *String) {
	if a.saving {
		text := s.Text
		if s.Form == Latin1 {
			text += "\x00"
		}
		a.Count(len(text), 1)
		a.out.Bytes([]byte(text))
		return
	}
	text, terminated := strings.CutSuffix(string(a.in.Bytes(a.Count(0, 1))), "\x00")
	if !utf8.ValidString(text) {
		a.Failf("a string is not UTF-8")
	}
	*s = String{Text: text}
	if terminated {
		s.Form = Latin1
	}
}
