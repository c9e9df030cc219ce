package limits

const (
	// BlobWindow bounds the zstd window of a compressed blob, as the zstd command does.
	BlobWindow = 128 << 20
)

// BlobExpansion returns how many bytes a blob of the given size may become when
// it is dumped, with shared data written out at each use.
func BlobExpansion(size int64) int64 { return 128<<20 + 64*size }
