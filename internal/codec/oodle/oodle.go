// Package oodle decodes the streams of Oodle Data's Kraken, Mermaid, Selkie and
// Leviathan, which Unreal stores under the method name "Oodle". The formats have
// no public specification; docs/formats/oodle.md has their outline, and says which parts
// real files confirm.
//
// A stream is blocks of one or two chunks. A chunk is decoded in three steps:
// its entropy-coded arrays are expanded, the format's commands are turned into
// sequences, and the sequences are copied to the output.
package oodle

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

const (
	blockSize = 256 << 10
	chunkSize = 128 << 10

	// prefixSize is how many plain bytes open the LZ data of a stream's first chunk.
	prefixSize = 8
	// maxMatches is the most that a chunk can hold, at two bytes each.
	maxMatches = chunkSize / 2
)

// The formats that a block header can name. Selkie is Mermaid with plain arrays.
const (
	formatKraken    = 6
	formatMermaid   = 10
	formatLeviathan = 12
)

// ErrCorrupt is the cause of every failure but a variant that this package does
// not know, whose cause is [errors.ErrUnsupported].
var ErrCorrupt = errors.New("corrupt stream")

// decoder is the working memory for one stream. None of it outlives a chunk.
type decoder struct {
	arena   arena
	used    int // of the arena
	depth   int // of arrays within arrays
	streams streamPair
	huffman huffmanTable
	tans    tansTable

	distances, lengths numberList
	batch              [batchSize]sequence
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// Decode fills dst, whose length must be the stream's plain size, from the whole of src.
func Decode(dst, src []byte) error {
	if len(dst) > math.MaxInt32-blockSize {
		return fmt.Errorf("a stream of %d bytes: %w", len(dst), errors.ErrUnsupported)
	}
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	c := cursor.New(src, 0)
	for pos := 0; pos < len(dst) && c.OK(); pos += blockSize {
		d.block(c, dst[:min(pos+blockSize, len(dst))], pos)
	}
	expectEnd(c, "the stream")
	failure, failed := errors.AsType[*cursor.Error](c.Err())
	switch {
	case !failed:
		return nil
	case errors.Is(failure.Err, errors.ErrUnsupported):
		return failure.Err
	}
	return fmt.Errorf("%w at its byte %d: %w", ErrCorrupt, failure.Offset, failure.Err)
}

// block decodes out[pos:].
func (d *decoder) block(c *cursor.Cursor, out []byte, pos int) {
	const (
		magic, magicMask    = 0x0c, 0x3f
		stored, hasChecksum = 0x40, 0x80
		sizeMask, oneByte   = 1<<18 - 1, 1<<19 - 1
	)
	flags, format := c.U8(), c.U8()
	if flags&magicMask != magic {
		c.FailAt(c.Offset()-2, "%#02x is not the start of an Oodle block", flags)
		return
	}
	if flags&stored != 0 {
		c.Read(out[pos:])
		return
	}
	checkFormat(c, format&^hasChecksum)
	quantum := bigEndian(c, 3)
	if quantum == oneByte {
		fill(out[pos:], c.U8())
		return
	}
	if format&hasChecksum != 0 {
		c.Bytes(3) // Its function is not known.
	}
	size := int(quantum&sizeMask) + 1
	if size > len(out)-pos || size == blockSize {
		c.Failf("a block of %d bytes has a body of %d", len(out)-pos, size)
	}
	if size == len(out)-pos {
		c.Read(out[pos:])
		return
	}
	body := c.Sub(size)
	for ; pos < len(out) && body.OK(); pos += chunkSize {
		d.chunk(body, format&^hasChecksum, out[:min(pos+chunkSize, len(out))], pos)
	}
	finish(c, body, "a block")
}

func checkFormat(c *cursor.Cursor, format byte) {
	if format != formatKraken && format != formatMermaid && format != formatLeviathan {
		c.Failf("Oodle format %d is not Kraken, Mermaid, Selkie or Leviathan: %w", format, errors.ErrUnsupported)
	}
}

// chunk decodes out[pos:].
func (d *decoder) chunk(c *cursor.Cursor, format byte, out []byte, pos int) {
	d.used = 0
	plainSize := len(out) - pos
	if !nextHasTopBit(c) {
		plain := d.array(c)
		if len(plain) != plainSize {
			c.Failf("a chunk of %d bytes holds an array of %d", plainSize, len(plain))
		}
		copy(out[pos:], plain)
		return
	}
	header := bigEndian(c, 3)
	mode, size := literalMode(header>>19&15), int(header&(1<<19-1))
	switch {
	case size == plainSize && mode == 0:
		c.Read(out[pos:])
	case size >= plainSize:
		c.Failf("a chunk of %d bytes has a body of %d", plainSize, size)
	case mode > lastMode || mode > rawLiterals && format != formatLeviathan:
		c.Failf("there is no literal mode %d", mode)
	default:
		body := c.Sub(size)
		d.lz(body, format, &window{out: out, start: pos, pos: pos, distance: firstDistance, mode: mode})
		c.Adopt(body)
	}
}

func (d *decoder) lz(c *cursor.Cursor, format byte, w *window) {
	if w.pos == 0 {
		w.pos = copy(w.out, c.Bytes(prefixSize))
	}
	var err error
	switch format {
	case formatKraken:
		err = d.kraken(c, w)
	case formatMermaid:
		err = d.mermaid(c, w)
	case formatLeviathan:
		err = d.leviathan(c, w)
	}
	fail(c, err)
}

func fail(c *cursor.Cursor, err error) {
	if err != nil {
		c.Failf("%w", err)
	}
}

// finish hands the failure of a part to its parent. Every part must be used up.
func finish(parent, part *cursor.Cursor, what string) {
	expectEnd(part, what)
	parent.Adopt(part)
}

func expectEnd(c *cursor.Cursor, what string) {
	if c.Len() > 0 {
		c.Failf("%d bytes are left at the end of %s", c.Len(), what)
	}
}

func bigEndian(c *cursor.Cursor, size int) (v uint64) {
	for _, b := range c.Bytes(size) {
		v = v<<8 | uint64(b)
	}
	return v
}

func u24(c *cursor.Cursor) int { return int(c.U16()) | int(c.U8())<<16 }

// rest returns the bytes that remain, without consuming them.
func rest(c *cursor.Cursor) []byte {
	ahead := *c
	return ahead.Bytes(c.Len())
}

func nextHasTopBit(c *cursor.Cursor) bool { return c.Len() > 0 && rest(c)[0] >= 0x80 }

func fill(dst []byte, b byte) {
	if len(dst) == 0 {
		return
	}
	dst[0] = b
	for done := 1; done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}
