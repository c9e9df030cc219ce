package typetree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/textfmt"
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
	// FollowsRegistry, on a field of an object's root, says that a managed reference
	// registry of version 3 lies before it in the data. No node describes that.
	FollowsRegistry TypeFlags = 0x10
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

// array returns the node that holds n's count and element, or nil. Unity wraps
// most arrays in a named node, but TypelessData stands alone.
func (n *Node) array() *Node {
	switch {
	case n.TypeFlags&IsArray != 0:
		return n
	case len(n.Children) == 1 && n.Children[0].TypeFlags&IsArray != 0 && n.Children[0].Type != "TypelessData":
		return n.Children[0]
	}
	return nil
}

// element returns the node of n's elements, or nil if n is no array.
func (n *Node) element() *Node {
	if array := n.array(); array != nil && len(array.Children) == 2 {
		return array.Children[1]
	}
	return nil
}

// aligned reports whether padding follows n. An array of scalars is stored in
// one piece, so a flag on its element pads the whole and not each part.
func (n *Node) aligned() bool {
	flags := n.MetaFlags
	if element := n.element(); element != nil {
		flags |= n.array().MetaFlags
		if len(element.Children) == 0 {
			flags |= element.MetaFlags
		}
	}
	return flags&Aligned != 0
}

// childKeys names n's children uniquely: a name that repeats gets #2, #3 and so on.
func (n *Node) childKeys() []string {
	keys := make([]string, len(n.Children))
	seen := make(map[string]int, len(n.Children))
	for i, child := range n.Children {
		key := printable(child.Name)
		for seen[key]++; seen[key] > 1; seen[key]++ {
			key += "#" + strconv.Itoa(seen[key])
		}
		keys[i] = key
	}
	return keys
}

// printable escapes what would make a name more than text in a terminal or in
// JSON, where a key that starts with @ is an annotation.
func printable(name string) string {
	if !strings.ContainsAny(name, `"\@`) && textfmt.Safe(name) == name {
		return name
	}
	var escaped strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || strings.IndexByte(`"\@`, c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}
