package input

import (
	"github.com/klauspost/compress/zstd"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// statedZstdSize adds up the sizes that the frames state, stepping over their
// blocks. It fails if a frame states none, as those written to a pipe do.
func statedZstdSize(r Sized) (total int64, ok bool) {
	at := int64(0)
	for at < r.Size() {
		var frame zstd.Header
		var header [zstd.HeaderMaxSize]byte
		n, _ := r.ReadAt(header[:], at) // a failed read makes the header too short
		if frame.Decode(header[:n]) != nil {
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
