package kismet

import (
	"cmp"
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Names names the objects of a package.
type Names interface {
	ObjectName(wire.Index) string
	Path(wire.Index) string
	Outer(wire.Index) wire.Index
}

// PinType is the type of a pin or a variable. It follows FEdGraphPinType.
type PinType struct {
	Terminal
	Container Container
	Value     Terminal // of a map
	Signature string   // the function that a delegate looks like

	Reference, Const, Weak bool
}

// Terminal is a type without its container.
type Terminal struct {
	Category    string // such as exec, bool, real, object or struct
	SubCategory string
	Object      wire.Index // the class, struct or enum
	ObjectName  string     // in place of Object, for a type that only has its path
}

// Container is how many values a pin holds.
type Container uint8

// The containers, as stored.
const (
	Single Container = iota
	Array
	Set
	Map
)

func readPinType(c *prop.Coder) PinType {
	return PinTypeOf(c.ReadPinType())
}

// PinTypeOf converts the value of an EdGraphPinType of any version.
func PinTypeOf(v *prop.Value) PinType {
	t := PinType{
		Terminal:  terminalOf(v, "Pin"),
		Value:     terminalOf(v.Get("PinValueType"), "Terminal"),
		Container: Container(v.Get("ContainerType").Bits), Signature: v.Get("PinSubCategoryMemberReference", "MemberName").Words(),
		Reference: v.Get("bIsReference").Bits != 0, Const: v.Get("bIsConst").Bits != 0, Weak: v.Get("bIsWeakPointer").Bits != 0,
	}
	for i, flag := range [...]string{"bIsArray", "bIsSet", "bIsMap"} {
		if m := v.Get(flag); m.Bits != 0 {
			t.Container = Array + Container(i)
		}
	}
	return t
}

func terminalOf(v *prop.Value, prefix string) Terminal {
	return Terminal{
		Category: v.Get(prefix + "Category").Words(), SubCategory: v.Get(prefix + "SubCategory").Words(), Object: v.Get(prefix + "SubCategoryObject").Ref(),
	}
}

// IsExec reports whether the pin carries execution, not a value.
func (t *PinType) IsExec() bool { return strings.EqualFold(t.Category, "exec") }

// Spell gives the type much as the editor does: Float, Array<Actor>, Map<Name, Class<Pawn>>.
func (t *PinType) Spell(names Names) string {
	element := t.spell(names)
	switch t.Container {
	case Array:
		return "Array<" + element + ">"
	case Set:
		return "Set<" + element + ">"
	case Map:
		return "Map<" + element + ", " + t.Value.spell(names) + ">"
	}
	return element
}

func (t *Terminal) spell(names Names) string {
	object := ClassLabel(t.ObjectName)
	if t.Object != 0 {
		object = ClassLabel(names.ObjectName(t.Object))
	}
	switch category := strings.ToLower(t.Category); category {
	case "class", "softobject", "softclass":
		return categoryLabel(category) + "<" + cmp.Or(object, "Object") + ">"
	case "delegate", "mcdelegate":
		return "Delegate"
	default:
		return cmp.Or(object, categoryLabel(category), t.Category)
	}
}

// categoryLabel is empty for the categories of other graphs than Blueprints'.
func categoryLabel(category string) string {
	switch category {
	case "bool":
		return "Boolean"
	case "int":
		return "Integer"
	case "int64":
		return "Integer64"
	case "real", "float", "double":
		return "Float"
	case "softobject":
		return "SoftObject"
	case "softclass":
		return "SoftClass"
	case "exec", "byte", "name", "string", "text", "object", "class", "wildcard", "struct", "interface":
		return strings.ToUpper(category[:1]) + category[1:]
	}
	return ""
}

// ClassLabel returns the name of the Blueprint that a generated class was made from, and any other name as it is.
func ClassLabel(name string) string {
	if blueprint, generated := strings.CutSuffix(name, "_C"); generated {
		return strings.TrimPrefix(blueprint, "SKEL_")
	}
	return name
}
