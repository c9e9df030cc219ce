package typetree

import (
	"slices"
	"strings"
)

// Node describes one field of a serialized object, and through Children its
// parts. Trees are shared between objects and goroutines: [Node.Clone] one
// before changing it.
type Node struct {
	Type      string // such as int, string, vector or PPtr<Texture2D>
	Name      string // the root's is Base
	ByteSize  int32  // sum of the leaves without padding, or -1 when it varies
	Version   int32
	TypeFlags TypeFlags
	MetaFlags MetaFlags
	Children  []*Node
}

// TypeFlags say what kind of node this is.
type TypeFlags uint32

// The type flags that Unity sets.
const (
	IsArray                    TypeFlags = 1 // the children are a count and an element
	IsManagedReference         TypeFlags = 2
	IsManagedReferenceRegistry TypeFlags = 4
	IsArrayOfReferences        TypeFlags = 8
)

// MetaFlags are mostly hints for the editor. Only [Aligned] affects the layout.
type MetaFlags uint32

// The meta flags that describe alignment.
const (
	Aligned         MetaFlags = 0x4000 // padding to four bytes follows the field
	AnyChildAligned MetaFlags = 0x8000 // a summary of the children; it adds no padding
)

// Child returns the first child with the given name, or nil.
func (n *Node) Child(name string) *Node {
	for _, child := range n.Children {
		if child.Name == name {
			return child
		}
	}
	return nil
}

// Clone returns a deep copy.
func (n *Node) Clone() *Node {
	clone := *n
	clone.Children = slices.Clone(n.Children)
	for i, child := range clone.Children {
		clone.Children[i] = child.Clone()
	}
	return &clone
}

// IsPointer reports whether the node is a PPtr: a reference to another object.
func (n *Node) IsPointer() bool {
	return strings.HasPrefix(n.Type, "PPtr<") && len(n.Children) == 2
}
