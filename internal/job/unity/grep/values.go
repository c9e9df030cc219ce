package grep

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/internal/unity/fieldpath"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// undecodedField stands for the bytes that no type tree describes, as it does in a diff.
const undecodedField = "@bytes"

// match is one place in an object that fits the pattern.
type match struct {
	field  string
	value  string // the number, or the text around the match
	line   int    // in a string of several lines, from 1; otherwise 0
	offset int64  // in an array of bytes, or for undecoded bytes in the object; otherwise -1
}

// search finds the matches in one object. It is a [typetree.Visitor].
type search struct {
	pattern *pattern
	found   func(match)

	path  fieldpath.Stack
	bytes *byteSearch // of the array that the walk is in
	words []uint64    // of the struct that the walk is in, which may be a GUID or a hash
}

// object searches the values, and then whatever bytes did not decode. It returns why they did not.
func (s *search) object(o *assets.Object) (undecoded bool, err error) {
	err = o.Value().Walk(s)
	if err == nil {
		return false, nil
	}
	data, openErr := o.Open()
	if openErr != nil {
		return false, openErr
	}
	var from int64
	if format, ok := errors.AsType[*assets.FormatError](err); ok && format.Offset > o.Offset && format.Offset <= o.Offset+o.Size {
		from = format.Offset - o.Offset
	}
	rest := &byteSearch{pattern: s.pattern, numbers: s.pattern.stored(o.File.BigEndian), offset: from}
	rest.found = func(offset int64, value string) { s.found(match{field: undecodedField, value: value, offset: offset}) }
	buffer := make([]byte, min(1+o.Size-from, pieceSize))
	if _, readErr := io.CopyBuffer(rest, io.NewSectionReader(data, from, o.Size-from), buffer); readErr != nil {
		err = &assets.FormatError{File: o.File.String(), Offset: o.Offset + from, Err: readErr}
	}
	rest.finish()
	return true, err
}

func (s *search) Begin(f *typetree.Field, _ int) bool {
	s.path.Enter(f)
	s.words = s.words[:0]
	if dump.IsBytes(f) {
		s.bytes = &byteSearch{pattern: s.pattern, found: func(offset int64, value string) {
			s.found(match{field: s.path.String(), value: value, offset: offset})
		}}
	}
	return true
}

func (s *search) End(f *typetree.Field) {
	if s.bytes != nil {
		s.bytes.finish()
		s.bytes = nil
	}
	if s.pattern.hex {
		if text := s.hexText(f); bytes.Contains([]byte(text), bytes.ToLower(s.pattern.literal)) {
			s.found(match{field: s.path.String(), value: text, offset: -1})
		}
	}
	s.path.Leave()
}

// hexText returns the GUID or hash that has just ended as Unity spells it, or else "".
func (s *search) hexText(f *typetree.Field) string {
	var hash typetree.Hash
	switch w := s.words; {
	case f.Type == "GUID" && len(w) == len(serialized.GUID{}):
		return serialized.GUID{uint32(w[0]), uint32(w[1]), uint32(w[2]), uint32(w[3])}.String()
	case f.Type == "Hash128" && len(w) == len(hash):
		for i := range hash {
			hash[i] = byte(w[i])
		}
		return hex.EncodeToString(hash[:])
	}
	return ""
}

func (s *search) Scalar(f *typetree.Field, bits uint64) {
	if s.pattern.hex {
		s.words = append(s.words, bits)
	}
	if s.pattern.equals(f.Kind, bits) {
		s.path.Enter(f)
		s.found(match{field: s.path.String(), value: spell(f.Kind, bits), offset: -1})
		s.path.Leave()
	}
}

func (s *search) Scalars(f *typetree.Field, first int, data []byte) {
	if s.bytes != nil {
		_, _ = s.bytes.Write(data) // cannot fail
		return
	}
	kind := f.Elem.Kind
	for i := first; s.pattern.isNumber() && len(data) > 0; i, data = i+1, data[kind.Size():] {
		if bits := kind.Bits(data); s.pattern.equals(kind, bits) {
			s.found(match{field: s.path.String() + "[" + strconv.Itoa(i) + "]", value: spell(kind, bits), offset: -1})
		}
	}
}

// Text gives one match for each line that has any.
func (s *search) Text(f *typetree.Field, text []byte) {
	s.path.Enter(f)
	defer s.path.Leave()
	for line, from := 1, 0; from == 0 || from < len(text); line++ {
		rest := text[from:]
		start, end := s.pattern.find(rest)
		if start < 0 {
			return
		}
		line += bytes.Count(rest[:start], []byte{'\n'})
		m := match{field: s.path.String(), value: excerpt(rest, start, end), offset: -1}
		lineEnd := bytes.IndexByte(rest[start:], '\n')
		if line > 1 || lineEnd >= 0 {
			m.line = line
		}
		s.found(m)
		if lineEnd < 0 {
			return
		}
		from += start + lineEnd + 1
	}
}

func spell(kind typetree.Kind, bits uint64) string {
	switch {
	case kind.IsFloat():
		return string(textfmt.AppendFloat(nil, kind.Float(bits), 8*kind.Size()))
	case kind.IsSigned():
		return strconv.FormatInt(int64(bits), 10)
	}
	return strconv.FormatUint(bits, 10)
}
