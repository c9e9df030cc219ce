package export

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/extract"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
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
	w        io.Writer
	run      *inputs.Run
	reporter status.Reporter
	progress *status.Progress

	err    error       // of w
	broken atomic.Bool // err is set

	written, failed, empty, others counts
	guessed                        int
}

func newReport(w io.Writer, run *inputs.Run, o Options, r status.Reporter) *report {
	return &report{
		Options: o, w: w, run: run, reporter: r, progress: r.Progress("files", 0),
		written: counts{}, failed: counts{}, empty: counts{}, others: counts{},
	}
}

// file counts the selected objects of a file that have no converter, and says why its asset paths are missing.
func (r *report) file(file *assets.File, others counts, pathsErr error) {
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
	r.progress.Add(1)
	r.written[s.object.TypeName()]++
	e := r.record("export", s)
	if origin := s.object.TreeOrigin(); origin.Guessed && s.object.Class == classid.MonoBehaviour && !r.Raw {
		r.guessed++
		e.Key("guessedFrom").String(origin.Source)
	}
	r.write(e.Key("path").String(result.Path).Key("size").Int(result.Size))
}

func (r *report) skipped(s subject, err error) {
	o, class, reason := s.object, s.object.TypeName(), "error"
	switch {
	case errors.Is(err, mediaerr.ErrEmpty):
		reason = "empty"
		r.empty[class]++
	case inputs.IsUndecodable(err):
		reason = "undecoded"
		r.failed[class+" without a type tree"]++
		r.run.Failed(o, err)
		// Most players have scripts whose code is not at hand. As in a dump, that
		// earns a hint; it fails the run only if they were asked for.
		if o.Class != classid.MonoBehaviour || !r.IsEmpty() {
			r.reporter.Found()
		}
	default:
		if errors.Is(err, errors.ErrUnsupported) {
			reason, class = "unsupported", strings.TrimSuffix(class+" in "+s.format, " in ")
		}
		r.failed[class]++
		r.run.Damaged(o.File, &objectError{s, err})
	}
	r.write(r.record("skipped", s).Key("reason").String(reason).Key("error").String(cursor.Cause(err).Error()))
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

func (r *report) write(e *textfmt.Encoder) {
	if r.JSON && r.err == nil {
		e.EndRecord()
		_, r.err = r.w.Write(e.Buf)
		r.broken.Store(r.err != nil)
	}
}

func (r *report) summarise(files int, size int64) {
	if files > 0 {
		r.reporter.Notef("wrote %s (%s) to %s: %s", textfmt.Count(files, "file"), textfmt.Size(size), r.Output, r.written)
	} else {
		r.reporter.Warnf("nothing was exported, so %s is not written", r.Output)
	}
	if r.guessed > 0 {
		r.reporter.Warnf("the field names of %s are a guess; --json says which", textfmt.Count(r.guessed, "script object"))
	}
	if len(r.empty) > 0 {
		r.reporter.Notef("passed over what stores no content: %s", r.empty)
	}
	if len(r.others) > 0 {
		r.reporter.Notef("passed over what only --raw exports: %s", r.others)
	}
	if len(r.failed) > 0 {
		r.reporter.Warnf("could not export %s: %s", textfmt.Count(r.failed.total(), "object"), r.failed)
	}
}

// counts are numbers of objects, by kind.
type counts map[string]int

func (c counts) total() (n int) {
	for _, count := range c {
		n += count
	}
	return n
}

// String lists the commonest kinds, such as "12 Texture2D, 3 Font".
func (c counts) String() string {
	const most = 8
	kinds := slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(c[b]-c[a], cmp.Compare(a, b)) })
	var parts []string
	rest := c.total()
	for _, kind := range kinds[:min(len(kinds), most)] {
		parts = append(parts, fmt.Sprintf("%d %s", c[kind], kind))
		rest -= c[kind]
	}
	if rest > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(parts, ", ")
}
