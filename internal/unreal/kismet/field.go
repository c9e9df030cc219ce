package kismet

import (
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Field is a declared property: a variable, a parameter or a member. It follows
// FProperty::Serialize, and UProperty::Serialize before 4.25.
type Field struct {
	Class  string // such as ArrayProperty
	Name   string
	Count  int // of a static array
	Flags  uint64
	Notify string // the function that replication calls

	Object wire.Index // the struct, enum, class or signature
	Params []Field    // the element of a container, the key and value of a map, or an enum's integer

	Metadata []Entry

	// Before 4.25 a field is an export, which only refers to its Params, and before 4.18 to the next field.
	ParamExports []wire.Index
	Next         wire.Index
}

// Entry is one item of metadata.
type Entry struct{ Key, Value string }

// The flags of a field that make it a parameter.
const (
	Parameter    = 0x80
	OutParameter = 0x100
	ReturnValue  = 0x400
	ByReference  = 0x8000000 // with OutParameter: an input that is passed by reference
)

func readEntry(c *prop.Coder) Entry { return Entry{c.ReadName(), c.ReadString()} }

func readField(c *prop.Coder, depth int) Field {
	f := Field{Class: c.ReadName(), Name: c.ReadName()}
	if c.Editor() || !c.WideImports { // UE5.8 cooks no object flags
		c.Take(4)
	}
	if c.Editor() && c.ReadBool() {
		f.Metadata = prop.ReadList(c, 12, readEntry)
	}
	f.Count = int(int32(c.ReadUint(4)))
	c.Take(4) // the size of an element
	f.Flags = c.ReadUint(8)
	c.Take(2) // the index for replication
	f.Notify = c.ReadName()
	c.Take(1) // the condition for replication
	if depth > limits.KismetTypeDepth {
		c.Failf("a property's type nests more than %d deep", limits.KismetTypeDepth)
	}
	for n := f.readType(c); n > 0 && c.OK(); n-- {
		f.Params = append(f.Params, readField(c, depth+1))
	}
	return f
}

// ReadFieldExport reads an export whose class is a property class.
func ReadFieldExport(c *prop.Coder, class, name string) *Field {
	f := &Field{Class: class, Name: name, Next: readNext(c)}
	f.Count, f.Flags, f.Notify = int(int32(c.ReadUint(4))), c.ReadUint(8), c.ReadName()
	if c.Uses(wire.ReplicationConditions) {
		c.Take(1)
	}
	for range f.readType(c) {
		f.ParamExports = append(f.ParamExports, c.ReadIndex())
	}
	return f
}

func readNext(c *prop.Coder) wire.Index {
	if c.Uses(wire.ChildArrays) {
		return 0
	}
	return c.ReadIndex()
}

// readType reads what the field's class adds, up to the fields inside it. It returns how many those are.
func (f *Field) readType(c *prop.Coder) (params int) {
	switch f.Class {
	case prop.StructType, prop.ByteType, "InterfaceProperty":
		f.Object = c.ReadIndex()
	case prop.EnumType:
		f.Object = c.ReadIndex()
		return 1
	case prop.ArrayType, prop.SetType, prop.OptionalType:
		return 1
	case prop.MapType:
		return 2
	case prop.BoolType:
		c.Take(2) // its size, and whether it is a C++ bool
		if c.Uses(wire.FieldProperties) {
			c.Take(4) // its place and masks
		}
	case "FieldPathProperty":
		c.ReadName()
	case "ClassProperty", "SoftClassProperty", "ClassPtrProperty", "AssetClassProperty":
		c.ReadIndex() // Class itself
		f.Object = c.ReadIndex()
	default:
		if strings.Contains(f.Class, "Object") || strings.Contains(f.Class, "Delegate") {
			f.Object = c.ReadIndex()
		}
	}
	return 0
}

// Type returns the type by which values of the field are stored.
func (f *Field) Type(names Names) prop.Type {
	t := prop.TypeOf(f.Class)
	if f.Class == prop.StructType || f.Class == prop.ByteType || f.Class == prop.EnumType {
		t.Params = append(t.Params, prop.TypeOf(names.ObjectName(f.Object)))
	}
	for i := range f.Params {
		t.Params = append(t.Params, f.Params[i].Type(names))
	}
	return t
}

// Spell gives the type at a glance: Int, Actor, Array<Vector>, SoftClass<Pawn>.
func (f *Field) Spell(names Names) string {
	kind := strings.TrimSuffix(f.Class, "Property")
	var params []string
	if f.Object != 0 {
		object := ClassLabel(names.ObjectName(f.Object))
		switch kind {
		case "Struct", "Byte", "Enum", "Object", "ObjectPtr", "Interface":
			return object
		}
		params = append(params, object)
	}
	for i := range f.Params {
		params = append(params, f.Params[i].Spell(names))
	}
	if len(params) == 0 {
		return kind
	}
	return kind + "<" + strings.Join(params, ", ") + ">"
}

// Direction returns in, out or return for a parameter, and nothing for any other field.
func (f *Field) Direction() string {
	switch {
	case f.Flags&Parameter == 0:
		return ""
	case f.Flags&ReturnValue != 0:
		return "return"
	case f.Flags&(OutParameter|ByReference) == OutParameter:
		return "out"
	}
	return "in"
}
