package treecodec

import (
	"strings"
	"testing"

	"github.com/assetlens/assetlens/pkg/typetree"
)

// usesOf returns a struct with count fields, which all stand for one subtree.
func usesOf(hash typetree.Hash, count int) Blob {
	b := Blob{&typetree.Node{Type: "Outer"}, map[*typetree.Node]typetree.Hash{}}
	for range count {
		field := &typetree.Node{Type: "Inner", Name: "field", ByteSize: 4, TypeFlags: isSubtree}
		b.Root.Children, b.subtrees[field] = append(b.Root.Children, field), hash
	}
	return b
}

func TestEmptySubtreeIsAStruct(t *testing.T) {
	tree, _, err := usesOf(typetree.Hash{1}, 1).Expand(func(typetree.Hash) (Blob, error) { return usesOf(typetree.Hash{}, 0), nil })
	if err != nil {
		t.Fatal(err)
	}
	if plan, err := typetree.Compile(tree, nil); err != nil || plan.Root.Fields[0].Kind != typetree.Struct {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestExpansionIsBounded(t *testing.T) {
	next := func(hash typetree.Hash) typetree.Hash { return typetree.Hash{hash[0] + 1, hash[1] + (hash[0]+1)/255} }
	for name, c := range map[string]struct {
		load func(typetree.Hash) Blob
		want string
	}{
		"chain": {func(hash typetree.Hash) Blob { return usesOf(next(hash), 1) }, "deep"},
		"aliases": {func(hash typetree.Hash) Blob {
			b := usesOf(next(hash), 1)
			return Blob{b.Root.Children[0], b.subtrees}
		}, "deep"},
		"doubling": {func(hash typetree.Hash) Blob { return usesOf(next(hash), min(2, 40-int(hash[0]))) }, "nodes"},
	} {
		_, _, err := usesOf(typetree.Hash{}, 1).Expand(func(hash typetree.Hash) (Blob, error) { return c.load(hash), nil })
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
