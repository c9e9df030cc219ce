// Package status is how a job tells its caller about everything but its results:
// hints, damage, failures and progress. A command prints them and turns them
// into an exit code; the library hands them to the embedder.
package status

import (
	"errors"
	"fmt"
)

// Reporter hears what a job has to say. Its methods must be safe for concurrent use.
type Reporter interface {
	// Notef gives a hint or a summary.
	Notef(format string, args ...any)
	// Warnf tells of something that the user did not expect.
	Warnf(format string, args ...any)
	// Found says that the results hold differences or mismatches.
	Found()
	// Problem reports damage, or something left undone, that the work goes on past.
	Problem(err error)
	// Fail reports an input that could not be done at all. It is for going on to
	// the next input; otherwise return the error.
	Fail(err error)
	// Progress starts a count of work, and ends the one before. The total is in
	// any unit, or 0 if unknown. The result is nil if nobody is watching.
	Progress(label string, total int64) *Progress
}

// ErrReported ends a job that has failed and has already told its Reporter why.
var ErrReported = errors.New("already reported")

// UsageError is a request that cannot be met as it was made.
type UsageError struct{ error }

// Usagef returns a [UsageError]. A command follows its message with the usage line.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }
