package typetree_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	tt "github.com/assetlens/assetlens/internal/testkit/treetest"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Each level would double the work, and the data alone would set the depth.
func TestReferencedTypeCannotHoldARegistry(t *testing.T) {
	const depth = 12
	root, _, _ := tt.Managed(1)
	registry := root.Children[0]
	entry, end := tt.Data(1, "Apple", "Fruit", "Game"), tt.Data("Terminus", "UnityEngine.DMAT", "FAKE_ASM")
	for name, c := range map[string]struct {
		apple *typetree.Node
		count []byte
	}{
		"as its root":   {registry, nil},
		"as an element": {tt.Node("Apple", "Base", tt.Vector("more", registry)), tt.Data(1)},
	} {
		data := slices.Concat(bytes.Repeat(slices.Concat(entry, c.count), depth), tt.Data(1), bytes.Repeat(end, depth+1), tt.Data(99))
		err := compiled(t, root, c.apple).Open(typetree.Source{Data: data}).Walk(nil)
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOnlyANumberPrecedesTheTypeOfAReference(t *testing.T) {
	for version := 1; version <= 2; version++ {
		root, _, _ := tt.Managed(version)
		entry := root.Children[0].Children[1]
		if version == 2 {
			entry = entry.Children[0].Children[1]
		}
		inner, _, _ := tt.Managed(1)
		entry.Children = append([]*typetree.Node{inner}, entry.Children[version-1:]...)
		if _, err := typetree.Compile(root, nil); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("version %d: got %v", version, err)
		}
	}
}
