package export

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/exported"
	"github.com/assetlens/assetlens/internal/job/extract"
	"github.com/assetlens/assetlens/internal/job/unreal/outcome"
	"github.com/assetlens/assetlens/internal/unreal/content"
	"github.com/assetlens/assetlens/internal/unreal/search"
)

// subject is the object that a record or a message is about.
type subject struct {
	input                 search.Input
	class, object, format string
	modern                bool // of UE4 or UE5
}

func (s subject) record(kind string) *textfmt.Encoder {
	e := &textfmt.Encoder{}
	e.Record(kind).Key("input").String(s.input.Label()).Key("object").String(s.object).Key("class").String(s.class)
	if s.format != "" {
		e.Key("format").String(s.format)
	}
	return e
}

// objectError says what happened to an object, and why.
type objectError struct {
	subject
	what string
	err  error
}

func (e *objectError) Error() string {
	return fmt.Sprintf("%s: %s %s %s: %s", e.input.Label(), e.class, e.object, e.what, e.cause(e.err))
}

func (e *objectError) Unwrap() error { return e.err }

// cause words an error without the names of the subject. Only damage has an offset.
func (s subject) cause(err error) string {
	if at, ok := errors.AsType[*cursor.Error](err); ok && exported.ReasonFor(err) != exported.Error {
		return at.Err.Error()
	}
	return strings.Replace(cursor.Cause(err).Error(), s.object+": ", "", 1)
}

// report says what became of each object. Its methods are called in output order, one at a time.
type report struct {
	*exported.Ledger
	run         *outcome.Run
	reporter    status.Reporter
	hasMappings bool

	incomplete, others exported.Counts
	unmapped           bool
}

func newReport(w io.Writer, o Options, r status.Reporter) *report {
	return &report{
		Ledger: exported.NewLedger(w, o.JSON, r), run: outcome.New(r), reporter: r,
		hasMappings: o.Mappings != nil, incomplete: exported.Counts{}, others: exported.Counts{},
	}
}

func (r *report) opened(p *opened) {
	r.run.Report(p.Package)
	for _, class := range p.others {
		r.others[class]++
	}
}

func (r *report) done(s subject, result extract.Result, loss error) {
	if result.Err != nil {
		r.skipped(s, result.Err)
		return
	}
	e := s.record("export")
	if loss != nil {
		r.incomplete[s.class]++
		r.run.Damaged(s.input.Label(), &objectError{s, "is exported in part", loss})
		e.Key("incomplete").String(s.cause(loss))
	}
	r.Wrote(e, s.class, result)
}

func (r *report) skipped(s subject, err error) {
	class, reason := s.class, exported.ReasonFor(err)
	if errors.Is(err, content.ErrNoMappings) {
		class, reason = class+" without mappings that suit", exported.Undecoded
	}
	switch {
	case reason == exported.Empty && s.class == thumbnailClass:
		return // the editor lists one for every asset, even those that it shows by an icon
	case reason == exported.Empty:
	case reason == exported.Undecoded && !r.hasMappings:
		r.unmapped = true
		r.reporter.Found()
	default:
		r.run.Damaged(s.input.Label(), outcome.WithKeyHint(&objectError{s, "is not exported", err}))
	}
	r.Skipped(s.record("skipped"), class, s.format, reason, errors.New(s.cause(err)))
}

func (r *report) remarks() {
	if len(r.others) > 0 {
		r.reporter.Notef("passed over assets that are not converted: %s", r.others)
	}
	if r.unmapped {
		r.reporter.Notef("tables with unversioned properties need the game's mappings: name a .usmap file with --usmap")
	}
	if len(r.incomplete) > 0 {
		r.reporter.Warnf("exported only in part: %s", r.incomplete)
	}
}
