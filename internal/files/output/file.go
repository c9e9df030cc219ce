package output

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/assetlens/assetlens/internal/base/fsmode"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/files/input"
)

const (
	bufferSize = 128 << 10
	maxLinks   = 40
)

var (
	errFolder   = errors.New("it is a folder")
	errReadOnly = errors.New("the file is read-only")
	errNoFolder = errors.New("its folder does not exist")
	errLinks    = errors.New("too many symbolic links")
)

// File is one buffered output, safe for concurrent use. It keeps its first error
// for Flush and Commit, so single writes need no check.
type File struct {
	path   string   // as the user named it
	target string   // path with links followed
	temp   string   // empty when bytes go straight to their destination
	handle *os.File // nil for a stream that others own

	mu         sync.Mutex
	buffer     *bufio.Writer
	compressor *zstd.Encoder
}

// Create starts a file that takes the place of path on Commit, keeping the
// permissions of one that is there and following a symbolic link. A name that ends
// in .zst is compressed. Devices, pipes and "-", which is standard output, are
// written directly.
func Create(path string) (*File, error) {
	f, sink, err := open(path)
	if err != nil {
		return nil, failure(path, err)
	}
	sink = namedWriter{sink, path}
	if strings.EqualFold(filepath.Ext(path), ".zst") {
		// The encoder's output does not depend on its number of threads.
		if f.compressor, err = zstd.NewWriter(sink, zstd.WithZeroFrames(true)); err != nil {
			f.Discard()
			return nil, failure(path, err)
		}
		sink = f.compressor
	}
	f.buffer = bufio.NewWriterSize(sink, bufferSize)
	return f, nil
}

// NewStream returns a File that passes its bytes to w, which stays open. Commit
// only flushes it, and Discard does nothing.
func NewStream(name string, w io.Writer) *File {
	return &File{path: name, buffer: bufio.NewWriterSize(namedWriter{w, name}, bufferSize)}
}

// Write makes the file at path out of what fill writes, unless fill fails.
func Write(path string, fill func(w io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := fill(f); err != nil {
		return err
	}
	return f.Commit()
}

// WriteByName is [Write] for a library that opens the file itself, such as a
// database. The name that fill gets is an empty file, which it must close.
func WriteByName(path string, fill func(name string) error) error {
	f, _, err := open(path)
	if err != nil {
		return failure(path, err)
	}
	defer f.Discard()
	if f.temp == "" {
		return failure(path, errors.New("this output must be an ordinary file"))
	}
	if err := fill(f.temp); err != nil {
		return err
	}
	f.buffer = new(bufio.Writer)
	return f.Commit()
}

func open(path string) (*File, io.Writer, error) {
	f := &File{path: path}
	old, err := os.Stat(path)
	switch {
	case path == "-" || err == nil && isStdout(old):
		return f, os.Stdout, nil
	case errors.Is(err, fs.ErrNotExist) && path != "":
		err = f.openTemp(nil)
	case err != nil:
	case old.IsDir():
		err = errFolder
	case !fsmode.IsFile(old.Mode()) || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/"):
		f.handle, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	case old.Mode().Perm()&0o222 == 0:
		err = errReadOnly
	default:
		err = f.openTemp(old)
	}
	return f, f.handle, err
}

// isStdout catches /dev/stdout when the shell has pointed it at a file: replacing
// that file would lose what else is written there.
func isStdout(info fs.FileInfo) bool {
	stdout, err := os.Stdout.Stat()
	return err == nil && os.SameFile(info, stdout)
}

func (f *File) openTemp(old fs.FileInfo) (err error) {
	if f.target, err = followLinks(f.path); err != nil {
		return err
	}
	changing.RLock()
	defer changing.RUnlock()
	f.temp = beside(f.target, tempName())
	f.handle, err = os.OpenFile(f.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		return errNoFolder
	} else if err != nil {
		return err
	}
	drafts.Store(f, nil)
	if old != nil {
		_ = f.handle.Chmod(old.Mode().Perm()) // Some file systems have no permissions.
	}
	return nil
}

// followLinks differs from filepath.EvalSymlinks in that the end need not exist.
func followLinks(path string) (string, error) {
	for range maxLinks {
		next, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // It is not a link.
		}
		if !filepath.IsAbs(next) {
			next = beside(path, next)
		}
		path = next
	}
	return "", errLinks
}

// beside returns name in the folder of path. It does not clean the result, which would
// be wrong for ".." after a link.
func beside(path, name string) string {
	folder, _ := filepath.Split(path)
	return folder + name
}

// Name returns the path that the file was created with.
func (f *File) Name() string { return f.path }

// Write passes p on in whole buffers, copying only the ends of a long one. Linux
// takes a quarter less time over writes that start and end at round offsets.
func (f *File) Write(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	rest := min((f.buffer.Buffered()+len(p))%bufferSize, len(p))
	whole, err := f.buffer.Write(p[:len(p)-rest])
	if err != nil {
		return whole, err
	}
	n, err := f.buffer.Write(p[whole:])
	return whole + n, err
}

// WriteString is Write for a string.
func (f *File) WriteString(s string) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.buffer.WriteString(s)
}

// Flush passes on what is buffered, and returns the first error of any write.
func (f *File) Flush() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.buffer.Flush()
}

// Commit finishes the file and puts it in place. If that fails, it is discarded.
func (f *File) Commit() error { return Commit(f) }

// Discard removes the file unless it was committed, so it is safe to defer.
func (f *File) Discard() {
	if f.temp == "" && f.handle != nil {
		_ = f.handle.Close()
	}
	discard(f)
}

func (f *File) remove() {
	_ = f.handle.Close() // Windows does not remove an open file.
	_ = os.Remove(f.temp)
}

func (f *File) finish() error {
	err := f.Flush()
	if err == nil && f.compressor != nil {
		err = f.compressor.Close()
	}
	if err == nil && f.handle != nil {
		err = f.handle.Close()
	}
	return failure(f.path, err)
}

// Commit puts files that belong together in place: all of them, or none.
func Commit(files ...*File) error {
	defer profile.Begin(profile.Write).End()
	for _, f := range files {
		defer f.Discard()
	}
	for _, f := range files {
		if err := f.finish(); err != nil {
			return err
		}
	}
	if err := releaseInputs(files); err != nil {
		return err
	}
	changing.RLock()
	defer changing.RUnlock()
	moves := journal{disk: host{}}
	for i, f := range files {
		if f.temp == "" {
			continue
		}
		if err := moves.replace(f.temp, f.target, i == len(files)-1); err != nil {
			moves.undo()
			return failure(f.path, err)
		}
	}
	moves.keep()
	for _, f := range files {
		drafts.Delete(f)
	}
	return nil
}

// releaseInputs makes sure that no input changed while the files were made, and
// closes the inputs that the files replace.
func releaseInputs(files []*File) error {
	if err := input.CheckWatched(); err != nil {
		return err
	}
	for _, f := range files {
		if f.temp != "" {
			input.CloseWatched(f.target)
		}
	}
	return nil
}

// namedWriter times writes and gives their errors the output's name.
type namedWriter struct {
	w    io.Writer
	path string
}

func (w namedWriter) Write(p []byte) (int, error) {
	defer profile.Begin(profile.Write).End()
	n, err := w.w.Write(p)
	return n, failure(w.path, err)
}
