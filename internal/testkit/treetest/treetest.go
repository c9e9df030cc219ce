// Package treetest spells out type trees and object data for tests.
package treetest

import (
	"math"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Node returns a leaf or a struct.
func Node(typeName, name string, children ...*typetree.Node) *typetree.Node {
	return &typetree.Node{Type: typeName, Name: name, ByteSize: -1, Version: 1, Children: children}
}

// Aligned marks n as followed by padding.
func Aligned(n *typetree.Node) *typetree.Node {
	n.MetaFlags |= typetree.Aligned
	return n
}

func array(element *typetree.Node) *typetree.Node {
	n := Aligned(Node("Array", "Array", Node("int", "size"), element))
	n.TypeFlags = typetree.IsArray
	return n
}

// Vector returns an aligned array.
func Vector(name string, element *typetree.Node) *typetree.Node {
	return Node("vector", name, array(element))
}

// String returns an aligned string.
func String(name string) *typetree.Node { return Node("string", name, array(Node("char", "data"))) }

// Data returns little-endian object data: four bytes for an int or float32,
// eight for an int64, bytes as they are, and a string counted and aligned.
func Data(values ...any) []byte {
	var w cursor.Writer
	for _, value := range values {
		switch v := value.(type) {
		case int:
			w.I32(int32(v))
		case int64:
			w.I64(v)
		case float32:
			w.U32(math.Float32bits(v))
		case []byte:
			w.Bytes(v)
		case string:
			w.I32(int32(len(v)))
			w.Bytes([]byte(v))
			w.Align(4)
		default:
			panic("treetest: unsupported value")
		}
	}
	return w.Data
}

// Apple is the one managed type that [Managed] holds.
var Apple = typetree.ManagedType{Class: "Apple", Namespace: "Fruit", Assembly: "Game"}

// Managed returns a script with a registry of version 1 or 2, the tree of
// [Apple], and data that holds an apple with seven pips, a null, and a last field.
func Managed(version int) (root, apple *typetree.Node, data []byte) {
	entry := []*typetree.Node{
		Node("ReferencedManagedType", "type", String("class"), String("ns"), String("asm")),
		Node("ReferencedObjectData", "data"),
	}
	list := Node("ReferencedObject", "00000000", entry...)
	data = Data(1, "Apple", "Fruit", "Game", 7, "", "", "", "Terminus", "UnityEngine.DMAT", "FAKE_ASM", 99)
	if version == 2 {
		list = Vector("RefIds", Node("ReferencedObject", "data", append([]*typetree.Node{Node("SInt64", "rid")}, entry...)...))
		data = Data(2, 2, int64(1000), "Apple", "Fruit", "Game", 7, int64(-2), "", "", "", 99)
	}
	registry := Node("ManagedReferencesRegistry", "references", Node("int", "version"), list)
	registry.TypeFlags = typetree.IsManagedReferenceRegistry
	return Node("MonoBehaviour", "Base", registry, Node("int", "last")), Node("Apple", "Base", Node("int", "pips"), registry), data
}
