package limits

import "math"

const (
	// BlobWindow bounds the zstd window of a compressed blob, as the zstd command does.
	BlobWindow = 128 << 20
)

// BlobExpansion returns how many bytes a blob of the given size may become when
// it is dumped, with shared data written out at each use. That happens in memory.
func BlobExpansion(size int64) int64 { return min(128<<20+64*size, math.MaxInt/4) }
