package dotnet

import (
	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// Form says how a [Type] is made.
type Form uint8

// The forms.
const (
	Named     Form = iota // a class or struct, with Args if it is generic
	Vector                // Args[0][]
	Parameter             // a type parameter of the enclosing class
	Other                 // a pointer, a reference or an array of several dimensions
)

// Type is the type of a field or a base class. Built-in types are named as the
// runtime names them, such as System.Int32, and have no assembly.
type Type struct {
	Name
	Form    Form
	IsValue bool // a struct or an enum; not known of a base class
	Args    []*Type
	Index   int // of a Parameter
}

// The element types of a signature (ECMA-335, II.23.1.16). IL2CPP uses them too.
const (
	fieldSignatureKind = 0x06

	codePointer          = 0x0f
	codeReference        = 0x10
	CodeValueType        = 0x11
	CodeClass            = 0x12
	CodeParameter        = 0x13
	codeArray            = 0x14
	CodeGeneric          = 0x15
	codeFunction         = 0x1b
	CodeVector           = 0x1d
	codeMethodParameter  = 0x1e
	codeRequiredModifier = 0x1f
	codeOptionalModifier = 0x20
	codeSentinel         = 0x41
)

var builtIn = [...]string{
	0x01: "Void", "Boolean", "Char", "SByte", "Byte", "Int16", "UInt16", "Int32", "UInt32",
	"Int64", "UInt64", "Single", "Double", "String",
	0x16: "TypedReference", 0x18: "IntPtr", "UIntPtr", 0x1c: "Object",
}

// BuiltIn returns the type that an element type stands for by itself, or nil.
func BuiltIn(code uint8) *Type {
	if int(code) >= len(builtIn) || builtIn[code] == "" {
		return nil
	}
	name := builtIn[code]
	return &Type{Name: Name{Namespace: "System", Name: name}, IsValue: name != "String" && name != "Object"}
}

// signature decodes one type. Its budget stops the recursion on a type that contains itself.
type signature struct {
	assembly *Assembly
	budget   int
}

func newSignature(a *Assembly) *signature { return &signature{a, limits.SignatureParts} }

func (s *signature) read(c *cursor.Cursor) *Type {
	s.budget--
	if s.budget < 0 {
		c.Failf("a type signature has more than %d parts", limits.SignatureParts)
	}
	code := c.U8()
	if !c.OK() {
		return &Type{Form: Other}
	}
	if t := BuiltIn(code); t != nil {
		return t
	}
	switch code {
	case CodeClass, CodeValueType:
		t := s.named(c, typeDefOrRef.decode(compressed(c)))
		t.IsValue = code == CodeValueType
		return t
	case CodeGeneric:
		t := s.read(c)
		t.Args = s.list(c, compressed(c))
		if t.Form != Named {
			t.Form = Other
		}
		return t
	case CodeVector:
		return &Type{Form: Vector, Args: []*Type{s.read(c)}}
	case CodeParameter:
		return &Type{Form: Parameter, Index: int(compressed(c))}
	case codeRequiredModifier, codeOptionalModifier: // such as volatile
		compressed(c)
		return s.read(c)
	}
	s.skip(c, code)
	return &Type{Form: Other}
}

func (s *signature) list(c *cursor.Cursor, count uint32) []*Type {
	var types []*Type
	for ; count > 0 && c.OK(); count-- {
		types = append(types, s.read(c))
	}
	return types
}

// skip passes over a type that is never serialized.
func (s *signature) skip(c *cursor.Cursor, code uint8) {
	switch code {
	case codePointer, codeReference, codeSentinel:
		s.read(c)
	case codeMethodParameter:
		compressed(c)
	case codeFunction:
		c.U8()
		s.list(c, compressed(c)+1)
	case codeArray:
		s.read(c)
		compressed(c)
		for range 2 { // the sizes, then the lower bounds
			for n := compressed(c); n > 0 && c.OK(); n-- {
				compressed(c)
			}
		}
	default:
		c.FailAt(c.Offset()-1, "unknown type code %#x in a signature", code)
	}
}

// named returns the type in a row of the TypeDef, TypeRef or TypeSpec table.
func (s *signature) named(c *cursor.Cursor, t token) *Type {
	if t.table != typeSpec || !s.assembly.exists(t) {
		return &Type{Name: s.assembly.name(c, t)}
	}
	spec := s.assembly.blob(t, 0)
	defer c.Adopt(spec)
	return s.read(spec)
}
