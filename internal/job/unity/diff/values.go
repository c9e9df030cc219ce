package diff

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/internal/job/unity/label"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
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
	id     uint64 // the hash of newKey
	moves  moves
}

func newTarget(name, newKey string, moves moves) target {
	return target{name, newKey, xxh3.HashString(newKey), moves}
}

func newSide(file *assets.File) *side {
	s := &side{File: file, targets: []target{newTarget(file.Name, locate.Key(file.Name), nil)}}
	for _, external := range file.Tables.Externals {
		name := external.GUID.String()
		if external.Path != "" {
			name = path.Base(external.Path)
		}
		s.targets = append(s.targets, newTarget(name, locate.ExternalKey(external), nil))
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
			s.targets[i] = newTarget(s.targets[i].name, l.newKey, l.moves)
		}
	}
}

func (s *side) target(fileID int32) *target {
	if fileID < 0 || int(fileID) >= len(s.targets) {
		name := fmt.Sprintf("unlisted file %d", fileID)
		return new(newTarget(name, name, nil))
	}
	return &s.targets[fileID]
}

// destination is an object of the new build.
type destination struct {
	file uint64 // the target's id, inverted if the object was removed
	id   int64  // the old one if it was removed
}

func (s *side) destination(p typetree.Pointer) destination {
	t := s.target(p.FileID)
	id, moved := t.moves.find(p.PathID)
	if moved && id == gone {
		return destination{^t.id, p.PathID}
	}
	return destination{t.id, id}
}

func (d destination) hash() uint64 { return hashWords(d.file, uint64(d.id)) }

func hashWords(words ...uint64) uint64 {
	data := make([]byte, 0, 64)
	for _, word := range words {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	return xxh3.Hash(data)
}

func (s *side) pointer(p typetree.Pointer) diff.Value {
	if p.IsNull() {
		return diff.Null()
	}
	to := s.destination(p)
	return diff.LazyRef(to.hash(), func() diff.Value {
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

// decoder makes the values of one object.
type decoder struct {
	*side
	stored *scan.Stored
}

// object describes a whole object, with streams in place of the fields that point at them.
func (s decoder) object(o *assets.Object, streams map[string]diff.Value) (diff.Value, error) {
	plan, err := o.Plan()
	if err != nil {
		return diff.Value{}, err
	}
	root := s.stored.Value(plan)
	// Once Size or Walk has checked the whole, only reading can fail, and stored notes that.
	err = root.Walk(nil)
	if o.TreeOrigin().Partial || errors.Is(err, typesource.ErrShortTree) {
		known, err := root.Size()
		if err != nil {
			return diff.Value{}, err
		}
		return diff.Struct(append(s.fields(root), member(bytesField, s.bytes(known, o.Size-known)))...), nil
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

// bytes returns a part of the object. It loads no long part of a huge one.
func (s decoder) bytes(offset, size int64) diff.Value {
	if !s.stored.IsHuge() {
		return diff.Bytes(s.stored.Data[offset:][:size])
	}
	if size <= smallObject {
		data, _ := cursor.ReadN(s.stored, offset, size)
		return diff.Bytes(data)
	}
	section := io.NewSectionReader(s.stored, offset, size)
	hash, _ := scan.Hash(section)
	return diff.Section(section, hash)
}

func (s decoder) fields(v typetree.Value) []diff.Member {
	fields := make([]diff.Member, 0, len(v.Layout().Fields))
	for field := range v.All() {
		if field.Err() == nil {
			fields = append(fields, member(field.Layout().Name, s.value(field)))
		}
	}
	return fields
}

func (s decoder) value(v typetree.Value) diff.Value {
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
func (s decoder) structure(v typetree.Value) diff.Value {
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

func (s decoder) array(v typetree.Value) diff.Value {
	f := v.Layout()
	if f.Elem.Kind.IsScalar() && !f.Elem.Aligned {
		return s.scalars(v)
	}
	if f.Type != "map" && hasOneSize(f.Elem) {
		if s.stored.IsHuge() { // each Index would read the file twice
			raw, _ := v.Raw()
			v = (&typetree.Plan{Root: f}).Open(typetree.Source{Data: raw, BigEndian: s.BigEndian})
		}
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

func (s decoder) scalars(v typetree.Value) diff.Value {
	const countSize = 4
	kind := v.Layout().Elem.Kind
	n, _ := v.Len()
	if dump.IsBytes(v.Layout()) {
		return s.bytes(v.Offset()+countSize, int64(n))
	}
	raw, err := v.Raw()
	if err != nil {
		return diff.List()
	}
	size := kind.Size()
	data := raw[countSize:][:n*size]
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
