package blob

import (
	"errors"
	"io/fs"
	"os"
	"reflect"

	"github.com/edsrzf/mmap-go"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/fsmode"
	"github.com/assetlens/assetlens/internal/blobfmt"
)

// File is a blob that is read straight from a mapped file.
type File[View any] struct {
	root    *View
	mapping mmap.MMap // nil if the root lies in a copy
}

// Open maps the file at path and validates it as [Load] does.
//
// The file must not be changed or cut while it is open; replace it by renaming.
// If others can write to it, read it into memory and use [Load].
func Open[View any](path string) (*File[View], error) {
	return open[View](path, true)
}

// OpenUnchecked is [Open] in constant time, with the risks of [LoadUnchecked].
func OpenUnchecked[View any](path string) (*File[View], error) {
	return open[View](path, false)
}

func open[View any](path string, validate bool) (*File[View], error) {
	mapping, err := mapFile(path)
	if err != nil {
		return nil, err
	}
	b, err := prepare(reflect.TypeFor[View](), mapping, validate)
	if err != nil {
		_ = mapping.Unmap() // the first failure is the one to report
		return nil, cursor.InFile(path, err)
	}
	f := &File[View]{root: cast[View](b.Data[b.RootAt:])}
	if &b.Data[0] != &mapping[0] {
		return f, mapping.Unmap()
	}
	f.mapping = mapping
	return f, nil
}

func mapFile(path string) (mmap.MMap, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !fsmode.IsFile(info.Mode()):
		return nil, cursor.InFile(path, errors.New("not a regular file"))
	case info.Size() == 0:
		return nil, &FormatError{File: path, Err: errors.New("not a blob: the file is empty")}
	case info.Size() > blobfmt.MaxSize:
		return nil, &FormatError{File: path, Err: errors.New("not a blob: the file has 2 GiB or more")}
	}
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "mmap", Path: path, Err: err}
	}
	return mapping, nil
}

// Root returns the view, or nil once the file is closed.
func (f *File[View]) Root() *View { return f.root }

// Mapped reports whether the view lies in the file rather than in a copy, for
// which [Load] gives the reasons.
func (f *File[View]) Mapped() bool { return f.mapping != nil }

// Close unmaps the file. Every pointer, slice and string from the view is then
// invalid. The collector cannot see them, so it never closes a File.
func (f *File[View]) Close() error {
	mapping := f.mapping
	f.root, f.mapping = nil, nil
	if mapping == nil {
		return nil
	}
	return mapping.Unmap()
}
