// Package pak reads Unreal Engine .pak archives of versions 1 to 12, and writes 3 to 11.
//
// Start with [Open]. A [Pak] is an [io/fs.FS] whose paths leave out the mount
// point, so walking, globbing and reading work as on any folder. Opening reads
// only the index, and an open file expands only the blocks that are read.
//
// Zlib, gzip, Zstandard, LZ4 and Oodle are built in. An entry with another method
// is listed, opening it gives [ErrNoCodec], and [WithCodec] plugs in a decoder
// of your own. An encrypted pak needs its owner's key, through [WithKey]. The
// .utoc of an IoStore container gives [ErrIoStore]; package iostore reads those.
//
// [Write] makes a pak, such as a mod.
//
// The layout follows the engine's FPakInfo, FPakEntry and FPakFile::LoadIndex.
package pak
