package assets

import (
	"errors"
	"fmt"
	"sync"

	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// borrowedLayout is [foreignLayout] for a tree from a class database or another file.
// Unity writes some fields that no tree lists, so bytes after the last field are a
// gap in the tree and no damage, unless other objects of the type end where it does.
func (o *Object) borrowedLayout(found typesource.Found, resolve typetree.Resolver) (layout, error) {
	l, err := foreignLayout(found, resolve)
	if err != nil || found.Lacking != nil {
		return l, err
	}
	fallsShort := sync.OnceValue(func() bool { return !o.fitsAny(found.Tree, resolve) })
	explain := l.plan.Explain
	l.plan.Explain = func(cause error) error {
		if errors.Is(cause, typetree.ErrUnreadBytes) && fallsShort() {
			return fmt.Errorf("%w past the known fields: %w: %w", ErrNoTypeTree, typesource.ErrShortTree, explain(cause))
		}
		return explain(cause)
	}
	return l, nil
}

// fitsAny reports whether some object of this one's type has the size that a tree gives it.
func (o *Object) fitsAny(tree *typetree.Node, resolve typetree.Resolver) bool {
	plan, err := typetree.Compile(tree, resolve)
	if err != nil {
		return false
	}
	key := o.layoutKey()
	for other := range o.File.Objects() {
		if other.Class == o.Class && other.layoutKey() == key && other.readWith(plan).Walk(nil) == nil {
			return true
		}
	}
	return false
}
