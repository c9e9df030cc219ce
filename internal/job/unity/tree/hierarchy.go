package tree

import (
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// node is a GameObject with those below it.
type node struct {
	*assets.Object
	children []*node
}

var (
	errListedTwice = errors.New("is a child of two GameObjects, or of its own descendant")
	errUnreached   = errors.New("has a parent, but no root leads to it")
	errTooDeep     = fmt.Errorf("lies more than %d levels deep, so it is shown as a root", limits.HierarchyDepth)
)

// builder reads the hierarchy of one file. Each GameObject gets one node, whatever the damage.
type builder struct {
	failed func(*assets.Object, error)
	seen   map[*assets.Object]bool
	roots  []*node
}

// rootsOf returns the file's roots in stored order, followed by what damage has cut off.
func rootsOf(file *assets.File, failed func(*assets.Object, error)) []*node {
	b := &builder{failed: failed, seen: map[*assets.Object]bool{}}
	var children []*assets.Object
	for o := range file.Objects() {
		if o.Class != classid.GameObject {
			continue
		}
		parent, err := o.Parent()
		b.report(o, err)
		if parent == nil || parent.File != file {
			b.addRoot(o)
		} else {
			children = append(children, o)
		}
	}
	for _, o := range children {
		if !b.seen[o] {
			b.report(o, errUnreached)
			b.addRoot(o)
		}
	}
	return b.roots
}

// report passes over a missing field: the editor strips those of a prefab instance's objects.
func (b *builder) report(o *assets.Object, err error) {
	if err != nil && !errors.Is(err, typetree.ErrNoField) {
		b.failed(o, err)
	}
}

func (b *builder) addRoot(o *assets.Object) {
	if b.seen[o] {
		return
	}
	b.seen[o] = true
	next := len(b.roots)
	// Filling a root adds more where it is too deep.
	for b.roots = append(b.roots, &node{Object: o}); next < len(b.roots); next++ {
		b.fill(b.roots[next], 0)
	}
}

func (b *builder) fill(n *node, depth int) {
	for o, err := range n.Children() {
		switch {
		case err != nil:
			b.report(n.Object, err)
		case b.seen[o]:
			b.report(o, errListedTwice)
		case depth == limits.HierarchyDepth:
			b.report(o, errTooDeep)
			b.seen[o], b.roots = true, append(b.roots, &node{Object: o})
		default:
			child := &node{Object: o}
			b.seen[o], n.children = true, append(n.children, child)
			b.fill(child, depth+1)
		}
	}
}

// prune keeps the wanted GameObjects, with all that is below them and the way to them.
func prune(nodes []*node, wanted map[*assets.Object]bool) (kept []*node) {
	for _, n := range nodes {
		if !wanted[n.Object] {
			n.children = prune(n.children, wanted)
		}
		if wanted[n.Object] || len(n.children) > 0 {
			kept = append(kept, n)
		}
	}
	return kept
}

// descendants counts the GameObjects below a node.
func (n *node) descendants() (count int) {
	for _, child := range n.children {
		count += 1 + child.descendants()
	}
	return count
}

// isActive is the GameObject's own setting. One that cannot be read counts as active.
func (n *node) isActive() bool {
	active, err := n.Field("m_IsActive").Bool()
	return active || err != nil
}
