package codec

import (
	"bytes"
	"io"
	"sync"

	"github.com/anchore/go-lzo"
	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/codec/lzma"
)

func openNone(r io.Reader, _ int64) (io.Reader, error)    { return r, nil }
func openZlib(r io.Reader, _ int64) (io.Reader, error)    { return zlib.NewReader(r) }
func openGzip(r io.Reader, _ int64) (io.Reader, error)    { return gzip.NewReader(r) }
func openDeflate(r io.Reader, _ int64) (io.Reader, error) { return flate.NewReader(r), nil }
func openBrotli(r io.Reader, _ int64) (io.Reader, error)  { return brotli.NewReader(r), nil }
func openLZMA(r io.Reader, size int64) (io.Reader, error) { return lzma.NewReader(r, size) }

func openZstd(r io.Reader, size int64) (io.Reader, error) {
	// A frame asks for its window before it gives a byte. Compressors that do not
	// know the size ask for up to 128 MiB.
	window := int64(limits.Block)
	if size != UnknownSize {
		window = min(window, max(size, 128<<20))
	}
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(uint64(window)))
}

func decodeNone(dst, src []byte) error {
	copy(dst, src)
	return exactly(int64(len(dst)), len(src), nil)
}

// Blocks are small, so making a decoder for each would cost as much as decoding.
var zlibReaders, gzipReaders, zstdDecoders sync.Pool

func decodeZlib(dst, src []byte) (err error) {
	r, ok := zlibReaders.Get().(io.Reader)
	if ok {
		err = r.(zlib.Resetter).Reset(bytes.NewReader(src), nil)
	} else {
		r, err = zlib.NewReader(bytes.NewReader(src))
	}
	if err != nil {
		return notEOF(err)
	}
	defer zlibReaders.Put(r)
	return fill(dst, r)
}

func decodeGzip(dst, src []byte) error {
	r, ok := gzipReaders.Get().(*gzip.Reader)
	if !ok {
		r = new(gzip.Reader)
	}
	if err := r.Reset(bytes.NewReader(src)); err != nil {
		return notEOF(err)
	}
	defer gzipReaders.Put(r)
	r.Multistream(false) // padding may follow
	return fill(dst, r)
}

func decodeZstd(dst, src []byte) error {
	d, ok := zstdDecoders.Get().(*zstd.Decoder)
	if !ok {
		var err error
		if d, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
			return err
		}
	}
	defer zstdDecoders.Put(d)
	out, err := d.DecodeAll(src, dst[:0:len(dst)])
	return exactly(int64(len(dst)), copy(dst, out), err)
}

func decodeLZ4(dst, src []byte) error {
	n, err := lz4.UncompressBlock(src, dst)
	return exactly(int64(len(dst)), n, err)
}

func decodeLZO(dst, src []byte) error {
	n, err := lzo.Decompress(src, dst)
	return exactly(int64(len(dst)), n, err)
}
