package treecodec

import (
	"fmt"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Expand returns the blob's tree with its shared subtrees in place, and how many
// nodes that adds up to, or zero if it has no subtrees. Each subtree is loaded
// once, and its nodes are shared by all its uses. The blob is used up.
func (b Blob) Expand(load func(typetree.Hash) (Blob, error)) (root *typetree.Node, nodes int, err error) {
	if len(b.subtrees) == 0 {
		return b.Root, 0, nil
	}
	e := expander{load: load, done: map[typetree.Hash]expanded{}}
	whole, err := e.node(b, b.Root, 0)
	return whole.node, whole.nodes, err
}

type expander struct {
	load func(typetree.Hash) (Blob, error)
	done map[typetree.Hash]expanded // without a node while it is being expanded
}

type expanded struct {
	node   *typetree.Node
	nodes  int // with shared parts counted each time
	height int
}

func (e *expander) node(b Blob, n *typetree.Node, depth int) (expanded, error) {
	if depth > limits.Depth {
		return expanded{}, errTooDeep()
	}
	if hash, shared := b.subtrees[n]; shared {
		return e.graft(n, hash, depth)
	}
	whole := expanded{node: n, nodes: 1}
	for _, child := range n.Children {
		part, err := e.node(b, child, depth+1)
		if err != nil {
			return expanded{}, err
		}
		whole.nodes, whole.height = whole.nodes+part.nodes, max(whole.height, part.height+1)
		if whole.nodes > limits.LayoutNodes {
			return expanded{}, fmt.Errorf("type tree has more than %d nodes with its subtrees", limits.LayoutNodes)
		}
	}
	return whole, nil
}

// graft gives n the children and type flags of a subtree's root. All else is the field's own.
func (e *expander) graft(n *typetree.Node, hash typetree.Hash, depth int) (expanded, error) {
	subtree, err := e.subtree(hash, depth)
	if err != nil {
		return expanded{}, err
	}
	if depth+subtree.height > limits.Depth {
		return expanded{}, errTooDeep()
	}
	n.Children = subtree.node.Children
	n.TypeFlags = subtree.node.TypeFlags&^typetree.FollowsRegistry | n.TypeFlags&typetree.FollowsRegistry
	if len(n.Children) == 0 {
		n.ByteSize = 0 // a struct without fields, which its size would make a number
	}
	return expanded{n, subtree.nodes, subtree.height}, nil
}

func (e *expander) subtree(hash typetree.Hash, depth int) (expanded, error) {
	if known, started := e.done[hash]; started {
		if known.node == nil {
			return known, fmt.Errorf("subtree %s contains itself", hash)
		}
		return known, nil
	}
	blob, err := e.load(hash)
	if err != nil {
		return expanded{}, err
	}
	if _, alias := blob.subtrees[blob.Root]; alias {
		depth++ // so that a chain of them ends
	}
	e.done[hash] = expanded{}
	subtree, err := e.node(blob, blob.Root, depth)
	e.done[hash] = subtree
	return subtree, err
}

func errTooDeep() error { return fmt.Errorf("type tree is nested more than %d deep", limits.Depth) }
