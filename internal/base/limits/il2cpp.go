package limits

const (
	// MetadataSection bounds one table of an IL2CPP player's global-metadata.dat.
	MetadataSection = 256 << 20

	// WasmData bounds the data section of a WebAssembly module.
	WasmData = 256 << 20

	// Segments bounds the segments of an executable. A WebGL player has tens of
	// thousands, as its runs of zeros are left out.
	Segments = 1 << 21

	// Relocations bounds the pointers that an ELF library has its loader fill in.
	Relocations = 1 << 24

	// LoadCommands bounds the bytes of a Mach-O file's load commands, and of an
	// ELF file's program headers and dynamic table.
	LoadCommands = 4 << 20
)
