// Package codec is the one table from a compression method to its decoder. A
// format maps its own numbers or names to a [Method], and leaves the rest here.
package codec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/codec/oodle"
)

// Method is a kind of compression, spelled as messages spell it.
type Method string

// The methods. LZ4 and LZO are bare blocks, with no frame around them.
const (
	None    Method = ""
	Zlib    Method = "zlib"
	Gzip    Method = "gzip"
	Deflate Method = "deflate"
	Zstd    Method = "zstd"
	Brotli  Method = "brotli"
	LZ4     Method = "LZ4"
	LZO     Method = "LZO" // LZO1X
	LZMA    Method = "LZMA"
	Oodle   Method = "Oodle"
)

// ErrUnsupported is the cause of failing for want of a decoder. It is no sign of damage.
var ErrUnsupported = errors.New("is not supported")

// A Decoder expands one block. It fills dst exactly or fails, keeps neither
// slice, and is safe for concurrent use.
type Decoder func(dst, src []byte) error

// An opener starts a stream. size is what it expands to, or [UnknownSize].
type opener func(r io.Reader, size int64) (io.Reader, error)

// UnknownSize stands for the size of a stream that ends by itself. LZMA does not.
const UnknownSize = -1

// An entry needs one of block and stream; the other is derived from it.
type entry struct {
	method   Method
	alias    string
	block    Decoder
	stream   opener
	maxRatio int64 // how far a block can expand; 0 if there is no useful bound
}

// table is constant data, so it costs nothing at start-up.
var table = [...]entry{
	{method: None, alias: "none", block: decodeNone, stream: openNone},
	{method: Zlib, block: decodeZlib, stream: openZlib},
	{method: Gzip, block: decodeGzip, stream: openGzip},
	{method: Deflate, stream: openDeflate},
	{method: Zstd, alias: "zstandard", block: decodeZstd, stream: openZstd},
	{method: Brotli, stream: openBrotli},
	{method: LZ4, block: decodeLZ4, maxRatio: 255},
	{method: LZO, block: decodeLZO},
	{method: LZMA, stream: openLZMA},
	{method: Oodle, block: oodle.Decode},
}

// Named returns the method that a file calls name, in any case, and whether it has a decoder.
func Named(name string) (Method, bool) {
	i := slices.IndexFunc(table[:], func(e entry) bool {
		return strings.EqualFold(name, string(e.method)) || e.alias != "" && strings.EqualFold(name, e.alias)
	})
	if i < 0 {
		return Method(name), false
	}
	return table[i].method, true
}

func (m Method) entry() (*entry, error) {
	for i := range table {
		if table[i].method == m {
			return &table[i], nil
		}
	}
	return nil, fmt.Errorf("%s compression %w", m, ErrUnsupported)
}

// Decode is the method's [Decoder].
func (m Method) Decode(dst, src []byte) error {
	e, err := m.entry()
	if err != nil {
		return err
	}
	if e.block != nil {
		return e.block(dst, src)
	}
	r, err := e.stream(bytes.NewReader(src), int64(len(dst)))
	if err != nil {
		return notEOF(err)
	}
	return fill(dst, r)
}

// Expand returns the size bytes that src holds. The caller bounds size. Where
// the method allows it, memory grows only as bytes really arrive.
func (m Method) Expand(src []byte, size int64) ([]byte, error) {
	e, err := m.entry()
	switch {
	case err != nil:
		return nil, err
	case size < 0 || e.maxRatio > 0 && size > e.maxRatio*int64(len(src)):
		return nil, fmt.Errorf("%d bytes cannot hold the stated %d", len(src), size)
	case e.stream == nil:
		dst := make([]byte, size)
		return dst, e.block(dst, src)
	}
	r, err := e.stream(bytes.NewReader(src), size)
	if err != nil {
		return nil, notEOF(err)
	}
	data, err := io.ReadAll(io.LimitReader(r, size+1))
	if err == nil && int64(len(data)) > size {
		return nil, errLonger(size)
	}
	return data, exactly(size, len(data), err)
}

// NewReader decodes r as a stream of size bytes, which may be [UnknownSize].
// The reader starts no goroutine, and needs no closing.
func (m Method) NewReader(r io.Reader, size int64) (io.Reader, error) {
	e, err := m.entry()
	if err != nil {
		return nil, err
	}
	if e.stream == nil {
		return nil, fmt.Errorf("%s as a stream %w", m, ErrUnsupported)
	}
	r, err = e.stream(r, size)
	return r, notEOF(err)
}

// fill reads a stream of exactly len(dst) bytes. It reads on to the end, which
// is where the stream's checksum is compared.
func fill(dst []byte, r io.Reader) error {
	if _, err := io.ReadFull(r, dst); err != nil {
		return fmt.Errorf("the block ends early: %w", notEOF(err))
	}
	n, err := io.ReadFull(r, make([]byte, 1))
	if n > 0 {
		return errLonger(int64(len(dst)))
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func errLonger(size int64) error { return fmt.Errorf("the block holds more than %d bytes", size) }

func exactly(want int64, got int, err error) error {
	if err == nil && int64(got) != want {
		return fmt.Errorf("the block holds %d bytes, not %d", got, want)
	}
	return notEOF(err)
}

// notEOF keeps a caller from taking cut data for the end of a file.
func notEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
