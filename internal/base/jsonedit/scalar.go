package jsonedit

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// string reads a string, checking it now so that its accessors cannot fail on syntax.
func (p *parser) string() {
	start := p.pos + 1
	p.pos = skipPlain(p.text, start)
	if p.pos < len(p.text) && p.text[p.pos] == '"' {
		p.pos++
		p.add(String, start, p.pos-1-start)
		return
	}
	p.restOfString(start)
}

// skipPlain passes over ASCII that stands for itself in a string, eight bytes at a time.
// It may stop at any of the last seven.
func skipPlain(text []byte, i int) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(text); i += 8 {
		w := binary.LittleEndian.Uint64(text[i:])
		if stops := (w | (w - ' '*ones) | ((w ^ '"'*ones) - ones) | ((w ^ '\\'*ones) - ones)) & tops; stops != 0 {
			return i + bits.TrailingZeros64(stops)/8
		}
	}
	return i
}

func (p *parser) restOfString(start int) {
	escaped, seen := false, byte(0)
	for p.pos < len(p.text) || p.fillString(start) {
		text, i := p.text, skipPlain(p.text, p.pos)
		for ; i < len(text) && text[i] >= ' ' && text[i] != '"' && text[i] != '\\'; i++ {
			seen |= text[i]
		}
		switch p.pos = i; {
		case i == len(text):
		case text[i] == '"':
			p.endString(start, escaped, seen >= utf8.RuneSelf)
			return
		case text[i] == '\\' && p.need(2):
			p.pos, escaped = p.pos+2, true
		case text[i] == '\\' || text[i] == '\n' || text[i] == '\r':
			p.failf("a string has no closing quote")
		default:
			p.failf("a string holds the control code %q, which must be escaped", text[i])
		}
	}
	p.failf("a string has no closing quote")
}

func (p *parser) fillString(start int) bool {
	p.setAside(start)
	return p.fill()
}

func (p *parser) endString(start int, escaped, wide bool) {
	raw := p.text[start:p.pos]
	p.pos++
	if p.longBytes > 0 {
		p.endLong(raw)
		return
	}
	p.add(String, start, len(raw))
	if escaped {
		p.nodes[len(p.nodes)-1].form = withEscapes
	}
	p.check(raw, escaped, wide)
}

// check returns what the inside of a string stands for.
func (p *parser) check(raw []byte, escaped, wide bool) []byte {
	var err error
	if wide && !utf8.Valid(raw) {
		p.failf("a string is not UTF-8; save the file as UTF-8 or UTF-16")
	} else if escaped {
		if raw, err = unescape(raw); err != nil {
			p.failf("%w", err)
		}
	}
	return raw
}

var (
	errEscape    = errors.New(`a string has an unknown escape; write a backslash as \\`)
	errSurrogate = errors.New(`a string has half of a \u pair`)
)

func unescape(raw []byte) ([]byte, error) {
	text := make([]byte, 0, len(raw))
	for {
		plain, rest, found := bytes.Cut(raw, []byte{'\\'})
		text = append(text, plain...)
		if !found {
			return text, nil
		}
		if i := bytes.IndexByte([]byte(`"\/bfnrt`), rest[0]); i >= 0 {
			text, raw = append(text, "\"\\/\b\f\n\r\t"[i]), rest[1:]
			continue
		}
		r, after, ok := cutCodeUnit(raw[len(plain):])
		if !ok {
			return nil, errEscape
		}
		raw = after
		if utf16.IsSurrogate(r) {
			var low rune
			low, raw, _ = cutCodeUnit(raw)
			r = utf16.DecodeRune(r, low)
			if r == utf8.RuneError {
				return nil, errSurrogate
			}
		}
		text = utf8.AppendRune(text, r)
	}
}

func cutCodeUnit(raw []byte) (unit rune, rest []byte, ok bool) {
	const size = len(`\u0000`)
	if len(raw) < size || raw[0] != '\\' || raw[1] != 'u' {
		return 0, raw, false
	}
	n, err := strconv.ParseUint(string(raw[2:size]), 16, 16)
	return rune(n), raw[size:], err == nil
}

// word reads a number or a constant.
func (p *parser) word() {
	start := p.pos
	if rest, ok := cutDigits(p.text[start:]); ok && len(rest) > 0 && !inWord(rest[0]) {
		if size := len(p.text) - start - len(rest); size == 1 || p.text[start] != '0' {
			p.pos += size
			p.add(Number, start, size)
			return
		}
	}
	p.otherWord()
}

// otherWord reads any word but a run of digits, which most are.
func (p *parser) otherWord() {
	start := p.pos
	for more := true; more; more = p.pos == len(p.text) && p.fill() {
		text, i := p.text, p.pos
		for i < len(text) && inWord(text[i]) {
			i++
		}
		p.pos = i
	}
	if p.err != nil {
		return
	}
	word := p.text[start:p.pos]
	switch string(word) {
	case "true", "false":
		p.add(Bool, start, len(word))
	case "null":
		p.add(Null, start, len(word))
	case "NaN", "Infinity", "-Infinity": // Python writes these bare.
		p.add(String, start, len(word))
	default:
		if isNumber(word) {
			p.add(Number, start, len(word))
			return
		}
		p.pos = start
		p.unexpected("a value")
	}
}

func inWord(c byte) bool {
	return c-'0' < 10 || c == '.' || c == '-' || c == '+' || (c|0x20)-'a' < 26
}

func isNumber(word []byte) bool {
	if len(word) > 0 && word[0] == '-' {
		word = word[1:]
	}
	rest, ok := cutDigits(word)
	if !ok || word[0] == '0' && len(word)-len(rest) > 1 {
		return false
	}
	if len(rest) > 0 && rest[0] == '.' {
		rest, ok = cutDigits(rest[1:])
	}
	if ok && len(rest) > 1 && rest[0]|0x20 == 'e' {
		rest = rest[1:]
		if rest[0] == '-' || rest[0] == '+' {
			rest = rest[1:]
		}
		rest, ok = cutDigits(rest)
	}
	return ok && len(rest) == 0
}

func cutDigits(word []byte) (rest []byte, found bool) {
	i := 0
	for i < len(word) && word[i]-'0' < 10 {
		i++
	}
	return word[i:], i > 0
}
