package treecodec

import (
	"errors"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const (
	treeTag = 0x7474686d // mhtt

	// newestTreeVersion is that of Unity 6000.7.0b2. From format 24 a tree has a
	// version of its own, and so can change without a new file format.
	newestTreeVersion = 32

	// isSubtree is the type flag of a node whose children are those of a shared subtree.
	isSubtree typetree.TypeFlags = 0x20
)

// ErrNewerTree is the cause when a tree's version is beyond [newestTreeVersion].
var ErrNewerTree = errors.New("type tree version")

// Blob is one stored tree. From format 26, parts of it may be in other blobs.
type Blob struct {
	Root     *typetree.Node
	subtrees map[*typetree.Node]typetree.Hash // for each node that stands for one
}

// subtreeUse is a node that stands for a subtree, with its index into the blob's list of hashes.
type subtreeUse struct {
	node   *typetree.Node
	index  uint32
	offset int64
}

// ReadExtracted parses an entry of a .typetreedata archive, in either byte
// order. The entry does not say which format it belongs to.
func ReadExtracted(data []byte) (Blob, error) {
	c := cursor.New(data, 0)
	c.BigEndian = len(data) >= 4 && cursor.Uint(data[:4], true) == treeTag
	return Read(c, FormatSubtrees), c.Err()
}

func readTagged(c *cursor.Cursor, format int) Blob {
	at := c.Offset()
	if c.U32() != treeTag {
		c.FailAt(at, "not a type tree: it does not start with mhtt")
	}
	switch version := c.U32(); {
	case format == FormatTagged && version != FormatTagged:
		c.FailAt(at, "a file of format %d has a type tree of version %d", format, version)
	case version > newestTreeVersion:
		c.FailAt(at, "%w %d is newer than %d, the last that is read", ErrNewerTree, version, newestTreeVersion)
	}
	root, uses := readFlat(c, format)
	if len(uses) == 0 {
		return Blob{Root: root}
	}
	hashes := make([]typetree.Hash, c.Count(len(typetree.Hash{})))
	for i := range hashes {
		c.Read(hashes[i][:])
	}
	blob := Blob{root, make(map[*typetree.Node]typetree.Hash, len(uses))}
	for _, use := range uses {
		if use.index >= uint32(len(hashes)) {
			c.FailAt(use.offset, "field %s names subtree %d of a list of %d", use.node.Name, use.index, len(hashes))
			break
		}
		blob.subtrees[use.node] = hashes[use.index]
	}
	return blob
}
