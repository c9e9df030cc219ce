// Package grep finds a text or a number in the values of Unity objects, and in
// the bytes of those that do not decode.
package grep

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/internal/job/unity/label"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Options say what to find, and how to print it.
type Options struct {
	inputs.Options
	Pattern    string
	Regexp     bool // Pattern is a regular expression, and never a number
	IgnoreCase bool

	JSON           bool
	QuoteLargeInts bool
	Colour         textfmt.Colour
}

// Run writes a line for each match in the files and folders at paths, and returns their number.
func Run(ctx context.Context, w io.Writer, paths []string, o Options, r status.Reporter) (matches int64, err error) {
	p := &printer{Options: o}
	if p.pattern, err = compile(o.Pattern, o.Regexp, o.IgnoreCase); err != nil {
		return 0, status.Usagef("%v", err)
	}
	o.Linked = true
	run := inputs.Open(ctx, paths, o.Options, r)
	if err := run.Stream(w, p); err != nil {
		return 0, err
	}
	if err := run.Finish(); err != nil {
		return 0, err
	}
	if n := p.undecoded.Load(); n > 0 {
		r.Notef("searched the undecoded bytes of %s too; a match there has the field %s", textfmt.Count(n, "object"), undecodedField)
	}
	return p.matches.Load(), nil
}

// printer is an [inputs.Printer] that prints only matches.
type printer struct {
	Options
	pattern            *pattern
	matches, undecoded atomic.Int64
}

func (*printer) File(*parallel.Buffer, *assets.File, bool) {}

func (p *printer) Object(out *parallel.Buffer, o *assets.Object) error {
	var place string // found for the first match
	s := &search{pattern: p.pattern, found: func(m match) {
		p.matches.Add(1)
		if p.JSON {
			out.B = p.appendRecord(out.B, o, m)
		} else {
			if place == "" {
				place = p.Colour.Dim(textfmt.Safe(o.File.String())+":") + " " + label.Long(o)
			}
			out.B = p.appendLine(out.B, place, m)
		}
		_ = out.Spill() // a failed write stops the run after this object
	}}
	undecoded, err := s.object(o)
	if undecoded {
		p.undecoded.Add(1)
	}
	return err
}

func (p *printer) appendLine(dst []byte, place string, m match) []byte {
	field := m.field
	switch {
	case m.field == undecodedField:
		field = fmt.Sprintf("%s[%d] (undecoded)", field, m.offset)
	case m.offset >= 0:
		field = fmt.Sprintf("%s[%d]", field, m.offset)
	case m.line > 0:
		field = fmt.Sprintf("%s, line %d", field, m.line)
	}
	return fmt.Appendf(dst, "%s: %s: %s\n", place, p.Colour.Green(field), p.Colour.Bold(textfmt.Safe(m.value)))
}

func (p *printer) appendRecord(dst []byte, o *assets.Object, m match) []byte {
	e := &textfmt.Encoder{Buf: dst, QuoteLargeInts: p.QuoteLargeInts}
	label.WriteJSON(e.Record("match"), o)
	e.Key("field").String(m.field).Key("value").String(m.value)
	if m.line > 0 {
		e.Key("line").Int(int64(m.line))
	}
	if m.offset >= 0 {
		e.Key("offset").Int(m.offset)
	}
	if m.field == undecodedField {
		e.Key("undecoded").Bool(true)
	}
	e.EndRecord()
	return e.Buf
}
