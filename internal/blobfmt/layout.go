package blobfmt

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"slices"
)

// Finish returns the blob of [Builder.Lay] in one piece.
func (b *Builder) Finish(root Ref, content Content) ([]byte, error) {
	l, err := b.Lay(root, content)
	if err != nil {
		return nil, err
	}
	data := make([]byte, l.Size())
	copy(data, l.header)
	for i, k := range b.blocks {
		copy(data[l.positions[i]:], b.values(k))
	}
	copy(data[l.end:], l.table)
	return data, nil
}

// Layout is a blob whose blocks have their places.
type Layout struct {
	builder       *Builder
	header, table []byte
	positions     []uint32 // by block
	end           int      // of the blocks
}

// Lay places the blocks and turns their Refs into offsets, which uses the builder up.
// The root is a stored block of the schema's root type.
func (b *Builder) Lay(root Ref, content Content) (*Layout, error) {
	table := b.schema.Encode(HostIsBigEndian())
	starts, end := b.sections()
	if !b.fits(0, end+int64(len(table))) {
		return nil, b.err
	}
	l := &Layout{builder: b, table: table, positions: make([]uint32, len(b.blocks)), end: int(end)}
	for i, k := range b.blocks {
		l.positions[i] = uint32(starts[k.typeIndex])
		starts[k.typeIndex] += b.schema.types[k.typeIndex].blockSize(int(k.count))
	}
	for i, k := range b.blocks {
		l.relocateEach(b.schema.types[k.typeIndex], b.values(k), int(l.positions[i]), int(k.count))
	}
	l.header = header(HostIsBigEndian(), content, int(l.Size()), l.position(root), l.end)
	return l, nil
}

// Size returns the size of the blob.
func (l *Layout) Size() int64 { return int64(l.end + len(l.table)) }

// Write writes the blob without making a copy of it.
func (l *Layout) Write(w io.Writer) error {
	b, out, written := l.builder, bufio.NewWriterSize(w, 64<<10), 0
	var padding [MaxAlign]byte
	put := func(at int, data []byte) {
		for ; written < at; written += min(at-written, MaxAlign) {
			_, _ = out.Write(padding[:min(at-written, MaxAlign)]) // Flush returns the first error
		}
		_, _ = out.Write(data)
		written += len(data)
	}
	byType := make([][]uint32, len(b.schema.types))
	for i, k := range b.blocks {
		byType[k.typeIndex] = append(byType[k.typeIndex], uint32(i))
	}
	put(0, l.header)
	for _, t := range b.sectionOrder() {
		for _, i := range byType[t.index] {
			put(int(l.positions[i]), b.values(b.blocks[i]))
		}
	}
	put(l.end, l.table)
	return out.Flush()
}

// sectionOrder puts the strictest alignment first, which needs no padding between sections.
func (b *Builder) sectionOrder() []*Type {
	return slices.SortedStableFunc(slices.Values(b.schema.types), func(x, y *Type) int {
		return cmp.Compare(y.blockAlign(), x.blockAlign())
	})
}

// sections returns where the blocks of each type start, and where all end. With
// a type's blocks together, a traversal reads a few ascending streams that the
// processor prefetches; children first, it would miss the cache at every parent.
func (b *Builder) sections() (starts []int64, end int64) {
	sizes := make([]int64, len(b.schema.types))
	for _, k := range b.blocks {
		sizes[k.typeIndex] += b.schema.types[k.typeIndex].blockSize(int(k.count))
	}
	starts, end = make([]int64, len(sizes)), HeaderSize
	for _, t := range b.sectionOrder() {
		if sizes[t.index] > 0 {
			starts[t.index] = roundUp(end, t.blockAlign())
			end = starts[t.index] + sizes[t.index]
		}
	}
	return starts, end
}

func (l *Layout) position(ref Ref) int {
	if ref%2 == 1 {
		ref = l.builder.tickets[ref/2]
	}
	return int(l.positions[ref/2-1])
}

func (l *Layout) relocateEach(t *Type, values []byte, at, count int) {
	if !t.linked {
		return
	}
	for i := range count {
		l.relocate(t, values[i*t.Size:], at+i*t.Size)
	}
}

// relocate turns the Refs in one value, whose place in the blob is at, into offsets.
func (l *Layout) relocate(t *Type, value []byte, at int) {
	switch t.Kind {
	case Struct, Map:
		for _, field := range t.watched {
			l.relocate(field.Type, value[field.Offset:], at+field.Offset)
		}
	case Array:
		l.relocateEach(t.Elem, value, at, t.Len)
	case String, Slice, Pointer, Any:
		if ref := RefIn(value); ref != 0 {
			binary.NativeEndian.PutUint32(value, uint32(l.position(ref)-at+t.Kind.bias()))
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
