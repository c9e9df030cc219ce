package input

import (
	"errors"
	"sync/atomic"
)

// ErrShrank is the cause of a failed read from a file that was cut while mapped.
var ErrShrank = errors.New("the file shrank or became unreadable while it was open")

var watcher atomic.Pointer[func(path string)]

// OnShrink has f called before a read fails with [ErrShrank]. A command uses it
// to stop at once: what it has read is no longer one file, and damage that it
// went on to report would not be real.
func OnShrink(f func(path string)) { watcher.Store(&f) }

func shrank(path string) error {
	if f := watcher.Load(); f != nil {
		(*f)(path)
	}
	return ErrShrank
}
