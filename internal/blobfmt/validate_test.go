package blobfmt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const (
	int32Kind = Kind(typetree.Int32)
	int64Kind = Kind(typetree.Int64)
)

// handMade returns a little-endian blob of the words, whose root is the first of them.
func handMade(root func(*Schema) *Type, words ...int32) []byte {
	s := &Schema{}
	s.Root = root(s)
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	table := s.Encode(false)
	return slices.Concat(header(false, AnyValue, HeaderSize+len(data)+len(table), HeaderSize, HeaderSize+len(data)), data, table)
}

// of nests the kinds, outermost first.
func of(kinds ...Kind) func(*Schema) *Type {
	return func(s *Schema) (t *Type) {
		for _, kind := range slices.Backward(kinds) {
			t = s.Of(kind, t)
		}
		return t
	}
}

func flags(s *Schema) *Type {
	return s.StructOf("Flags", Field{Name: "Count", Type: s.Of(int32Kind, nil)}, Field{Name: "On", Type: s.Of(Bool, nil)})
}

func table(s *Schema) *Type {
	list := of(Slice, int32Kind)(s)
	return s.Add(&Type{Kind: Map, Size: 16, Align: 4, Fields: []Field{{"keys", list, 0}, {"values", list, 8}}})
}

func selfPointer(s *Schema) *Type {
	t := s.Add(&Type{Kind: Pointer})
	t.Elem = t
	return t
}

func poke(data []byte, at int, with ...byte) []byte {
	copy(data[at:], with)
	return data
}

func TestSoundBlobs(t *testing.T) {
	for name, data := range map[string][]byte{
		"nil":               handMade(of(Pointer, int32Kind), 0),
		"pointer":           handMade(of(Pointer, int32Kind), 4+1, 7),
		"pointer to itself": handMade(selfPointer, 0+1),
		"cycle of two":      handMade(selfPointer, 4+1, -4+1),
		"slice to the end":  handMade(of(Slice, int32Kind), 8, 2, 7, 7),
		"any":               handMade(of(Any), 8+1, 0, 0, 0),
		"map":               handMade(table, 16, 1, 8, 1, 7),
	} {
		if _, _, err := Read(data); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestDamagedBlobs(t *testing.T) {
	// The table of this blob starts at 32: three type records from 44, two field records from 116.
	sound := func() []byte { return handMade(flags, 0, 1) }
	for _, test := range []struct {
		data []byte
		want string
	}{
		{sound()[:20], "at offset 20: the header is cut short"},
		{append(sound(), 0), "at offset 12: there are more bytes"},
		{poke(sound(), orderAt, 'X'), "at offset 8: unknown byte order"},
		{poke(sound(), contentAt, 2), "at offset 9: unknown content"},
		{poke(sound(), versionAt, 2), "at offset 10: blob format 2 is not supported"},
		{poke(sound(), rootAt, 28), "at offset 16: the root at 28 is misaligned or outside"},
		{poke(sound(), tableAt+1, 9), "at offset 20: the type table at"},

		{poke(sound(), 32, 3), "root type 3 is not among the 3 types"},
		{poke(sound(), 39, 0x7F), "does not fit"},
		{poke(sound(), 44+8, 99), "type 0: unknown kind 99"},
		{poke(sound(), 44+10, 3), "type 0: size 4, alignment 3 or count 0 is impossible"},
		{poke(sound(), 44+12, 8), "type 0: int32 cannot have size 8"},
		{poke(sound(), 92+4, 99), "type 2: a name lies outside"},
		{poke(sound(), 92+12, 4), `type 2: field "On" lies outside its struct`},
		{poke(sound(), 92+16, 1), "are not the next ones"},
		{poke(sound(), 116+8, 2), "type 2: it refers to type 2, where only 2 can be used"},
		{poke(sound(), 132+12, 3), `type 2: field "On" overlaps`},

		{handMade(flags, 0, 2), "Flags.On at offset 28: a boolean holds 2"},
		{handMade(of(Pointer, int32Kind), 4+1), "at 28, is misaligned or outside"},         // in the table
		{handMade(of(Pointer, int32Kind), -4+1), "at 20, is misaligned or outside"},        // in the header
		{handMade(of(Pointer, int32Kind), 2+1, 0), "at 26, is misaligned"},                 // not on a word
		{handMade(of(Pointer, int64Kind), 4+1, 0, 0), "at 28, is misaligned"},              // not on eight
		{handMade(of(Slice, int32Kind), 8, 3, 7, 7), "3 × 4 bytes at 32"},                  // one too many
		{handMade(of(Slice, int32Kind), 8, -1<<30, 7), "3221225472 × 4 bytes"},             // the size wraps to zero
		{handMade(of(String), 8, 0, 0), "an empty slice or string has an offset"},          // it would point anywhere
		{handMade(of(Slice, Bool), 8, 4, 0x05000000), "at offset 35: a boolean holds 5"},   // behind an offset
		{handMade(of(Any), 0, 1), "at offset 28: type 1 is not among the 1 types"},         // even when nil
		{handMade(table, 16, 1, 0, 0, 7), "a map has unequal numbers of keys and values"},  // a lookup would panic
		{handMade(of(Slice, Slice, Bool), 8, 2, 16, 1, 8, 2, 0x0200), "a boolean holds 2"}, // one start, two lengths
	} {
		_, _, err := Read(test.data)
		if _, ok := errors.AsType[*cursor.Error](err); !ok || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

// suffixes returns a slice of n slices, which are the ever shorter ends of one run of zeros.
func suffixes(n int32, kind Kind) []byte {
	words := []int32{8, n}
	for i := range n {
		words = append(words, 8*(n-i)+4*i, n-i)
	}
	return handMade(of(Slice, Slice, kind), append(words, make([]int32, n)...)...)
}

func TestOverlapCannotMakeWorkQuadratic(t *testing.T) {
	if _, _, err := Read(suffixes(1000, Bool)); err == nil || !strings.Contains(err.Error(), "blocks overlap") {
		t.Errorf("validating: got %v", err)
	}
	// Numbers need no look, so their overlap only costs once they are copied.
	_, root, err := Read(suffixes(1000, int32Kind))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Convert(root, root.schema); err == nil || !strings.Contains(err.Error(), "blocks overlap") {
		t.Errorf("converting: got %v", err)
	}
}

func TestDeepTypesAreRefused(t *testing.T) {
	data := handMade(func(s *Schema) *Type {
		t := s.Of(Bool, nil)
		for range 300 {
			t = s.StructOf("Box", Field{Name: "In", Type: t})
		}
		return t
	}, 0)
	if _, _, err := Read(data); err == nil || !strings.Contains(err.Error(), "nested more than") {
		t.Errorf("got %v", err)
	}
}

func TestKindsAreNumberedAsTheFormatSays(t *testing.T) {
	var names []string
	for kind := Bool; kind <= Struct; kind++ {
		names = append(names, typetree.Kind(kind).String())
	}
	if got := strings.Join(names, " "); got != "bool char int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64 string array struct" {
		t.Errorf("got %s", got)
	}
}

// FuzzRead visits all of a blob that passes, with bounds checks, and writes its table again.
func FuzzRead(f *testing.F) {
	f.Add(handMade(table, 16, 1, 8, 1, 7))
	f.Add(handMade(of(Any), 8+1, 0, 0, 0))
	f.Add(handMade(selfPointer, 4+1, -4+1))
	f.Add(handMade(flags, 0, 1))
	f.Add(suffixes(3, Bool))
	f.Fuzz(func(t *testing.T, data []byte) {
		b, root, err := Read(data)
		if err != nil {
			return
		}
		visit(t, root, map[Value]bool{})
		encoded := root.schema.Encode(b.BigEndian)
		again, err := (&Blob{Data: encoded, BigEndian: b.BigEndian}).Schema()
		if err != nil || !bytes.Equal(again.Encode(b.BigEndian), encoded) {
			t.Errorf("the table does not read back: %v", err)
		}
	})
}

func visit(t *testing.T, v Value, seen map[Value]bool) {
	if v.At < HeaderSize || v.At+v.Type.Size > v.blob.tableAt || v.At%v.Type.Align != 0 {
		t.Fatalf("a %s lies at %d", v.Type, v.At)
	}
	if seen[v] || v.Type.Size == 0 || len(seen) > 10_000 {
		return
	}
	seen[v] = true
	switch v.Type.Kind {
	case Struct, Map:
		for i := range v.Type.Fields {
			visit(t, v.Field(i), seen)
		}
	case Pointer, Any:
		if target, ok := v.Target(); ok {
			visit(t, target, seen)
		}
	case String, Slice, Array:
		for i := range min(v.Len(), len(v.Bytes())+1) {
			visit(t, v.Index(i), seen)
		}
	case Bool:
		if v.Bits() > 1 {
			t.Fatalf("a boolean holds %d", v.Bits())
		}
	}
}
