package blobfmt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"slices"
)

// ErrTooLarge reports data past [MaxSize].
var ErrTooLarge = errors.New("the blob would pass its limit of 2 GiB, the reach of a 32-bit offset")

// Ref names a block while a blob is built: zero for none, even for a stored
// block, or an odd ticket for one that is not stored yet. Blocks hold Refs until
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

	plainSize, storedSize int64 // without and with sharing

	chunks  [][]byte // hold the blocks until Finish places them
	blocks  []kept
	tickets []Ref
	seed    maphash.Seed
	slots   []slot // an open-addressed index of blocks, at most half full

	drafts [][]byte // one buffer for each level of nesting, reused
	depth  int
}

const (
	firstChunk   = 1 << 10
	largestChunk = 1 << 20
)

// kept is a block, and where its values wait.
type kept struct{ chunk, at, count, typeIndex uint32 }

type slot struct{ hash, blockPlusOne uint32 }

// NewBuilder returns a builder for values of the schema, which may still grow.
func NewBuilder(schema *Schema, mode Mode) *Builder {
	return &Builder{
		schema: schema, mode: mode, seed: maphash.MakeSeed(),
		chunks: [][]byte{make([]byte, 0, firstChunk)}, slots: make([]slot, 64),
	}
}

// Err returns the first failure. From then on no block is begun or stored.
func (b *Builder) Err() error { return b.err }

// Sizes returns the bytes of all blocks so far, without and with sharing.
func (b *Builder) Sizes() (plain, stored int64) { return b.plainSize, b.storedSize }

// Begin returns zeroed room for count values, to be filled and passed to
// [Builder.End]. Calls nest. If it fails, no End follows. A builder that only
// measures gives no room for scalars.
func (b *Builder) Begin(t *Type, count int) (draft []byte, ok bool) {
	if !b.fits(int64(count), int64(count)*int64(t.Size)) {
		return nil, false
	}
	if b.depth == len(b.drafts) {
		b.drafts = append(b.drafts, []byte{})
	}
	if b.mode == Measure && t.Kind.IsScalar() {
		count = 0
	}
	b.drafts[b.depth] = append(b.drafts[b.depth][:0], make([]byte, count*t.Size)...)
	b.depth++
	return b.drafts[b.depth-1], true
}

// End stores the innermost draft.
func (b *Builder) End(t *Type, count int) Ref {
	b.depth--
	draft := b.drafts[b.depth]
	if len(draft) <= largestChunk || b.mode == Measure {
		return b.Put(t, count, draft)
	}
	b.drafts[b.depth] = nil // it may become a chunk
	return b.put(t, count, draft, b.adopt)
}

// Put stores count values whose padding is zero. No values make no block.
func (b *Builder) Put(t *Type, count int, values []byte) Ref { return b.put(t, count, values, b.keep) }

func (b *Builder) put(t *Type, count int, values []byte, keep func([]byte) (chunk, at uint32)) Ref {
	if count == 0 || !b.fits(int64(count), int64(len(values))) {
		return 0
	}
	size := t.blockSize(count)
	b.plainSize += size
	if b.mode == Measure {
		return refTo(1)
	}
	next := kept{count: uint32(count), typeIndex: uint32(t.index)}
	var place *slot
	if b.mode == Reduce {
		place = b.find(next, values)
		if place.blockPlusOne != 0 {
			return refTo(place.blockPlusOne)
		}
	}
	if !b.fits(0, HeaderSize+b.storedSize+size) {
		return 0
	}
	b.storedSize += size
	next.chunk, next.at = keep(values)
	b.blocks = append(b.blocks, next)
	if place != nil {
		place.blockPlusOne = uint32(len(b.blocks))
		b.growIndex()
	}
	return refTo(uint32(len(b.blocks)))
}

func refTo(blockPlusOne uint32) Ref { return Ref(2 * blockPlusOne) }

func (t *Type) blockAlign() int64 { return int64(max(t.Align, blockAlign)) }

// blockSize gives even a block without bytes some, so that its address is inside the blob.
func (t *Type) blockSize(count int) int64 {
	return roundUp(max(int64(count)*int64(t.Size), 1), t.blockAlign())
}

func roundUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

func (b *Builder) fits(count, size int64) bool {
	if b.err == nil && (count > MaxSize || size > MaxSize) {
		b.err = ErrTooLarge
	}
	return b.err == nil
}

// keep copies values to a chunk. Chunks never move, so growing copies nothing.
func (b *Builder) keep(values []byte) (chunk, at uint32) {
	last := len(b.chunks) - 1
	if room := cap(b.chunks[last]); len(values) > room-len(b.chunks[last]) {
		b.chunks = append(b.chunks, make([]byte, 0, max(len(values), 2*min(room, largestChunk/2))))
		last++
	}
	start := len(b.chunks[last])
	b.chunks[last] = append(b.chunks[last], values...)
	return uint32(last), uint32(start)
}

// adopt makes values a chunk of their own, without a copy.
func (b *Builder) adopt(values []byte) (chunk, at uint32) {
	b.chunks = append(b.chunks, slices.Clip(values))
	return uint32(len(b.chunks) - 1), 0
}

func (b *Builder) values(k kept) []byte {
	return b.chunks[k.chunk][k.at:][:int(k.count)*b.schema.types[k.typeIndex].Size]
}

// find returns the slot of an equal block, or else the free slot for this one.
func (b *Builder) find(want kept, values []byte) *slot {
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
		if known.typeIndex == want.typeIndex && known.count == want.count && bytes.Equal(b.values(known), values) {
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
