package limits

const (
	// UnrealSoundSearch bounds how far into an export the data of a cooked sound
	// is looked for. Cue points and unversioned properties come before it.
	UnrealSoundSearch = 1 << 14

	// PixelsPerByte bounds the picture that a PNG, a JPEG or the tiles of a virtual texture
	// may claim, for each byte that they store. Deflate packs at most 1,032 bytes in one.
	PixelsPerByte = 1100

	// TableCells bounds the rows times the columns of an exported table. Rows that
	// each have other columns would give a grid far larger than their package.
	TableCells = 1 << 26
)
