package limits

const (
	// MappingsSize bounds a .usmap file, stored and expanded. Real ones stay
	// under 10 MiB.
	MappingsSize = 64 << 20

	// MappingsNames bounds the names in a .usmap file.
	MappingsNames = 1 << 22

	// MappingsTypeDepth bounds containers inside containers in one property type.
	MappingsTypeDepth = 16

	// PakIndexSize bounds each part of a pak's index.
	PakIndexSize = 1 << 30

	// PakBlockSize bounds one expanded block of a pak. The engine's default is 64 KiB.
	PakBlockSize = 256 << 20

	// PakPathLength bounds the bytes of a path in a pak. Files share the name
	// of their folder, so without it a small index could fill the memory.
	PakPathLength = 1024
)
