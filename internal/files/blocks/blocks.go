// Package blocks gives random access to data that is stored as separately
// compressed blocks: a pak's entry, a compressed Unreal package, an IoStore chunk.
//
// The format says where the blocks lie and how one is decoded. This package
// finds the blocks that a read touches, and caches those that were read in part.
package blocks

import (
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/profile"
)

// A Decoder fills dst with the whole of block i. It may be called from several
// goroutines at once. Its errors reach the reader's caller unchanged.
type Decoder func(i int, dst []byte) error

// Reader is an [io.ReaderAt] over blocks. It is safe for concurrent use. The
// format must have bounded the blocks' sizes, since each is held in memory whole.
type Reader struct {
	size      int64
	blockSize int64   // if all are alike
	ends      []int64 // if they are not
	keep      int
	decode    Decoder

	mu     sync.Mutex
	cached []cachedBlock // the latest first
}

type cachedBlock struct {
	index int
	data  *[]byte
}

// Uniform reads size bytes in blocks of blockSize, of which the last may be
// shorter. It caches up to keep blocks: 1 is enough for reading in order.
func Uniform(size, blockSize int64, keep int, decode Decoder) *Reader {
	return &Reader{size: size, blockSize: blockSize, keep: max(keep, 1), decode: decode}
}

// Listed is [Uniform] for blocks of any sizes. Block i ends at offset ends[i].
func Listed(ends []int64, keep int, decode Decoder) *Reader {
	r := &Reader{ends: ends, keep: max(keep, 1), decode: decode}
	if len(ends) > 0 {
		r.size = ends[len(ends)-1]
	}
	return r
}

// Size returns the size of the decoded data.
func (r *Reader) Size() int64 { return r.size }

// locate returns the block that holds the offset, and the range that it covers.
func (r *Reader) locate(offset int64) (i int, start, end int64) {
	if r.ends == nil {
		start = offset - offset%r.blockSize
		return int(offset / r.blockSize), start, start + min(r.blockSize, r.size-start)
	}
	i, _ = slices.BinarySearch(r.ends, offset+1)
	if i > 0 {
		start = r.ends[i-1]
	}
	return i, start, r.ends[i]
}

// ReadAt implements [io.ReaderAt]. A damaged block fails only the reads that touch it.
func (r *Reader) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, fs.ErrInvalid
	}
	for n < len(p) {
		if offset >= r.size {
			return n, io.EOF
		}
		i, start, end := r.locate(offset)
		count := int(min(int64(len(p)-n), end-offset))
		if err := r.readBlock(p[n:n+count], i, int(offset-start), int(end-start)); err != nil {
			return n, err
		}
		n, offset = n+count, offset+int64(count)
	}
	return n, nil
}

// readBlock fills p from skip bytes into block i, which has the given size.
func (r *Reader) readBlock(p []byte, i, skip, size int) error {
	if r.copyCached(p, i, skip) {
		return nil
	}
	defer profile.Begin(profile.Decompress).End()
	if len(p) == size {
		return r.decode(i, p)
	}
	whole := newBuffer(size)
	if err := r.decode(i, *whole); err != nil {
		buffers.Put(whole)
		return err
	}
	copy(p, (*whole)[skip:])
	r.add(cachedBlock{i, whole})
	return nil
}

func (r *Reader) copyCached(p []byte, i, skip int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for at, b := range r.cached {
		if b.index == i {
			copy(p, (*b.data)[skip:])
			copy(r.cached[1:], r.cached[:at])
			r.cached[0] = b
			return true
		}
	}
	return false
}

func (r *Reader) add(b cachedBlock) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if last := len(r.cached) - 1; len(r.cached) == r.keep {
		buffers.Put(r.cached[last].data)
		r.cached = r.cached[:last]
	}
	r.cached = slices.Insert(r.cached, 0, b)
}

// WithStored reads size bytes at offset into scratch memory and passes them to
// use, which may change them, as decryption does, but must not keep them.
func WithStored(r io.ReaderAt, offset, size int64, use func(stored []byte) error) error {
	stored := newBuffer(int(size))
	defer buffers.Put(stored)
	if err := cursor.ReadFull(r, *stored, offset); err != nil {
		return err
	}
	return use(*stored)
}

var buffers sync.Pool // of *[]byte

func newBuffer(size int) *[]byte {
	b, ok := buffers.Get().(*[]byte)
	if !ok {
		b = new([]byte)
	}
	*b = slices.Grow((*b)[:0], size)[:size]
	return b
}
