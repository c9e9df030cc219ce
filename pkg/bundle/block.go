package bundle

import (
	"bytes"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/codec"
	"github.com/assetlens/assetlens/internal/codec/lzma"
	"github.com/assetlens/assetlens/internal/files/input"
)

// chunkSize is the size of Unity's LZ4 blocks.
const chunkSize = 128 << 10

type blockCodec uint8

const (
	codecNone blockCodec = iota
	codecLZMA
	codecLZ4
	codecLZ4HC
)

func (c blockCodec) String() string {
	if c > codecLZ4HC {
		return fmt.Sprintf("type %d", uint8(c))
	}
	return [...]string{"none", "lzma", "lz4", "lz4hc"}[c]
}

func (c blockCodec) isLZ4() bool { return c == codecLZ4 || c == codecLZ4HC }

type blockFlags uint16

const (
	codecMask      blockFlags = 0x3f
	blockStreamed  blockFlags = 0x40 // not meant to be held in memory whole
	blockEncrypted blockFlags = 0x100
)

func (f blockFlags) codec() blockCodec { return blockCodec(f & codecMask) }

// block is a part of a bundle's data that is compressed on its own.
type block struct {
	span        // in the decompressed data
	stored span // in the file
	flags  blockFlags

	statesSize bool // a 64-bit size follows the LZMA properties
}

func (b block) codec() blockCodec { return b.flags.codec() }

func (b block) errorf(format string, args ...any) error {
	return formatErrorf(b.stored.start, format, args...)
}

// check refuses sizes that the codec cannot have, before memory is spent on them.
func (b block) check() error {
	const maxLZ4Ratio = 255
	switch c := b.codec(); {
	case c > codecLZ4HC:
		return b.errorf("compression %s is not supported; the game may use its own compression or encryption", c)
	case c == codecNone && b.size != b.stored.size, c.isLZ4() && b.size > maxLZ4Ratio*b.stored.size:
		return b.errorf("a block of %d bytes (%s) cannot hold the stated %d", b.stored.size, c, b.size)
	case c.isLZ4() && (b.size > limits.Block || b.stored.size > 2*b.size+chunkSize):
		return b.errorf("an LZ4 block of %d bytes, stored in %d, is too large", b.size, b.stored.size)
	}
	return nil
}

// decodeLZ4 fills dst, which has the block's size.
func (b block) decodeLZ4(source io.ReaderAt, dst []byte) error {
	defer profile.Begin(profile.Decompress).End()
	packed, err := readSpan(source, b.stored)
	defer packed.free()
	if err != nil {
		return err
	}
	if codec.LZ4.Decode(dst, packed.data) != nil {
		return b.errorf("an LZ4 block of %d bytes is damaged or encrypted", b.stored.size)
	}
	return nil
}

// open returns the block's decompressed bytes as a stream.
func (b block) open(source io.ReaderAt) (io.Reader, error) {
	if err := b.check(); err != nil {
		return nil, err
	}
	switch b.codec() {
	case codecNone:
		return b.stored.of(source), nil
	case codecLZMA:
		return input.Decompress("LZMA", b.stored.of(source), b.openLZMA)
	}
	data := make([]byte, b.size)
	return bytes.NewReader(data), b.decodeLZ4(source, data)
}

func (b block) openLZMA(r io.Reader) (io.Reader, error) {
	if b.statesSize {
		var header [lzma.PropertiesSize + 8]byte
		if _, err := io.ReadFull(r, header[:]); err != nil {
			return nil, err
		}
		r = io.MultiReader(bytes.NewReader(header[:lzma.PropertiesSize]), r)
	}
	return codec.LZMA.NewReader(r, b.size)
}

// load returns all of a block that is known to be small.
func (b block) load(source io.ReaderAt) ([]byte, error) {
	r, err := b.open(source)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(r)
	if err == nil && int64(len(data)) != b.size {
		err = &cursor.Error{Offset: b.stored.start, Err: io.ErrUnexpectedEOF}
	}
	return data, err
}
