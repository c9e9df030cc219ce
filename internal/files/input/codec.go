package input

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/spool"
)

// Codec is a compression around a whole file.
type Codec string

// The codecs that a container can be wrapped in.
const (
	Plain  Codec = ""
	Gzip   Codec = "gzip"
	Brotli Codec = "brotli"
	Zstd   Codec = "zstd"
)

// probeSize bounds the compressed bytes that are read to see what a stream
// starts with. A zstd block yields nothing until all of it is there.
const probeSize = 160 << 10

// Wrapping returns the codec around a file and the first bytes inside it.
// Brotli has no magic number, so it is reported only around a container.
func Wrapping(r io.ReaderAt, size int64) (Codec, []byte) {
	start, codec := head(r, size, signatureSize), Brotli
	switch {
	case ContainerKind(start) != Unknown:
		return Plain, start
	case bytes.HasPrefix(start, []byte{0x1f, 0x8b, 8}):
		codec = Gzip
	case isZstd(start):
		codec = Zstd
	}
	inside := make([]byte, signatureSize)
	n := 0
	if stream, err := codec.newReader(io.NewSectionReader(r, 0, min(size, probeSize))); err == nil {
		n, _ = io.ReadFull(stream, inside) // damage shows when the data is read
	}
	if codec == Brotli && ContainerKind(inside[:n]) == Unknown {
		return Plain, start
	}
	return codec, inside[:n]
}

func (c Codec) newReader(r io.Reader) (io.Reader, error) {
	switch c {
	case Gzip:
		return gzip.NewReader(r)
	case Zstd:
		// With one thread the decoder starts no goroutine, and needs no Close.
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(limits.Block))
	}
	return brotli.NewReader(r), nil
}

// Spool returns the decompressed content of r, whose size is not yet known.
func (c Codec) Spool(r io.ReaderAt, size int64) *spool.Spool {
	return spool.New(spool.Unknown, func() (io.Reader, error) {
		return Decompress(string(c), io.NewSectionReader(r, 0, size), c.newReader)
	})
}

// Measure returns the size of content, the spool over stored. It decodes the
// stream unless the stream states its size.
func (c Codec) Measure(content *spool.Spool, stored Sized, limit int64) (int64, error) {
	if c == Zstd {
		if size, ok := statedZstdSize(stored); ok && size <= limit {
			return size, nil
		}
	}
	return content.Measure(limit)
}

// Decompress reads section through the decoder that open makes. Its failures
// name the codec and about where in the file they arose.
func Decompress(codec string, section *io.SectionReader, open func(io.Reader) (io.Reader, error)) (io.Reader, error) {
	d := &decompressor{codec: codec, section: section}
	d.buffer = bufio.NewReaderSize(section, int(min(section.Size(), 32<<10)))
	var err error
	if d.decoder, err = open(d.buffer); err == io.EOF { //nolint:errorlint // io.EOF is never wrapped
		err = io.ErrUnexpectedEOF
	}
	return d, d.explain(err)
}

type decompressor struct {
	codec   string
	section *io.SectionReader
	buffer  *bufio.Reader
	decoder io.Reader
}

func (d *decompressor) Read(p []byte) (int, error) {
	n, err := d.decoder.Read(p)
	return n, d.explain(err)
}

func (d *decompressor) explain(err error) error {
	if err == nil || err == io.EOF { //nolint:errorlint // io.EOF is never wrapped
		return err
	}
	_, base, _ := d.section.Outer()
	read, _ := d.section.Seek(0, io.SeekCurrent)
	return &cursor.Error{Offset: base + read - int64(d.buffer.Buffered()), Err: fmt.Errorf("%s data: %w", d.codec, err)}
}
