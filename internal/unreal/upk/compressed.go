package upk

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/codec"
	"github.com/assetlens/assetlens/internal/files/blocks"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// chunks is data in the format of FArchive::SerializeCompressed: each chunk has
// a header, the sizes of its blocks, and the blocks.
type chunks struct {
	stored    input.Sized
	bigEndian bool
	word      int // bytes in each number of a chunk's header
	method    codec.Method
	start     []byte  // plain bytes that come before the first chunk, as block zero
	blocks    []block // without gaps, from offset zero
	size      int64
	storedEnd int64
}

type block struct{ end, storedOffset, storedSize int64 }

func (f *File) newChunks(stored input.Sized, method codec.Method) *chunks {
	x := &chunks{stored: stored, bigEndian: f.BigEndian, word: 4, method: method}
	if f.Has(wire.Engine4) {
		x.word = 8
	}
	return x
}

// Expand returns the contents of one compressed chunk, such as a payload of bulk data.
// From UE5 on the chunk can name a method of its own.
func (f *File) Expand(stored input.Sized, method codec.Method) (input.Sized, error) {
	x := f.newChunks(stored, method)
	if err := x.addChunk(0); err != nil {
		return nil, err
	}
	return x.reader(), nil
}

// expandChunks follows the summary's chunk list. The expanded file starts with
// the same summary, less that list.
func (f *File) expandChunks() error {
	x := f.newChunks(f.Data, codec.None)
	switch f.Summary.Compression & 0xF {
	case 1:
		x.method = codec.Zlib
	case 2:
		x.method = codec.LZO
	case 4:
		return errors.New("the package is compressed with LZX, the Xbox 360's codec, which is not supported")
	default:
		return fmt.Errorf("the package is compressed with the unknown method %#x", f.Summary.Compression)
	}
	plain, ctx := f.PlainSummary(), f.Context
	a := wire.Save(&ctx, 0)
	plain.Serialize(a)
	first := int64(f.Summary.Chunks[0].Offset)
	if first < a.Offset() || first > limits.UnrealSummary {
		return &cursor.Error{Offset: f.Ends.Summary, Err: fmt.Errorf("the first compressed chunk claims offset %d", first)}
	}
	f.Ends.Summary = a.Offset()
	a.Bytes(make([]byte, first-a.Offset()))
	x.start, x.blocks, x.size = a.Data(), []block{{end: first}}, first
	for _, chunk := range f.Summary.Chunks {
		if int64(chunk.Offset) != x.size {
			return &cursor.Error{Offset: int64(chunk.StoredOffset), Err: errors.New("a compressed chunk does not start where the last one ends")}
		}
		if err := x.addChunk(int64(chunk.StoredOffset)); err != nil {
			return err
		}
	}
	f.Data, f.Compression = x.reader(), string(x.method)
	return nil
}

// PlainSummary returns the summary that the package would have if it were not compressed.
func (f *File) PlainSummary() table.Summary {
	s := f.Summary
	s.Generations = slices.Clone(s.Generations)
	if len(s.Chunks) > 0 {
		s.Chunks, s.Compression = nil, 0
		s.Flags &^= wire.StoredCompressed
	}
	return s
}

// expandWhole opens a file that is one chunk, summary and all. Nothing names its codec.
func (f *File) expandWhole() error {
	x := f.newChunks(f.Data, codec.Zlib)
	if err := x.addChunk(0); err != nil {
		return err
	}
	data := x.reader()
	if _, err := data.ReadAt(make([]byte, 1), 0); err != nil {
		x.method = codec.LZO
	}
	f.Data, f.Compression = data, string(x.method)
	return nil
}

// namedMethodMagic starts a chunk whose header names its method.
const namedMethodMagic = 0x22222222<<32 | table.Magic

// words reads the numbers of a chunk's header.
type words struct {
	*cursor.Cursor
	of *chunks
}

func (x *chunks) load(offset, size int64, what string) words {
	return words{cursor.Load(x.stored, x.stored.Size(), offset, size, what), x}
}

func (w words) next() int64 { return int64(cursor.Uint(w.Bytes(w.of.word), w.of.bigEndian)) }

// readHeader returns how many blocks the chunk at offset has, and where their sizes start.
func (x *chunks) readHeader(offset int64) (count, list int64, err error) {
	c := x.load(offset, min(int64(4*x.word+1), max(x.stored.Size()-offset, 0)), "a compressed chunk")
	magic, blockSize := c.next(), c.next()
	if magic == namedMethodMagic {
		methods := [...]codec.Method{1: codec.None, 2: codec.Oodle, 3: codec.Zlib, 4: codec.Gzip, 5: codec.LZ4}
		n := int(c.U8())
		if n == 0 || n >= len(methods) {
			return 0, 0, fmt.Errorf("compression method %d %w", n, codec.ErrUnsupported)
		}
		magic, x.method = table.Magic, methods[n]
	}
	_, size := c.next(), c.next()
	if blockSize == table.Magic { // the oldest packages repeat the magic
		blockSize = 128 << 10
	}
	if magic != table.Magic || offset < x.storedEnd || blockSize <= 0 || size < 0 || size > math.MaxInt32-x.size {
		c.FailAt(offset, "a compressed chunk has a damaged header")
	}
	if !c.OK() {
		return 0, 0, c.Err()
	}
	return size/blockSize + min(size%blockSize, 1), c.Offset(), nil
}

// addChunk appends the blocks of the chunk that is stored at offset.
func (x *chunks) addChunk(offset int64) error {
	count, list, err := x.readHeader(offset)
	if err != nil {
		return err
	}
	x.storedEnd = list + count*int64(2*x.word)
	c := x.load(list, x.storedEnd-list, "a list of compressed blocks")
	for c.Len() > 0 {
		storedSize, size := c.next(), c.next()
		tooDense := size/limits.UnrealRatio >= storedSize && x.method != codec.Oodle
		if size <= 0 || size > limits.UnrealBlock || storedSize <= 0 || storedSize > 2*limits.UnrealBlock || tooDense {
			c.Failf("a block claims to expand from %d bytes to %d", storedSize, size)
		}
		if storedSize > x.stored.Size()-x.storedEnd {
			c.Failf("a compressed block lies past the end of the file: %w", io.ErrUnexpectedEOF)
		}
		x.size += size
		x.blocks = append(x.blocks, block{x.size, x.storedEnd, storedSize})
		x.storedEnd += storedSize
	}
	return c.Err()
}

func (x *chunks) reader() *blocks.Reader {
	const cachedBlocks = 8
	ends := make([]int64, len(x.blocks))
	for i, b := range x.blocks {
		ends[i] = b.end
	}
	return blocks.Listed(ends, cachedBlocks, x.decode)
}

func (x *chunks) decode(i int, dst []byte) error {
	if i == 0 && x.start != nil {
		copy(dst, x.start)
		return nil
	}
	b := x.blocks[i]
	return blocks.WithStored(x.stored, b.storedOffset, b.storedSize, func(stored []byte) error {
		err := x.method.Decode(dst, stored)
		if err != nil && !errors.Is(err, codec.ErrUnsupported) {
			return fmt.Errorf("the %s block stored at %d is damaged: %w", x.method, b.storedOffset, err)
		}
		return err
	})
}
