// Package input opens the files that users name and tells what they hold.
package input

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/files/spool"
)

// File is an opened input. It is safe for concurrent reads, and one that is
// dropped without Close is released by the collector.
type File struct {
	name    string
	data    Sized
	stored  int64
	closers []io.Closer
	spool   *spool.Spool // nil unless the file is compressed
}

// Open maps the file at path. Split parts are joined, whether path names the
// first part or the whole, and zstd is unwrapped. Errors name the file.
func Open(path string) (*File, error) {
	defer profile.Begin(profile.Open).End()
	f := &File{name: path}
	if err := f.open(); err != nil {
		_ = f.Close() // the first failure is the one to report
		return nil, err
	}
	return f, nil
}

// OpenRaw is [Open] for the bytes as they are on disk.
func OpenRaw(path string) (*File, error) {
	defer profile.Begin(profile.Open).End()
	whole, err := openPart(path)
	if err != nil {
		return nil, named(path, err)
	}
	return &File{name: path, data: whole, stored: whole.Size(), closers: []io.Closer{whole}}, nil
}

func (f *File) open() error {
	paths, err := partPaths(f.name)
	if err != nil {
		return err
	}
	parts := make([]Sized, len(paths))
	for i, path := range paths {
		part, err := openPart(path)
		if err != nil {
			return named(path, err)
		}
		parts[i], f.closers = part, append(f.closers, part)
	}
	f.data = Join(parts...)
	f.stored = f.data.Size()
	if !isZstd(head(f.data, f.stored, 4)) {
		return nil
	}
	f.spool = Zstd.Spool(f.data, f.stored)
	size, err := Zstd.Measure(f.spool, f.data, limits.Expansion(f.stored))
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
	if off < 0 {
		return 0, fs.ErrInvalid
	}
	if off > f.Size() {
		return 0, io.EOF
	}
	return f.data.ReadAt(p, off)
}

// Close unmaps the file. No read may be under way.
func (f *File) Close() error {
	if f.spool != nil {
		f.spool.Release()
	}
	var err error
	for _, c := range f.closers {
		err = errors.Join(err, c.Close())
	}
	f.closers = nil
	return err
}

type part interface {
	Sized
	io.Closer
}

func openPart(path string) (part, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("is a pipe or device; save it to a file first")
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
