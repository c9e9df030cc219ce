package archive

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/govalue"
)

// An Object is a pointer to a struct that embeds [Identity]. Its exported fields
// are its properties, and pointers among them are references to other objects.
//
// Its class has the name of the struct, and [Save] declares it in the package.
// To use a class that a game has, name it in the tag of a blank field:
//
//	type Sound struct {
//		_ struct{} `asset:"Engine.Sound"`
//		archive.Identity
//	}
//
// A type may also be a [Defaulter] and a [Serializer].
type Object interface {
	identity() *Identity
}

// Identity places an object: it has a name within its outer. The outermost
// object is a [Group] that stands for the package.
type Identity struct {
	Name  string `asset:"-"`
	Outer Object `asset:"-"`
}

func (id *Identity) identity() *Identity { return id }

// IdentityOf returns the [Identity] that an object of any type embeds, or nil for no object.
func IdentityOf(o Object) *Identity {
	if isNil(o) {
		return nil
	}
	return o.identity()
}

// Path returns the dotted path from the package down, such as Armory.Blades.Sabre.
func (id *Identity) Path() string {
	names := []string{id.Name}
	for o := id.Outer; !isNil(o) && len(names) < limits.UnrealOuters; o = o.identity().Outer {
		names = append(names, o.identity().Name)
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

// A Defaulter has class defaults other than zero. Fields that equal them are
// not saved, and loading starts from them.
type Defaulter interface {
	SetDefaults()
}

// A Serializer has native data, which follows its properties. Serialize both
// loads and saves it. Saving calls it several times, and it must do the same
// each time. While loading, the objects that it refers to may not be filled yet.
type Serializer interface {
	Serialize(*Archive)
}

// Group is a package when it has no outer, and otherwise a folder inside one.
// Groups with the same path are the same group.
type Group struct {
	_ struct{} `asset:"Core.Package"`
	Identity
}

// NewGroup returns the package or group with a dotted path, such as Armory or Armory.Blades.
func NewGroup(path string) *Group {
	return &Group{Identity: identityAt(path)}
}

func identityAt(path string) (id Identity) {
	for i, name := range strings.Split(path, ".") {
		if i > 0 {
			id = Identity{Outer: &Group{Identity: id}}
		}
		id.Name = name
	}
	return id
}

// Opaque is an object that has no Go type. It can be referred to from another
// package, but not saved itself.
type Opaque struct {
	Identity

	// Class is the path of the object's class, such as Engine.Texture.
	Class string `asset:"-"`

	// Export gives the properties of an object that a [Loader] found in a file.
	// It is nil for a native object and for one made by [NewOpaque].
	Export *Export `asset:"-"`
}

// NewOpaque returns the object with a dotted path in another package, whose
// outers are groups: NewOpaque("Engine.Texture", "Botpack.Icons.Flag").
func NewOpaque(class, path string) *Opaque {
	return &Opaque{Identity: identityAt(path), Class: class}
}

// Ref is a field that refers to an object of any type, or to none.
type Ref struct {
	Object Object `asset:"-"`
}

// Name is a string that is stored once in the name table, as identifiers are.
// The empty Name is Unreal's None.
type Name string

func newTypes() *govalue.Types {
	return govalue.NewTypes(govalue.Special{
		Object: reflect.TypeFor[Object](), Ref: reflect.TypeFor[Ref](), Name: reflect.TypeFor[Name](),
	})
}

func isNil(o Object) bool {
	v := reflect.ValueOf(o)
	return o == nil || v.Kind() == reflect.Pointer && v.IsNil()
}

// describeObject describes the struct that an object of the Go type points to.
func describeObject(t reflect.Type) (*gotype.Type, error) {
	if t == nil || t.Kind() != reflect.Pointer {
		return nil, fmt.Errorf("%v is not a pointer to a struct", t)
	}
	embedded, ok := t.Elem().FieldByName("Identity")
	_, err := reflect.Zero(t.Elem()).FieldByIndexErr(embedded.Index)
	if !ok || err != nil || embedded.Type != reflect.TypeFor[Identity]() {
		return nil, fmt.Errorf("%s must embed archive.Identity, and not through a pointer", t.Elem())
	}
	return gotype.Of(t.Elem())
}

// withDefaults returns a new object that holds its class defaults.
func withDefaults(t *gotype.Type) Object {
	o := reflect.New(t.Go).Interface().(Object)
	if d, ok := o.(Defaulter); ok {
		d.SetDefaults()
	}
	return o
}

// referent returns the object in a pointer or a [Ref], or nil.
func referent(reference reflect.Value) Object {
	var o Object
	switch v := reference.Interface().(type) {
	case Ref:
		o = v.Object
	case Object:
		o = v
	}
	if isNil(o) {
		return nil
	}
	return o
}

// packageName returns the name of the package that an object lies in.
func packageName(o Object) (string, error) {
	for range limits.UnrealOuters {
		id := o.identity()
		if !isNil(id.Outer) {
			o = id.Outer
			continue
		}
		if _, ok := o.(*Group); !ok {
			return "", fmt.Errorf("%T %q is in no package; set its Outer to a group", o, id.Name)
		}
		return id.Name, nil
	}
	return "", errors.New("the outers go round in a circle, or nest too deep")
}
