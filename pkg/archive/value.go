package archive

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/suggest"
	"github.com/assetlens/assetlens/internal/unreal/prop"
)

// Kind says which methods of a [Value] mean something.
type Kind uint8

// The kinds. More may be added.
const (
	KindNone   Kind = iota // absent, or an optional that is not set
	KindBool               // Bool
	KindInt                // Int
	KindUint               // Uint
	KindFloat              // Float
	KindString             // Text; also a GUID or a soft path
	KindName               // Text; also a member of an enum
	KindObject             // Object
	KindBytes              // Bytes: an array of bytes
	KindRaw                // Bytes: a value that was not decoded
	KindList               // Len, All: an array, a set, or a map whose elements have the fields key and value
	KindRecord             // Field, All: a struct with a fixed layout, such as a vector, a text or a delegate
	KindStruct             // Field, All, Properties
)

func (k Kind) String() string {
	names := [...]string{"none", "bool", "int", "uint", "float", "string", "name", "object", "bytes", "raw", "list", "record", "struct"}
	if int(k) < len(names) {
		return names[k]
	}
	return "Kind(" + strconv.Itoa(int(k)) + ")"
}

// Value is the value of a property, or a part of one. A method that does not
// suit its kind returns zero, so calls can be chained.
type Value struct{ v *prop.Value }

// Property is a named value of a struct or an object.
type Property struct {
	Name  string
	Index int    // within a static array
	Type  string // such as ArrayProperty
	Of    string // the type's parameters, such as StructProperty(Vector)

	// Guessed is set when the file does not give the type of the elements, and Of is only what their bytes fit.
	Guessed bool

	Value Value
}

// Kind returns what the value is.
func (v Value) Kind() Kind {
	if v.v == nil {
		return KindNone
	}
	return [...]Kind{
		prop.Bool: KindBool, prop.Int: KindInt, prop.Uint: KindUint, prop.Float32: KindFloat, prop.Float64: KindFloat,
		prop.String: KindString, prop.Name: KindName, prop.Object: KindObject, prop.Bytes: KindBytes, prop.Raw: KindRaw,
		prop.List: KindList, prop.Record: KindRecord, prop.Struct: KindStruct,
	}[v.v.Kind]
}

// Bool returns a boolean.
func (v Value) Bool() bool { return v.Kind() == KindBool && v.v.Bits != 0 }

// Int returns an integer of either kind.
func (v Value) Int() int64 { return int64(v.Uint()) }

// Uint returns an integer of either kind.
func (v Value) Uint() uint64 {
	if k := v.Kind(); k == KindInt || k == KindUint {
		return v.v.Bits
	}
	return 0
}

// Float returns a float of either width.
func (v Value) Float() float64 {
	if v.Kind() == KindFloat {
		return v.v.Float()
	}
	return 0
}

// Text returns a string, a name, or the untranslated words of a localizable text.
func (v Value) Text() string {
	switch v.Kind() {
	case KindString, KindName:
		return v.v.Text
	case KindRecord:
		return v.Field(prop.TextSource).Text()
	}
	return ""
}

// Object returns a reference, which [Package.Path] resolves.
func (v Value) Object() Index {
	if v.Kind() == KindObject {
		return Index(v.v.Index())
	}
	return 0
}

// Bytes returns a copy of an array of bytes or of a value that was not decoded.
func (v Value) Bytes() []byte {
	if k := v.Kind(); k == KindBytes || k == KindRaw {
		return []byte(v.v.Text)
	}
	return nil
}

// Len returns the number of values that [Value.All] yields.
func (v Value) Len() int {
	switch v.Kind() {
	case KindList, KindRecord:
		return len(v.v.Items)
	case KindStruct:
		return len(v.v.Fields)
	}
	return 0
}

// All yields the members of a record or a struct with their names, or the elements of a list with empty names.
func (v Value) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i := range v.Len() {
			if !yield(v.at(i)) {
				return
			}
		}
	}
}

func (v Value) at(i int) (string, Value) {
	if v.Kind() == KindStruct {
		return v.v.Fields[i].Label(), Value{&v.v.Fields[i].Value}
	}
	return v.v.Items[i].Label, Value{&v.v.Items[i]}
}

// Properties returns the members of a struct with their types.
func (v Value) Properties() (list []Property) {
	if v.Kind() != KindStruct {
		return nil
	}
	for i := range v.v.Fields {
		p := &v.v.Fields[i]
		list = append(list, Property{p.Name.Text, int(p.Index), p.Type.Text, string(p.Type.AppendParams(nil)), p.Type.AnyGuessed(), Value{&p.Value}})
	}
	return list
}

// Field returns the value at a path such as "Items[2].Location.X", ignoring case.
// A property that equals its class default is not stored, and so has the kind None.
// So does a path that is mistyped; [Value.Lookup] says where a path ends.
func (v Value) Field(path string) Value {
	for step := range strings.SplitSeq(path, ".") {
		v = v.step(step)
	}
	return v
}

// Lookup is [Value.Field] with an error for a path that leads to no stored value.
// The error matches [ErrNotFound], and says which step failed.
func (v Value) Lookup(path string) (Value, error) {
	end := -1
	for step := range strings.SplitSeq(path, ".") {
		end += 1 + len(step)
		next := v.step(step)
		if next.v == nil {
			return next, fmt.Errorf("field %s was %w%s", path[:end], ErrNotFound, v.hint(step))
		}
		v = next
	}
	return v, nil
}

// hint says why a step leads nowhere from v.
func (v Value) hint(step string) string {
	name, _, indexed := strings.Cut(step, "[")
	if name != "" && indexed && v.member(name).v != nil {
		v = v.member(name)
	} else if kind := v.Kind(); kind == KindStruct || kind == KindRecord {
		var names []string
		for label := range v.All() {
			names = append(names, label)
		}
		return suggest.Hint(name, names)
	}
	if v.Kind() == KindList {
		return " in a list of " + strconv.Itoa(v.Len())
	}
	return " in a value of kind " + v.Kind().String()
}

// step follows one part of a path, such as Items[2].
func (v Value) step(step string) Value {
	if member := v.member(step); member.v != nil { // an element of a static array is a property of its own
		return member
	}
	name, indices, _ := strings.Cut(strings.TrimSuffix(step, "]"), "[")
	if name != "" {
		v = v.member(name)
	}
	for index := range strings.SplitSeq(indices, "][") {
		v = v.element(index)
	}
	return v
}

func (v Value) member(name string) Value {
	for label, member := range v.All() {
		if label != "" && strings.EqualFold(label, name) {
			return member
		}
	}
	return Value{}
}

func (v Value) element(index string) Value {
	i, err := strconv.Atoi(index)
	switch {
	case err == nil && v.Kind() == KindList && i >= 0 && i < v.Len():
		return Value{&v.v.Items[i]}
	case err == nil && v.Kind() != KindList && i == 0: // the first of a static array
		return v
	}
	return Value{}
}
