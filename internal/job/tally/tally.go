// Package tally counts a run's troubles. It decides which of them are shown, and
// whether the run was clean, met damage, or did nothing at all.
package tally

import (
	"fmt"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/input"
)

// maxShown is how many problems of one file are reported. The rest are counted.
const maxShown = 10

// Tally counts the troubles of one run. Call its methods in output order, from
// one goroutine at a time, so that threads do not change the messages.
type Tally struct {
	reporter status.Reporter

	done, unreadable, damaged int

	file   string // the file of the last problem
	shown  map[string]bool
	hidden int
}

// New returns the tally of a run that has not begun.
func New(r status.Reporter) *Tally { return &Tally{reporter: r, shown: map[string]bool{}} }

// Done counts an input that was worked on, even if it had damage.
func (t *Tally) Done() { t.done++ }

// Unreadable reports an input of which nothing could be done. One that is missing
// or of another kind is the caller's mistake, and fails the run; the rest is damage.
func (t *Tally) Unreadable(err error) {
	t.endFile()
	t.unreadable++
	if input.IsMisnamed(err) {
		t.reporter.Fail(err)
		return
	}
	t.reporter.Problem(err)
}

// Damaged reports a problem within a file. It drops repeats, as when every texture
// misses the same stream file, and only counts those past the first few.
func (t *Tally) Damaged(file string, err error) {
	if file != t.file {
		t.endFile()
		t.file = file
	}
	t.damaged++
	text := err.Error()
	switch {
	case t.shown[text]:
	case len(t.shown) < maxShown:
		t.shown[text] = true
		t.reporter.Problem(err)
	default:
		t.hidden++
	}
}

func (t *Tally) endFile() {
	if t.hidden > 0 {
		t.reporter.Problem(fmt.Errorf("%s: and %s", t.file, textfmt.Count(t.hidden, "more problem")))
	}
	t.hidden = 0
	clear(t.shown)
}

// Clean reports whether there has been no trouble.
func (t *Tally) Clean() bool { return t.unreadable == 0 && t.damaged == 0 }

// Finish ends the run. If no input was done it returns an error: [status.ErrReported]
// when the reasons have been given, and otherwise ifEmpty.
func (t *Tally) Finish(ifEmpty error) error {
	t.endFile()
	switch {
	case t.done > 0:
		return nil
	case t.unreadable > 0:
		return status.ErrReported
	}
	return ifEmpty
}
