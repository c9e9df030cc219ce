package diff

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/internal/job/unity/label"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// side turns the objects of one file into values for package base/diff.
type side struct {
	*assets.File
	targets []target // by FileID
}

// target is a file that pointers lead into.
type target struct {
	name   string // as this side calls it
	newKey string // as the new build calls it
	moves  map[int64]int64
}

func newSide(file *assets.File) *side {
	s := &side{File: file, targets: []target{{name: file.Name, newKey: locate.Key(file.Name)}}}
	for _, external := range file.Tables.Externals {
		t := target{name: external.GUID.String(), newKey: locate.ExternalKey(external)}
		if external.Path != "" {
			t.name = path.Base(external.Path)
		}
		s.targets = append(s.targets, t)
	}
	return s
}

// forward makes an old side's pointers lead to where their targets are now.
func (s *side) forward(own *link, all links) {
	for i := range s.targets {
		l, found := own, true
		if i > 0 {
			l, found = all.Find(s.targets[i].newKey, own.location)
		}
		if found {
			s.targets[i].newKey, s.targets[i].moves = l.newKey, l.moves
		}
	}
}

func (s *side) target(fileID int32) target {
	if fileID < 0 || int(fileID) >= len(s.targets) {
		name := fmt.Sprintf("unlisted file %d", fileID)
		return target{name: name, newKey: name}
	}
	return s.targets[fileID]
}

// destination is an object of the new build.
type destination struct {
	file    string
	id      int64
	removed bool // id is then the old one
}

func (s *side) destination(p typetree.Pointer) destination {
	t := s.target(p.FileID)
	switch id, moved := t.moves[p.PathID]; {
	case !moved:
		return destination{t.newKey, p.PathID, false}
	case id == gone:
		return destination{t.newKey, p.PathID, true}
	default:
		return destination{t.newKey, id, false}
	}
}

func (s *side) pointer(p typetree.Pointer) diff.Value {
	if p.IsNull() {
		return diff.Null()
	}
	to := s.destination(p)
	return diff.LazyRef(fmt.Sprint(to), func() diff.Value {
		name := s.label(p, to)
		return diff.Ref("", name,
			member("m_FileID", diff.Int(int64(p.FileID))), member("m_PathID", diff.Int(p.PathID)), member("@target", diff.Text(name)))
	})
}

// label names a pointer's target, which may open the file beside this one.
func (s *side) label(p typetree.Pointer, to destination) string {
	name := "#" + strconv.FormatInt(p.PathID, 10)
	o, err := s.Resolve(p)
	if err == nil {
		name = label.Short(o)
	}
	if p.FileID != 0 {
		name += " in " + s.target(p.FileID).name
	}
	if err != nil && to.id != p.PathID {
		name += fmt.Sprintf(", which is now #%d", to.id)
	}
	return name
}

func member(name string, value diff.Value) diff.Member { return diff.Member{Name: name, Value: value} }

// object describes a whole object, with streams in place of the fields that point at them.
func (s *side) object(o *assets.Object, data []byte, streams map[string]diff.Value) (diff.Value, error) {
	plan, err := o.Plan()
	if err != nil {
		return diff.Value{}, err
	}
	root := plan.Open(typetree.Source{Data: data, BigEndian: s.BigEndian, File: s.String(), Offset: o.Offset})
	// Once Size or Walk has checked the whole, no part of it can fail.
	err = root.Walk(nil)
	if o.TreeOrigin().Partial || errors.Is(err, typesource.ErrShortTree) {
		known, err := root.Size()
		if err != nil {
			return diff.Value{}, err
		}
		return diff.Struct(append(s.fields(root), member(bytesField, diff.Bytes(data[known:])))...), nil
	}
	if err != nil {
		return diff.Value{}, err
	}
	if root.Kind() != typetree.Struct {
		return s.value(root), nil
	}
	fields := s.fields(root)
	for i, field := range fields {
		if stream, ok := streams[field.Name]; ok {
			fields[i].Value = stream
		}
	}
	return diff.Struct(fields...), nil
}

func (s *side) fields(v typetree.Value) []diff.Member {
	fields := make([]diff.Member, 0, len(v.Layout().Fields))
	for field := range v.All() {
		if field.Err() == nil {
			fields = append(fields, member(field.Layout().Name, s.value(field)))
		}
	}
	return fields
}

func (s *side) value(v typetree.Value) diff.Value {
	switch v.Kind() {
	case typetree.String:
		text, _ := v.Text()
		return diff.Text(text)
	case typetree.Array:
		return s.array(v)
	case typetree.Struct:
		return s.structure(v)
	default:
		bits, _ := v.Bits()
		return scalar(v.Kind(), bits)
	}
}

func scalar(kind typetree.Kind, bits uint64) diff.Value {
	switch {
	case kind == typetree.Bool && bits <= 1:
		return diff.Bool(bits == 1)
	case kind == typetree.Float32:
		return diff.Float32Bits(uint32(bits))
	case kind == typetree.Float64:
		return diff.Float64Bits(bits)
	case kind.IsSigned():
		return diff.Int(int64(bits))
	}
	return diff.Uint(bits)
}

// structure keeps pointers, hashes and GUIDs whole, as they change whole.
func (s *side) structure(v typetree.Value) diff.Value {
	f := v.Layout()
	if f.Node.IsPointer() {
		if p, err := v.Pointer(); err == nil {
			return s.pointer(p)
		}
	}
	var guid serialized.GUID
	var hash typetree.Hash
	switch {
	case f.Type == "Hash128" && readWords(v, hash[:], typetree.Uint8):
		return diff.Text(hash.String())
	case f.Type == "GUID" && readWords(v, guid[:], typetree.Uint32):
		return diff.Text(guid.String())
	}
	return diff.Struct(s.fields(v)...)
}

// readWords reads a struct into words, if it has that many fields of that kind.
func readWords[W uint8 | uint32](v typetree.Value, words []W, kind typetree.Kind) bool {
	fields := slices.Collect(v.All())
	if len(fields) != len(words) {
		return false
	}
	for i, field := range fields {
		if field.Kind() != kind {
			return false
		}
		bits, _ := field.Bits()
		words[i] = W(bits)
	}
	return true
}

func (s *side) array(v typetree.Value) diff.Value {
	f := v.Layout()
	if f.Elem.Kind.IsScalar() && !f.Elem.Aligned {
		return s.scalars(v)
	}
	if f.Type != "map" && hasOneSize(f.Elem) {
		n, _ := v.Len()
		return diff.LazyList(n, func(i int) diff.Value { return s.value(v.Index(i)) })
	}
	elements := slices.Collect(v.All())
	// A pointer's label changes with its target's ID, so it cannot be a key.
	if f.Type != "map" || len(f.Elem.Fields) != 2 || hasPointers(f.Elem.Fields[0]) {
		return diff.LazyList(len(elements), func(i int) diff.Value { return s.value(elements[i]) })
	}
	entries := make([]diff.Entry, 0, len(elements))
	for _, element := range elements {
		if pair := s.fields(element); len(pair) == 2 {
			entries = append(entries, diff.Entry{Key: pair[0].Value, Value: pair[1].Value})
		}
	}
	return diff.Map(entries...)
}

func (s *side) scalars(v typetree.Value) diff.Value {
	const countSize = 4
	kind := v.Layout().Elem.Kind
	n, _ := v.Len()
	raw, _ := v.Raw()
	size := kind.Size()
	data := raw[countSize:][:n*size]
	if dump.IsBytes(v.Layout()) {
		return diff.Bytes(data)
	}
	if s.BigEndian {
		data = slices.Clone(data)
		for element := range slices.Chunk(data, size) {
			slices.Reverse(element)
		}
	}
	return diff.LazyList(n, func(i int) diff.Value { return scalar(kind, kind.Bits(data[i*size:])) })
}

// hasOneSize reports whether an element can be reached without reading those before it.
func hasOneSize(f *typetree.Field) bool {
	return !f.Aligned && f.Role == typetree.Ordinary && (f.Kind.IsScalar() ||
		f.Kind == typetree.Struct && !slices.ContainsFunc(f.Fields, func(part *typetree.Field) bool { return !hasOneSize(part) }))
}

func hasPointers(f *typetree.Field) bool {
	return f.Node.IsPointer() || f.Role != typetree.Ordinary ||
		f.Elem != nil && hasPointers(f.Elem) || slices.ContainsFunc(f.Fields, hasPointers)
}
