// Package exported has what the export jobs of both engines share: the count of
// what became of each object, the closing summary, and the sharing of threads.
package exported

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/extract"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
)

// Reason says why an object was skipped. It is the value of "reason" in a record.
type Reason string

// The reasons.
const (
	Empty       Reason = "empty"
	Unsupported Reason = "unsupported"
	Undecoded   Reason = "undecoded" // it needs a type tree or mappings
	Error       Reason = "error"
)

// Ledger counts what became of the objects, and writes their records.
// Call its methods in output order, one at a time; but Broken at any time.
type Ledger struct {
	reporter status.Reporter
	progress *status.Progress
	records  io.Writer

	err    error // of records
	broken atomic.Bool

	written, failed, empty Counts
}

// NewLedger returns a ledger that writes records to w if asked to.
func NewLedger(w io.Writer, records bool, r status.Reporter) *Ledger {
	if !records {
		w = io.Discard
	}
	return &Ledger{reporter: r, progress: r.Progress("files", 0), records: w, written: Counts{}, failed: Counts{}, empty: Counts{}}
}

// Wrote counts a file, and ends the record that e has begun for its object.
func (l *Ledger) Wrote(e *textfmt.Encoder, class string, result extract.Result) {
	l.progress.Add(1)
	l.written[class]++
	l.write(e.Key("path").String(result.Path).Key("size").Int(result.Size))
}

// ReasonFor tells an empty object and a gap in our knowledge from other errors.
func ReasonFor(err error) Reason {
	switch {
	case errors.Is(err, mediaerr.ErrEmpty):
		return Empty
	case errors.Is(err, errors.ErrUnsupported):
		return Unsupported
	}
	return Error
}

// Skipped counts an object that gave no file, and ends the record that e has begun. The format may be empty.
func (l *Ledger) Skipped(e *textfmt.Encoder, class, format string, reason Reason, cause error) {
	switch {
	case reason == Empty:
		l.empty[class]++
	case reason == Unsupported && format != "":
		l.failed[class+" in "+format]++
	default:
		l.failed[class]++
	}
	l.write(e.Key("reason").String(string(reason)).Key("error").String(cause.Error()))
}

func (l *Ledger) write(e *textfmt.Encoder) {
	if l.err == nil {
		e.EndRecord()
		_, l.err = l.records.Write(e.Buf)
		l.broken.Store(l.err != nil)
	}
}

// Broken reports whether a record could not be written, so that the job should stop.
func (l *Ledger) Broken() bool { return l.broken.Load() }

// Err returns why a record could not be written.
func (l *Ledger) Err() error { return l.err }

// Finish puts the folder, which is to lie at path, in place unless it is empty, and
// prints the summary. remarks prints the job's own lines within it.
func (l *Ledger) Finish(folder *extract.Folder, path string, remarks func()) error {
	if files, size := folder.Written(); files > 0 {
		if err := folder.Commit(); err != nil {
			return err
		}
		l.reporter.Notef("wrote %s (%s) to %s: %s", textfmt.Count(files, "file"), textfmt.Size(size), path, l.written)
	} else {
		l.reporter.Warnf("nothing was exported, so %s is not written", path)
	}
	if len(l.empty) > 0 {
		l.reporter.Notef("passed over what stores no content: %s", l.empty)
	}
	remarks()
	if len(l.failed) > 0 {
		l.reporter.Warnf("could not export %s: %s", textfmt.Count(l.failed.total(), "object"), l.failed)
	}
	return nil
}

// Counts are numbers of objects, by kind.
type Counts map[string]int

func (c Counts) total() (n int) {
	for _, count := range c {
		n += count
	}
	return n
}

// String lists the commonest kinds, such as "12 Texture2D, 3 Font".
func (c Counts) String() string {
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
