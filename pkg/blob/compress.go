package blob

import (
	"bytes"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/blobfmt"
)

const zstdMagic = "\x28\xb5\x2f\xfd"

// Compress returns a blob as a zstd file, for shipping. [Load] and [Open]
// recognise one, from any compressor, and expand it into memory.
func Compress(data []byte) ([]byte, error) {
	if _, err := blobfmt.Parse(data); err != nil {
		return nil, err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedBetterCompression))
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(data, nil), nil
}

// decompress returns data itself unless it is compressed.
func decompress(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte(zstdMagic)) {
		return data, nil
	}
	stream := bytes.NewReader(data)
	decoder, err := zstd.NewReader(stream, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(limits.BlobWindow))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	expanded, err := readBlob(decoder)
	if err != nil {
		return nil, &FormatError{Offset: int64(len(data) - stream.Len()), Err: fmt.Errorf("decompressing: %w", err)}
	}
	return expanded, nil
}

// readBlob does not allocate the size that the header states: memory grows as bytes
// arrive. It reads one byte more than that size, so that the parser can report a mismatch.
func readBlob(r io.Reader) ([]byte, error) {
	header, err := io.ReadAll(io.LimitReader(r, blobfmt.HeaderSize))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(header), r), blobfmt.StatedSize(header)+1))
}
