package il2cpp

import (
	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unity/dotnet"
)

// decoder makes one class from the records of both files, and keeps its first failure.
type decoder struct {
	*Metadata
	assemblies []*Assembly
	types      typeReader
	failure    *cursor.Cursor // at the class's definition
	// parts counts the types and attributes of the class. Records are shared and
	// can form a loop, so a small table could describe a huge class.
	parts int
}

func (d *decoder) err() error {
	if err := d.types.Err(); err != nil {
		d.failure.Failf("reading the type table: %w", err)
	}
	return d.failure.Err()
}

// spend counts one more part, and reports whether to go on.
func (d *decoder) spend() bool {
	d.parts++
	if d.parts > limits.LayoutNodes {
		d.failure.Failf("the fields of a class name more than %d types and attributes", limits.LayoutNodes)
	}
	return d.failure.OK()
}

// name returns the name of a definition. A nested class has the namespace of the outermost one.
func (d *decoder) name(definition int) dotnet.Name {
	t, inner := &d.definitions, ""
	for range limits.ClassNesting {
		if !t.has(definition) {
			d.failure.Failf("a type refers to definition %d of %d", definition, t.len())
			return dotnet.Name{}
		}
		name := d.text(t.index(definition, t.name)) + inner
		if len(name) > limits.LayoutName {
			d.failure.Failf("the name of a nested class is longer than %d bytes", limits.LayoutName)
			return dotnet.Name{}
		}
		outer := t.index(definition, t.declaringType)
		if outer < 0 {
			return dotnet.Name{Assembly: d.assemblies[d.imageOf[definition]].Name, Namespace: d.text(t.index(definition, t.namespace)), Name: name}
		}
		definition, inner = d.definitionOf(d.types.record(outer)), "/"+name
	}
	d.failure.Failf("classes are nested more than %d deep", limits.ClassNesting)
	return dotnet.Name{}
}

// definitionOf returns the definition of a class, a struct or a built-in type,
// or of the generic class that a type is an instance of.
func (d *decoder) definitionOf(t typeRecord) int {
	if t.code != dotnet.CodeGeneric {
		return d.types.indexIn(t)
	}
	generic := d.types.Pointer(t.address)
	if d.version < v27 {
		return int(int32(d.types.U32(generic)))
	}
	return d.types.indexIn(d.types.follow(generic))
}

func (d *decoder) class(definition int) *dotnet.Class {
	t := &d.definitions
	class := dotnet.NewClass(d.name(definition), t.number(definition, t.flags))
	if t.number(definition, t.bits)&isEnum != 0 { // from version 35, its parent is its integer
		class.Base = &dotnet.Type{Name: dotnet.Name{Assembly: "mscorlib", Namespace: "System", Name: "Enum"}}
	} else if parent := t.index(definition, t.parentType); parent >= 0 {
		class.Base = d.typeOf(d.types.record(parent), 0)
	}
	first, f := t.index(definition, t.firstField), &d.fields
	for i := first; i < first+int(t.number(definition, t.fieldCount)) && d.failure.OK(); i++ {
		record := d.types.record(f.index(i, f.fieldType))
		if !dotnet.IsInstanceField(record.fieldFlags) {
			continue
		}
		field := dotnet.NewField(d.text(f.index(i, f.name)), record.fieldFlags)
		field.Type, field.Attributes = d.typeOf(record, 0), d.attributesOf(i, int(d.imageOf[definition]))
		class.Fields = append(class.Fields, field)
	}
	return class
}

func (d *decoder) typeOf(t typeRecord, depth int) *dotnet.Type {
	if depth > limits.ClassNesting {
		d.failure.Failf("a type contains itself, or has more than %d levels", limits.ClassNesting)
	}
	if !d.spend() {
		return &dotnet.Type{Form: dotnet.Other}
	}
	switch t.code {
	case 0:
		d.failure.Failf("a type is missing from the type table")
	case dotnet.CodeClass, dotnet.CodeValueType:
		return d.named(d.definitionOf(t))
	case dotnet.CodeGeneric:
		instance := d.named(d.definitionOf(t))
		instance.Args = d.arguments(d.types.Pointer(d.types.Pointer(t.address)+d.types.word), depth+1)
		return instance
	case dotnet.CodeVector:
		return &dotnet.Type{Form: dotnet.Vector, Args: []*dotnet.Type{d.typeOf(d.types.follow(t.address), depth+1)}}
	case dotnet.CodeParameter:
		index := d.types.indexIn(t)
		if d.parameters.has(index) {
			return &dotnet.Type{Form: dotnet.Parameter, Index: int(d.parameters.number(index, d.parameters.position))}
		}
		d.failure.Failf("a type refers to generic parameter %d of %d", index, d.parameters.len())
	}
	if builtIn := dotnet.BuiltIn(t.code); builtIn != nil {
		return builtIn
	}
	return &dotnet.Type{Form: dotnet.Other}
}

func (d *decoder) named(definition int) *dotnet.Type {
	t := &dotnet.Type{Name: d.name(definition)}
	t.IsValue = d.definitions.has(definition) && d.definitions.number(definition, d.definitions.bits)&isValueType != 0
	return t
}

// arguments reads an Il2CppGenericInst: a count, and a pointer to an array of pointers.
func (d *decoder) arguments(instance int64, depth int) []*dotnet.Type {
	count, array := int64(d.types.U32(instance)), d.types.Pointer(instance+d.types.word)
	var args []*dotnet.Type
	for i := int64(0); i < count && d.failure.OK(); i++ {
		args = append(args, d.typeOf(d.types.follow(array+i*d.types.word), depth))
	}
	return args
}
