package check

import (
	"slices"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func TestFirstWrongField(t *testing.T) {
	float, integer := playertest.Float, playertest.Int
	row := func(fields ...*typetree.Node) *typetree.Node { return enginetype.Struct("Row", "Base", fields...) }
	list := func(fields ...*typetree.Node) *typetree.Node {
		return enginetype.List("vector", "list", row(fields...))
	}
	one := []byte{1, 0, 0, 0}
	for _, c := range []struct {
		name            string
		written, wanted *typetree.Node
		data            []byte
		want            string
	}{
		{"removed", row(integer("a"), integer("b")), row(integer("b")), nil, "a"},
		{"added", row(integer("b")), row(integer("a"), integer("b")), nil, "a"},
		{"appended", row(integer("a")), row(integer("a"), integer("b")), nil, "b"},
		{"swapped", row(integer("a"), integer("b")), row(integer("b"), integer("a")), nil, "a"},
		{"retyped", row(integer("a")), row(float("a")), nil, "a"},
		{"renamed", row(integer("a")), row(integer("b")), nil, ""},
		{"in an element", row(list(integer("a"))), row(list(float("a"))), one, "list[0].a"},
		{"in an empty array", row(list(integer("a"))), row(list(float("a"))), nil, ""},
	} {
		written, _ := typetree.Compile(c.written, nil)
		wanted, _ := typetree.Compile(c.wanted, nil)
		got, wrong := firstWrong(written.Open(typetree.Source{Data: slices.Concat(c.data, make([]byte, 8))}), wanted.Root)
		if got != c.want || wrong != (c.want != "") {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, wrong, c.want)
		}
	}
}
