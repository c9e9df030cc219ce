package upk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/anchore/go-lzo"
	"github.com/klauspost/compress/zlib"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// expanded presents a compressed package as the file that its offsets refer to.
type expanded struct {
	stored    input.Sized
	bigEndian bool
	word      int // bytes in each number of a chunk's header
	codec     string
	blocks    []block // without gaps, from offset zero
	size      int64
	storedEnd int64

	mu     sync.Mutex
	recent []int // blocks whose data is held, oldest first
}

type block struct {
	offset, size             int64
	storedOffset, storedSize int64
	data                     []byte
}

const heldBlocks = 8

// expandChunks follows the summary's chunk list. The expanded file starts with
// the same summary, less that list.
func (f *File) expandChunks() error {
	x := &expanded{stored: f.Data, bigEndian: f.BigEndian, word: 4}
	if f.Has(wire.Engine4) {
		x.word = 8
	}
	switch f.Summary.Compression & 0xF {
	case 1:
		x.codec = "zlib"
	case 2:
		x.codec = "LZO"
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
	x.blocks, x.size = []block{{size: first, data: a.Data()}}, first
	for _, chunk := range f.Summary.Chunks {
		if int64(chunk.Offset) != x.size {
			return &cursor.Error{Offset: int64(chunk.StoredOffset), Err: errors.New("a compressed chunk does not start where the last one ends")}
		}
		if err := x.addChunk(int64(chunk.StoredOffset)); err != nil {
			return err
		}
	}
	f.Data, f.Compression = x, x.codec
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
	x := &expanded{stored: f.Data, bigEndian: f.BigEndian, word: 4, codec: "zlib"}
	if err := x.addChunk(0); err != nil {
		return err
	}
	if _, err := x.ReadAt(make([]byte, 1), 0); err != nil {
		x.codec = "LZO"
	}
	f.Data, f.Compression = x, x.codec
	return nil
}

// addChunk appends the blocks of the chunk that is stored at offset.
func (x *expanded) addChunk(offset int64) error {
	c := cursor.Load(x.stored, x.stored.Size(), offset, int64(4*x.word), "a compressed chunk")
	next := func() int64 { return int64(cursor.Uint(c.Bytes(x.word), x.bigEndian)) }
	magic, blockSize, _, size := next(), next(), next(), next()
	if blockSize == table.Magic { // the oldest packages repeat the magic
		blockSize = 128 << 10
	}
	if magic != table.Magic || offset < x.storedEnd || blockSize <= 0 || size < 0 || size > math.MaxInt32-x.size {
		c.FailAt(offset, "a compressed chunk has a damaged header")
	}
	if !c.OK() {
		return c.Err()
	}
	listSize := (size + blockSize - 1) / blockSize * int64(2*x.word)
	x.storedEnd = c.Offset() + listSize
	c = cursor.Load(x.stored, x.stored.Size(), c.Offset(), listSize, "a list of compressed blocks")
	for c.Len() > 0 {
		b := block{offset: x.size, storedOffset: x.storedEnd, storedSize: next(), size: next()}
		if b.size <= 0 || b.size > limits.UnrealBlock || b.storedSize > 2*limits.UnrealBlock || b.size/limits.UnrealRatio >= b.storedSize {
			c.Failf("a block claims to expand from %d bytes to %d", b.storedSize, b.size)
		}
		if b.storedSize > x.stored.Size()-b.storedOffset {
			c.Failf("a compressed block lies past the end of the file: %w", io.ErrUnexpectedEOF)
		}
		x.blocks = append(x.blocks, b)
		x.size += b.size
		x.storedEnd += b.storedSize
	}
	return c.Err()
}

func (x *expanded) Size() int64 { return x.size }

func (x *expanded) ReadAt(p []byte, offset int64) (n int, err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	i := sort.Search(len(x.blocks), func(i int) bool { return x.blocks[i].offset+x.blocks[i].size > offset })
	for ; n < len(p); i++ {
		if i == len(x.blocks) || offset < 0 {
			return n, io.EOF
		}
		if err := x.hold(i); err != nil {
			return n, err
		}
		n += copy(p[n:], x.blocks[i].data[offset+int64(n)-x.blocks[i].offset:])
	}
	return n, nil
}

func (x *expanded) hold(i int) error {
	b := &x.blocks[i]
	if b.data != nil {
		return nil
	}
	defer profile.Begin(profile.Decompress).End()
	stored, data := make([]byte, b.storedSize), make([]byte, b.size)
	if err := cursor.ReadFull(x.stored, stored, b.storedOffset); err != nil {
		return err
	}
	if err := x.decode(data, stored); err != nil {
		return fmt.Errorf("the %s block stored at %d is damaged: %w", x.codec, b.storedOffset, err)
	}
	b.data = data
	x.recent = append(x.recent, i)
	if len(x.recent) > heldBlocks {
		x.blocks[x.recent[0]].data = nil
		x.recent = x.recent[1:]
	}
	return nil
}

func (x *expanded) decode(data, stored []byte) error {
	if x.codec == "LZO" {
		n, err := lzo.Decompress(stored, data)
		if err == nil && n != len(data) {
			return io.ErrUnexpectedEOF
		}
		return err
	}
	r, err := zlib.NewReader(bytes.NewReader(stored))
	if err != nil {
		return err
	}
	if _, err = io.ReadFull(r, data); err != nil {
		return err
	}
	// The checksum is read only by asking for more.
	if extra, err := io.Copy(io.Discard, io.LimitReader(r, 1)); err != nil || extra == 0 {
		return err
	}
	return errors.New("it is longer than it claims")
}
