package blobfmt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/maphash"
)

// ErrTooLarge reports data past [MaxSize].
var ErrTooLarge = errors.New("the blob would pass its limit of 2 GiB, the reach of a 32-bit offset")

// Ref names a block while a blob is built: zero for none, a position, or an odd
// ticket for a block that is not stored yet. Blocks hold Refs until
// [Builder.Finish] turns them into offsets, so equal subtrees have equal bytes
// wherever they sit.
type Ref uint32

// Mode says what a builder does with the blocks that it is given.
type Mode uint8

// The modes.
const (
	Reduce  Mode = iota // store equal blocks once
	Plain               // store every block
	Measure             // store nothing, and only count
)

// Builder collects blocks, children first, in this machine's byte order.
type Builder struct {
	schema *Schema
	mode   Mode
	err    error

	data     []byte
	plainEnd int64 // where data would end if nothing were shared
	blocks   []block
	tickets  []Ref
	seed     maphash.Seed
	slots    []slot // an open-addressed index of blocks, at most half full

	drafts [][]byte // one buffer for each level of nesting, reused
	depth  int
}

type block struct{ at, count, typeIndex uint32 }

type slot struct{ hash, blockPlusOne uint32 }

// NewBuilder returns a builder for values of the schema, which may still grow.
func NewBuilder(schema *Schema, mode Mode) *Builder {
	return &Builder{
		schema: schema, mode: mode, seed: maphash.MakeSeed(),
		data: make([]byte, HeaderSize, 1024), plainEnd: HeaderSize, slots: make([]slot, 64),
	}
}

// Err returns the first failure. From then on no block is begun or stored.
func (b *Builder) Err() error { return b.err }

// Sizes returns the bytes of all blocks so far, without and with sharing.
func (b *Builder) Sizes() (plain, stored int64) {
	return b.plainEnd - HeaderSize, int64(len(b.data) - HeaderSize)
}

// Begin returns zeroed room for count values, to be filled and passed to
// [Builder.End]. Calls nest. If it fails, no End follows.
func (b *Builder) Begin(t *Type, count int) (draft []byte, ok bool) {
	if !b.fits(int64(count), int64(count)*int64(t.Size)) {
		return nil, false
	}
	if b.depth == len(b.drafts) {
		b.drafts = append(b.drafts, []byte{})
	}
	b.drafts[b.depth] = append(b.drafts[b.depth][:0], make([]byte, count*t.Size)...)
	b.depth++
	return b.drafts[b.depth-1], true
}

// End stores the innermost draft.
func (b *Builder) End(t *Type, count int) Ref {
	b.depth--
	return b.Put(t, count, b.drafts[b.depth])
}

// Put stores count values whose padding is zero. No values make no block.
func (b *Builder) Put(t *Type, count int, values []byte) Ref {
	if count == 0 || !b.fits(int64(count), int64(len(values))) {
		return 0
	}
	// Even a block without bytes takes some, so that its address is inside the blob.
	align, size := int64(max(t.Align, blockAlign)), roundUp(max(int64(len(values)), 1), blockAlign)
	b.plainEnd = roundUp(b.plainEnd, align) + size
	if b.mode == Measure {
		return HeaderSize
	}
	next := block{count: uint32(count), typeIndex: uint32(t.index)}
	var place *slot
	if b.mode == Reduce {
		if place = b.find(next, values); place.blockPlusOne != 0 {
			return Ref(b.blocks[place.blockPlusOne-1].at)
		}
	}
	at := roundUp(int64(len(b.data)), align)
	if !b.extend(at + size) {
		return 0
	}
	copy(b.data[at:], values)
	next.at = uint32(at)
	b.blocks = append(b.blocks, next)
	if place != nil {
		place.blockPlusOne = uint32(len(b.blocks))
		b.growIndex()
	}
	return Ref(at)
}

func roundUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

func (b *Builder) fits(count, size int64) bool {
	if b.err == nil && (count > MaxSize || size > MaxSize) {
		b.err = ErrTooLarge
	}
	return b.err == nil
}

// extend lengthens the data with zeros. Doubling copies less than append would.
func (b *Builder) extend(end int64) bool {
	if !b.fits(0, end) {
		return false
	}
	if end > int64(cap(b.data)) {
		grown := make([]byte, len(b.data), min(max(end+end/8, 2*int64(cap(b.data))), MaxSize))
		copy(grown, b.data)
		b.data = grown
	}
	b.data = b.data[:end]
	return true
}

// find returns the slot of an equal block, or else the free slot for this one.
func (b *Builder) find(want block, values []byte) *slot {
	const spread = 0x9E3779B1
	hash := uint32(maphash.Bytes(b.seed, values)) + (want.typeIndex*spread+want.count)*spread
	mask := uint32(len(b.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		s := &b.slots[i]
		if s.blockPlusOne == 0 {
			s.hash = hash
			return s
		}
		if s.hash != hash {
			continue
		}
		known := b.blocks[s.blockPlusOne-1]
		if known.typeIndex == want.typeIndex && known.count == want.count && bytes.HasPrefix(b.data[known.at:], values) {
			return s
		}
	}
}

func (b *Builder) growIndex() {
	if len(b.blocks) <= len(b.slots)/2 {
		return
	}
	slots := make([]slot, 2*len(b.slots))
	mask := uint32(len(slots) - 1)
	for _, s := range b.slots {
		if s.blockPlusOne == 0 {
			continue
		}
		i := s.hash & mask
		for slots[i].blockPlusOne != 0 {
			i = (i + 1) & mask
		}
		slots[i] = s
	}
	b.slots = slots
}

// Ticket returns a stand-in for a block that will be stored later, as a cycle needs.
func (b *Builder) Ticket() Ref {
	b.tickets = append(b.tickets, 0)
	return Ref(2*len(b.tickets) - 1)
}

// Redeem says which block a ticket stood for.
func (b *Builder) Redeem(ticket, stored Ref) { b.tickets[ticket/2] = stored }

// SetPointer writes a Pointer into a draft.
func SetPointer(draft []byte, target Ref) { binary.NativeEndian.PutUint32(draft, uint32(target)) }

// SetSlice writes a Slice or String into a draft, or an Any if count is the index of a type.
func SetSlice(draft []byte, target Ref, count int) {
	SetPointer(draft, target)
	binary.NativeEndian.PutUint32(draft[4:], uint32(count))
}

// RefIn returns the Ref that was written at the start of a draft.
func RefIn(draft []byte) Ref { return Ref(binary.NativeEndian.Uint32(draft)) }

// Finish returns the blob. The root is a stored block of the schema's root type.
func (b *Builder) Finish(root Ref, content Content) ([]byte, error) {
	table, start := b.schema.Encode(HostIsBigEndian()), len(b.data)
	if !b.extend(int64(start) + int64(len(table))) {
		return nil, b.err
	}
	for _, block := range b.blocks {
		b.relocateEach(b.schema.types[block.typeIndex], int(block.at), int(block.count))
	}
	copy(b.data[start:], table)
	copy(b.data, header(HostIsBigEndian(), content, len(b.data), b.position(root), start))
	return b.data, nil
}

func (b *Builder) position(ref Ref) int {
	if ref%2 == 1 {
		return int(b.tickets[ref/2])
	}
	return int(ref)
}

func (b *Builder) relocateEach(t *Type, at, count int) {
	if !t.linked {
		return
	}
	for i := range count {
		b.relocate(t, at+i*t.Size)
	}
}

// relocate turns the Refs in one value into offsets.
func (b *Builder) relocate(t *Type, at int) {
	switch t.Kind {
	case Struct, Map:
		for _, field := range t.watched {
			b.relocate(field.Type, at+field.Offset)
		}
	case Array:
		b.relocateEach(t.Elem, at, t.Len)
	case String, Slice, Pointer, Any:
		if ref := RefIn(b.data[at:]); ref != 0 {
			binary.NativeEndian.PutUint32(b.data[at:], uint32(b.position(ref)-at+t.Kind.bias()))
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
