package serialized

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unity/treecodec"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// minSubtreeSize is a hash and a size.
const minSubtreeSize = 20

// errExtracted is the cause when a tree or subtree is in an archive that is not at hand.
var errExtracted = errors.New("type tree is in a .typetreedata archive")

// subtreeTable holds the parts that the trees of a format 26 file share, such as PPtrs.
type subtreeTable struct {
	byHash map[typetree.Hash]storedTree // without data if moved to a .typetreedata archive
	err    error
	budget atomic.Int64 // the nodes that the file's trees may still expand to
}

// readSubtrees reads the table that follows the reference types. Damage in it
// is kept for the trees that need it, so that the objects can still be listed.
func (f *File) readSubtrees(c cursor.Cursor, metadataSize int64) {
	table := &subtreeTable{byHash: map[typetree.Hash]storedTree{}}
	table.budget.Store(limits.FreeTreeNodes + limits.TreeNodesPerByte*metadataSize)
	for n := c.Count(minSubtreeSize); n > 0 && c.OK(); n-- {
		var hash typetree.Hash
		c.Read(hash[:])
		size := c.Count(1)
		offset := c.Offset()
		if data := c.Bytes(size); c.OK() {
			table.byHash[hash] = storedTree{data: data, offset: offset, format: f.Format, bigEndian: f.BigEndian}
		}
	}
	table.err = c.Err()
	for _, types := range [][]*Type{f.Types, f.RefTypes} {
		for _, t := range types {
			t.subtrees = table
		}
	}
}

// TreeFrom is [Type.Tree] for a file whose build moved its trees, or parts of
// them, to a .typetreedata archive. The archive function returns the entry that
// is named after a hash, or nil. The tree is nil if it needs such an entry.
func (t *Type) TreeFrom(archive func(typetree.Hash) []byte) (*typetree.Node, error) {
	if tree, err := t.Tree(); tree != nil || err != nil || t.TreeHash.IsZero() {
		return tree, err
	}
	return t.readTree(archive)
}

func (t *Type) readTree(archive func(typetree.Hash) []byte) (*typetree.Node, error) {
	tree, err := t.expand(archive)
	_, located := errors.AsType[*FormatError](err)
	switch {
	case errors.Is(err, errExtracted):
		return nil, nil
	case errors.Is(err, treecodec.ErrNewerTree):
		return nil, fmt.Errorf("%w %d: %w", ErrUnsupportedFormat, t.stored.format, errors.Unwrap(err))
	case err != nil && !located:
		return nil, &FormatError{Offset: t.stored.offset, Err: err}
	}
	return tree, err
}

func (t *Type) expand(archive func(typetree.Hash) []byte) (*typetree.Node, error) {
	blob, err := t.stored.read(t.TreeHash, archive)
	if err != nil {
		return nil, err
	}
	tree, nodes, err := blob.Expand(func(hash typetree.Hash) (treecodec.Blob, error) { return t.subtrees.read(hash, archive) })
	if err != nil {
		return nil, err
	}
	// A type pays once, however often it is read.
	if nodes > 0 && !t.expanded.Load() && t.subtrees.budget.Add(-int64(nodes)) < 0 {
		return nil, errors.New("the file's type trees expand to more nodes than a file of its size can have")
	}
	t.expanded.Store(true)
	return tree, nil
}

func (s *subtreeTable) read(hash typetree.Hash, archive func(typetree.Hash) []byte) (treecodec.Blob, error) {
	if s == nil {
		return treecodec.Blob{}, fmt.Errorf("a type tree has subtrees, which need format %d", formatSubtrees)
	}
	stored, listed := s.byHash[hash]
	if !listed && s.err != nil {
		return treecodec.Blob{}, s.err
	}
	blob, err := stored.read(hash, archive)
	if !listed && errors.Is(err, errExtracted) {
		return blob, fmt.Errorf("the file does not list subtree %s", hash)
	}
	return blob, err
}

// read parses the stored bytes or, if there are none, the archive's entry. The archive may be nil.
func (s storedTree) read(hash typetree.Hash, archive func(typetree.Hash) []byte) (treecodec.Blob, error) {
	if len(s.data) > 0 {
		c := cursor.New(s.data, s.offset)
		c.BigEndian = s.bigEndian
		return treecodec.Read(c, s.format), c.Err()
	}
	if archive != nil {
		if data := archive(hash); data != nil {
			blob, err := treecodec.ReadExtracted(data)
			return blob, cursor.InFile(hash.String(), err)
		}
	}
	return treecodec.Blob{}, errExtracted
}
