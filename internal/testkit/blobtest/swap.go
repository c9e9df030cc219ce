package blobtest

import (
	"slices"
	"testing"

	"github.com/assetlens/assetlens/internal/blobfmt"
)

// Swap returns the blob as a machine of the other byte order would have written it.
func Swap(t testing.TB, data []byte) []byte {
	t.Helper()
	b, root := Validate(t, data)
	schema, _ := b.Schema() // it has been parsed once
	s := swapper{slices.Clone(data), map[blobfmt.Value]bool{}}
	s.value(root)
	s.data[8] ^= 'L' ^ 'B'
	slices.Reverse(s.data[10:12])
	s.words(12, 12)
	copy(s.data[len(data)-len(b.Table()):], schema.Encode(!b.BigEndian))
	return s.data
}

// Validate returns the root of a blob that must be sound.
func Validate(t testing.TB, data []byte) (*blobfmt.Blob, blobfmt.Value) {
	t.Helper()
	b, root, err := blobfmt.Read(data)
	if err != nil {
		t.Fatal(err)
	}
	return b, root
}

type swapper struct {
	data []byte
	seen map[blobfmt.Value]bool
}

func (s swapper) words(at, size int) {
	for word := range slices.Chunk(s.data[at:at+size], 4) {
		slices.Reverse(word)
	}
}

func (s swapper) value(v blobfmt.Value) {
	if s.seen[v] {
		return
	}
	s.seen[v] = true
	switch v.Type.Kind {
	case blobfmt.Struct, blobfmt.Map:
		for i := range v.Type.Fields {
			s.value(v.Field(i))
		}
	case blobfmt.Pointer, blobfmt.Any:
		s.words(v.At, v.Type.Size)
		if target, ok := v.Target(); ok {
			s.value(target)
		}
	case blobfmt.String, blobfmt.Slice:
		s.words(v.At, v.Type.Size)
		fallthrough
	case blobfmt.Array:
		for element := range v.All() {
			s.value(element)
		}
	default:
		slices.Reverse(s.data[v.At : v.At+v.Type.Size])
	}
}
