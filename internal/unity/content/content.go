// Package content reads the Unity classes that stand for an ordinary file:
// pictures, sounds, meshes, text, fonts and video.
// It goes by field name, through whatever type
// tree an object has, and leaves the decoding to the packages of internal/media.
//
// Not every error is damage: see package mediaerr.
package content

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// fields reads values and keeps the first error, so that a reader checks once.
type fields struct{ err error }

func keep[T any](f *fields, read func() (T, error)) T {
	v, err := read()
	f.err = cmp.Or(f.err, err)
	return v
}

func (f *fields) int(v typetree.Value) int64                { return keep(f, v.Int) }
func (f *fields) float(v typetree.Value) float64            { return keep(f, v.Float) }
func (f *fields) text(v typetree.Value) string              { return keep(f, v.Text) }
func (f *fields) bytes(v typetree.Value) []byte             { return keep(f, v.Bytes) }
func (f *fields) pointer(v typetree.Value) typetree.Pointer { return keep(f, v.Pointer) }

// exists tells a field that this version of Unity has, readable or not, from one that it lacks.
func exists(v typetree.Value) bool { return !errors.Is(v.Err(), typetree.ErrNoField) }

// inline returns a reader of a string or an array of bytes, and reads none of it.
func inline(o *assets.Object, v typetree.Value) (*io.SectionReader, error) {
	const countSize = 4
	size, err := v.Len()
	if err != nil {
		return nil, err
	}
	if v.Offset()+countSize+int64(size) > o.Size {
		return nil, fmt.Errorf("%s claims %d bytes, in an object of %d", v.Layout().Name, size, o.Size)
	}
	stored, err := o.Open()
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(stored, v.Offset()+countSize, int64(size)), nil
}

// payload returns a reader of the bytes in the named field or, if there are none,
// of those that the object streams from a .resS or .resource file.
func payload(o *assets.Object, field string) (*io.SectionReader, error) {
	if v := o.Field(field); exists(v) {
		if data, err := inline(o, v); err != nil || data.Size() > 0 {
			return data, err
		}
	}
	return streamed(o)
}

func streamed(o *assets.Object) (*io.SectionReader, error) {
	streams, err := o.Streams()
	if err != nil {
		return nil, err
	}
	if len(streams) == 0 {
		return nil, mediaerr.ErrEmpty
	}
	return streams[0].Open()
}
