package bundle

import (
	"bytes"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/assetlens/assetlens/internal/codec"
)

// brotliMark opens a stream with a 4 MiB window and a comment.
const (
	brotliMark   = "\x6b\x8d\x00UnityWeb Compressed Content (brotli)"
	brotliWindow = 22
)

// rewrap returns a writer that compresses as the original was. It keeps the
// comment by which Unity's web loader knows that it must decompress a file itself.
func rewrap(w io.Writer, wrapper codec.Method, original Content) (io.WriteCloser, error) {
	switch wrapper {
	case codec.Gzip:
		old, err := gzip.NewReader(io.NewSectionReader(original, 0, original.Size()))
		if err != nil {
			return nil, err
		}
		out, err := gzip.NewWriterLevel(w, gzip.BestCompression)
		if err == nil {
			out.Header = old.Header
		}
		return out, err
	case codec.Zstd:
		return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
	}
	marked, _ := equal(io.NewSectionReader(original, 0, int64(len(brotliMark))), bytes.NewReader([]byte(brotliMark)))
	return newBrotliWriter(w, marked)
}

func newBrotliWriter(w io.Writer, marked bool) (io.WriteCloser, error) {
	target := &struct{ io.Writer }{w}
	out := brotli.NewWriterOptions(target, brotli.WriterOptions{Quality: 9, LGWin: brotliWindow})
	if !marked {
		return out, nil
	}
	// Flushing nothing yields the window size and an empty comment, which the mark replaces.
	target.Writer = io.Discard
	if err := out.Flush(); err != nil {
		return nil, err
	}
	target.Writer = w
	_, err := io.WriteString(w, brotliMark)
	return out, err
}
