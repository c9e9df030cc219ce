// Package input finds and opens the files that users name. Package filekind tells
// what they hold.
package input

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/fsmode"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/codec"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/spool"
)

// File is an opened input. It is safe for concurrent reads, and one that is
// dropped without Close is released by the collector.
type File struct {
	name    string
	volume  Volume
	data    Sized
	stored  int64
	closers []io.Closer
	spool   *spool.Spool // nil unless the file is compressed
	stamps  []*stamp     // guarded by watched
	raw     bool         // opened for its bytes, whatever they are
	closed  atomic.Bool
}

// Open maps the file at path. Split parts are joined, whether path names the
// first part or the whole, and zstd is unwrapped. Errors name the file.
func Open(path string) (*File, error) { return Volume{}.Open(path) }

// New is [Open] for data that the caller has open, and must keep so.
func New(name string, data Sized) (*File, error) {
	f := &File{name: name}
	if err := f.unwrap(data); err != nil {
		_ = f.Close() // the first failure is the one to report
		return nil, err
	}
	return f, nil
}

// Open is [Open] on the volume.
func (v Volume) Open(path string) (*File, error) {
	defer profile.Begin(profile.Open).End()
	f := &File{name: path, volume: v}
	if err := f.open(); err != nil {
		_ = f.Close() // the first failure is the one to report
		return nil, err
	}
	return f, nil
}

// OpenRaw is [Open] for the bytes as they are on disk.
func OpenRaw(path string) (*File, error) {
	defer profile.Begin(profile.Open).End()
	f := &File{name: path, raw: true}
	whole, err := f.openPart(path)
	if err != nil {
		return nil, named(path, err)
	}
	f.data, f.stored = whole, whole.Size()
	return f, nil
}

func (f *File) open() error {
	paths, err := f.volume.partPaths(f.name)
	if err != nil {
		return err
	}
	parts := make([]Sized, len(paths))
	for i, path := range paths {
		if parts[i], err = f.openPart(path); err != nil {
			return named(path, err)
		}
	}
	return f.unwrap(Join(parts...))
}

// unwrap makes stored the file's content, decompressed if it is zstd.
func (f *File) unwrap(stored Sized) error {
	f.data, f.stored = stored, stored.Size()
	if !filekind.IsZstd(f.data, f.stored) {
		return nil
	}
	f.spool = Unwrap(codec.Zstd, f.data)
	size, err := Measure(codec.Zstd, f.spool, f.data, limits.Expansion(f.stored))
	f.data = io.NewSectionReader(f.spool, 0, size)
	return cursor.InFile(f.name, err)
}

// named puts a failure of the operating system in the form "path: cause".
func named(path string, err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return cursor.InFile(path, err)
}

// Name returns the path that was given to [Open].
func (f *File) Name() string { return f.name }

// Size returns the size of the content, joined and decompressed.
func (f *File) Size() int64 { return f.data.Size() }

// StoredSize returns the size on disk.
func (f *File) StoredSize() int64 { return f.stored }

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(p []byte, off int64) (int, error) {
	if f.closed.Load() {
		return 0, fs.ErrClosed
	}
	if off < 0 {
		return 0, fs.ErrInvalid
	}
	if off > f.Size() {
		return 0, io.EOF
	}
	return f.data.ReadAt(p, off)
}

// Identified implements [filekind.OnDisk]. A file that holds nothing for us, such
// as a log or this run's own output in the folder being read, is free to change.
func (f *File) Identified(kind filekind.Kind) {
	switch kind {
	case filekind.Unknown, filekind.Empty, filekind.YAML, filekind.GzipData, filekind.ZstdData:
		if !f.raw && !filekind.IsResource(BaseName(f.name)) {
			f.unwatch()
		}
	}
}

// IsClosed reports whether Close has been called.
func (f *File) IsClosed() bool { return f.closed.Load() }

// Close unmaps the file. No read may be under way, and later ones fail with
// [fs.ErrClosed]. It fails if the file was written to while it was open.
func (f *File) Close() error {
	if f.closed.Swap(true) {
		return nil
	}
	if f.spool != nil {
		f.spool.Release()
	}
	var err error
	for _, c := range f.closers {
		err = errors.Join(err, c.Close())
	}
	for _, s := range f.unwatch() {
		err = errors.Join(err, s.check())
	}
	return err
}

type part interface {
	Sized
	io.Closer
}

// standardInputError matches [fs.ErrNotExist], since the user named a file that is not there.
type standardInputError struct{}

func (standardInputError) Error() string {
	return "standard input cannot be read, as these formats need seeking; save it to a file and name that"
}

func (standardInputError) Unwrap() error { return fs.ErrNotExist }

// Stat is [os.Stat] for an input that the user named. It explains why - is none.
func Stat(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil && path == "-" {
		return nil, &fs.PathError{Op: "stat", Path: path, Err: standardInputError{}}
	}
	return info, err
}

// openPart opens one file on disk, which is closed with f.
func (f *File) openPart(path string) (Sized, error) {
	info, err := f.volume.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("is a folder, not a file")
	case !fsmode.IsFile(info.Mode()):
		return nil, errors.New("is a pipe or device; save it to a file first")
	}
	p, err := f.volume.mapOrOpen(path, info)
	if err != nil {
		return nil, err
	}
	f.closers = append(f.closers, p)
	if f.volume.FS == nil {
		f.watch(path, info)
	}
	return p, nil
}

func (v Volume) mapOrOpen(path string, info fs.FileInfo) (part, error) {
	if v.FS != nil {
		return v.openInFS(path, info.Size())
	}
	if m, err := openMapped(path); err == nil {
		return m, nil
	}
	// Some file systems cannot map, and a 32-bit process has no room for large files.
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return unmapped{file, info.Size()}, nil
}
