// Package prop loads and saves the properties of Unreal objects, tagged or
// unversioned, as a tree of values.
//
// Tags follow FPropertyTag, unversioned properties FUnversionedHeader, and a native
// struct X the engine's FX::Serialize.
//
// Whatever loads saves back to the same bytes. A tagged value that does not fit
// its type exactly is kept as [Raw].
package prop

import (
	"math"
	"slices"
	"strconv"

	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Kind says which fields of a [Value] hold it.
type Kind uint8

// The kinds.
const (
	None    Kind = iota // an empty optional; saved as any other type, that type's zero
	Bool                // Bits
	Int                 // Bits
	Uint                // Bits
	Float32             // Bits
	Float64             // Bits
	String              // Text; also a GUID or a soft path
	Name                // Text; also a member of an enum
	Object              // Bits, a wire.Index
	Bytes               // Text, an array of bytes
	Raw                 // Text, bytes that were not decoded
	List                // Items
	Record              // Items with labels: a struct that has its own layout
	Struct              // Fields
	Literal             // a scalar of [Env.Sources] that takes its type when saved
)

// Value is the value of a property or a part of one.
type Value struct {
	Kind Kind
	Form wire.Form // how a string or a container was stored

	// Source is the place in [Env.Sources] that the value came from, counted from one.
	Source int32

	Label  string // within a Record
	Bits   uint64
	Text   string
	Items  []Value
	Fields []Property
}

// Property is a named value.
type Property struct {
	Name  wire.Name
	Type  Type
	Index int32 // within a static array
	Value Value

	tag tag
}

// New returns a property that was not loaded from a file.
func New(name string, t Type, v Value) Property {
	return Property{Name: wire.Name{Text: name}, Type: t, Value: v}
}

// Label returns the property's name, with its index unless that is zero.
func (p *Property) Label() string {
	if p.Index == 0 {
		return p.Name.Text
	}
	return p.Name.Text + "[" + strconv.Itoa(int(p.Index)) + "]"
}

// Find returns the first property of that name, or nil.
func Find(list []Property, name string) *Property {
	for i := range list {
		if list[i].Name.Text == name {
			return &list[i]
		}
	}
	return nil
}

// IntValue returns a signed integer.
func IntValue(n int64) Value { return Value{Kind: Int, Bits: uint64(n)} }

// BoolValue returns a boolean.
func BoolValue(b bool) Value {
	if b {
		return Value{Kind: Bool, Bits: 1}
	}
	return Value{Kind: Bool}
}

// FloatValue returns a float, which may be saved at either width.
func FloatValue(f float64) Value { return Value{Kind: Float64, Bits: math.Float64bits(f)} }

// StringValue returns text, which may be saved as a string, a name, a GUID or a soft path.
func StringValue(s string) Value { return Value{Kind: String, Text: s} }

// ObjectValue returns a reference.
func ObjectValue(i wire.Index) Value { return Value{Kind: Object, Bits: uint64(i)} }

// Index returns the reference in an Object.
func (v *Value) Index() wire.Index { return wire.Index(v.Bits) }

// Float returns the number in a Float32 or a Float64.
func (v *Value) Float() float64 {
	if v.Kind == Float32 {
		return float64(math.Float32frombits(uint32(v.Bits)))
	}
	return math.Float64frombits(v.Bits)
}

// FloatBits returns the width of a Float32 or a Float64.
func (v *Value) FloatBits() int {
	if v.Kind == Float32 {
		return 32
	}
	return 64
}

// Member returns the member of a Record that has the label, or nil.
func (v *Value) Member(label string) *Value {
	for i := range v.Items {
		if v.Items[i].Label == label {
			return &v.Items[i]
		}
	}
	return nil
}

// Walk calls visit for v and every value inside it, and skips the inside of those for which it returns false.
func (v *Value) Walk(visit func(*Value) bool) {
	if !visit(v) {
		return
	}
	switch v.Kind {
	case List, Record:
		for i := range v.Items {
			v.Items[i].Walk(visit)
		}
	case Struct:
		for i := range v.Fields {
			v.Fields[i].Value.Walk(visit)
		}
	}
}

// Equal reports whether two values mean the same, however each is stored.
func Equal(a, b *Value) bool {
	if a.Kind != b.Kind {
		return false
	}
	switch a.Kind {
	case String, Name, Bytes, Raw:
		return a.Text == b.Text
	case List, Record:
		return slices.EqualFunc(a.Items, b.Items, func(x, y Value) bool { return x.Label == y.Label && Equal(&x, &y) })
	case Struct:
		return slices.EqualFunc(a.Fields, b.Fields, func(x, y Property) bool {
			return x.Name.Text == y.Name.Text && x.Index == y.Index && Equal(&x.Value, &y.Value)
		})
	}
	return a.Bits == b.Bits && a.Kind != Literal
}
