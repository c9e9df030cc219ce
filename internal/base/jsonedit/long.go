package jsonedit

import (
	"bytes"
	"encoding/base64"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// Store keeps long strings out of memory, as a temporary file does.
type Store interface {
	io.Writer
	io.ReaderAt
	Size() int64
}

// setAside moves most of the string that began at start to the store, once it is long.
// It cuts where no escape or character is split. A string that is all escapes stays in memory.
func (p *parser) setAside(start int) {
	const longestEscape, tries = len(`\ud83d\ude00`), 4 << 10
	if p.store == nil || p.pos-start < limits.LoadedString {
		return
	}
	for cut := p.pos - 1; cut > p.pos-tries; cut-- {
		if !utf8.RuneStart(p.text[cut]) || bytes.IndexByte(p.text[cut-longestEscape:cut], '\\') >= 0 {
			continue
		}
		if p.keep(p.text[start:cut]) {
			p.text, p.pos = append(p.text[:start], p.text[cut:]...), start+p.pos-cut
		}
		return
	}
}

// keep adds a part of a long string to the store.
func (p *parser) keep(raw []byte) bool {
	p.setAsideBytes += len(raw)
	text := p.check(raw, bytes.IndexByte(raw, '\\') >= 0, true)
	if p.err != nil {
		return false
	}
	if _, err := p.store.Write(text); err != nil {
		p.failf("%w", err)
	}
	p.longBytes += int64(len(text))
	return p.err == nil
}

// endLong ends a string whose start is in the store.
func (p *parser) endLong(rest []byte) {
	if p.keep(rest) {
		p.add(String, len(p.long), 0)
		p.nodes[len(p.nodes)-1].form = stored
		p.long = append(p.long, io.NewSectionReader(p.store, p.store.Size()-p.longBytes, p.longBytes))
	}
	p.longBytes = 0
}

// section returns nil unless the value is a string in the store.
func (v Value) section() *io.SectionReader {
	if v.Kind() != String || v.node().form != stored {
		return nil
	}
	return v.record.long[v.node().start]
}

func (v Value) appendLong(dst []byte, text *io.SectionReader) ([]byte, error) {
	start := len(dst)
	dst = slices.Grow(dst, int(text.Size()))[:start+int(text.Size())]
	if err := cursor.ReadFull(text, dst[start:], 0); err != nil {
		return nil, v.Errorf("reading a temporary file: %w", err)
	}
	return dst, nil
}

// appendLongBase64 decodes in pieces. It reports false for anything but plain, valid base64.
func appendLongBase64(dst []byte, text *io.SectionReader) ([]byte, bool) {
	buffer := make([]byte, 256<<10)
	dst = slices.Grow(dst, base64.RawStdEncoding.DecodedLen(int(text.Size())))
	for at, held := int64(0), 0; at < text.Size(); {
		n := int(min(int64(len(buffer)-held), text.Size()-at))
		if cursor.ReadFull(text, buffer[held:held+n], at) != nil {
			return nil, false
		}
		at += int64(n)
		piece := withoutLineBreaks(buffer[:held+n])
		whole := len(piece) - len(piece)%4
		if at == text.Size() {
			piece = bytes.TrimRight(piece, "=")
			whole = len(piece)
		} else if whole > 0 {
			whole -= 4 // they may be the last, with padding
		}
		var err error
		if dst, err = base64.RawStdEncoding.AppendDecode(dst, piece[:whole]); err != nil {
			return nil, false
		}
		held = copy(buffer, piece[whole:])
	}
	return dst, true
}

func withoutLineBreaks(text []byte) []byte {
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	return slices.DeleteFunc(text, func(c byte) bool { return c == '\n' || c == '\r' })
}
