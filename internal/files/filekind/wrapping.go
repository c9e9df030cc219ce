package filekind

import (
	"bytes"
	"io"

	"github.com/assetlens/assetlens/internal/codec"
)

// probeSize bounds the compressed bytes that are read to see what a stream
// starts with. A zstd block yields nothing until all of it is there.
const probeSize = 160 << 10

// Wrapping returns the compression around a whole file, and the first bytes inside
// it. Brotli has no magic number, so it is reported only around a container.
func Wrapping(r io.ReaderAt, size int64) (codec.Method, []byte) {
	start, method := head(r, size, signatureSize), codec.Brotli
	switch {
	case ContainerKind(start) != Unknown:
		return codec.None, start
	case bytes.HasPrefix(start, []byte{0x1f, 0x8b, 8}):
		method = codec.Gzip
	case IsZstd(r, size):
		method = codec.Zstd
	}
	inside := make([]byte, signatureSize)
	n := 0
	if stream, err := method.NewReader(io.NewSectionReader(r, 0, min(size, probeSize)), codec.UnknownSize); err == nil {
		n, _ = io.ReadFull(stream, inside) // damage shows when the data is read
	}
	if method == codec.Brotli && ContainerKind(inside[:n]) == Unknown {
		return codec.None, start
	}
	return method, inside[:n]
}

// IsZstd reports whether r starts with a zstd frame.
func IsZstd(r io.ReaderAt, size int64) bool {
	start := head(r, size, 4)
	// Parallel compressors put a skippable frame first.
	skippable := len(start) == 4 && start[0]&0xf0 == 0x50 && string(start[1:]) == "\x2a\x4d\x18"
	return skippable || string(start) == "\x28\xb5\x2f\xfd"
}
