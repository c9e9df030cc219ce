package inspect

import (
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/assetlens/assetlens/internal/base/status"
)

// reporter is the [status.Reporter] of one job. It holds what the job's workers
// say, so that the caller hears it on its own goroutine.
type reporter struct {
	warn func(string) // may be nil

	mu       sync.Mutex
	warnings []string
	errs     []error
}

func (r *reporter) Warnf(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.warnings = append(r.warnings, fmt.Sprintf(format, status.WithoutHints(args)...))
}

func (r *reporter) Problem(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.errs = append(r.errs, err)
}

func (r *reporter) Notef(format string, args ...any)      { r.Warnf(format, args...) }
func (r *reporter) Fail(err error)                        { r.Problem(err) }
func (*reporter) Found()                                  {}
func (*reporter) Progress(string, int64) *status.Progress { return nil }

// flush passes on the warnings so far. It returns the errors so far, and then last unless that is nil.
func (r *reporter) flush(last error) []error {
	r.mu.Lock()
	warnings, errs := r.warnings, r.errs
	r.warnings, r.errs = nil, nil
	r.mu.Unlock()
	for _, warning := range warnings {
		if r.warn != nil {
			r.warn(warning)
		}
	}
	if last != nil && !errors.Is(last, status.ErrReported) {
		errs = append(errs, last)
	}
	return errs
}

// finish returns all that went wrong in a job that returned err.
func (r *reporter) finish(err error) error {
	errs := r.flush(err)
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}

// relay yields the changes that convert makes of a job's results, with the job's errors among them.
func relay[From, To any](r *reporter, results iter.Seq2[From, error], convert func(From) []To, yield func(To, error) bool) {
	yieldErrors := func(last error) bool {
		var none To
		for _, err := range r.flush(last) {
			if !yield(none, err) {
				return false
			}
		}
		return true
	}
	for result, err := range results {
		if !yieldErrors(err) || err != nil {
			return
		}
		for _, change := range convert(result) {
			if !yield(change, nil) {
				return
			}
		}
	}
	yieldErrors(nil)
}
