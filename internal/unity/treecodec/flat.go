package treecodec

import (
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// inCommonStrings marks a name's offset as one into the engine's own table.
const inCommonStrings = 1 << 31

func nodeSize(format int) int {
	if format >= formatRefTypeHash {
		return 32
	}
	return 24
}

// readFlat reads the form used since Unity 5: records in preorder, each with its
// depth, and then their names.
func readFlat(c *cursor.Cursor, format int) (root *typetree.Node, uses []subtreeUse) {
	count, namesSize := c.Count(nodeSize(format)), c.Count(1)
	if count == 0 {
		c.Failf("type tree has no nodes")
	}
	records := c.Sub(count * nodeSize(format))
	names := string(c.Bytes(namesSize))
	if !c.OK() {
		return nil, nil
	}
	nodes := make([]typetree.Node, count)
	var ancestors []*typetree.Node
	for i := 0; i < count && records.OK(); i++ {
		at := records.Offset()
		level, link := readRecord(records, &nodes[i], names, format)
		if format >= FormatSubtrees && nodes[i].TypeFlags&isSubtree != 0 {
			uses = append(uses, subtreeUse{&nodes[i], uint32(link), at})
		}
		if level > len(ancestors) || (level == 0) != (i == 0) {
			records.FailAt(at, "type tree node %d has no parent at depth %d", i, level)
			break
		}
		if level > 0 {
			parent := ancestors[level-1]
			parent.Children = append(parent.Children, &nodes[i])
		}
		ancestors = append(ancestors[:level], &nodes[i])
	}
	c.Adopt(records)
	return &nodes[0], uses
}

// readRecord also returns the last field: a reference type's hash, or a subtree's index.
func readRecord(c *cursor.Cursor, n *typetree.Node, names string, format int) (level int, link uint64) {
	n.Version = int32(c.U16())
	level = int(c.U8())
	n.TypeFlags = typetree.TypeFlags(c.U8())
	n.Type = readName(c, names)
	n.Name = readName(c, names)
	n.ByteSize = c.I32()
	c.I32() // its index
	n.MetaFlags = typetree.MetaFlags(c.U32())
	if format >= formatRefTypeHash {
		link = c.U64()
	}
	return level, link
}

// newCommonStrings is room for the names that engines after ours will add.
const newCommonStrings = 4096

func readName(c *cursor.Cursor, names string) string {
	at := c.Offset()
	offset := c.U32()
	if offset&inCommonStrings != 0 {
		offset, names = offset&^inCommonStrings, commonStrings
		if offset >= uint32(len(names)) && offset < uint32(len(names))+newCommonStrings {
			return "common_" + strconv.Itoa(int(offset))
		}
	}
	if offset < uint32(len(names)) {
		rest := names[offset:]
		if name, _, ended := strings.Cut(rest[:min(len(rest), limits.NameLength+1)], "\x00"); ended {
			return name
		}
	}
	c.FailAt(at, "type tree has no name at offset %d of its strings", offset)
	return ""
}

type flatWriter struct {
	format  int
	records cursor.Writer
	names   cursor.Writer
	offsets map[string]uint32
}

func writeFlat(w *cursor.Writer, root *typetree.Node, format int) {
	f := flatWriter{format: format, records: cursor.Writer{BigEndian: w.BigEndian}, offsets: map[string]uint32{}}
	f.node(root, 0)
	w.I32(f.count())
	w.I32(int32(f.names.Len()))
	w.Bytes(f.records.Data)
	w.Bytes(f.names.Data)
}

func (f *flatWriter) count() int32 { return int32(f.records.Len() / nodeSize(f.format)) }

func (f *flatWriter) node(n *typetree.Node, level int) {
	w, index := &f.records, f.count()
	w.U16(uint16(n.Version))
	w.U8(uint8(level))
	w.U8(uint8(n.TypeFlags))
	w.U32(f.name(n.Type))
	w.U32(f.name(n.Name))
	w.I32(n.ByteSize)
	w.I32(index)
	w.U32(uint32(n.MetaFlags))
	if f.format >= formatRefTypeHash {
		w.U64(0)
	}
	for _, child := range n.Children {
		f.node(child, level+1)
	}
}

func (f *flatWriter) name(name string) uint32 {
	offset, known := f.offsets[name]
	if known {
		return offset
	}
	if i := strings.Index("\x00"+firstCommonStrings, "\x00"+name+"\x00"); i >= 0 {
		offset = inCommonStrings | uint32(i)
	} else {
		offset = uint32(f.names.Len())
		f.names.CString(name)
	}
	f.offsets[name] = offset
	return offset
}
