package pak

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// A Codec expands one block. It must fill dst exactly or fail, must keep
// neither slice, and may be called from several goroutines at once.
type Codec func(dst, src []byte) error

func builtinCodecs() map[string]Codec {
	return map[string]Codec{"zlib": expandZlib, "gzip": expandGzip, "zstd": expandZstd, "zstandard": expandZstd, "lz4": expandLZ4}
}

// Blocks are small, so making a decoder for each would cost as much as decoding.
var zlibReaders, gzipReaders, zstdDecoders sync.Pool

func expandZlib(dst, src []byte) (err error) {
	r, ok := zlibReaders.Get().(io.Reader)
	if ok {
		err = r.(zlib.Resetter).Reset(bytes.NewReader(src), nil)
	} else {
		r, err = zlib.NewReader(bytes.NewReader(src))
	}
	if err != nil {
		return err
	}
	defer zlibReaders.Put(r)
	return fill(dst, r)
}

func expandGzip(dst, src []byte) error {
	r, ok := gzipReaders.Get().(*gzip.Reader)
	if !ok {
		r = new(gzip.Reader)
	}
	if err := r.Reset(bytes.NewReader(src)); err != nil {
		return err
	}
	defer gzipReaders.Put(r)
	r.Multistream(false) // padding may follow
	return fill(dst, r)
}

// fill reads a stream of exactly len(dst) bytes. It reads on to the end, which
// is where the stream's checksum is compared.
func fill(dst []byte, r io.Reader) error {
	if _, err := io.ReadFull(r, dst); err != nil {
		return fmt.Errorf("the block ends early: %v", err) //nolint:errorlint // io.EOF must not reach a reader's caller
	}
	n, err := io.ReadFull(r, make([]byte, 1))
	if n > 0 {
		return fmt.Errorf("the block holds more than %d bytes", len(dst))
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func expandZstd(dst, src []byte) error {
	d, ok := zstdDecoders.Get().(*zstd.Decoder)
	if !ok {
		var err error
		if d, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
			return err
		}
	}
	defer zstdDecoders.Put(d)
	out, err := d.DecodeAll(src, dst[:0:len(dst)])
	return exactly(dst, copy(dst, out), err)
}

func expandLZ4(dst, src []byte) error {
	n, err := lz4.UncompressBlock(src, dst)
	return exactly(dst, n, err)
}

func exactly(dst []byte, n int, err error) error {
	if err == nil && n != len(dst) {
		return fmt.Errorf("the block holds %d bytes, not %d", n, len(dst))
	}
	return err
}
