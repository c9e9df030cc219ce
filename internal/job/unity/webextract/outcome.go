package webextract

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/files/input"
)

// outcome is what became of one input. Inputs are worked on at once, and their
// outcomes are shown in order.
type outcome struct {
	skipped  bool // found in a folder, and no container
	selected int
	text     strings.Builder // for standard output
	warnings []string
	damage   []error
	failure  error // nothing of this input was done
}

// count records one selected entry, and its damage if it has any.
func (out *outcome) count(err error) {
	out.selected++
	if err != nil {
		out.damage = append(out.damage, err)
	}
}

// run calls work for each container among the inputs, and reports the
// outcomes. It returns whether all went well.
func run(c *cli.Context, inputs []input.Path, o Options, work func(index int, s *source, out *outcome) error) (ok bool, err error) {
	var progress *status.Progress
	if len(inputs) > 1 {
		progress = c.Progress("files", int64(len(inputs)))
	}
	attempt := func(i int) (*outcome, error) {
		defer progress.Add(1)
		out := &outcome{failure: inputs[i].Err}
		if out.failure != nil {
			return out, nil
		}
		s, err := openSource(inputs[i].Path)
		if err != nil {
			out.failure = inputs[i].Triage(err, input.UnityNames)
			out.skipped = out.failure == nil
			return out, nil
		}
		defer s.Close()
		return out, work(i, s, out)
	}
	var t totals
	// Unlike Map, Stream lets other cores run far ahead of one slow LZMA bundle.
	err = parallel.Stream(c.Stdout, c.Jobs, parallel.Count(len(inputs)), func(i int, text *parallel.Buffer) error {
		out, err := attempt(i)
		if err != nil || out.skipped {
			return err
		}
		_, err = io.WriteString(text, out.text.String())
		text.After(func() { t.report(c, out) })
		return err
	})
	if err != nil {
		return false, err
	}
	return t.troubles == 0, t.verdict(c, o)
}

type totals struct{ done, failed, selected, troubles int }

func (t *totals) report(c *cli.Context, out *outcome) {
	for _, warning := range out.warnings {
		c.Warnf("%s", warning)
	}
	for _, err := range out.damage {
		c.Problem(err)
	}
	t.selected, t.troubles = t.selected+out.selected, t.troubles+len(out.damage)
	if out.failure == nil {
		t.done++
		return
	}
	t.failed, t.troubles = t.failed+1, t.troubles+1
	if input.IsMisnamed(out.failure) {
		c.Fail(out.failure)
	} else {
		c.Problem(out.failure)
	}
}

// verdict fails a run that did nothing at all.
func (t *totals) verdict(c *cli.Context, o Options) error {
	switch {
	case t.done == 0 && t.failed > 0:
		return status.ErrReported
	case t.done == 0:
		return fmt.Errorf("%s: holds no Unity bundle", strings.Join(c.Args, ", "))
	case t.selected == 0 && len(o.Filters) > 0:
		return errors.New("no entry matches the filter; --list shows the names")
	}
	return nil
}
