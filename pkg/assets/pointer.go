package assets

import (
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/pkg/typetree"
)

// DanglingError reports a pointer or a stream that leads to nothing.
type DanglingError struct {
	From   string // the file that holds the pointer
	File   string // the file that it names, as stored; a GUID if it gives no path
	PathID int64  // the object that File lacks; zero when File itself is missing
}

func (e *DanglingError) Error() string {
	if e.PathID != 0 {
		return fmt.Sprintf("%s: points at object %d, which %s lacks", e.From, e.PathID, e.File)
	}
	return fmt.Sprintf("%s: needs the file %s, which is missing", e.From, e.File)
}

// ErrNullPointer is the error for following a pointer that refers to nothing.
var ErrNullPointer = errors.New("null pointer")

// Follow returns the object that the pointer at a field path refers to.
func (o *Object) Follow(path string) (*Object, error) {
	pointer, err := o.Field(path).Pointer()
	if err != nil {
		return nil, err
	}
	return o.File.Resolve(pointer)
}

// Resolve returns the object that a pointer stored in this file refers to,
// opening its file if need be. See [File.External] for where that is looked for.
func (f *File) Resolve(p typetree.Pointer) (*Object, error) {
	if p.IsNull() {
		return nil, ErrNullPointer
	}
	target, err := f.External(p.FileID)
	if err != nil {
		return nil, err
	}
	object := target.Object(p.PathID)
	if object == nil {
		return nil, &DanglingError{From: f.String(), File: target.Name, PathID: p.PathID}
	}
	return object, nil
}

// External returns the file that a pointer's FileID stands for. Ignoring letter
// case, it looks in the same container, then beside the input, then in the other
// packages of an Android app, then in the rest of the build and its search path,
// nearest folder first. A content directory's .cfid is looked up in its manifest.
func (f *File) External(fileID int32) (*File, error) {
	if fileID == 0 {
		return f, nil
	}
	if fileID < 0 || int(fileID) > len(f.Tables.Externals) {
		return nil, fmt.Errorf("%s: a pointer names external file %d of %d", f, fileID, len(f.Tables.Externals))
	}
	return once(&f.targets, fileID, func() (*File, error) {
		external := f.Tables.Externals[fileID-1]
		if external.Path == "" {
			return nil, &DanglingError{From: f.String(), File: external.GUID.String()}
		}
		return f.Sibling(external.Path)
	})
}

// Sibling returns the serialized file of a name, such as level0, that belongs to the
// same build. It is looked for as by [File.External].
func (f *File) Sibling(name string) (*File, error) {
	m, err := f.member.locate(name)
	if err != nil {
		return nil, err
	}
	return m.file()
}
