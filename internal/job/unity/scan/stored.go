package scan

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Stored holds the bytes of one object after another, in a buffer that it reuses.
// A huge object stays in its file, so check [Stored.Err] after reading it.
type Stored struct {
	Data []byte // empty for a huge object

	object *assets.Object
	huge   *io.SectionReader
	err    error
}

// Load turns to another object. What came from the last one is no longer valid.
func (s *Stored) Load(o *assets.Object) error {
	if s.object == o {
		return s.err
	}
	*s = Stored{Data: s.Data[:0], object: o}
	section, err := o.Open()
	switch {
	case err != nil:
		s.err = err
	case o.Size > limits.LoadedObject:
		s.huge = section
	default:
		s.Data = slices.Grow(s.Data, int(o.Size))[:o.Size]
		s.fail(cursor.ReadFull(section, s.Data, 0))
	}
	return s.err
}

func (s *Stored) fail(err error) {
	if err != nil {
		s.err = cmp.Or[error](s.err, &cursor.Error{File: s.object.File.String(), Offset: s.object.Offset, Err: err})
	}
}

// Err returns the first failure to read the object.
func (s *Stored) Err() error { return s.err }

// IsHuge reports whether the object was left in its file.
func (s *Stored) IsHuge() bool { return s.huge != nil }

// Size returns the object's size.
func (s *Stored) Size() int64 { return s.object.Size }

// ReadAt implements [io.ReaderAt].
func (s *Stored) ReadAt(p []byte, offset int64) (int, error) {
	if s.huge == nil {
		return bytes.NewReader(s.Data).ReadAt(p, offset)
	}
	if err := cursor.ReadFull(s.huge, p, offset); err != nil {
		s.fail(err)
		return 0, err
	}
	return len(p), nil
}

// Value returns a view of the object.
func (s *Stored) Value(plan *typetree.Plan) typetree.Value {
	file := s.object.File
	source := typetree.Source{Data: s.Data, BigEndian: file.BigEndian, File: file.String(), Offset: s.object.Offset}
	if s.huge != nil {
		source.Reader = io.NewSectionReader(s, 0, s.Size())
	}
	return plan.Open(source)
}
