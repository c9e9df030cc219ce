package treecodec

import (
	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// minNestedSize is two empty names and six integers.
const minNestedSize = 26

// readNested reads the form used before Unity 5: each node, then its children.
func readNested(c *cursor.Cursor, depth int) *typetree.Node {
	if depth > limits.Depth {
		c.Failf("type tree is nested more than %d deep", limits.Depth)
	}
	at := c.Offset()
	n := &typetree.Node{Type: c.CString(), Name: c.CString(), ByteSize: c.I32()}
	if max(len(n.Type), len(n.Name)) > limits.NameLength {
		c.FailAt(at, "type tree has a name of more than %d bytes", limits.NameLength)
	}
	c.I32() // its index
	n.TypeFlags = typetree.TypeFlags(c.U32())
	n.Version = c.I32()
	n.MetaFlags = typetree.MetaFlags(c.U32())
	for count := c.Count(minNestedSize); count > 0 && c.OK(); count-- {
		n.Children = append(n.Children, readNested(c, depth+1))
	}
	return n
}

func writeNested(w *cursor.Writer, n *typetree.Node, index *int32) {
	w.CString(n.Type)
	w.CString(n.Name)
	w.I32(n.ByteSize)
	w.I32(*index)
	w.U32(uint32(n.TypeFlags))
	w.I32(n.Version)
	w.U32(uint32(n.MetaFlags))
	w.I32(int32(len(n.Children)))
	*index++
	for _, child := range n.Children {
		writeNested(w, child, index)
	}
}
