package prop

import (
	"fmt"
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Type is a property class and its parameters, as UE5.4 spells them:
// MapProperty(NameProperty,StructProperty(Vector)). Older tags store less of it,
// and loading fills in what it worked out.
type Type struct {
	wire.Name
	Params []Type

	// Tagged and Binary settle how a value is stored where its type leaves that open:
	// a struct as properties or as bare members, an enum's byte as a name or a number.
	Tagged, Binary bool

	Guessed bool // the file does not say this; it is only what the bytes fit
}

// The property classes that the coder treats apart.
const (
	ArrayType    = "ArrayProperty"
	BoolType     = "BoolProperty"
	ByteType     = "ByteProperty"
	EnumType     = "EnumProperty"
	FloatType    = "FloatProperty"
	IntType      = "IntProperty"
	MapType      = "MapProperty"
	NameType     = "NameProperty"
	ObjectType   = "ObjectProperty"
	OptionalType = "OptionalProperty"
	SetType      = "SetProperty"
	StrType      = "StrProperty"
	StructType   = "StructProperty"
	TextType     = "TextProperty"
)

// TypeOf returns a type.
func TypeOf(name string, params ...Type) Type {
	return Type{Name: wire.Name{Text: name}, Params: params}
}

// StructOf returns the type of a struct.
func StructOf(name string) Type { return TypeOf(StructType, TypeOf(name)) }

var unknownType Type

// Param returns a parameter, or a type with no name if there is none.
func (t *Type) Param(i int) *Type {
	if i < len(t.Params) {
		return &t.Params[i]
	}
	return &unknownType
}

// known reports whether the type has a name that means something.
func (t *Type) known() bool { return t.Text != "" && !t.IsNone() }

// AnyGuessed reports whether the type or a parameter was guessed.
func (t *Type) AnyGuessed() bool {
	for i := range t.Params {
		if t.Params[i].AnyGuessed() {
			return true
		}
	}
	return t.Guessed
}

// AppendParams appends the parameters, separated by commas. It appends nothing
// when the first has no name.
func (t *Type) AppendParams(dst []byte) []byte {
	for i := range t.Params {
		if i == 0 && !t.Params[0].known() {
			break
		}
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = t.Params[i].append(dst)
	}
	return dst
}

func (t *Type) append(dst []byte) []byte {
	dst = append(dst, t.Text...)
	if !t.Param(0).known() {
		return dst
	}
	return append(t.AppendParams(append(dst, '(')), ')')
}

func (t *Type) String() string { return string(t.append(nil)) }

// ParseParams is the inverse of [Type.AppendParams].
func ParseParams(text string) ([]Type, error) {
	params, rest := parseParams(text, 0)
	if rest != "" {
		return nil, fmt.Errorf("%q is not a list of types such as NameProperty,StructProperty(Vector)", text)
	}
	return params, nil
}

// parseParams returns the text that it did not understand.
func parseParams(text string, depth int) (params []Type, rest string) {
	for text != "" {
		end := strings.IndexAny(text+",", "(),")
		t := TypeOf(strings.TrimSpace(text[:end]))
		if t.Text == "" || depth > limits.Depth {
			return nil, "?"
		}
		text = text[end:]
		if inner, open := strings.CutPrefix(text, "("); open {
			var closed bool
			t.Params, inner = parseParams(inner, depth+1)
			text, closed = strings.CutPrefix(inner, ")")
			if !closed {
				return nil, "?"
			}
		}
		params = append(params, t)
		var more bool
		text, more = strings.CutPrefix(text, ",")
		if !more {
			break
		}
	}
	return params, text
}

// Layout lists what a class or struct declares.
type Layout struct {
	Name    string
	Super   string
	Slots   int      // a static array takes one an element
	Members []Member // in the order of their slots
}

// Member is a declared property.
type Member struct {
	Name        string
	Slot, Count int
	Type        Type
}

// Enumerator is a named value of an enum.
type Enumerator struct {
	Name  string
	Value int64
}

// Schema knows declarations. Its methods return nil for those that it does not.
type Schema interface {
	Layout(name string) *Layout
	Enum(name string) []Enumerator
}
