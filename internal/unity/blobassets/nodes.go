package blobassets

import (
	"cmp"
	"strconv"

	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const variableSize = -1

// scalarNames holds Unity's names, in the order of the kinds.
var scalarNames = [...]string{
	"", "bool", "char", "SInt8", "UInt8", "SInt16", "UInt16", "int", "unsigned int", "SInt64", "UInt64", "float", "double",
}

// typeName names the objects of a type. The depth ends the name of a slice of itself.
func typeName(t *blobfmt.Type, depth int) string {
	switch {
	case t.Kind.IsScalar():
		return scalarNames[t.Kind]
	case t.Kind == blobfmt.Struct:
		return cmp.Or(t.Name, "struct")
	case t.Kind == blobfmt.String:
		return "string"
	case t.Kind == blobfmt.Any || depth > 4:
		return "Object"
	case t.Kind == blobfmt.Map:
		return "map[" + typeName(t.Fields[0].Type.Elem, depth+1) + "]" + typeName(t.Fields[1].Type.Elem, depth+1)
	case t.Kind == blobfmt.Pointer:
		return "*" + typeName(t.Elem, depth+1)
	case t.Kind == blobfmt.Array:
		return "[" + strconv.Itoa(t.Len) + "]" + typeName(t.Elem, depth+1)
	}
	return "[]" + typeName(t.Elem, depth+1)
}

func scalarNode(kind typetree.Kind, name string) *typetree.Node {
	return &typetree.Node{Type: scalarNames[kind], Name: name, ByteSize: int32(kind.Size()), Version: 1}
}

func structNode(typeName, name string, children ...*typetree.Node) *typetree.Node {
	n := &typetree.Node{Type: typeName, Name: name, Version: 1, Children: children}
	for _, child := range children {
		if child.ByteSize == variableSize {
			n.ByteSize = variableSize
			break
		}
		n.ByteSize += child.ByteSize
	}
	return n
}

func arrayNode(typeName, name string, element *typetree.Node) *typetree.Node {
	array := structNode("Array", "Array", scalarNode(typetree.Int32, "size"), element)
	array.ByteSize, array.TypeFlags = variableSize, typetree.IsArray
	return structNode(typeName, name, array)
}

func pointerNode(t *blobfmt.Type, name string) *typetree.Node {
	if t.Kind == blobfmt.Pointer {
		t = t.Elem
	}
	return structNode("PPtr<"+typeName(t, 0)+">", name, scalarNode(typetree.Int32, "m_FileID"), scalarNode(typetree.Int64, "m_PathID"))
}
