package export

import (
	"fmt"
	"io"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/exported"
	"github.com/assetlens/assetlens/internal/job/extract"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
)

// subject is the object that a record or a message is about.
type subject struct {
	object       *assets.Object
	name, format string
}

// objectError says why an object is not exported.
type objectError struct {
	subject
	err error
}

func (e *objectError) Error() string {
	o, file := e.object, e.object.File.String()+": "
	cause := strings.Replace(cursor.Cause(e.err).Error(), file, "", 1) // once is enough
	return fmt.Sprintf("%s%s %d %q is not exported: %s", file, o.TypeName(), o.ID, e.name, cause)
}

func (e *objectError) Unwrap() error { return e.err }

// report says what became of each object. Its methods are called in output order, one at a time.
type report struct {
	Options
	*exported.Ledger
	run      *inputs.Run
	reporter status.Reporter

	others  exported.Counts
	guessed int
}

func newReport(w io.Writer, run *inputs.Run, o Options, r status.Reporter) *report {
	return &report{Options: o, Ledger: exported.NewLedger(w, o.JSON, r), run: run, reporter: r, others: exported.Counts{}}
}

// file counts the selected objects of a file that have no converter, and says why its asset paths are missing.
func (r *report) file(file *assets.File, others exported.Counts, pathsErr error) {
	for class, n := range others {
		r.others[class] += n
	}
	if pathsErr != nil && !inputs.IsUndecodable(pathsErr) {
		r.run.Damaged(file, fmt.Errorf("%s: the asset paths cannot be read: %w", file, cursor.Cause(pathsErr)))
	}
}

func (r *report) done(s subject, result extract.Result) {
	if result.Err != nil {
		r.skipped(s, result.Err)
		return
	}
	e := r.record("export", s)
	if origin := s.object.TreeOrigin(); origin.Guessed && s.object.Class == classid.MonoBehaviour && !r.Raw {
		r.guessed++
		e.Key("guessedFrom").String(origin.Source)
	}
	r.Wrote(e, s.object.TypeName(), result)
}

func (r *report) skipped(s subject, err error) {
	o, class, reason := s.object, s.object.TypeName(), exported.ReasonFor(err)
	switch {
	case reason == exported.Empty:
	case inputs.IsUndecodable(err):
		reason, class = exported.Undecoded, class+" without a type tree"
		r.run.Failed(o, err)
		// Most players have scripts whose code is not at hand. As in a dump, that
		// earns a hint; it fails the run only if they were asked for.
		if o.Class != classid.MonoBehaviour || !r.IsEmpty() {
			r.reporter.Found()
		}
	default:
		r.run.Damaged(o.File, &objectError{s, err})
	}
	r.Skipped(r.record("skipped", s), class, s.format, reason, cursor.Cause(err))
}

func (r *report) record(kind string, s subject) *textfmt.Encoder {
	o, e := s.object, &textfmt.Encoder{QuoteLargeInts: r.QuoteLargeInts}
	e.Record(kind).Key("input").String(o.File.Input).Key("file").String(o.File.Name)
	e.Key("id").Int(o.ID).Key("type").String(o.TypeName()).Key("name").String(s.name)
	if s.format != "" {
		e.Key("format").String(s.format)
	}
	return e
}

func (r *report) remarks() {
	if r.guessed > 0 {
		r.reporter.Warnf("the field names of %s are a guess; --json says which", textfmt.Count(r.guessed, "script object"))
	}
	if len(r.others) > 0 {
		r.reporter.Notef("passed over what only --raw exports: %s", r.others)
	}
}
