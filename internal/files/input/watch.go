package input

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"weak"
)

// A mapped file shows whatever is written to it, so a file that changes during a
// run would give a mix of old and new. These errors report that.
var (
	ErrShrank  = errors.New("the file shrank or became unreadable while it was open")
	ErrChanged = errors.New("the file was changed while it was being read")
)

var watcher atomic.Pointer[func(path string, cause error)]

// Watch makes the process keep track of its open inputs, and call stop when one
// turns out to have changed. A command ends at once: what it has read is no longer
// one file, and damage that it went on to report would not be real. Without
// Watch, a change is an error of [File.ReadAt] or [File.Close].
func Watch(stop func(path string, cause error)) { watcher.Store(&stop) }

func changed(path string, cause error) error {
	if stop := watcher.Load(); stop != nil {
		(*stop)(path, cause)
	}
	return cause
}

// A stamp is how a file on disk looked when it was opened.
type stamp struct {
	path  string
	info  fs.FileInfo
	owner weak.Pointer[File] // set if the stamp is among the watched
}

// check fails if the file has been written to. One that was renamed over, or
// removed, is still whole for those who have it open.
func (s *stamp) check() error {
	now, err := os.Stat(s.path)
	if err != nil || !os.SameFile(now, s.info) || now.Size() == s.info.Size() && now.ModTime().Equal(s.info.ModTime()) {
		return nil //nolint:nilerr // see above
	}
	if now.Size() < s.info.Size() {
		return named(s.path, changed(s.path, ErrShrank))
	}
	return named(s.path, changed(s.path, ErrChanged))
}

// watched holds the stamps of the files that have not been closed, even if they were dropped.
var watched struct {
	sync.Mutex
	stamps map[*stamp]struct{}
}

func (f *File) watch(path string, info fs.FileInfo) {
	s := &stamp{path: path, info: info}
	f.stamps = append(f.stamps, s)
	if watcher.Load() == nil {
		return
	}
	// Windows looks up a file's identity only when first asked, which must be before any rename.
	os.SameFile(info, info)
	s.owner = weak.Make(f)
	watched.Lock()
	defer watched.Unlock()
	if watched.stamps == nil {
		watched.stamps = map[*stamp]struct{}{}
	}
	watched.stamps[s] = struct{}{}
}

// unwatch returns the stamps that the file had.
func (f *File) unwatch() []*stamp {
	watched.Lock()
	defer watched.Unlock()
	stamps := f.stamps
	f.stamps = nil
	for _, s := range stamps {
		delete(watched.stamps, s)
	}
	return stamps
}

func watchedStamps() []*stamp {
	watched.Lock()
	defer watched.Unlock()
	return slices.Collect(maps.Keys(watched.stamps))
}

// CheckWatched looks for changes to the inputs that are still open; see [Watch].
// Call it before results are kept.
func CheckWatched() error {
	for _, s := range watchedStamps() {
		if err := s.check(); err != nil {
			return err
		}
	}
	return nil
}

// CloseWatched closes the watched inputs that are the file at path, which is about
// to be replaced. Windows cannot rename over a file that is mapped.
func CloseWatched(path string) {
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	for _, s := range watchedStamps() {
		if f := s.owner.Value(); f != nil && os.SameFile(info, s.info) {
			_ = f.Close() // it was only read, and CheckWatched has seen any change
		}
	}
}
