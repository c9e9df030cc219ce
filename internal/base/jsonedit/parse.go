package jsonedit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/assetlens/assetlens/internal/base/limits"
)

const (
	firstRead     = 4 << 10
	readAhead     = 1 << 20
	nodesAtOnce   = 4 << 10 // small records share an allocation
	byteOrderMark = "\xef\xbb\xbf"
	end           = -1 // what peek returns after the last byte, or a failure
)

// parser keeps its first error, after which the text seems to have ended.
type parser struct {
	name   string
	source io.Reader
	ended  bool
	chunk  int // the size of the next buffer

	text  []byte // from the start of the current record
	pos   int
	line  int
	nodes []node // of the current record
	last  *record
	err   error

	store         Store
	long          []*io.SectionReader // the current record's strings in the store
	setAsideBytes int                 // of the current record's text
	longBytes     int64               // that the current string has in the store
}

// records reports false if yield did.
func (p *parser) records(yield func(Value) bool) bool {
	for {
		switch p.peek() {
		case end:
			return true
		case '[':
			for line, more := p.line, p.open(']'); more; more = p.separator(']', line) {
				if !p.record(yield) {
					return false
				}
			}
		case int(byteOrderMark[0]): // Joined files have one each.
			if p.need(len(byteOrderMark)) && bytes.HasPrefix(p.text[p.pos:], []byte(byteOrderMark)) {
				p.pos += len(byteOrderMark)
				continue
			}
			fallthrough
		default:
			if !p.record(yield) {
				return false
			}
		}
	}
}

func (p *parser) record(yield func(Value) bool) bool {
	if p.peek() != '{' {
		p.unexpected("a record, which starts with {")
		return true
	}
	p.text, p.pos, p.long, p.setAsideBytes = p.text[p.pos:], 0, nil, 0
	p.value(0)
	if p.err != nil {
		return true
	}
	if p.last == nil || !p.last.discarded {
		p.last = new(record)
	}
	*p.last = record{name: p.name, text: p.text[:p.pos], nodes: p.nodes, long: p.long}
	p.text, p.pos = p.text[p.pos:], 0
	more := yield(Value{record: p.last})
	if !p.last.discarded {
		p.nodes = p.nodes[len(p.nodes):]
	}
	p.nodes = p.nodes[:0]
	return more
}

func (p *parser) value(depth int) {
	switch c := p.peek(); {
	case c == '"':
		p.string()
	case c != '{' && c != '[':
		p.word()
	case depth >= limits.JSONDepth:
		p.failf("values are nested more than %d deep", limits.JSONDepth)
	case c == '{':
		p.container(Object, '}', depth)
	default:
		p.container(Array, ']', depth)
	}
}

func (p *parser) container(kind Kind, closer, depth int) {
	at, line, count := len(p.nodes), p.line, 0
	p.add(kind, p.pos, 0)
	for more := p.open(closer); more; more = p.separator(closer, line) {
		if kind == Object {
			p.key()
		}
		p.value(depth + 1)
		count++
	}
	p.nodes[at].start, p.nodes[at].size = uint32(len(p.nodes)), uint32(count)
}

func (p *parser) key() {
	// Most keys are plain, with no space around them.
	if text, start := p.text, p.pos+1; start < len(text) && text[start-1] == '"' {
		if i := skipPlain(text, start); i+1 < len(text) && text[i] == '"' && text[i+1] == ':' {
			p.pos = i + 2
			p.add(String, start, i-start)
			return
		}
	}
	if p.peek() != '"' {
		p.unexpected("a name in double quotes")
		return
	}
	p.string()
	if p.peek() != ':' {
		p.unexpected("a colon after the name")
		return
	}
	p.pos++
}

// open steps over a bracket, and reports whether anything is inside.
func (p *parser) open(closer int) bool {
	p.pos++
	if p.peek() == closer {
		p.pos++
		return false
	}
	return true
}

// separator steps over what follows an element, and reports whether another comes.
func (p *parser) separator(closer, openedOn int) bool {
	if text := p.text[p.pos:]; len(text) > 1 && text[0] == ',' && text[1] > ' ' && int(text[1]) != closer {
		p.pos++
		return true
	}
	switch p.peek() {
	case closer:
		p.pos++
	case ',':
		line := p.line
		p.pos++
		if p.peek() != closer {
			return true
		}
		p.line = line
		p.failf("remove the comma before %c", closer)
	default:
		p.unexpected(fmt.Sprintf("a comma, or the %c that closes line %d", closer, openedOn))
	}
	return false
}

func (p *parser) add(kind Kind, start, size int) {
	if len(p.nodes) == cap(p.nodes) {
		p.growNodes()
	}
	n := len(p.nodes)
	p.nodes = p.nodes[:n+1]
	p.nodes[n] = node{start: uint32(start), size: uint32(size), line: uint32(p.line), kind: kind}
}

// growNodes doubles, where append would copy a large record five times over.
func (p *parser) growNodes() {
	if len(p.nodes) >= limits.JSONValues {
		p.failf("the record has more than %d values", limits.JSONValues)
	}
	p.nodes = slices.Grow(p.nodes, max(min(len(p.nodes), limits.JSONValues-len(p.nodes)), min(p.chunk/64, nodesAtOnce), 1))
}

// peek skips white space and returns the next byte.
func (p *parser) peek() int {
	if text := p.text[p.pos:]; len(text) > 0 && text[0] > ' ' {
		return int(text[0])
	}
	return p.skipSpace()
}

func (p *parser) skipSpace() int {
	for p.pos < len(p.text) || p.fill() {
		switch c := p.text[p.pos]; c {
		case '\n':
			p.line++
		case ' ', '\t', '\r':
		default:
			return int(c)
		}
		p.pos++
	}
	return end
}

// need reports whether n more bytes can be had.
func (p *parser) need(n int) bool {
	for len(p.text)-p.pos < n {
		if !p.fill() {
			return false
		}
	}
	return true
}

// fill reads more text. Earlier records still use the old buffer, so it is never reused.
func (p *parser) fill() bool {
	if p.ended {
		return false
	}
	if len(p.text)+p.setAsideBytes >= limits.JSONRecord {
		p.failf("the record is longer than %d bytes", limits.JSONRecord)
		return false
	}
	if len(p.text) == cap(p.text) {
		p.chunk = min(max(4*p.chunk, firstRead), readAhead)
		p.text = append(make([]byte, 0, min(2*len(p.text), limits.JSONRecord)+p.chunk), p.text...)
	}
	n, err := io.ReadAtLeast(p.source, p.text[len(p.text):cap(p.text)], 1)
	p.text = p.text[:len(p.text)+n]
	p.ended = err != nil
	if p.ended && !errors.Is(err, io.EOF) {
		p.failf("%w", err)
	}
	return !p.ended
}

func (p *parser) failf(format string, args ...any) {
	if p.err == nil {
		p.err = &Error{File: p.name, Line: p.line, Err: fmt.Errorf(format, args...)}
	}
	p.text, p.pos, p.ended = nil, 0, true
}

func (p *parser) unexpected(want string) {
	const shown = 20
	p.need(shown)
	if p.pos == len(p.text) {
		p.failf("the text ends early: want %s", want)
		return
	}
	found := p.text[p.pos:min(p.pos+shown, len(p.text))]
	if cut := bytes.IndexAny(found, "\r\n"); cut > 0 {
		found = found[:cut]
	}
	if bytes.HasPrefix(found, []byte("//")) || bytes.HasPrefix(found, []byte("/*")) || found[0] == '#' {
		p.failf("JSON has no comments")
	}
	p.failf("want %s, not %+q", want, found)
}
