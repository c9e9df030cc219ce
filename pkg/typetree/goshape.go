package typetree

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/gotype"
)

// longestInline is the longest Go array that is stored as Unity stores a GUID:
// a field for each element, and no count. Longer ones would bloat the tree.
const longestInline = 64

// shape is a Go type at one place in a type tree. The tree and the writer both
// follow it, so they cannot disagree.
type shape struct {
	gotype.Tag
	of *gotype.Type
	// parts are a struct's fields, a map's key and value, or the one element.
	parts []*shape

	pointer  bool // it is a PPtr
	branches bool // a Transfer method describes it or something in it
	width    int  // if it is stored just as it lies in memory, the size of all its numbers
}

func shapeOfGo(t reflect.Type, tag gotype.Tag) (*shape, error) {
	described, err := gotype.Of(t)
	if err != nil {
		return nil, err
	}
	if err := described.RequireInline(); err != nil {
		return nil, err
	}
	return shapeOf(described, tag)
}

func shapeOf(t *gotype.Type, tag gotype.Tag) (*shape, error) {
	s := &shape{Tag: tag, of: t, branches: t.Transfers, pointer: pointerTarget(t.Go) != nil}
	if err := cmp.Or(s.checkTypeName(), checkMethods(t), checkEmbedding(t)); err != nil {
		return nil, gotype.Within(t.Go, "", err)
	}
	for _, f := range partsOf(t) {
		part, err := shapeOf(f.Type, f.Tag)
		if err != nil {
			return nil, gotype.Within(t.Go, f.GoName, err)
		}
		s.parts, s.branches = append(s.parts, part), s.branches || part.branches
	}
	s.width = s.plainWidth()
	return s, nil
}

func partsOf(t *gotype.Type) []gotype.Field {
	switch {
	case t.Key != nil:
		return []gotype.Field{{Tag: gotype.Tag{Name: "first"}, Type: t.Key}, {Tag: gotype.Tag{Name: "second"}, Type: t.Elem}}
	case t.Elem != nil:
		return []gotype.Field{{Tag: gotype.Tag{Name: "data"}, Type: t.Elem}}
	}
	return t.Fields
}

// checkTypeName refuses a name that would make readers expect other bytes.
func (s *shape) checkTypeName() error {
	name, kind := s.typeName(), storedKind(s.of)
	fits := sameBits(scalarKind(name), kind)
	switch name {
	case "UInt8":
		fits = fits || kind == Bool // as scripts store it
	case "string":
		fits = s.holdsBytes()
	case "TypelessData":
		fits = s.holdsBytes() && s.of.Kind == reflect.Slice
	case "ManagedReferencesRegistry":
		fits = false
	}
	if !fits {
		return fmt.Errorf("%s cannot be stored under the type name %q", s.of.Go, name)
	}
	return nil
}

func (s *shape) holdsBytes() bool {
	return s.of.Kind == reflect.String || s.of.Kind == reflect.Slice && s.of.Elem.Kind == reflect.Uint8
}

func (s *shape) plainWidth() int {
	if kind := storedKind(s.of); kind != Invalid && kind == memoryKind(s.of) && !s.padded() {
		return kind.Size()
	}
	if len(s.parts) == 0 || s.counted() || s.padded() || s.branches || s.of.Hidden {
		return 0
	}
	var size uintptr
	for _, part := range s.parts {
		size += part.of.Go.Size()
		if part.width != s.parts[0].width {
			return 0
		}
	}
	if s.of.Kind == reflect.Struct && size != s.of.Go.Size() {
		return 0
	}
	return s.parts[0].width
}

// counted reports whether a count comes first.
func (s *shape) counted() bool {
	switch s.of.Kind {
	case reflect.String, reflect.Slice, reflect.Map:
		return true
	}
	return s.of.Kind == reflect.Array && s.of.Go.Len() > longestInline
}

// padded reports whether padding to four bytes follows.
func (s *shape) padded() bool { return s.Align || s.counted() && !s.NoAlign }

func (s *shape) typeName() string {
	switch t := s.of; {
	case s.TypeName != "":
		return s.TypeName
	case s.pointer:
		return "PPtr<" + className(pointerTarget(t.Go)) + ">"
	case t.Kind == reflect.Struct:
		return cmp.Or(withoutTypeArguments(t.Name), "Struct")
	case t.Kind == reflect.String:
		return "string"
	case t.Kind == reflect.Map, t.Kind == reflect.Slice && t.Elem.Name == "pair":
		return "map"
	case t.Kind == reflect.Slice:
		return "vector"
	case t.Kind == reflect.Array && s.counted():
		return "staticvector"
	case t.Kind == reflect.Array:
		return "FixedArray"
	}
	return scalars[s.of.Kind].name
}

func className(t reflect.Type) string {
	return cmp.Or(withoutTypeArguments(gotype.NameOf(t)), "Object")
}

// withoutTypeArguments keeps Go's import paths out of files.
func withoutTypeArguments(name string) string {
	name, _, _ = strings.Cut(name, "[")
	return name
}

func (s *shape) clone() *shape {
	if !s.branches {
		return s
	}
	clone := *s
	clone.parts = slices.Clone(s.parts)
	for i, part := range s.parts {
		clone.parts[i] = part.clone()
	}
	return &clone
}

func (s *shape) node() *Node {
	var n *Node
	switch {
	case s.counted():
		return s.arrayNode()
	case s.of.Kind == reflect.Array:
		n = parentNode(s.typeName(), s.Name, s.inlineNodes()...)
	case s.of.Kind == reflect.Struct:
		n = parentNode(s.typeName(), s.Name, s.partNodes()...)
		n.Version = int32(s.of.Version)
	default:
		n = leafNode(s.typeName(), s.Name)
	}
	if s.padded() {
		n.MetaFlags |= Aligned
	}
	return n
}

func (s *shape) partNodes() (nodes []*Node) {
	for _, part := range s.parts {
		nodes = append(nodes, part.node())
	}
	return nodes
}

func (s *shape) inlineNodes() (nodes []*Node) {
	for i := range s.of.Go.Len() {
		nodes = append(nodes, s.parts[0].node())
		nodes[i].Name = "data[" + strconv.Itoa(i) + "]"
	}
	return nodes
}

func (s *shape) arrayNode() *Node {
	var element *Node
	switch {
	case s.of.Kind == reflect.String, s.TypeName == "string":
		element = leafNode("char", "data")
	case s.of.Kind == reflect.Map:
		element = parentNode("pair", "data", s.partNodes()...)
	default:
		element = s.parts[0].node()
	}
	array := parentNode("Array", "Array", leafNode("int", "size"), element)
	array.ByteSize, array.TypeFlags = -1, IsArray
	if s.padded() {
		array.MetaFlags |= Aligned
	}
	if s.TypeName == "TypelessData" {
		array.Type, array.Name = s.TypeName, s.Name
		return array
	}
	return parentNode(s.typeName(), s.Name, array)
}

func leafNode(typeName, name string) *Node {
	return &Node{Type: typeName, Name: name, ByteSize: int32(scalarKind(typeName).Size()), Version: 1}
}

func parentNode(typeName, name string, children ...*Node) *Node {
	n := &Node{Type: typeName, Name: name, Version: 1, Children: children}
	for _, child := range children {
		if n.ByteSize < 0 || child.ByteSize < 0 {
			n.ByteSize = -1
		} else {
			n.ByteSize += child.ByteSize
		}
		if child.MetaFlags&(Aligned|AnyChildAligned) != 0 {
			n.MetaFlags |= AnyChildAligned
		}
	}
	return n
}
