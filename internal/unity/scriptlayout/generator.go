package scriptlayout

import (
	"slices"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unity/dotnet"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// maxStructDepth bounds the nesting of structs, to which Unity's depth limit does not apply.
const maxStructDepth = limits.Depth / 4

// generator makes one layout.
type generator struct {
	Rules
	origins        map[*typetree.Node]Origin
	unresolved     []string
	uncertain      uncertainRules
	usesReferences bool
	unsureOfTree   bool
	budget         int
	err            error
}

// slot is a place for a value: a field, or the element of one.
type slot struct {
	name        string
	depth       int // of the class that declares the field; the script's is 0
	byReference bool
	like        *typetree.Node
}

func newGenerator(r Rules) *generator {
	return &generator{Rules: r, origins: map[*typetree.Node]Origin{}, budget: limits.LayoutNodes}
}

func (g *generator) fail(err error) {
	if g.err == nil {
		g.err = err
	}
}

// fields returns the serialized fields of a class, those of its bases first.
func (g *generator) fields(f family, depth int, like *typetree.Node) []*typetree.Node {
	if depth > maxStructDepth {
		g.budget = -1
	}
	nodes := g.inherited(f)
	for _, m := range slices.Backward(f.members) {
		for i := range m.Fields {
			g.budget--
			if g.budget < 0 || g.err != nil {
				return nil
			}
			declared := &m.Fields[i]
			if n := g.field(m, declared, depth, like); n != nil {
				g.budget -= len(n.Children)
				g.origins[n] = Origin{m.FullName(), formerNames(declared)}
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// inherited returns the fields of a base class of the engine that is not at hand.
func (g *generator) inherited(f family) []*typetree.Node {
	switch {
	case f.isEvent():
		return g.EventFields(g.eventsNameTheirType())
	case f.is("UnityEngine.Tilemaps.Tile"):
		return g.TileFields()
	}
	return nil
}

func (g *generator) field(owner member, declared *dotnet.Field, depth int, like *typetree.Node) *typetree.Node {
	if !isStored(declared) {
		return nil
	}
	s := slot{name: declared.Name, depth: depth, byReference: isReference(declared) && g.Version.Since(2019, 3)}
	if like != nil {
		s.like = like.Child(s.name)
	}
	t := bind(declared.Type, owner.args)
	switch {
	case isFixedBuffer(declared):
		return g.fixedBuffer(t, s)
	case elementOf(t) != nil:
		return g.collection(elementOf(t), s)
	case isCollection(t, "Dictionary`2", 2) && isForced(declared) && g.Version.Since(6000, 6):
		return g.dictionary(t, s)
	}
	n, _ := g.value(t, s, owner.Class)
	if n != nil && n.Children == nil && n.ByteSize > 0 && n.ByteSize < 4 {
		enginetype.Aligned(n)
	}
	return n
}

func (g *generator) collection(element *dotnet.Type, s slot) *typetree.Node {
	if g.tooDeep(s.depth) || elementOf(element) != nil {
		return nil
	}
	whole := s.like
	s.like = nil
	if whole != nil && len(whole.Children) == 1 {
		s.like = whole.Children[0].Child("data")
	}
	n, kind := g.value(element, s, nil)
	switch {
	case n == nil:
		return nil
	case kind == copied:
		return whole.Clone()
	case kind == managed:
		n.Type = "managedRefArrayItem"
		list := enginetype.List(shortName(element.Name), s.name, n)
		list.TypeFlags = typetree.IsArrayOfReferences
		return list
	case kind == custom:
		return g.Instances(s.name, n)
	case kind == pointer:
		return enginetype.List("vector", s.name, n)
	}
	list := g.Vector(s.name, n)
	if n.ByteSize == 1 || n.ByteSize == 2 {
		enginetype.Aligned(list)
		g.unsureOfTree = g.unsureOfTree || n.ByteSize == 2 // only bytes have been seen
	}
	return list
}

// fixedBuffer reads a field such as `fixed int cells[4]`, which the compiler
// turns into a struct with one field of the element's type.
func (g *generator) fixedBuffer(t *dotnet.Type, s slot) *typetree.Node {
	buffer, err := g.class(t.Name)
	if err != nil || len(buffer.Fields) != 1 || !g.Version.Since(2017, 1) {
		return nil
	}
	element := g.primitive(buffer.Fields[0].Type, "")
	if element == nil {
		return nil
	}
	return g.unconfirmed(enginetype.Aligned(enginetype.List("staticvector", s.name, element)), s)
}

// dictionary gives a list of keys and values, whose element is named as in the dumps
// of UnityDataTools. No whole tree has been seen, so only the sizes of objects confirm it.
func (g *generator) dictionary(t *dotnet.Type, s slot) *typetree.Node {
	if n := g.unresolvedField(t, s); s.like != nil {
		return n
	}
	entry := member{Class: &dotnet.Class{Name: t.Name, Fields: []dotnet.Field{
		{Name: "key", Type: t.Args[0], Public: true},
		{Name: "value", Type: t.Args[1], Public: true},
	}}}
	fields := g.fields(family{members: []member{entry}}, s.depth+1, nil)
	if len(fields) != 2 {
		return nil
	}
	return enginetype.List("vector", s.name, enginetype.Struct("SerializedKeyValue`2", "", fields...))
}

// valueKind says how an array of a value is laid out.
type valueKind uint8

const (
	plain valueKind = iota // a number, a string or a struct of the engine
	pointer
	custom
	managed
	copied // from Rules.Like
)

// value returns a value of type t, or nil if Unity skips it. Unity skips a field
// whose class is the one that declares it, which is owner. For an element, owner is nil.
func (g *generator) value(t *dotnet.Type, s slot, owner *dotnet.Class) (*typetree.Node, valueKind) {
	if t.Form != dotnet.Named || isCommonDelegate(t.Name) {
		return nil, plain
	}
	if isSystem(t.Name) {
		return g.systemValue(t, s)
	}
	if !g.storesNative(t.FullName()) {
		return nil, plain
	}
	if n := g.native(t, s); n != nil {
		return n, plain
	}
	if t.FullName() == "UnityEngine.LazyLoadReference`1" && len(t.Args) == 1 {
		return g.unconfirmed(g.Pointer("$"+shortName(t.Args[0].Name), s.name), s), pointer
	}
	if t.FullName() == "Unity.Loading.LoadableObjectId" {
		return g.guess(t, s) // the engine stores it in a form of its own, which is not known here
	}
	return g.classValue(t, s, owner)
}

// classValue is [generator.value] for a type that its code describes.
func (g *generator) classValue(t *dotnet.Type, s slot, owner *dotnet.Class) (*typetree.Node, valueKind) {
	f, err := g.family(t)
	isValue := t.IsValue || f.is("System.ValueType") || f.is("System.Enum")
	switch {
	case f.is("System.Enum") && len(f.members) > 0:
		return g.enum(f.members[0].Class, s), plain
	case !isValue && g.tooDeep(s.depth) || f.is("System.MulticastDelegate"):
		return nil, plain
	case f.isObject():
		return g.Pointer("$"+shortName(t.Name), s.name), pointer
	case s.byReference && !isValue:
		return g.reference(s), managed
	case err != nil:
		return g.guess(t, s)
	case !g.isSerializable(t, f, isValue) || len(f.members) > 0 && owner != nil && f.members[0].Name == owner.Name && len(t.Args) == 0:
		return nil, plain
	}
	return enginetype.Struct(shortName(t.Name), s.name, g.fields(f, s.depth+1, s.like)...), custom
}

func (g *generator) native(t *dotnet.Type, s slot) *typetree.Node {
	if t.FullName() == "UnityEngine.PropertyName" {
		return g.PropertyName(s.name, g.namesAreHashed())
	}
	if !t.IsValue && g.tooDeep(s.depth) {
		return nil
	}
	n := g.Native(t.FullName(), s.name)
	if n == nil || !isUnconfirmed(n.Type) {
		return n
	}
	return g.unconfirmed(n, s)
}

// isUnconfirmed reports whether no stored hash has confirmed an engine struct's tree.
func isUnconfirmed(typeName string) bool {
	return slices.Contains([]string{"GUID", "LoadableSceneId", "Hash128", "RectInt", "BoundsInt"}, typeName)
}

// unconfirmed returns the same field of Rules.Like in place of n if it has n's size,
// so that a wrong name in our own tree is never reported as a difference.
func (g *generator) unconfirmed(n *typetree.Node, s slot) *typetree.Node {
	g.unsureOfTree = true
	if s.like != nil && s.like.ByteSize == n.ByteSize && len(s.like.Children) == len(n.Children) {
		return s.like.Clone()
	}
	return n
}

func (g *generator) systemValue(t *dotnet.Type, s slot) (*typetree.Node, valueKind) {
	if n := g.primitive(t, s.name); n != nil {
		return n, plain
	}
	switch {
	case !t.IsValue && s.byReference && !g.isSystemDelegate(t):
		return g.reference(s), managed
	case !t.IsValue || t.Assembly == "" || isSystemStruct(t):
		return nil, plain
	}
	class, err := g.class(t.Name)
	if err != nil {
		return g.guess(t, s)
	}
	if class.Base == nil || class.Base.FullName() != "System.Enum" {
		return nil, plain
	}
	return g.enum(class, s), plain
}

// isSystemDelegate is false if the assembly of .NET is not at hand; see also [isCommonDelegate].
func (g *generator) isSystemDelegate(t *dotnet.Type) bool {
	if t.Assembly == "" {
		return false
	}
	class, err := g.class(t.Name)
	return err == nil && class.Base != nil && class.Base.FullName() == "System.MulticastDelegate"
}

func (g *generator) isSerializable(t *dotnet.Type, f family, isValue bool) bool {
	switch {
	case len(t.Args) > 0 && !g.Version.Since(2020, 1) && t.FullName() != "UnityEngine.ExposedReference`1":
		return false
	case len(f.members) == 0:
		return f.isEvent()
	case isValue && !g.Version.Since(4, 5):
		return false
	}
	return f.members[0].Serializable && !f.members[0].Abstract
}

// enum returns the number that an enum is stored as: its one instance field.
func (g *generator) enum(class *dotnet.Class, s slot) *typetree.Node {
	if len(class.Fields) != 1 {
		return nil
	}
	n := g.primitive(class.Fields[0].Type, s.name)
	if n != nil && n.ByteSize == 8 && (g.Version < unityver.At(6000, 0, 0) || !g.unsure(ruleWideEnums, false)) {
		return nil
	}
	return n
}

func (g *generator) reference(s slot) *typetree.Node {
	g.usesReferences = true
	return enginetype.Reference("managedReference", s.name, g.registryVersion())
}

// guess returns the likeliest field for a type whose assembly is missing. Most such structs
// are enums, and most such classes in a serialized field are objects.
func (g *generator) guess(t *dotnet.Type, s slot) (*typetree.Node, valueKind) {
	if n := g.unresolvedField(t, s); g.Like != nil {
		return n, copied
	}
	switch {
	case !g.unsure(ruleUnresolved, true):
		return nil, plain
	case t.IsValue:
		return enginetype.Leaf("int", s.name, 4), plain
	}
	return g.Pointer("$"+shortName(t.Name), s.name), pointer
}

// unresolvedField notes a type that cannot be read, and returns the same field
// of the other layout, or nil.
func (g *generator) unresolvedField(t *dotnet.Type, s slot) *typetree.Node {
	g.unsureOfTree = true
	if name := t.FullName(); len(g.unresolved) < limits.ClassNesting && !slices.Contains(g.unresolved, name) {
		g.unresolved = append(g.unresolved, name)
	}
	if s.like == nil {
		return nil
	}
	return s.like.Clone()
}
