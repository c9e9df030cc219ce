package bundle

import (
	"io"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// buffer is scratch memory for one block or piece.
type buffer struct{ data []byte }

// Blocks and pieces have a pool each, so that a cache of blocks wastes no room.
var freeBlocks, freePieces sync.Pool

func poolFor(size int) (*sync.Pool, int) {
	if size <= chunkSize {
		return &freeBlocks, chunkSize
	}
	return &freePieces, pieceSize
}

func newBuffer(size int) *buffer {
	if size > pieceSize {
		return &buffer{make([]byte, size)}
	}
	pool, capacity := poolFor(size)
	b, ok := pool.Get().(*buffer)
	if !ok {
		b = &buffer{make([]byte, capacity)}
	}
	b.data = b.data[:size]
	return b
}

func (b *buffer) free() {
	if pool, capacity := poolFor(cap(b.data)); cap(b.data) == capacity {
		pool.Put(b)
	}
}

func readSpan(r io.ReaderAt, s span) (*buffer, error) {
	b := newBuffer(int(s.size))
	return b, cursor.ReadFull(r, b.data, s.start)
}
