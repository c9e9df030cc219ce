package inputs

import (
	"io"
	"slices"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/pkg/assets"
)

// A Printer turns files and objects into output. Its methods run on several
// goroutines at once; whatever must happen in order goes in [parallel.Buffer.After].
type Printer interface {
	// File prints what comes before a file's objects. first is true for the run's first file.
	File(out *parallel.Buffer, f *assets.File, first bool)
	// Object prints a selected object, and returns why its values are missing or incomplete.
	Object(out *parallel.Buffer, o *assets.Object) error
}

// A batch takes objects up to about this many bytes: enough to make its own
// cost vanish, and few enough to share a small file between cores.
const (
	batchBytes     = 32 << 10
	objectOverhead = 64
)

// batch is a run of objects of one file, or the failure to open one.
type batch struct {
	file       *assets.File
	startsFile bool
	startsRun  bool
	objects    []*assets.Object
	err        error
}

// Stream prints the selected objects on several threads, and writes the output to
// w in order. Only a failure of w, or the end of the run's context, stops it.
func (r *Run) Stream(w io.Writer, p Printer) error {
	return parallel.Stream(w, r.options.Jobs, r.batches, func(b batch, out *parallel.Buffer) error {
		if err := r.stopped(); err != nil {
			return err
		}
		if b.err != nil {
			out.After(func() { r.tally.Unreadable(b.err) })
			return nil //nolint:nilerr // one unreadable input does not stop the run
		}
		return r.print(b, p, out)
	})
}

func (r *Run) batches(yield func(batch) bool) {
	first := true
	for file, err := range r.files {
		if err != nil {
			if !yield(batch{err: err}) {
				return
			}
			continue
		}
		if !batchesOf(batch{file: file, startsFile: true, startsRun: first}, yield) {
			return
		}
		first = false
	}
}

func batchesOf(next batch, yield func(batch) bool) bool {
	rest := slices.AppendSeq(make([]*assets.Object, 0, len(next.file.Tables.Objects)), next.file.Objects())
	for next.startsFile || len(rest) > 0 {
		n := 0
		for size := int64(0); n < len(rest) && size < batchBytes; n++ {
			size += rest[n].Size + objectOverhead
		}
		next.objects, rest = rest[:n], rest[n:]
		if !yield(next) {
			return false
		}
		next.startsFile = false
	}
	return true
}

func (r *Run) print(b batch, p Printer, out *parallel.Buffer) error {
	defer profile.Begin(profile.Format).End()
	if b.startsFile {
		p.File(out, b.file, b.startsRun)
		damage := b.file.Check()
		out.After(func() { r.opened(b.file, damage) })
	}
	printed := 0
	var failures []ObjectError
	for _, o := range b.objects {
		if !r.options.Has(o) {
			continue
		}
		printed++
		if err := p.Object(out, o); err != nil {
			failures = append(failures, ObjectError{o, err})
		}
		if err := out.Spill(); err != nil {
			return err
		}
	}
	out.After(func() {
		for _, f := range failures {
			r.Failed(f.Object, f.Err)
		}
		r.count(printed)
	})
	return nil
}
