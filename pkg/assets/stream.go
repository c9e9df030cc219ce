package assets

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Stream is a range of a .resS or .resource file that belongs to an object: a
// texture's pixels, a mesh's vertices, a sound or a video.
type Stream struct {
	Field        string // the field that points at it, such as m_StreamData
	Path         string // as stored
	Offset, Size int64

	owner *member
}

// streamFields returns the names of the path, offset and size in a field that points at a stream.
func streamFields(f *typetree.Field) (path, offset, size string, ok bool) {
	switch f.Type {
	case "StreamingInfo":
		return "path", "offset", "size", true
	case "StreamedResource":
		return "m_Source", "m_Offset", "m_Size", true
	}
	return "", "", "", false
}

// Streams returns the ranges that the object streams. Most objects have none,
// and then nothing of the object is read.
func (o *Object) Streams() ([]Stream, error) {
	plan, err := o.Plan()
	if err != nil {
		return nil, err
	}
	var streams []Stream
	for _, f := range plan.Root.Fields {
		pathName, offsetName, sizeName, ok := streamFields(f)
		if !ok {
			continue
		}
		value := o.Field(f.Name)
		path, pathErr := value.Field(pathName).Text()
		offset, offsetErr := value.Field(offsetName).Int()
		size, sizeErr := value.Field(sizeName).Int()
		if err := cmp.Or(pathErr, offsetErr, sizeErr); err != nil {
			return nil, err
		}
		if path != "" && size != 0 {
			streams = append(streams, Stream{f.Name, path, offset, size, o.File.member})
		}
	}
	return streams, nil
}

// Stream returns the range that an object of f would stream if it stored these values.
func (f *File) Stream(path string, offset, size int64) Stream {
	return Stream{Path: path, Offset: offset, Size: size, owner: f.member}
}

// StreamedBytes returns the bytes of the object's streams, or nil if it has none.
func (o *Object) StreamedBytes() ([]byte, error) {
	streams, err := o.Streams()
	if err != nil {
		return nil, err
	}
	var all []byte
	for _, s := range streams {
		m, section, err := s.open()
		if err != nil {
			return nil, err
		}
		data, err := m.readAll(section)
		if err != nil || len(streams) == 1 {
			return data, err
		}
		all = append(all, data...)
	}
	return all, nil
}

// Open returns a reader of the range. Its file is looked for as by [File.External].
func (s Stream) Open() (*io.SectionReader, error) {
	_, section, err := s.open()
	return section, err
}

func (s Stream) open() (*member, *io.SectionReader, error) {
	if s.owner == nil {
		return nil, nil, errors.New("the stream does not come from Object.Streams")
	}
	m, err := s.owner.locate(s.Path)
	if err != nil {
		return nil, nil, err
	}
	if s.Offset < 0 || s.Size < 0 || s.Size > m.size-s.Offset {
		cause := fmt.Errorf("stream of %d bytes lies outside the file of %d: %w", s.Size, m.size, io.ErrUnexpectedEOF)
		return nil, nil, &FormatError{File: m.String(), Offset: s.Offset, Err: cause}
	}
	// The checksum of a bundle in an app is left to File.Check, so that one bad byte spoils few streams.
	if entry, ok := m.data.(*bundle.Entry); ok && entry.Bundle().Signature == "zip" && m.verify != nil {
		return m, io.NewSectionReader(verified{m}, s.Offset, s.Size), nil
	}
	return m, io.NewSectionReader(m.data, s.Offset, s.Size), nil
}

// verified reads a file of a zip archive only if it has the right checksum, which reading a part does not test.
type verified struct{ member *member }

func (v verified) ReadAt(p []byte, off int64) (int, error) {
	if err := v.member.verify(); err != nil {
		return 0, err
	}
	return v.member.data.ReadAt(p, off)
}
