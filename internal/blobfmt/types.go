package blobfmt

import (
	"fmt"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Kind says how a type is laid out. The numbers are part of the format.
type Kind uint16

// The kinds. Those from 1 to 12 are the scalars, numbered as [typetree.Kind] numbers them.
const (
	Bool    Kind = 1
	Uint8   Kind = 4
	Float64 Kind = 12
	String  Kind = 13 // offset and length
	Slice   Kind = 14 // offset and count
	Struct  Kind = 15
	Pointer Kind = 16 // offset plus one
	Array   Kind = 17 // a fixed number of elements, inline
	Map     Kind = 18 // a struct of two slices of one length: sorted keys, and values
	Any     Kind = 19 // a pointer and the index of its target's type
)

// IsScalar reports whether k is a number or a boolean.
func (k Kind) IsScalar() bool { return k >= Bool && k <= Float64 }

// size returns the bytes that a kind takes, or zero if that depends on the type.
func (k Kind) size() int {
	switch {
	case k.IsScalar():
		return typetree.Kind(k).Size()
	case k == Pointer:
		return 4
	case k == String || k == Slice || k == Any:
		return 8
	}
	return 0
}

func (k Kind) align() int {
	if k.IsScalar() {
		return k.size()
	}
	return 4
}

// Type is one entry of a type table.
type Type struct {
	Kind   Kind
	Name   string // of a struct; it is for display and never compared
	Size   int
	Align  int
	Elem   *Type   // of a string, slice, pointer or array
	Len    int     // of an array
	Fields []Field // of a struct or map, in ascending order of offset

	index   int
	depth   int     // of inline nesting
	linked  bool    // holds offsets
	checked bool    // holds offsets or booleans
	watched []Field // the fields whose types are checked
}

// Field is a member of a struct.
type Field struct {
	Name   string
	Type   *Type
	Offset int
}

// Index returns the position of the type in its table.
func (t *Type) Index() int { return t.index }

// String describes the type for messages.
func (t *Type) String() string {
	switch t.Kind {
	case String:
		return "string"
	case Slice:
		return "slice"
	case Pointer, Any:
		return "pointer"
	case Array:
		return "array of " + strconv.Itoa(t.Len)
	case Map:
		return "map"
	case Struct:
		return "struct " + t.Name
	}
	return typetree.Kind(t.Kind).String()
}

// Schema is a type table. Its zero value is empty and ready for use.
type Schema struct {
	Root *Type

	types []*Type
	known map[string]*Type
}

// Add appends a type whose inline parts have been added. The target of a slice
// or pointer may be set later, which is how a type comes to refer to itself.
func (s *Schema) Add(t *Type) *Type {
	if size := t.Kind.size(); size > 0 {
		t.Size, t.Align = size, t.Kind.align()
		t.linked = !t.Kind.IsScalar()
		t.checked = t.linked || t.Kind == Bool
	}
	if t.Kind == Array {
		t.inherit(t.Elem)
	}
	for _, field := range t.Fields {
		t.inherit(field.Type)
		if field.Type.checked {
			t.watched = append(t.watched, field)
		}
	}
	t.index = len(s.types)
	s.types = append(s.types, t)
	return t
}

func (t *Type) inherit(part *Type) {
	t.depth = max(t.depth, part.depth+1)
	if t.Size > 0 {
		t.linked = t.linked || part.linked
		t.checked = t.checked || part.checked
	}
}

// Of returns the table's one type of a scalar kind, String or Any, or with
// elem, its one Slice of or Pointer to that type.
func (s *Schema) Of(kind Kind, elem *Type) *Type {
	if kind == String {
		elem = s.Of(Uint8, nil)
	}
	key := strconv.Itoa(int(kind))
	if elem != nil {
		key += " " + strconv.Itoa(elem.index)
	}
	return s.intern(key, &Type{Kind: kind, Elem: elem})
}

// StructOf returns the table's one struct of that name and those fields, which
// it places at their natural alignment.
func (s *Schema) StructOf(name string, fields ...Field) *Type {
	t := &Type{Kind: Struct, Name: name, Align: 1, Fields: fields}
	key := strconv.AppendQuote(nil, name)
	for i, field := range fields {
		fields[i].Offset = AlignUp(t.Size, field.Type.Align)
		t.Size = fields[i].Offset + field.Type.Size
		t.Align = max(t.Align, field.Type.Align)
		key = fmt.Appendf(key, "%q%d", field.Name, field.Type.index)
	}
	t.Size = AlignUp(t.Size, t.Align)
	return s.intern(string(key), t)
}

func (s *Schema) intern(key string, t *Type) *Type {
	if known := s.known[key]; known != nil {
		return known
	}
	if s.known == nil {
		s.known = map[string]*Type{}
	}
	s.known[key] = s.Add(t)
	return t
}

// Align returns the alignment that the first byte of a blob of these types needs.
func (s *Schema) Align() int {
	align := blockAlign
	for _, t := range s.types {
		align = max(align, t.Align)
	}
	return align
}

// AlignUp returns the first multiple of align, a power of two, that is not below n.
func AlignUp(n, align int) int { return n + cursor.Padding(int64(n), align) }
