package output

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// disk is the part of [os.Root] that moving output into place needs.
type disk interface {
	Lstat(name string) (fs.FileInfo, error)
	Rename(from, to string) error
	Remove(name string) error
}

// host is the disk of ordinary paths.
type host struct{}

func (host) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }
func (host) Rename(from, to string) error           { return os.Rename(from, to) }
func (host) Remove(name string) error               { return os.Remove(name) }

// journal makes several renames that can be taken back together.
type journal struct {
	disk     disk
	moves    []struct{ from, to string }
	replaced []string // old files, kept under other names until all has gone well
}

// replace moves a file onto to. The last move needs no way back, so it replaces
// an old file in one step.
func (j *journal) replace(from, to string, last bool) error {
	if last {
		return j.move(from, to)
	}
	switch old, err := j.disk.Lstat(to); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case old.IsDir():
		return errFolder
	default:
		kept := beside(to, tempName())
		if err := j.move(to, kept); err != nil {
			return err
		}
		j.replaced = append(j.replaced, kept)
	}
	return j.move(from, to)
}

func (j *journal) move(from, to string) error {
	err := retryWhile(isBrieflyLocked, func() error { return j.disk.Rename(from, to) })
	if err == nil {
		j.moves = append(j.moves, struct{ from, to string }{from, to})
	}
	return err
}

// retryWhile repeats an operation for about a second while it fails in a way that may pass.
func retryWhile(mayPass func(error) bool, operation func() error) error {
	for pause := time.Millisecond; ; pause *= 2 {
		err := operation()
		if err == nil || !mayPass(err) || pause > 600*time.Millisecond {
			return err
		}
		time.Sleep(pause)
	}
}

// isBrieflyLocked matches the errors that Windows gives while a virus scanner or
// the search indexer has a new file open.
func isBrieflyLocked(err error) bool {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	return runtime.GOOS == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
}

// undo does what it can; its caller already has an error to report.
func (j *journal) undo() {
	for _, m := range slices.Backward(j.moves) {
		_ = j.disk.Rename(m.to, m.from)
	}
}

func (j *journal) keep() {
	for _, name := range j.replaced {
		_ = j.disk.Remove(name)
	}
}
