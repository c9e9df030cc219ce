package input

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

func isZstd(start []byte) bool {
	// Parallel compressors put a skippable frame first.
	skippable := len(start) >= 4 && start[0]&0xf0 == 0x50 && string(start[1:4]) == "\x2a\x4d\x18"
	return skippable || bytes.HasPrefix(start, []byte("\x28\xb5\x2f\xfd"))
}

// statedZstdSize adds up the sizes that the frames state, stepping over their
// blocks. It fails if a frame states none, as those written to a pipe do.
func statedZstdSize(r Sized) (total int64, ok bool) {
	at := int64(0)
	for at < r.Size() {
		var frame zstd.Header
		if frame.Decode(head(io.NewSectionReader(r, at, r.Size()-at), r.Size()-at, zstd.HeaderMaxSize)) != nil {
			return 0, false
		}
		at += int64(frame.HeaderSize) + int64(frame.SkippableSize)
		if frame.Skippable {
			continue
		}
		if !frame.HasFCS || frame.FrameContentSize > uint64(1<<60-total) {
			return 0, false
		}
		total += int64(frame.FrameContentSize)
		at = skipZstdBlocks(r, at)
		if frame.HasCheckSum {
			at += 4
		}
	}
	return total, at == r.Size()
}

// skipZstdBlocks returns the end of the blocks that start at the offset, or an offset past the file.
func skipZstdBlocks(r Sized, at int64) int64 {
	const last, typeMask, runLength = 1, 6, 2
	var b [3]byte
	for cursor.ReadFull(r, b[:], at) == nil {
		size := int64(b[0])>>3 | int64(b[1])<<5 | int64(b[2])<<13
		if b[0]&typeMask == runLength {
			size = 1
		}
		at += 3 + size
		if b[0]&last != 0 {
			return at
		}
	}
	return r.Size() + 1
}
