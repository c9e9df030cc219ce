package limits

import "math"

const (
	// BlobWindow bounds the zstd window of a compressed blob, as the zstd command does.
	BlobWindow = 128 << 20

	// BlobChecked bounds the shared values that Build compares to see whether a
	// Transfer method has refilled a buffer. A buffer has few parts, while a graph
	// may lead everywhere from each node.
	BlobChecked = 256

	// BlobRestored bounds the refilled buffers inside one refilled buffer. A graph
	// whose nodes all own the same one would be stored once for every path through it.
	BlobRestored = 1 << 20
)

// BlobExpansion returns how many bytes a blob of the given size may become when
// it is dumped, with shared data written out at each use. That happens in memory.
func BlobExpansion(size int64) int64 { return min(128<<20+64*size, math.MaxInt/4) }
