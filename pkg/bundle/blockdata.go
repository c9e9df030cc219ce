package bundle

import (
	"errors"
	"io"
	"slices"
	"sort"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/spool"
)

const (
	// largestCached is the largest LZ4 block that is decoded again on demand.
	largestCached = 1 << 20

	cachedBlocks = 16
)

// blockData is the decompressed data of a run of blocks.
type blockData interface {
	io.ReaderAt
	cache
}

func newBlockData(source io.ReaderAt, blocks []block) blockData {
	costly := func(b block) bool { return b.codec() == codecLZMA || b.codec().isLZ4() && b.size > largestCached }
	if slices.ContainsFunc(blocks, costly) {
		return spool.New(dataSize(blocks), func() (io.Reader, error) {
			return &blockStream{source: source, blocks: blocks}, nil
		})
	}
	r := &blockReader{source: source, blocks: blocks}
	r.lease.Evict = r.evict
	return r
}

// blockStream decodes blocks one after another.
type blockStream struct {
	source  io.ReaderAt
	blocks  []block
	current io.Reader
}

func (s *blockStream) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil && len(p) > 0 {
		if s.current == nil {
			if len(s.blocks) == 0 {
				return 0, io.EOF
			}
			next, err := s.blocks[0].open(s.source)
			if err != nil {
				return 0, err
			}
			s.current, s.blocks = next, s.blocks[1:]
		}
		if n, err = s.current.Read(p); errors.Is(err, io.EOF) {
			s.current, err = nil, nil
		}
	}
	return n, err
}

// blockReader reads plain and small LZ4 blocks in any order.
type blockReader struct {
	source io.ReaderAt
	blocks []block
	lease  spool.Lease

	mu     sync.Mutex
	cached []cachedBlock // the latest first
}

type cachedBlock struct {
	start int64
	*buffer
}

func (r *blockReader) ReadAt(p []byte, off int64) (int, error) {
	done := 0
	for i := sort.Search(len(r.blocks), func(i int) bool { return r.blocks[i].end() > off }); done < len(p); i++ {
		if i == len(r.blocks) {
			return done, io.EOF
		}
		b := r.blocks[i]
		n := int(min(int64(len(p)-done), b.end()-off))
		if err := r.readBlock(b, p[done:done+n], off-b.start); err != nil {
			return done, err
		}
		done, off = done+n, off+int64(n)
	}
	return done, nil
}

// readBlock fills p from the offset within b.
func (r *blockReader) readBlock(b block, p []byte, off int64) error {
	if err := b.check(); err != nil || len(p) == 0 {
		return err
	}
	switch {
	case b.codec() == codecNone:
		return cursor.ReadFull(r.source, p, b.stored.start+off)
	case int64(len(p)) == b.size:
		return b.decodeLZ4(r.source, p)
	case r.copyCached(b, p, off):
		return nil
	}
	whole := newBuffer(int(b.size))
	if err := b.decodeLZ4(r.source, whole.data); err != nil {
		whole.free()
		return err
	}
	copy(p, whole.data[off:])
	r.lease.Hold(r.add(cachedBlock{b.start, whole}))
	return nil
}

func (r *blockReader) copyCached(b block, p []byte, off int64) bool {
	r.lease.Touch()
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, found := range r.cached {
		if found.start == b.start {
			copy(p, found.data[off:])
			copy(r.cached[1:], r.cached[:i])
			r.cached[0] = found
			return true
		}
	}
	return false
}

// add caches a block and returns the memory that the cache then holds.
func (r *blockReader) add(b cachedBlock) (held int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.cached) == cachedBlocks {
		r.cached[cachedBlocks-1].free()
		r.cached = r.cached[:cachedBlocks-1]
	}
	r.cached = slices.Insert(r.cached, 0, b)
	for _, c := range r.cached {
		held += int64(cap(c.data))
	}
	return held
}

func (r *blockReader) evict() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.cached {
		c.free()
	}
	r.cached = nil
	return true
}

func (r *blockReader) Release() {
	r.evict()
	r.lease.End()
}
