// Package enginetype describes the engine's common classes as players store
// them, and the parts that scripts are made of. With these, most of a player is
// read without a class database.
//
// Each description follows the class's Transfer function in the engine, as the
// type trees of real files show it. A field that only some versions have is
// behind a gate, and gates.go gives the versions of each.
package enginetype

import (
	"fmt"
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
	edition edition

	// nextChange, if set, collects the first later version at which a gate that
	// was consulted opens or closes.
	nextChange *unityver.Version
}

// An edition is a branch of the engine. Each has the fields and class versions of the
// one before it, and more. A version string does not tell which a build has, but its hashes do.
type edition int32

const (
	global  edition = iota
	china           // some builds of Unity China, such as 2019.4.39f1c1
	tuanjie         // confirmed for 2022.3.48t6
)

// Leaf returns a primitive.
func Leaf(typeName, name string, size int32) *Node {
	return &Node{Type: typeName, Name: name, ByteSize: size, Version: 1}
}

// Struct returns a node with children, whose size is their sum without padding.
func Struct(typeName, name string, children ...*Node) *Node {
	n := &Node{Type: typeName, Name: name, Version: 1, Children: flatten(nil, children)}
	for _, child := range n.Children {
		n.ByteSize += child.ByteSize
		if child.ByteSize < 0 {
			n.ByteSize = -1
			break
		}
	}
	return n
}

// Two kinds of node exist only as arguments of [Struct]. No real type has these names.
const (
	groupType = "\x00group" // stands for its children
	alignType = "\x00align" // pads the field before it, whichever that is in this version
)

func group(fields ...*Node) *Node { return &Node{Type: groupType, Children: fields} }
func align() *Node                { return &Node{Type: alignType} }

// flatten appends fields to done, applying groups and alignment.
func flatten(done, fields []*Node) []*Node {
	for _, field := range fields {
		switch field.Type {
		case groupType:
			done = flatten(done, field.Children)
		case alignType:
			Aligned(done[len(done)-1])
		default:
			done = append(done, field)
		}
	}
	return done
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
	if e.has(paddedVectors) {
		Aligned(n.Children[0])
	}
	return n
}

// Instances returns an array of a script's own class, which takes that class's name.
func (e Engine) Instances(name string, element *Node) *Node {
	list := List(element.Type, name, element)
	if !e.has(namedElements) {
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
	pathID := either(e, unity5, integer, long)("m_PathID")
	return Struct("PPtr<"+target+">", name, integer("m_FileID"), pathID)
}

// pointers returns an array of references to objects.
func (e Engine) pointers(target, name string) *Node { return e.Vector(name, e.Pointer(target, "")) }

func (e Engine) texts(name string) *Node { return e.Vector(name, String("")) }

// buffer returns an array of bytes, which every version pads.
func buffer(name string) *Node {
	n := List("vector", name, byteOf(""))
	Aligned(n.Children[0])
	return n
}

// typeless returns bulk data: an array of bytes without a node around it.
func typeless(name string) *Node {
	n := List("", "", byteOf("")).Children[0]
	n.Type, n.Name = "TypelessData", name
	return Aligned(n)
}

// pair renames its two parts.
func pair(name string, first, second *Node) *Node {
	first.Name, second.Name = "first", "second"
	return Struct("pair", name, first, second)
}

func mapOf(name string, key, value *Node) *Node { return List("map", name, pair("", key, value)) }

func class(name string, fields ...*Node) *Node { return Struct(name, "Base", fields...) }

// namedClass returns a class that derives from NamedObject.
func namedClass(name string, fields ...*Node) *Node {
	return class(name, String("m_Name"), group(fields...))
}

func integer(name string) *Node  { return Leaf("int", name, 4) }
func unsigned(name string) *Node { return Leaf("unsigned int", name, 4) }
func long(name string) *Node     { return Leaf("SInt64", name, 8) }
func ulong(name string) *Node    { return Leaf("UInt64", name, 8) }
func ushort(name string) *Node   { return Leaf("UInt16", name, 2) }
func float(name string) *Node    { return Leaf("float", name, 4) }
func byteOf(name string) *Node   { return Leaf("UInt8", name, 1) }
func boolean(name string) *Node  { return Leaf("bool", name, 1) }

// each builds a field for each of the names, which commas separate.
func each(build func(name string) *Node, names string) *Node {
	fields := group()
	for name := range strings.SplitSeq(names, ",") {
		fields.Children = append(fields.Children, build(name))
	}
	return fields
}

// numbered builds count fields, whose names hold their index.
func numbered(build func(name string) *Node, format string, count int) *Node {
	fields := group()
	for i := range count {
		fields.Children = append(fields.Children, build(fmt.Sprintf(format, i)))
	}
	return fields
}

// when returns the fields if the condition holds.
func when(condition bool, fields ...*Node) *Node {
	if !condition {
		return group()
	}
	return group(fields...)
}
