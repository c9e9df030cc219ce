package blobfmt

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// Finish returns the blob. The root is a stored block of the schema's root type.
func (b *Builder) Finish(root Ref, content Content) ([]byte, error) {
	table := b.schema.Encode(HostIsBigEndian())
	starts, end := b.sections()
	if !b.fits(0, end+int64(len(table))) {
		return nil, b.err
	}
	l := layout{data: make([]byte, int(end)+len(table)), positions: make([]uint32, len(b.blocks)), tickets: b.tickets}
	for i, k := range b.blocks {
		l.positions[i] = uint32(starts[k.typeIndex])
		starts[k.typeIndex] += b.schema.types[k.typeIndex].blockSize(int(k.count))
	}
	for i, k := range b.blocks {
		copy(l.data[l.positions[i]:], b.values(k))
		l.relocateEach(b.schema.types[k.typeIndex], int(l.positions[i]), int(k.count))
	}
	copy(l.data[end:], table)
	copy(l.data, header(HostIsBigEndian(), content, len(l.data), l.position(root), int(end)))
	return l.data, nil
}

// sections returns where the blocks of each type start, and where all end. With
// a type's blocks together, a traversal reads a few ascending streams that the
// processor prefetches; children first, it would miss the cache at every parent.
func (b *Builder) sections() (starts []int64, end int64) {
	sizes := make([]int64, len(b.schema.types))
	for _, k := range b.blocks {
		sizes[k.typeIndex] += b.schema.types[k.typeIndex].blockSize(int(k.count))
	}
	// The strictest alignment goes first, which needs no padding between sections.
	order := slices.SortedStableFunc(slices.Values(b.schema.types), func(x, y *Type) int {
		return cmp.Compare(y.blockAlign(), x.blockAlign())
	})
	starts, end = make([]int64, len(sizes)), HeaderSize
	for _, t := range order {
		if sizes[t.index] > 0 {
			starts[t.index] = roundUp(end, t.blockAlign())
			end = starts[t.index] + sizes[t.index]
		}
	}
	return starts, end
}

// layout is a blob whose blocks have their places.
type layout struct {
	data      []byte
	positions []uint32 // by block
	tickets   []Ref
}

func (l *layout) position(ref Ref) int {
	if ref%2 == 1 {
		ref = l.tickets[ref/2]
	}
	return int(l.positions[ref/2-1])
}

func (l *layout) relocateEach(t *Type, at, count int) {
	if !t.linked {
		return
	}
	for i := range count {
		l.relocate(t, at+i*t.Size)
	}
}

// relocate turns the Refs in one value into offsets.
func (l *layout) relocate(t *Type, at int) {
	switch t.Kind {
	case Struct, Map:
		for _, field := range t.watched {
			l.relocate(field.Type, at+field.Offset)
		}
	case Array:
		l.relocateEach(t.Elem, at, t.Len)
	case String, Slice, Pointer, Any:
		if ref := RefIn(l.data[at:]); ref != 0 {
			binary.NativeEndian.PutUint32(l.data[at:], uint32(l.position(ref)-at+t.Kind.bias()))
		}
	}
}

// bias is added to a stored distance. It frees zero to mean nil, without
// forbidding a pointer to its own address.
func (k Kind) bias() int {
	if k == Pointer || k == Any {
		return 1
	}
	return 0
}
