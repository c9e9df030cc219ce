// Package output writes results so that a failed or interrupted run leaves
// nothing behind: files and folders get a temporary name and are renamed into place.
//
//	f, err := output.Create(path)
//	if err != nil {
//		return err
//	}
//	defer f.Discard()
//	fmt.Fprintln(f, "...")
//	return f.Commit()
//
// Nothing is synced to disk. That guards against a failed run, not a power cut.
package output

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"strconv"
	"sync"
)

// Error reports output that could not be written, as opposed to input that could
// not be read. Going on to the next input seldom helps.
type Error struct {
	Path string // where the output was meant to go
	Err  error
}

func (e *Error) Error() string { return "cannot write " + e.Path + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// failure names path in place of the temporary name that the system reports.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return &Error{path, err}
}

// draft is output that still has its temporary name.
type draft interface{ remove() }

var (
	// changing is held for reading while names are made or moved, so that
	// Abandon never sees half a commit.
	changing sync.RWMutex
	drafts   sync.Map // of draft
)

// Abandon removes all output that is not committed, for a process that is about
// to exit. Any later attempt to create or commit output blocks forever.
func Abandon() {
	changing.Lock()
	for d := range drafts.Range {
		d.(draft).remove()
	}
}

// discard removes d unless it has been committed or removed already.
func discard(d draft) {
	changing.RLock()
	defer changing.RUnlock()
	if _, pending := drafts.LoadAndDelete(d); pending {
		d.remove()
	}
}

// tempName returns a hidden name that no other run will choose.
func tempName() string { return ".assetlens-" + strconv.FormatUint(rand.Uint64(), 36) + ".tmp" }
