package utoc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/codec"
	"github.com/assetlens/assetlens/internal/files/blocks"
	"github.com/assetlens/assetlens/pkg/pak"
)

// ChunkID is FIoChunkId: an id of eight bytes, an index, and a type whose meaning depends on the engine.
type ChunkID [idSize]byte

// The types of chunk, from EIoChunkType. UE5 numbers them anew.
const (
	TypePackage = 1
	TypeScripts = 5
	TypeHeader  = 6

	TypePackageUE4     = 2
	TypeScriptsUE4     = 7
	TypeScriptNamesUE4 = 8
	TypeHeaderUE4      = 10
)

// NewChunkID returns the id of a chunk with index zero.
func NewChunkID(id uint64, chunkType uint8) (c ChunkID) {
	binary.LittleEndian.PutUint64(c[:], id)
	c[idSize-1] = chunkType
	return c
}

// Owner returns the id of the package or container that the chunk belongs to.
func (c ChunkID) Owner() uint64 { return binary.LittleEndian.Uint64(c[:]) }

// Index tells apart the chunks of one owner and type.
func (c ChunkID) Index() uint16 { return binary.BigEndian.Uint16(c[8:]) }

// Type returns the chunk's type.
func (c ChunkID) Type() uint8 { return c[idSize-1] }

// Chunk is one run of data in a container. Its errors name neither the container nor the file.
type Chunk struct {
	container *Container
	number    uint32
}

// ID returns the chunk's id.
func (c Chunk) ID() ChunkID { return ChunkID(row(c.container.ids, int64(c.number), idSize)) }

// place returns where the chunk lies in an imaginary plain file, in which each block has a slot of the same size.
func (c Chunk) place() (offset, size int64) {
	const fiveBytes = 1<<40 - 1
	b := row(c.container.places, int64(c.number), placeSize)
	return int64(binary.BigEndian.Uint64(b) >> 24), int64(binary.BigEndian.Uint64(b[2:]) & fiveBytes)
}

// Size returns the size of the contents.
func (c Chunk) Size() int64 {
	_, size := c.place()
	return size
}

// blockRange returns the chunk's first block and the one after its last. They may lie past the table.
func (c Chunk) blockRange() (first, end int64) {
	offset, size := c.place()
	if size == 0 {
		return 0, 0
	}
	slot := max(c.container.slotSize, 1)
	return offset / slot, (offset+size-1)/slot + 1
}

// method returns the number of the method of the chunk's first compressed block, or zero.
func (c Chunk) method() uint8 {
	const looked = 256 // blocks that did not compress; this keeps a listing quick
	t := c.container
	first, end := c.blockRange()
	for n := first; n < min(end, t.blockCount, first+looked); n++ {
		if method := t.block(n).method; method != 0 {
			return uint8(method)
		}
	}
	return 0
}

// Open returns the contents. Each reader has its own position, and its ReadAt is safe for concurrent use.
func (c Chunk) Open() (*io.SectionReader, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	// A package's exports are not stored in the order of its table, so more than one block is kept.
	const keep = 8
	t := c.container
	offset, size := c.place()
	first, _ := c.blockRange()
	slot := max(t.slotSize, 1)
	skip := offset % slot
	r := blocks.Uniform(skip+size, slot, keep, func(i int, dst []byte) error { return t.readBlock(first+int64(i), dst) })
	return io.NewSectionReader(r, skip, size), nil
}

// check finds what would fail every read, or let a few stored bytes expand without end.
func (c Chunk) check() error {
	t := c.container
	first, end := c.blockRange()
	switch {
	case t.keyErr != nil:
		return t.keyErr
	case end > t.blockCount:
		return fmt.Errorf("it ends in block %d, of only %d", end-1, t.blockCount)
	case first == end:
		return nil
	}
	lowest, highest, stored := int64(math.MaxInt64), int64(0), int64(0)
	method := 0
	for n := first; n < end; n++ {
		b := t.block(n)
		lowest, highest, stored = min(lowest, b.offset), max(highest, b.offset+b.storedSize), stored+b.storedSize
		if b.method == 0 || b.method == method {
			continue
		}
		method = b.method
		if _, err := t.codec(method); err != nil {
			return err
		}
	}
	if stored > highest-lowest {
		return errors.New("its blocks overlap")
	}
	_, _, err := t.locate(t.block(first))
	return err
}

func (c *Container) codec(method int) (pak.Codec, error) {
	name := c.methodName(method)
	if given := c.codecs[strings.ToLower(name)]; given != nil {
		return given, nil
	}
	if builtin, ok := codec.Named(name); ok {
		return builtin.Decode, nil
	}
	return nil, noCodecError(name)
}

type noCodecError string

func (e noCodecError) Is(target error) bool { return target == pak.ErrNoCodec }

func (e noCodecError) Error() string {
	return fmt.Sprintf("compressed with %q, for which there is no decoder", string(e))
}

// locate returns the partition of a block, and its offset there.
func (c *Container) locate(b block) (Partition, int64, error) {
	n, offset := b.offset/c.partitionSize, b.offset%c.partitionSize
	if n >= c.partitionCount {
		return nil, 0, fmt.Errorf("a block lies in partition %d, of only %d", n, c.partitionCount)
	}
	file, err := c.partition(int(n))
	if err == nil && offset+c.padded(b.storedSize) > file.Size() {
		err = &cursor.Error{Offset: offset, Err: fmt.Errorf("a block of %d bytes does not fit in a .ucas file of %d: %w",
			b.storedSize, file.Size(), io.ErrUnexpectedEOF)}
	}
	return file, offset, err
}

// readBlock fills dst from the start of block n, which may go on with the next chunk.
func (c *Container) readBlock(n int64, dst []byte) error {
	b := c.block(n)
	file, offset, err := c.locate(b)
	if err != nil {
		return err
	}
	err = blocks.WithStored(file, offset, c.padded(b.storedSize), func(stored []byte) error {
		if c.Encrypted {
			c.decrypter(stored, n)
		}
		return c.expand(b, dst, stored[:b.storedSize])
	})
	if err != nil {
		return &cursor.Error{Offset: offset, Err: fmt.Errorf("%s %d of the .ucas: %w", strings.TrimSpace(c.methodName(b.method)+" block"), n, err)}
	}
	return nil
}

func (c *Container) expand(b block, dst, stored []byte) error {
	switch {
	case b.size < int64(len(dst)) || b.size > c.slotSize || b.method == 0 && b.storedSize < b.size:
		return fmt.Errorf("it has %d bytes, stored in %d, where %d are wanted", b.size, b.storedSize, len(dst))
	case b.method == 0:
		copy(dst, stored)
		return nil
	}
	decode, err := c.codec(b.method)
	if err != nil {
		return err
	}
	if b.size == int64(len(dst)) {
		return decode(dst, stored)
	}
	whole := make([]byte, b.size)
	err = decode(whole, stored)
	copy(dst, whole)
	return err
}
