package blobfmt

import (
	"iter"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// Value is a place in a validated blob, read through the blob's own types.
// Each method is for the kinds that it names.
type Value struct {
	Type *Type
	At   int

	blob   *Blob
	schema *Schema
}

func (v Value) at(t *Type, at int) Value { return Value{t, at, v.blob, v.schema} }

// Bits returns the bits of a scalar.
func (v Value) Bits() uint64 {
	return cursor.Uint(v.blob.Data[v.At:v.At+v.Type.Size], v.blob.BigEndian)
}

// Field returns a field of a Struct or Map.
func (v Value) Field(i int) Value {
	field := &v.Type.Fields[i]
	return v.at(field.Type, v.At+field.Offset)
}

// Named returns a field that the Struct is known to have.
func (v Value) Named(name string) Value { return v.Field(indexOf(v.Type.Fields, name)) }

// Len returns the length of a String, Slice or Array.
func (v Value) Len() int {
	if v.Type.Kind == Array {
		return v.Type.Len
	}
	return int(v.blob.word(v.At + 4))
}

func (v Value) start() int {
	if v.Type.Kind == Array {
		return v.At
	}
	return v.At + int(int32(v.blob.word(v.At))) - v.Type.Kind.bias()
}

// Index returns an element of a String, Slice or Array.
func (v Value) Index(i int) Value { return v.at(v.Type.Elem, v.start()+i*v.Type.Elem.Size) }

// All yields the elements of a String, Slice or Array.
func (v Value) All() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := range v.Len() {
			if !yield(v.Index(i)) {
				return
			}
		}
	}
}

// Bytes returns all elements of a String, Slice or Array as they are stored.
func (v Value) Bytes() []byte { return v.blob.Data[v.start():][:v.Len()*v.Type.Elem.Size] }

// Target follows a Pointer or Any, unless it is nil.
func (v Value) Target() (target Value, ok bool) {
	if v.blob.word(v.At) == 0 {
		return Value{}, false
	}
	if v.Type.Kind == Any {
		return v.at(v.schema.types[v.blob.word(v.At+4)], v.start()), true
	}
	return v.at(v.Type.Elem, v.start()), true
}
