// Package govalue converts between Go values and Unreal properties, going by
// the description of package gotype.
package govalue

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/assemble"
	"github.com/assetlens/assetlens/internal/unreal/prop"
)

// Special holds the Go types that mean more than their kind says.
type Special struct {
	Object reflect.Type // the interface that pointers to objects satisfy
	Ref    reflect.Type // a struct that refers to an object of any type
	Name   reflect.Type // a string that is stored as a name
}

// Types gives Go types their UE1 types. It is a [prop.Schema] of the structs
// that it has met.
type Types struct {
	Special
	names   map[reflect.Type]string
	owners  map[string]reflect.Type // by lower-case name, of classes and structs
	layouts map[string]*prop.Layout
}

// NewTypes returns Types that have met no struct.
func NewTypes(special Special) *Types {
	return &Types{special, map[reflect.Type]string{}, map[string]reflect.Type{}, map[string]*prop.Layout{}}
}

// Layout implements [prop.Schema].
func (ts *Types) Layout(name string) *prop.Layout { return ts.layouts[name] }

// Enum implements [prop.Schema].
func (ts *Types) Enum(string) []prop.Enumerator { return nil }

// ClassName returns the name of a Go type's class without its package.
func ClassName(t *gotype.Type) string { return t.Name[strings.IndexByte(t.Name, '.')+1:] }

// Class checks that an object's type can be saved, and returns its layout.
func (ts *Types) Class(t *gotype.Type) (*prop.Layout, error) {
	layout := &prop.Layout{Name: ClassName(t)}
	if err := assemble.CheckName(layout.Name); err != nil {
		return nil, gotype.Within(t.Go, "", fmt.Errorf("%w; name the class in the tag of a blank field", err))
	}
	key := strings.ToLower(layout.Name)
	if other := ts.owners[key]; other != nil && other != t.Go {
		return nil, gotype.Within(t.Go, "", fmt.Errorf("%s is also called %s; rename one in the tag of a blank field", other, layout.Name))
	}
	ts.owners[key] = t.Go
	return layout, ts.addMembers(layout, t.Go, t.Fields)
}

func (ts *Types) addMembers(layout *prop.Layout, owner reflect.Type, fields []gotype.Field) error {
	seen := map[string]bool{}
	for i := range fields {
		m, err := ts.member(&fields[i])
		if key := strings.ToLower(m.Name); seen[key] {
			err = errors.New("another field has this name, and Unreal ignores case")
		} else {
			seen[key] = true
		}
		if err != nil {
			return gotype.Within(owner, fields[i].GoName, err)
		}
		layout.Members = append(layout.Members, m)
	}
	return nil
}

func (ts *Types) member(f *gotype.Field) (m prop.Member, err error) {
	m = prop.Member{Name: f.Name, Count: 1}
	element := f.Type
	if element.Kind == reflect.Array {
		m.Count, element = element.Go.Len(), element.Elem
	}
	if m.Count == 0 || m.Count > limits.UnrealStaticArray {
		return m, fmt.Errorf("an array has 1 to %d elements; use a slice", limits.UnrealStaticArray)
	}
	if err := assemble.CheckName(f.Name); err != nil {
		return m, err
	}
	m.Type, err = ts.typeOf(element)
	return m, err
}

func (ts *Types) isReference(t *gotype.Type) bool { return t.Go == ts.Ref || t.Kind == reflect.Pointer }

func (ts *Types) typeOf(t *gotype.Type) (prop.Type, error) {
	switch t.Kind {
	case reflect.Pointer:
		if !t.Go.Implements(ts.Object) {
			return prop.Type{}, fmt.Errorf("%s does not point to an object; embed archive.Identity in it, or hold it by value", t.Go)
		}
		return prop.TypeOf(prop.ObjectType), nil
	case reflect.Struct, reflect.Map:
		return ts.structType(t)
	case reflect.Slice:
		if k := t.Elem.Kind; k == reflect.Slice || k == reflect.Map {
			return prop.Type{}, errNestedList
		}
		element, err := ts.typeOf(t.Elem)
		return prop.TypeOf(prop.ArrayType, element), err
	case reflect.Array:
		return prop.Type{}, errNestedList
	}
	return prop.TypeOf(ts.scalarClass(t)), nil
}

var errNestedList = errors.New("UE1 has no lists of lists; wrap the inner one in a struct")

func (ts *Types) scalarClass(t *gotype.Type) string {
	switch {
	case t.Go == ts.Name:
		return prop.NameType
	case t.Kind == reflect.String:
		return prop.StrType
	case t.Kind == reflect.Bool:
		return prop.BoolType
	case t.Kind == reflect.Uint8:
		return prop.ByteType
	case t.Kind == reflect.Float32 || t.Kind == reflect.Float64:
		return prop.FloatType
	}
	return prop.IntType
}

// entryFields describes an entry of a map. UE1 has no maps, so one is an array of these.
func entryFields(t *gotype.Type) []gotype.Field {
	return []gotype.Field{
		{Tag: gotype.Tag{Name: "Key"}, GoName: "key", Type: t.Key},
		{Tag: gotype.Tag{Name: "Value"}, GoName: "value", Type: t.Elem},
	}
}

func (ts *Types) structType(t *gotype.Type) (prop.Type, error) {
	switch {
	case t.Go == ts.Ref:
		return prop.TypeOf(prop.ObjectType), nil
	case t.Kind == reflect.Map && !ordered(reflect.Zero(t.Key.Go)):
		return prop.Type{}, errors.New("the keys of a map must be strings or whole numbers")
	case t.Kind == reflect.Map:
		name, err := ts.structName(t, "Entry", entryFields(t))
		return prop.TypeOf(prop.ArrayType, prop.StructOf(name)), err
	case reflect.PointerTo(t.Go).Implements(ts.Object):
		return prop.Type{}, fmt.Errorf("%s is an object, so it must be held by pointer", t.Go)
	case len(t.Fields) == 0:
		return prop.Type{}, fmt.Errorf("%s has no field that would be saved; skip it with the tag `asset:\"-\"`", t.Go)
	}
	name, err := ts.structName(t, ClassName(t), t.Fields)
	return prop.StructOf(name), err
}

// structName gives a struct a layout, under the name that it wants or one like
// it. Loading goes by the names of members, so any name will do.
func (ts *Types) structName(t *gotype.Type, want string, fields []gotype.Field) (string, error) {
	if name, ok := ts.names[t.Go]; ok {
		return name, nil
	}
	if assemble.CheckName(want+"000") != nil || assemble.CheckName(want) != nil {
		want = "Struct"
	}
	name := want
	builtIn, taken := assemble.BuiltIn(name)
	if taken && isLike(t, &builtIn) {
		ts.names[t.Go] = name
		if assemble.IsCoreStruct(name) {
			return name, nil
		}
		taken = false
	}
	for n := 2; taken || ts.owners[strings.ToLower(name)] != nil; n++ {
		name, taken = want+strconv.Itoa(n), false
	}
	layout := &prop.Layout{Name: name}
	ts.names[t.Go], ts.owners[strings.ToLower(name)], ts.layouts[name] = name, t.Go, layout
	return name, ts.addMembers(layout, t.Go, fields)
}

// isLike reports whether a Go type has the members of a built-in value, in their order.
func isLike(t *gotype.Type, builtIn *prop.Value) bool {
	switch builtIn.Kind {
	case prop.Float32:
		return t.Kind == reflect.Float32 || t.Kind == reflect.Float64
	case prop.Int:
		return reflect.Zero(t.Go).CanInt()
	case prop.Uint:
		return t.Kind == reflect.Uint8
	case prop.Object:
		return t.Kind == reflect.Pointer
	}
	if builtIn.Kind != prop.Record || len(t.Fields) != len(builtIn.Items) {
		return false
	}
	for i, f := range t.Fields {
		if m := &builtIn.Items[i]; f.Name != m.Label || !isLike(f.Type, m) {
			return false
		}
	}
	return true
}
