package webextract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/job/tally"
)

// run is a listing or an extraction of several inputs.
type run struct {
	Options
	paths    []string // as they were given
	inputs   []input.Path
	reporter status.Reporter
	tally    *tally.Tally
	selected int // entries
}

func newRun(paths []string, o Options, r status.Reporter) *run {
	return &run{Options: o, paths: paths, inputs: input.Expand(paths), reporter: r, tally: tally.New(r)}
}

// task is the work on one container. Tasks run at once, so each holds its output
// and messages until its turn.
type task struct {
	*source
	index int // among the inputs

	text     bytes.Buffer
	selected int
	warnings []string
	damage   []error
	failure  error // why nothing of the container was done
}

// count records one selected entry, and its damage if it has any.
func (t *task) count(damage error) {
	t.selected++
	if damage != nil {
		t.damage = append(t.damage, damage)
	}
}

func (t *task) warnf(format string, args ...any) {
	t.warnings = append(t.warnings, t.file.Name()+": "+fmt.Sprintf(format, args...))
}

// each calls work for each container among the inputs, and writes their output to w in order.
func (r *run) each(ctx context.Context, w io.Writer, work func(*task) error) error {
	var progress *status.Progress
	if len(r.inputs) > 1 {
		progress = r.reporter.Progress("files", int64(len(r.inputs)))
	}
	// Unlike Map, Stream lets other cores run far ahead of one slow LZMA bundle.
	err := parallel.Stream(w, r.Jobs, parallel.Count(len(r.inputs)), func(i int, out *parallel.Buffer) error {
		defer progress.Add(1)
		if err := ctx.Err(); err != nil {
			return err
		}
		return r.one(i, out, work)
	})
	if err != nil {
		return err
	}
	if err := r.tally.Finish(fmt.Errorf("%s: holds no Unity bundle", strings.Join(r.paths, ", "))); err != nil {
		return err
	}
	if r.selected == 0 && len(r.Filters) > 0 {
		return errors.New("no entry matches the filter; --list shows the names")
	}
	return nil
}

func (r *run) one(i int, out *parallel.Buffer, work func(*task) error) error {
	s, err := openInput(r.inputs[i])
	if err != nil {
		out.After(func() { r.tally.Unreadable(err) })
	}
	if s == nil {
		return nil
	}
	defer s.Close()
	t := &task{source: s, index: i}
	if err := work(t); err != nil {
		return err
	}
	if rest := s.Trailing(); !cursor.AllZero(rest, rest.Size()) {
		t.warnf("%s of other data follow the bundle, and are in no entry", textfmt.Count(rest.Size(), "byte"))
	}
	_, err = t.text.WriteTo(out)
	out.After(func() { r.report(t) })
	return err
}

// openInput returns neither a source nor an error for a file in a folder that is no container.
func openInput(in input.Path) (*source, error) {
	if in.Err != nil {
		return nil, in.Err
	}
	s, err := openSource(in.Path)
	if err != nil {
		return nil, in.Triage(err, input.UnityNames)
	}
	return s, nil
}

func (r *run) report(t *task) {
	r.selected += t.selected
	for _, warning := range t.warnings {
		r.reporter.Warnf("%s", warning)
	}
	for _, err := range t.damage {
		r.tally.Damaged(t.file.Name(), err)
	}
	if t.failure != nil {
		r.tally.Unreadable(t.failure)
		return
	}
	r.tally.Done()
}
