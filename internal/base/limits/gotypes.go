package limits

// MemoryPerByte and FreeMemory bound the Go slices and maps that decoding one
// object allocates. An element can take far more memory than it takes in the file.
const (
	MemoryPerByte = 1 << 10
	FreeMemory    = 64 << 20
)
