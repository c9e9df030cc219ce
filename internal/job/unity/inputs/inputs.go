// Package inputs reads the Unity files that a job was given. It expands folders,
// opens containers, selects objects, and reports what cannot be read, so that
// every job that goes through objects treats its inputs alike.
//
//	run := inputs.Open(ctx, paths, options, reporter)
//	if err := run.Stream(w, printer); err != nil { // or run.Each
//		return err
//	}
//	return run.Finish()
package inputs

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/job/tally"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
)

// Options say how to read the inputs, and which objects are wanted.
type Options struct {
	Selection
	Assets []assets.Option // for each call of [assets.Open]
	Jobs   int
	// Linked lets pointers lead from any input into any other, as to the bundle that
	// has a build's MonoScripts. It costs a second listing of the inputs.
	Linked bool
	// ReadsAll says that the job reads every selected object, so inputs may be decompressed ahead.
	ReadsAll bool
}

// Run is one pass over the inputs. Call [Run.Each] or [Run.Stream] once, and then
// [Run.Finish]. Call the methods that report in output order, one at a time.
type Run struct {
	options  Options
	name     string // of the inputs, for a message
	files    iter.Seq2[*assets.File, error]
	stopped  func() error
	reporter status.Reporter
	tally    *tally.Tally

	objects  int
	progress *status.Progress // of objects; nil when files are counted instead

	unsupported *assets.File // the last file whose format is too new
	undecoded   int
	firstError  *ObjectError // of the undecoded objects
	noDatabase  bool         // some object lacks a class database

	opaqueRegistry string // the first file that has one
	trailing       Trailing
}

// Open starts a run over files and folders.
func Open(ctx context.Context, paths []string, o Options, r status.Reporter) *Run {
	found := input.Expand(paths)
	run := Over(ctx, strings.Join(paths, ", "), nil, o, r)
	var fileProgress *status.Progress
	if len(found) > 1 {
		fileProgress = r.Progress("files", int64(len(found)))
	} else {
		run.progress = r.Progress("objects", 0)
	}
	if len(found) > 1 && (o.Linked || len(o.Scripts) > 0) {
		o.Assets = linked(paths, o.Assets)
	}
	run.files = openAll(found, o, fileProgress)
	return run
}

// Over starts a run over files that the caller has opened, such as those of a
// build. The name stands for them all in a message.
func Over(ctx context.Context, name string, files iter.Seq2[*assets.File, error], o Options, r status.Reporter) *Run {
	return &Run{options: o, name: name, files: files, stopped: ctx.Err, reporter: r, tally: tally.New(r)}
}

// Each calls visit for each file that opens, in order, and reports the others.
// It stops at visit's first error. A file stays readable for as long as it is held.
func (r *Run) Each(visit func(*assets.File) error) error {
	for file, err := range r.files {
		if err := r.stopped(); err != nil {
			return err
		}
		if err != nil {
			r.tally.Unreadable(err)
			continue
		}
		r.opened(file, file.Check())
		if err := visit(file); err != nil {
			return err
		}
	}
	return r.stopped()
}

func (r *Run) opened(file *assets.File, damage error) {
	r.tally.Done()
	if damage != nil {
		r.Damaged(file, damage)
	}
	for _, message := range r.trailing.After(file) {
		r.reporter.Warnf("%s", message)
	}
	if r.opaqueRegistry == "" && HasOpaqueRegistry(file) {
		r.opaqueRegistry = file.String()
	}
}

// Selected returns the objects of the file that the options select, and counts them as done.
func (r *Run) Selected(file *assets.File) []*assets.Object {
	var selected []*assets.Object
	for o := range file.Objects() {
		if r.options.Has(o) {
			selected = append(selected, o)
		}
	}
	r.count(len(selected))
	return selected
}

func (r *Run) count(objects int) {
	r.objects += objects
	r.progress.Add(int64(objects))
}

// Damaged reports a problem with a file, past which the work goes on.
func (r *Run) Damaged(file *assets.File, err error) { r.tally.Damaged(file.String(), err) }

// Failed reports why an object's values could not be read. The lack of a type
// tree is no damage: [Run.Finish] sums those objects up in one hint.
func (r *Run) Failed(o *assets.Object, err error) {
	switch {
	case errors.Is(err, serialized.ErrUnsupportedFormat):
		if r.unsupported != o.File {
			r.unsupported = o.File
			r.Damaged(o.File, err)
		}
	case IsUndecodable(err):
		r.undecoded++
		r.noDatabase = r.noDatabase || errors.Is(err, typesource.ErrNoDatabase)
		if r.firstError == nil {
			r.firstError = &ObjectError{o, err}
		}
	default:
		r.Damaged(o.File, &ObjectError{o, err})
	}
}

// IsUndecodable tells an object that we cannot decode from one that is damaged.
func IsUndecodable(err error) bool {
	return err != nil && (errors.Is(err, assets.ErrNoTypeTree) || errors.Is(err, serialized.ErrUnsupportedFormat))
}

// Finish gives the messages that appear once per run. It fails if no file could be read.
func (r *Run) Finish() error {
	if err := r.tally.Finish(fmt.Errorf("%s: holds no Unity serialized file", r.name)); err != nil {
		return err
	}
	if r.firstError != nil {
		r.hintAtTypes()
	}
	if r.opaqueRegistry != "" {
		r.reporter.Notef("%s: %s", r.opaqueRegistry, OpaqueRegistryNote)
	}
	if r.objects == 0 && !r.options.IsEmpty() {
		r.reporter.Warnf("no object matches the selection")
	}
	return nil
}

// hintAtTypes says how to decode the objects that lack a tree.
func (r *Run) hintAtTypes() {
	first, why := r.firstError.Object, r.firstError.Err
	if format, ok := errors.AsType[*assets.FormatError](why); ok {
		why = format.Err
	}
	remedy := typesource.Remedy(first.Type, why)
	if r.noDatabase && first.Class == classid.MonoBehaviour {
		remedy += "\nFor the engine's classes, run '" + typesource.InstallCommand + "'."
	}
	r.reporter.Notef("%s not fully decoded; the first is %s: %s%s",
		textfmt.Count(r.undecoded, "object"), first, cursor.Cause(why), status.Hint("\n"+remedy))
}

// ObjectError is a failure within one object.
type ObjectError struct {
	Object *assets.Object
	Err    error
}

func (e *ObjectError) Error() string {
	return fmt.Sprintf("%s: %s %d: %v", e.Object.File, e.Object.TypeName(), e.Object.ID, cursor.Cause(e.Err))
}

func (e *ObjectError) Unwrap() error { return e.Err }
