package limits

import "errors"

// ErrExpansion is the cause of refusing input that decompresses to more than [Expansion] allows.
var ErrExpansion = errors.New("expands past the limit")

const (
	// LeadingJunk is how far into a file a bundle's signature is looked for.
	LeadingJunk = 256 << 10

	// ContainerTable bounds the decompressed table of one container.
	ContainerTable = 64 << 20

	// ContainerEntries bounds the entries of one input, nested ones included.
	ContainerEntries = 1 << 20

	// EntryName bounds the length of an entry's path, in bytes.
	EntryName = 4096

	// Block bounds what a decompressor must hold in memory at once: an LZ4
	// block, an LZMA dictionary or a zstd window.
	Block = 1 << 30

	freeEntries    = 1 << 14
	freeExpansion  = 2 << 30
	expansionRatio = 1000
)

// Expansion returns how many bytes an input of the given size on disk may
// decompress to, nested containers included.
func Expansion(stored int64) int64 {
	return freeExpansion + min(stored, 1<<50)*expansionRatio
}

// Entries returns how many entries an input of the given size may have, nested ones
// included. Entries can overlap, so a few tables inside one another can name millions.
func Entries(stored int64) int64 { return min(freeEntries+stored, ContainerEntries) }
