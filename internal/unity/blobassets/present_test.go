package blobassets

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/internal/testkit/blobtest"
	"github.com/assetlens/assetlens/pkg/blob"
	"github.com/assetlens/assetlens/pkg/offsetptr"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func presented[View, Source any](source Source) *serialized.File {
	return must(filesOf(must(blob.Build[View](&source))))[0].Tables
}

func typesOf(t *testing.T, f *serialized.File) (names []string) {
	for i := range f.Objects {
		if err := valueOf(f, &f.Objects[i]).Walk(nil); err != nil {
			t.Error(err)
		}
		names = append(names, must(f.Objects[i].Type.Tree()).Type)
	}
	return names
}

func TestEitherByteOrderIsPresentedAlike(t *testing.T) {
	data := must(os.ReadFile("../../../fixtures/blob/machine.blob"))
	a, b := must(filesOf(data))[0].Tables, must(filesOf(blobtest.Swap(t, data)))[0].Tables
	for i := range a.Objects {
		if !bytes.Equal(dataOf(a, &a.Objects[i]), dataOf(b, &b.Objects[i])) {
			t.Errorf("object %d differs", a.Objects[i].ID)
		}
	}
}

func TestRootsThatAreNoStructs(t *testing.T) {
	type scope struct{ In map[string]scope }
	type scopeView struct {
		In offsetptr.StringMap[scopeView]
	}
	loop := scope{map[string]scope{}}
	loop.In["a"], loop.In["b"] = loop, scope{}
	for want, file := range map[string]*serialized.File{
		"[float]":                          presented[float32](float32(1)),
		"[[]string]":                       presented[offsetptr.Slice[offsetptr.String]]([]string{"a", ""}),
		"[**string *string string]":        presented[offsetptr.Ptr[offsetptr.Ptr[offsetptr.String]]]("a"),
		"[[2]struct]":                      presented[[2]struct{}]([2]struct{}{}),
		"[scopeView map[string]scopeView]": presented[scopeView](loop),
	} {
		if got := fmt.Sprint(typesOf(t, file)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSharedPointersDoNotExplode(t *testing.T) {
	type node struct{ A, B *node }
	type view struct{ A, B offsetptr.Ptr[view] }
	top := &node{}
	for range 99 {
		top = &node{top, top}
	}
	if names := typesOf(t, presented[view](*top)); len(names) != 100 {
		t.Errorf("%d objects", len(names))
	}
}

func TestSharedSlicesAppearAtEachUse(t *testing.T) {
	row := make([]int32, 2000)
	row[1999] = 7
	f := presented[offsetptr.Slice[offsetptr.Slice[int32]]]([][]int32{row, {1}, row})
	if got, err := valueOf(f, &f.Objects[0]).Field("value[2][1999]").Int(); got != 7 || len(typesOf(t, f)) != 1 {
		t.Errorf("got %d, %v", got, err)
	}
}

// tower returns a blob whose root is forty levels of what grow makes.
func tower(grow func(*blobfmt.Builder, *blobfmt.Schema, *blobfmt.Type, []byte) (*blobfmt.Type, []byte)) []byte {
	s := &blobfmt.Schema{}
	b := blobfmt.NewBuilder(s, blobfmt.Reduce)
	t, value := s.StructOf("Empty"), []byte(nil)
	for range 40 {
		t, value = grow(b, s, t, value)
	}
	s.Root = t
	return must(b.Finish(b.Put(t, 1, value), blobfmt.AnyValue))
}

func TestExplosionsAreRefused(t *testing.T) {
	slices := tower(func(b *blobfmt.Builder, s *blobfmt.Schema, t *blobfmt.Type, value []byte) (*blobfmt.Type, []byte) {
		link := make([]byte, 8)
		blobfmt.SetSlice(link, b.Put(t, 2, bytes.Repeat(value, 2)), 2)
		return s.Of(blobfmt.Slice, t), link
	})
	types := tower(func(_ *blobfmt.Builder, s *blobfmt.Schema, t *blobfmt.Type, _ []byte) (*blobfmt.Type, []byte) {
		return s.StructOf("Pair", blobfmt.Field{Name: "a", Type: t}, blobfmt.Field{Name: "b", Type: t}), nil
	})
	class := serialized.NewType(49, structNode("Text", "Base", arrayNode("vector", "v", scalarNode(typetree.Uint8, "data"))))
	var copies [][]byte
	for range 100 {
		copies = append(copies, append([]byte{0, 64, 0, 0}, make([]byte, 1<<14)...))
	}
	for name, data := range map[string][]byte{"slices": slices, "types": types, "objects": packed(t, fileOf(class, nil, false, copies...), true)} {
		if _, err := filesWithin(bytes.NewReader(data), int64(len(data)), 1<<20); err == nil || !strings.Contains(err.Error(), "expands past") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
