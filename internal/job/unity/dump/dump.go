// Package dump writes the objects of Unity files as text or JSON.
package dump

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
)

// Options says what to write.
type Options struct {
	Selection
	TextOptions
	JSON        bool
	WithoutData bool   // JSON records only name their objects
	Folder      string // the input, if it is a folder; text then names each file below it
	Jobs        int
}

// Observer hears what a dump meets, in input order and one call at a time.
type Observer interface {
	// Unreadable reports a file of which nothing was written.
	Unreadable(err error)
	// Damaged reports a file or object that was written as far as it could be.
	Damaged(err error)
	// Undecoded reports an object that is listed without its values, though nothing is wrong with it.
	Undecoded(o *assets.Object, why error)
	// Wrote reports that more objects are done.
	Wrote(objects int)
}

type format interface {
	file(out *parallel.Buffer, f *assets.File, first bool)
	// object returns why the values are missing or incomplete, having marked that in the output.
	object(out *parallel.Buffer, o *assets.Object) error
}

// A task takes objects up to about this many bytes: enough to make its own
// cost vanish, and few enough to share a small file between cores.
const (
	batchBytes     = 32 << 10
	objectOverhead = 64
)

// task is a run of objects of one file, or the failure to open one.
type task struct {
	file         *assets.File
	heading      bool // the file's own record comes first
	firstHeading bool
	objects      []*assets.Object
	err          error
}

// Write dumps the files to w. Only a failure of w stops it.
func Write(w io.Writer, files iter.Seq2[*assets.File, error], options Options, observer Observer) error {
	d := dumper{Options: options, observer: observer, format: textFormat{options.TextOptions, options.Folder}}
	if options.JSON {
		d.format = jsonFormat{options.WithoutData}
	}
	return parallel.Stream(w, options.Jobs, tasks(files), d.run)
}

func tasks(files iter.Seq2[*assets.File, error]) iter.Seq[task] {
	return func(yield func(task) bool) {
		first := true
		for file, err := range files {
			if err != nil {
				if !yield(task{err: err}) {
					return
				}
				continue
			}
			if !batches(task{file: file, heading: true, firstHeading: first}, yield) {
				return
			}
			first = false
		}
	}
}

func batches(next task, yield func(task) bool) bool {
	rest := slices.AppendSeq(make([]*assets.Object, 0, len(next.file.Tables.Objects)), next.file.Objects())
	for next.heading || len(rest) > 0 {
		n := 0
		for size := int64(0); n < len(rest) && size < batchBytes; n++ {
			size += rest[n].Size + objectOverhead
		}
		next.objects, rest = rest[:n], rest[n:]
		if !yield(next) {
			return false
		}
		next.heading = false
	}
	return true
}

type dumper struct {
	Options
	format   format
	observer Observer
}

func (d *dumper) run(t task, out *parallel.Buffer) error {
	if t.err != nil {
		out.After(func() { d.observer.Unreadable(t.err) })
		return nil
	}
	defer profile.Begin(profile.Format).End()
	if t.heading {
		d.format.file(out, t.file, t.firstHeading)
		if err := t.file.Check(); err != nil {
			out.After(func() { d.observer.Damaged(err) })
		}
	}
	written := 0
	var failures []failure
	for _, o := range t.objects {
		if !d.Has(o) {
			continue
		}
		written++
		if err := d.format.object(out, o); err != nil {
			failures = append(failures, failure{o, err})
		}
		if err := out.Spill(); err != nil {
			return err
		}
	}
	out.After(func() { d.report(written, failures) })
	return nil
}

type failure struct {
	object *assets.Object
	err    error
}

func (d *dumper) report(written int, failures []failure) {
	for _, f := range failures {
		ReportFailure(d.observer, f.object, f.err)
	}
	d.observer.Wrote(written)
}

// ReportFailure tells the observer why an object's values could not be read.
func ReportFailure(observer Observer, o *assets.Object, err error) {
	if isUndecodable(err) {
		observer.Undecoded(o, err)
	} else {
		observer.Damaged(&ObjectError{o, err})
	}
}

// isUndecodable parts an object that we cannot decode from one that is damaged.
func isUndecodable(err error) bool {
	return err != nil && (errors.Is(err, assets.ErrNoTypeTree) || errors.Is(err, serialized.ErrUnsupportedFormat))
}

// ObjectError is damage within one object.
type ObjectError struct {
	Object *assets.Object
	Err    error
}

func (e *ObjectError) Error() string {
	return fmt.Sprintf("%s: %s %d: %v", e.Object.File, e.Object.TypeName(), e.Object.ID, cursor.Cause(e.Err))
}

func (e *ObjectError) Unwrap() error { return e.Err }
