package bundle

import (
	"fmt"
	"io"
	"math"
	"sync"

	"github.com/pierrec/lz4/v4"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/codec/lzma"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/spool"
)

// largestStreamed keeps a block's sizes inside 32 bits, even if it grows when compressed.
const largestStreamed = math.MaxInt32

// blockWriter collects the blocks of a bundle. The table that lists their sizes
// comes first in the file, so compressed ones wait in a buffer.
type blockWriter struct {
	blocks  []block   // whose stored offsets count from the first
	parts   []Content // the stored bytes of each
	scratch spool.Buffer
}

// add appends a block whose stored bytes are at hand.
func (w *blockWriter) add(size int64, flags blockFlags, stored Content) {
	var storedAt int64
	if len(w.blocks) > 0 {
		storedAt = w.blocks[len(w.blocks)-1].stored.end()
	}
	w.blocks = append(w.blocks, block{span: span{dataSize(w.blocks), size}, stored: span{storedAt, stored.Size()}, flags: flags})
	w.parts = append(w.parts, stored)
}

// stored returns the bytes of all blocks.
func (w *blockWriter) stored() Content {
	parts := make([]input.Sized, len(w.parts))
	for i, part := range w.parts {
		parts[i] = part
	}
	return input.Join(parts...)
}

// compress appends data as blocks with the given flags.
func (w *blockWriter) compress(data Content, flags blockFlags) error {
	whole, size := span{0, data.Size()}, int64(largestStreamed)
	switch c := flags.codec(); {
	case c > codecLZ4HC:
		return fmt.Errorf("compression %s is not supported", c)
	case c.isLZ4():
		return w.compressLZ4(data, flags&^blockStreamed)
	case c == codecNone && flags&blockStreamed == 0:
		size = chunkSize
	}
	for piece := range pieces(whole, size, 0) {
		stored := Content(piece.of(data))
		if flags.codec() == codecLZMA {
			start := w.scratch.Size()
			if err := compressLZMA(&w.scratch, stored); err != nil {
				return err
			}
			stored = span{start, w.scratch.Size() - start}.of(&w.scratch)
		}
		w.add(piece.size, flags, stored)
	}
	return nil
}

func compressLZMA(w io.Writer, data Content) error {
	defer profile.Begin(profile.Format).End()
	return lzma.Compress(w, io.NewSectionReader(data, 0, data.Size()), data.Size())
}

func (w *blockWriter) compressLZ4(data Content, flags blockFlags) error {
	type result struct {
		size   int64
		stored *buffer
	}
	work := func(piece span) (result, error) {
		plain, err := readSpan(data, piece)
		if err != nil {
			return result{}, err
		}
		return result{piece.size, shrinkLZ4(plain)}, nil
	}
	for r, err := range parallel.Map(0, pieces(span{0, data.Size()}, chunkSize, 0), work) {
		if err != nil {
			return err
		}
		stored := span{w.scratch.Size(), int64(len(r.stored.data))}
		if _, err := w.scratch.Write(r.stored.data); err != nil {
			return err
		}
		r.stored.free()
		if stored.size == r.size {
			w.add(r.size, flags&^codecMask, stored.of(&w.scratch))
		} else {
			w.add(r.size, flags, stored.of(&w.scratch))
		}
	}
	return nil
}

var lz4Compressors = sync.Pool{New: func() any { return &lz4.CompressorHC{Level: lz4.Level1} }}

// shrinkLZ4 takes over plain, and returns it compressed if that makes it shorter.
func shrinkLZ4(plain *buffer) *buffer {
	defer profile.Begin(profile.Format).End()
	compressor := lz4Compressors.Get().(*lz4.CompressorHC)
	defer lz4Compressors.Put(compressor)
	packed := newBuffer(lz4.CompressBlockBound(len(plain.data)))
	n, err := compressor.CompressBlock(plain.data, packed.data)
	if err != nil || n == 0 || n >= len(plain.data) {
		packed.free()
		return plain
	}
	plain.free()
	packed.data = packed.data[:n]
	return packed
}
