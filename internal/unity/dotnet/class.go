package dotnet

import (
	"iter"
	"sort"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// Class is a class, struct, enum, interface or delegate.
type Class struct {
	Name
	Base         *Type // nil for an interface and for System.Object
	Abstract     bool  // interfaces are too
	Serializable bool
	Fields       []Field // those of an instance, in the order declared
}

// Field is an instance field.
type Field struct {
	Name          string
	Type          *Type
	Public        bool
	ReadOnly      bool
	NonSerialized bool
	Attributes    []Attribute
}

// Attribute is a custom attribute.
type Attribute struct {
	Name
	// Text is the first argument, which is meaningful only if the attribute's
	// constructor is known to take a string first.
	Text string
}

// Has reports whether the field has the attribute with this namespace and name.
func (f *Field) Has(namespace, name string) bool {
	for _, a := range f.Attributes {
		if a.Name.Name == name && a.Namespace == namespace {
			return true
		}
	}
	return false
}

const (
	classAbstract     = 0x80
	classSerializable = 0x2000

	fieldAccess        = 0x07
	fieldPublic        = 0x06
	fieldStatic        = 0x10
	fieldReadOnly      = 0x20
	fieldConstant      = 0x40
	fieldNonSerialized = 0x80
)

// NewClass returns a class without a base or fields, given its TypeAttributes.
func NewClass(name Name, flags uint32) *Class {
	return &Class{Name: name, Abstract: flags&classAbstract != 0, Serializable: flags&classSerializable != 0}
}

// IsInstanceField reports whether FieldAttributes are those of a field that each object has.
func IsInstanceField(flags uint32) bool { return flags&(fieldStatic|fieldConstant) == 0 }

// NewField returns a field without a type or attributes, given its FieldAttributes.
func NewField(name string, flags uint32) Field {
	return Field{
		Name:          name,
		Public:        flags&fieldAccess == fieldPublic,
		ReadOnly:      flags&fieldReadOnly != 0,
		NonSerialized: flags&fieldNonSerialized != 0,
	}
}

// Class returns the class that the assembly defines under a name, or nil.
func (a *Assembly) Class(namespace, name string) (*Class, error) {
	outermost, rest, nested := strings.Cut(name, "/")
	row := a.classes[Name{Namespace: namespace, Name: outermost}]
	for nested && row != 0 {
		name, rest, nested = strings.Cut(rest, "/")
		row = a.nested[nestedName{row, name}]
	}
	if row == 0 {
		return nil, nil
	}
	return a.class(token{typeDef, row})
}

// ForwardedTo returns the assembly that a class has moved to, or "".
func (a *Assembly) ForwardedTo(namespace, name string) string {
	outermost, _, _ := strings.Cut(name, "/")
	return a.forwarded[Name{Namespace: namespace, Name: outermost}]
}

// Names yields the names of the classes in the order defined. It skips a class
// whose name is damaged.
func (a *Assembly) Names() iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for t := range a.rows(typeDef) {
			c := cursor.New(nil, 0)
			if name := a.name(c, t); c.OK() && !yield(name) {
				return
			}
		}
	}
}

func (a *Assembly) class(t token) (*Class, error) {
	c := cursor.New(nil, a.tables[typeDef].offsetOf(t.row))
	class := NewClass(a.name(c, t), a.number(t, typeFlags))
	if base := a.coded(t, typeBase); base.row != 0 {
		class.Base = newSignature(a).named(c, base)
	}
	end := a.fieldCount() + 1
	if next := (token{typeDef, t.row + 1}); a.exists(next) {
		end = a.number(next, typeFields)
	}
	budget := limits.LayoutNodes // fields can share one large signature
	for i := max(a.number(t, typeFields), 1); i < end && c.OK(); i++ {
		f := token{field, i}
		if a.tables[fieldPtr].rows > 0 {
			f.row = a.number(token{fieldPtr, i}, 0)
		}
		if IsInstanceField(a.number(f, fieldFlags)) {
			class.Fields = append(class.Fields, a.field(c, f, &budget))
		}
	}
	if !c.OK() {
		return nil, c.Err()
	}
	return class, nil
}

// field reads a field, and subtracts the number of its types and attributes from budget.
func (a *Assembly) field(c *cursor.Cursor, t token, budget *int) Field {
	f := NewField(a.text(t, fieldName), a.number(t, fieldFlags))
	signature := a.blob(t, fieldSignature)
	if kind := signature.U8(); kind != fieldSignatureKind {
		signature.Failf("the signature of field %q is of kind %#x", f.Name, kind)
	}
	parts := newSignature(a)
	f.Type = parts.read(signature)
	c.Adopt(signature)
	*budget -= limits.SignatureParts - parts.budget + len(a.attributes[t.row])
	if *budget < 0 {
		c.Failf("the fields of a class name more than %d types and attributes", limits.LayoutNodes)
		return f
	}
	for _, row := range a.attributes[t.row] {
		f.Attributes = append(f.Attributes, a.attribute(c, token{customAttribute, row}))
	}
	return f
}

func (a *Assembly) attribute(c *cursor.Cursor, t token) Attribute {
	var attribute Attribute
	if owner := a.owner(a.coded(t, attributeConstructor)); owner.table == typeDef || owner.table == typeRef {
		attribute.Name = a.name(c, owner)
	}
	// The value is not checked: only the constructor's signature says what it holds.
	value := a.blob(t, attributeValue)
	value.U16()
	attribute.Text = string(value.Bytes(min(int(compressed(value)), limits.LayoutName)))
	return attribute
}

// owner returns the class that declares a method.
func (a *Assembly) owner(method token) token {
	switch {
	case method.row == 0:
		return token{table: noTable}
	case method.table == memberRef:
		return a.coded(method, memberClass)
	}
	classes := &a.tables[typeDef]
	row := sort.Search(int(classes.rows), func(i int) bool { return classes.cell(uint32(i+1), typeMethods) > method.row })
	return token{typeDef, uint32(row)}
}
