package typetree_test

import (
	"strings"
	"testing"

	"github.com/assetlens/assetlens/pkg/typetree"
)

func TestMapsCountTowardTheMemoryLimit(t *testing.T) {
	stored := map[int32]struct{}{}
	for key := range int32(100) {
		stored[key] = struct{}{}
	}
	tree, data, err := typetree.Encoder{}.Encode(stored)
	if err != nil {
		t.Fatal(err)
	}
	var into map[int32]struct{ Pixels [1 << 20]byte }
	err = compiled(t, tree, nil).Open(typetree.Source{Data: data}).Decode(&into)
	if err == nil || !strings.Contains(err.Error(), "more memory") {
		t.Errorf("got %d entries and %v", len(into), err)
	}
}
