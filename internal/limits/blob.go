package limits

const (
	// BlobWindow bounds the zstd window of a compressed blob, as the zstd command does.
	BlobWindow = 128 << 20
)
