package kismet

import (
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Struct is what classes, structs and functions all start with. It follows UStruct::Serialize.
type Struct struct {
	Children []wire.Index // before 4.18 only the first
	Fields   []Field
	Script   []Expression // the statements
}

// ReadFields reads a Struct up to its bytecode. Before 4.25 its fields are among its Children.
func ReadFields(c *prop.Coder) (s Struct) {
	readNext(c)
	c.ReadIndex() // the super, which the export table has too
	if c.Uses(wire.ChildArrays) {
		s.Children = prop.ReadList(c, 4, (*prop.Coder).ReadIndex)
	} else {
		s.Children = []wire.Index{c.ReadIndex()}
	}
	if c.Uses(wire.FieldProperties) {
		s.Fields = prop.ReadList(c, 32, func(c *prop.Coder) Field { return readField(c, 0) })
	}
	return s
}

func readStruct(c *prop.Coder, names Names) Struct {
	s := ReadFields(c)
	s.Script = readScript(c, names)
	return s
}

// Function is a compiled function, event or delegate signature. It follows UFunction::Serialize.
type Function struct {
	Struct
	Flags uint32

	// An event that takes no parameters may be run as this offset of the event graph.
	EventGraph  wire.Index
	EventOffset int32
}

// ReadFunction reads a Function.
func ReadFunction(c *prop.Coder, names Names) *Function {
	const replicated = 0x40
	f := &Function{Struct: readStruct(c, names)}
	c.U32(&f.Flags)
	if f.Flags&replicated != 0 {
		c.Take(2)
	}
	if c.Has(wire.EventGraphCalls) {
		f.EventGraph = c.ReadIndex()
		c.I32(&f.EventOffset)
	}
	return f
}

// FunctionTraits names the flags of a function that its author chooses.
func FunctionTraits(flags uint32) (traits []string) {
	for _, t := range [...]struct {
		flag uint32
		name string
	}{
		{0x4, "authority only"}, {0x8, "cosmetic"}, {0x80, "reliable"}, {0x200, "exec"}, {0x2000, "static"}, {0x4000, "multicast"},
		{0x40000, "private"}, {0x80000, "protected"}, {0x200000, "run on server"}, {0x1000000, "run on owning client"},
		{0x10000000, "pure"}, {0x40000000, "const"},
	} {
		if flags&t.flag != 0 {
			traits = append(traits, t.name)
		}
	}
	return traits
}

// Class is a class that was generated from a Blueprint. It follows UClass::Serialize.
type Class struct {
	Struct
	Flags      uint32
	Within     wire.Index
	Config     string
	Interfaces []wire.Index
}

// ReadClass reads a Class. What its own class adds is left.
func ReadClass(c *prop.Coder, names Names) *Class {
	class := &Class{Struct: readStruct(c, names)}
	c.Take(12 * c.Count(0, 12)) // the functions by name, which are among the children
	c.U32(&class.Flags)
	class.Within, class.Config = c.ReadIndex(), c.ReadName()
	readInterfaces := func() {
		class.Interfaces = prop.ReadList(c, 12, func(c *prop.Coder) wire.Index {
			defer c.Take(8) // its offset, and whether the Blueprint implements it
			return c.ReadIndex()
		})
	}
	if c.Has(wire.InterfacesLast) {
		c.ReadIndex() // the Blueprint
		readInterfaces()
	} else {
		readInterfaces()
		c.ReadIndex()
	}
	c.ReadBool()  // unused
	c.ReadName()  // unused
	c.ReadBool()  // whether it is cooked
	c.ReadIndex() // the default object
	return class
}

// Enum is an enumeration. It follows UEnum::Serialize.
type Enum struct {
	Values []prop.Enumerator // the last is the _MAX that the engine adds
}

// ReadEnum reads an Enum.
func ReadEnum(c *prop.Coder) *Enum {
	readNext(c)
	position := int64(-1)
	e := &Enum{Values: prop.ReadList(c, 8, func(c *prop.Coder) prop.Enumerator {
		position++
		member := prop.Enumerator{Name: c.ReadName(), Value: position}
		if c.Uses(wire.WideEnumValues) {
			c.I64(&member.Value)
		} else if c.Has(wire.EnumValues) {
			member.Value = int64(c.ReadUint(1))
		}
		return member
	})}
	// How C++ would spell it: a byte, or a boolean in the first releases. Then, from 5.8, its underlying type.
	if c.Len() <= 4 {
		c.Take(c.Len())
	}
	return e
}

// Metadata is the editor's notes on the objects of a package. It follows UMetaData::Serialize.
type Metadata struct{ Objects []ObjectMetadata }

// ObjectMetadata is the notes on one object, or on the package if Object is null.
type ObjectMetadata struct {
	Object  wire.Index
	Entries []Entry
}

// ReadMetadata reads Metadata.
func ReadMetadata(c *prop.Coder) *Metadata {
	m := &Metadata{Objects: prop.ReadList(c, 8, func(c *prop.Coder) ObjectMetadata {
		return ObjectMetadata{c.ReadIndex(), prop.ReadList(c, 12, readEntry)}
	})}
	if c.Len() > 0 {
		m.Objects = append(m.Objects, ObjectMetadata{Entries: prop.ReadList(c, 12, readEntry)})
	}
	return m
}
