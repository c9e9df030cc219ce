package diff

import (
	"fmt"
	"iter"

	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// DefaultMaxFields is how many changes of one subject a summary shows.
const DefaultMaxFields = 12

// valueWidth is about how many bytes of a value a line of text shows.
const valueWidth = 100

// Style renders changes. Its methods append to a buffer, so that workers can
// render side by side and be written in order.
type Style struct {
	JSON      bool // one record a line, with nothing left out
	Colour    textfmt.Colour
	MaxFields int // lines of text for one subject; zero means all
	Indent    int // levels by which text is indented
}

// Subject is something that is added, removed or changed: an object, an export, a file.
type Subject struct {
	Kind  string   // the JSON record's kind
	Title string   // its line of text
	Note  string   // ends that line, in brackets
	Attrs []Member // what identifies it in JSON
}

// Attr returns the attribute of a name, or the zero Value.
func (s Subject) Attr(name string) Value {
	for _, m := range s.Attrs {
		if m.Name == name {
			return m.Value
		}
	}
	return Value{}
}

// Append renders something that happened to a subject as a whole.
func (s Style) Append(dst []byte, op Op, subject Subject) []byte {
	if s.JSON {
		return appendRecord(dst, op, subject, nil)
	}
	dst = append(s.indent(dst, 0), s.paint(op, op.sign()+textfmt.Safe(subject.Title))...)
	return append(s.appendNote(dst, subject.Note), '\n')
}

// AppendChanges renders the changed fields of a subject and counts them. It
// appends nothing when there are none.
func (s Style) AppendChanges(dst []byte, subject Subject, changes iter.Seq[Change]) ([]byte, int) {
	n := 0
	for change := range changes {
		n++
		switch {
		case s.JSON:
			dst = appendRecord(dst, change.Op(), subject, &change)
		case n == 1:
			dst = s.appendChange(s.Append(dst, Changed, subject), change)
		case s.MaxFields == 0 || n <= s.MaxFields:
			dst = s.appendChange(dst, change)
		}
	}
	if s.MaxFields > 0 && n > s.MaxFields {
		s.Indent += 2
		dst = s.AppendRemark(dst, fmt.Sprintf("... and %d more", n-s.MaxFields))
	}
	return dst, n
}

// AppendHeading renders a line that groups what follows. JSON has none.
func (s Style) AppendHeading(dst []byte, title, note string) []byte {
	if s.JSON {
		return dst
	}
	return append(s.appendNote(append(s.indent(dst, 0), s.Colour.Bold(textfmt.Safe(title))...), note), '\n')
}

// AppendRemark renders a line that is neither a subject nor a change. JSON has none.
func (s Style) AppendRemark(dst []byte, words string) []byte {
	if s.JSON {
		return dst
	}
	return append(append(s.indent(dst, 1), s.Colour.Dim(textfmt.Safe(words))...), '\n')
}

// SizeNote describes a change of size, such as "1.0 KiB -> 1.5 KiB, +512 B",
// and is empty when there is none.
func SizeNote(before, after int64) string {
	if before == after {
		return ""
	}
	return textfmt.Size(before) + " -> " + textfmt.Size(after) + ", " + Growth(after-before)
}

// Growth returns a size with its sign.
func Growth(bytes int64) string {
	if bytes > 0 {
		return "+" + textfmt.Size(bytes)
	}
	return textfmt.Size(bytes)
}

// appendRecord appends one line of JSON. The change is nil for a subject as a whole.
func appendRecord(dst []byte, op Op, subject Subject, c *Change) []byte {
	e := &textfmt.Encoder{Buf: dst}
	encodeMembers(e.Record(subject.Kind).Key("change").String(string(op)), subject.Attrs...)
	if c != nil {
		encodeMembers(e.Key("field").String(c.Field), Member{"old", c.Old}, Member{"new", c.New})
		if detail := c.detail(); detail != "" {
			e.Key("detail").String(detail)
		}
	}
	e.EndRecord()
	return e.Buf
}

func (s Style) appendChange(dst []byte, c Change) []byte {
	op := c.Op()
	dst = append(s.indent(dst, 2), s.paint(op, op.sign())...)
	dst = append(append(dst, textfmt.Safe(c.Field)...), ": "...)
	if op != Added {
		dst = append(dst, s.Colour.Red(shown(c.Old, c.New))...)
	}
	if op == Changed {
		dst = append(dst, " -> "...)
	}
	if op != Removed {
		dst = append(dst, s.Colour.Green(shown(c.New, c.Old))...)
	}
	return append(s.appendNote(dst, c.detail()), '\n')
}

// shown returns v for a line of text. Of a long string it picks the part that
// differs from other.
func shown(v, other Value) string {
	const context = 24
	if v.kind == text && other.kind == text && max(len(v.text), len(other.text)) > valueWidth {
		start := max(commonPrefix(v.text, other.text)-context, 0)
		return textfmt.Safe(string(appendExcerpt(nil, v.text, start, valueWidth)))
	}
	return textfmt.Safe(string(v.appendText(nil, valueWidth)))
}

func (s Style) appendNote(dst []byte, note string) []byte {
	if note == "" {
		return dst
	}
	return append(append(dst, "  "...), s.Colour.Dim("("+textfmt.Safe(note)+")")...)
}

func (s Style) indent(dst []byte, extra int) []byte {
	for range s.Indent + extra {
		dst = append(dst, "  "...)
	}
	return dst
}

// paint colours words by what happened.
func (s Style) paint(op Op, words string) string {
	switch op {
	case Added:
		return s.Colour.Green(words)
	case Removed:
		return s.Colour.Red(words)
	default:
		return s.Colour.Yellow(words)
	}
}

func (op Op) sign() string {
	switch op {
	case Added:
		return "+ "
	case Removed:
		return "- "
	default:
		return "~ "
	}
}
