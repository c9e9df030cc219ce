package status

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// Log is a [Reporter] that keeps what it hears, for the library and for tests.
// The zero value is ready to use.
type Log struct {
	mu       sync.Mutex
	messages []string
	errs     []error
	found    bool
}

// Notef keeps the message.
func (l *Log) Notef(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.messages = append(l.messages, fmt.Sprintf(format, args...))
}

// Warnf keeps the message.
func (l *Log) Warnf(format string, args ...any) { l.Notef(format, args...) }

// Found makes [Log.Clean] false.
func (l *Log) Found() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.found = true
}

// Problem keeps the error.
func (l *Log) Problem(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.errs = append(l.errs, err)
}

// Fail keeps the error.
func (l *Log) Fail(err error) { l.Problem(err) }

// Progress returns nil, since nobody is watching.
func (*Log) Progress(string, int64) *Progress { return nil }

// Messages returns the notes and warnings, in order.
func (l *Log) Messages() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.messages)
}

// Err joins the problems and failures. It is nil if there were none.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return errors.Join(l.errs...)
}

// Clean reports whether a command would have ended with exit code 0.
func (l *Log) Clean() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !l.found && len(l.errs) == 0
}
