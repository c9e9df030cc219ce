// Package enginetype builds the few type trees that scripts are made of: the
// head of a MonoBehaviour, the engine's own structs, and the two classes that
// name scripts and their owners. With these, scripts need no class database.
package enginetype

import (
	"strings"

	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Node is short for the type that everything here builds.
type Node = typetree.Node

// Engine says whose layouts are wanted.
type Engine struct {
	Version unityver.Version
	Editor  bool
}

// Leaf returns a primitive.
func Leaf(typeName, name string, size int32) *Node {
	return &Node{Type: typeName, Name: name, ByteSize: size, Version: 1}
}

// Struct returns a node with children, whose size is their sum without padding.
func Struct(typeName, name string, children ...*Node) *Node {
	n := &Node{Type: typeName, Name: name, Version: 1, Children: children}
	for _, child := range children {
		n.ByteSize += child.ByteSize
		if child.ByteSize < 0 {
			n.ByteSize = -1
			break
		}
	}
	return n
}

// Aligned marks n as followed by padding, and returns it.
func Aligned(n *Node) *Node {
	n.MetaFlags |= typetree.Aligned
	return n
}

func versioned(version int32, n *Node) *Node {
	n.Version = version
	return n
}

// List returns an array without padding. It renames the element.
func List(typeName, name string, element *Node) *Node {
	element.Name = "data"
	array := Struct("Array", "Array", integer("size"), element)
	array.ByteSize, array.TypeFlags = -1, typetree.IsArray
	return Struct(typeName, name, array)
}

// Vector returns the engine's own array, which is padded from 2017.1 on.
func (e Engine) Vector(name string, element *Node) *Node {
	n := List("vector", name, element)
	if e.Version.Since(2017, 1) {
		Aligned(n.Children[0])
	}
	return n
}

// Instances returns an array of a script's own class, which takes that class's name.
func (e Engine) Instances(name string, element *Node) *Node {
	list := List(element.Type, name, element)
	if !e.Version.Since(5, 5) {
		element.Type = "Generic Mono"
	}
	return list
}

// String returns a string.
func String(name string) *Node {
	n := List("string", name, Leaf("char", "", 1))
	Aligned(n.Children[0])
	return n
}

// Pointer returns a reference to an object. Scripts put $ ahead of the target.
func (e Engine) Pointer(target, name string) *Node {
	pathID := integer("m_PathID")
	if e.Version.Since(5, 0) {
		pathID = Leaf("SInt64", "m_PathID", 8)
	}
	return Struct("PPtr<"+target+">", name, integer("m_FileID"), pathID)
}

func integer(name string) *Node  { return Leaf("int", name, 4) }
func unsigned(name string) *Node { return Leaf("unsigned int", name, 4) }
func float(name string) *Node    { return Leaf("float", name, 4) }
func byteOf(name string) *Node   { return Leaf("UInt8", name, 1) }
func boolean(name string) *Node  { return Leaf("bool", name, 1) }

// each builds a field for each of the names, which commas separate.
func each(build func(name string) *Node, names string) []*Node {
	var nodes []*Node
	for name := range strings.SplitSeq(names, ",") {
		nodes = append(nodes, build(name))
	}
	return nodes
}

// when returns the nodes if the condition holds.
func when(condition bool, nodes ...*Node) []*Node {
	if !condition {
		return nil
	}
	return nodes
}
