package assemble

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// A UE1 tag names neither the members of a struct nor the elements of an array.
// So a package declares its classes and structs, as the script compiler would:
// each is an export, and so is each of its members.

const (
	declarationFlags = Public | LoadEverywhere
	objectClass      = "Core.Object"
)

// BuiltIn returns the zero value of a struct that is known without a declaration.
func BuiltIn(name string) (zero prop.Value, ok bool) {
	const ample = 256
	t := prop.StructOf(name)
	c := prop.NewCoder(wire.Load(Scratch().Context, make([]byte, ample), 0), nil)
	c.Value(&t, &zero)
	return zero, c.OK()
}

// DeclareClass adds a class without code, derived from Object, with its defaults.
func (t *Tables) DeclareClass(layout *prop.Layout, defaults []prop.Property) error {
	object, err := t.ImportPath(classClass, objectClass)
	if err = errors.Join(err, CheckName(layout.Name)); err != nil {
		return err
	}
	class, err := t.add("Class", table.Export{Super: object, Name: wire.Name{Text: layout.Name}, Flags: declarationFlags | Standalone})
	if err != nil {
		return err
	}
	first, err := t.declareMembers(class, layout)
	t.bodies[class-1] = func(c *prop.Coder) {
		saveStruct(c, object, first, layout.Name)
		saveClass(c, object)
		saveProperties(c, defaults)
	}
	return err
}

func (t *Tables) declareStructsOf(of *prop.Type) (err error) {
	switch name := of.Param(0).Text; of.Text {
	case prop.ArrayType:
		err = t.declareStructsOf(of.Param(0))
	case prop.StructType:
		if t.layout(name) != nil {
			_, err = t.declareStruct(name)
		}
	}
	return err
}

func (t *Tables) layout(name string) *prop.Layout {
	if t.Env.Schema == nil {
		return nil
	}
	return t.Env.Schema.Layout(name)
}

// declareStruct returns a struct's export, or its import from Core.
func (t *Tables) declareStruct(name string) (wire.Index, error) {
	layout := t.layout(name)
	if layout == nil {
		return t.importStruct(name)
	}
	index, err := t.Export("Core.Struct", 0, layout.Name, declarationFlags)
	if errors.Is(err, ErrTaken) {
		return index, nil
	}
	if err != nil {
		return 0, err
	}
	first, err := t.declareMembers(index, layout)
	t.bodies[index-1] = func(c *prop.Coder) {
		saveProperties(c, nil)
		saveStruct(c, 0, first, layout.Name)
	}
	return index, err
}

// IsCoreStruct reports whether the class Object declares a struct of that name.
func IsCoreStruct(name string) bool {
	return slices.Contains([]string{"vector", "rotator", "color", "plane", "coords", "scale", "guid", "boundingbox"}, strings.ToLower(name))
}

func (t *Tables) importStruct(name string) (wire.Index, error) {
	if !IsCoreStruct(name) {
		return 0, fmt.Errorf("struct %s is not declared", name)
	}
	object, err := t.ImportPath(classClass, objectClass)
	if err != nil {
		return 0, err
	}
	return t.Import("Core.Struct", object, name)
}

// declareMembers returns the first member. Each leads to the next.
func (t *Tables) declareMembers(owner wire.Index, layout *prop.Layout) (wire.Index, error) {
	chain := make([]wire.Index, len(layout.Members)+1)
	for i, m := range layout.Members {
		var err error
		if chain[i], err = t.declareMember(owner, m, &chain[i+1]); err != nil {
			return 0, fmt.Errorf("%s.%s: %w", layout.Name, m.Name, err)
		}
	}
	return chain[0], nil
}

func (t *Tables) declareMember(owner wire.Index, m prop.Member, next *wire.Index) (wire.Index, error) {
	index, err := t.Export("Core."+m.Type.Text, owner, m.Name, declarationFlags)
	if err != nil {
		return 0, err
	}
	detail, err := t.declareDetail(index, m)
	t.bodies[index-1] = func(c *prop.Coder) {
		saveProperties(c, nil)
		saveObjects(c, 0, *next)
		saveWords(c, uint32(m.Count), 0) // no flags
		c.Name(&wire.Name{})             // no category in the editor
		saveObjects(c, detail...)
	}
	return index, err
}

// declareDetail returns the references that end a member's declaration.
func (t *Tables) declareDetail(member wire.Index, m prop.Member) (_ []wire.Index, err error) {
	var detail wire.Index
	switch m.Type.Text {
	case prop.BoolType, prop.IntType, prop.FloatType, prop.NameType, prop.StrType:
		return nil, nil
	case prop.ByteType: // no enum
	case prop.ObjectType:
		detail, err = t.ImportPath(classClass, objectClass)
	case prop.StructType:
		detail, err = t.declareStruct(m.Type.Param(0).Text)
	case prop.ArrayType:
		element := prop.Member{Name: m.Name, Count: 1, Type: *m.Type.Param(0)}
		if element.Type.Text == prop.ArrayType || element.Type.Text == "" {
			return nil, errors.New("an array needs a type for its elements, which cannot be an array")
		}
		detail, err = t.declareMember(member, element, new(wire.Index))
	default:
		err = fmt.Errorf("a member cannot be of type %s", m.Type.Text)
	}
	return []wire.Index{detail}, err
}

func saveStruct(c *prop.Coder, super, firstMember wire.Index, name string) {
	const noSource = math.MaxUint32
	saveObjects(c, super, 0, 0, firstMember) // no sibling, no script text
	c.Name(&wire.Name{Text: name})
	saveWords(c, noSource, noSource, 0) // line, position, size of bytecode
}

func saveClass(c *prop.Coder, within wire.Index) {
	const parsedAndCompiled = 0x12
	noLabels := uint16(math.MaxUint16)
	saveWords(c, 0, 0, math.MaxUint32, math.MaxUint32) // events that it probes for, and does not ignore
	c.U16(&noLabels)
	saveWords(c, 0, parsedAndCompiled) // its flags as a state, and as a class
	c.GUID(new(wire.GUID))
	c.Count(0, 0) // classes that its source depends on
	c.Count(0, 0) // packages that its source names
	saveObjects(c, within)
	c.Name(&wire.Name{Text: "System"}) // its configuration file
}

func saveObjects(c *prop.Coder, objects ...wire.Index) {
	for i := range objects {
		c.Index(&objects[i])
	}
}

func saveWords(c *prop.Coder, words ...uint32) {
	for i := range words {
		c.U32(&words[i])
	}
}
