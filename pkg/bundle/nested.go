package bundle

import (
	"fmt"
	"iter"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/filekind"
)

// Leaves yields every entry that is not itself a container, going down into
// those that are, in table order. Use [Entry.Path] to tell the leaves apart.
//
// A nested container that cannot be opened is yielded as a leaf, with an error
// that names its path, and the walk goes on. So is one that lies too deep, or
// would make the input expand past its limit.
func (b *Bundle) Leaves() iter.Seq2[*Entry, error] {
	return func(yield func(*Entry, error) bool) { b.walk(yield) }
}

func (b *Bundle) walk(yield func(*Entry, error) bool) bool {
	for _, e := range b.entries {
		nested, err := e.container()
		if nested != nil && !nested.walk(yield) || nested == nil && !yield(e, err) {
			return false
		}
	}
	return true
}

// container returns the container that the entry holds, or nil if it holds none.
func (e *Entry) container() (*Bundle, error) {
	e.probe.Do(func() {
		if filekind.IsResource(e.name) || !filekind.Identify(e, e.Size()).IsContainer() {
			return
		}
		if e.bundle.depth() >= limits.ContainerDepth {
			e.nestedErr = fmt.Errorf("containers are nested more than %d deep", limits.ContainerDepth)
			return
		}
		e.nested, e.nestedErr = newBundle(e, e, e.bundle.budget)
	})
	if e.nestedErr != nil {
		return nil, cursor.InFile(e.Path(), e.nestedErr)
	}
	return e.nested, nil
}

func (b *Bundle) depth() int {
	if b.parent == nil {
		return 1
	}
	return 1 + b.parent.bundle.depth()
}
