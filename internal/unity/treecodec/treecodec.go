// Package treecodec reads and writes type trees as serialized files store them.
//
// It follows the engine's TypeTreeNode, as the TypeTreeNode.cs and
// SerializedFileDetector.cs of Unity's UnityDataTools describe it. No real file
// has confirmed formats 24 to 26.
package treecodec

import (
	"fmt"
	"math"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// The serialized file formats at which the storage of trees changed.
const (
	formatFlatTrial   = 10 // 11 went back to nested nodes
	formatFlat        = 12
	formatRefTypeHash = 19
	// FormatTagged is the first whose trees start with a tag and a version, so
	// that they can also lie outside the file, in a .typetreedata archive.
	FormatTagged = 23
	// FormatSubtrees is the first whose trees share their parts.
	FormatSubtrees = 26
)

func isFlat(format int) bool { return format >= formatFlat || format == formatFlatTrial }

// Read parses the tree at the cursor. The blob is empty if the cursor fails.
func Read(c *cursor.Cursor, format int) Blob {
	var blob Blob
	switch {
	case format >= FormatTagged:
		blob = readTagged(c, format)
	case isFlat(format):
		blob.Root, _ = readFlat(c, format)
	default:
		blob.Root = readNested(c, 0)
	}
	if !c.OK() {
		return Blob{}
	}
	return blob
}

// Skip moves past a tree that is not tagged, as cheaply as its format allows.
func Skip(c *cursor.Cursor, format int) {
	if !isFlat(format) {
		readNested(c, 0)
		return
	}
	nodes, names := c.Count(nodeSize(format)), c.Count(1)
	c.Bytes(nodes * nodeSize(format))
	c.Bytes(names)
}

// Check returns why a tree would not read back as it was written, or nil.
func Check(root *typetree.Node, format int) error { return check(root, isFlat(format), 0) }

func check(n *typetree.Node, flat bool, depth int) error {
	switch {
	case depth > limits.Depth:
		return errTooDeep()
	case max(len(n.Type), len(n.Name)) > limits.NameLength:
		return fmt.Errorf("field %.40q has a name or type of more than %d bytes", n.Name, limits.NameLength)
	case strings.ContainsRune(n.Type, 0) || strings.ContainsRune(n.Name, 0):
		return fmt.Errorf("field %q has a NUL in its name or type", n.Name)
	case flat && (uint32(n.Version) > math.MaxUint16 || n.TypeFlags > math.MaxUint8):
		return fmt.Errorf("field %q has a version or type flags that the format cannot hold", n.Name)
	}
	for _, child := range n.Children {
		if err := check(child, flat, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// Write appends a tree that has passed [Check], in the given format.
func Write(w *cursor.Writer, root *typetree.Node, format int) {
	if format >= FormatTagged {
		w.U32(treeTag)
		w.U32(uint32(format))
	}
	if isFlat(format) {
		writeFlat(w, root, format)
		return
	}
	var index int32
	writeNested(w, root, &index)
}
