// Package serialized reads and writes Unity serialized files: level0,
// sharedassets0.assets, the CAB files inside bundles, and binary editor assets.
//
// [Open] or [NewFile] reads the tables of types, objects and external files,
// and leaves each object's bytes for [File.Data]. Package typetree decodes those
// bytes; package assets does both, and is the easier start for reading.
//
// [NewWriter] builds a file from scratch. [File.Edit] starts from an existing
// one, whose untouched objects keep their bytes.
//
// Formats 5 to 23 are read and written, in both byte orders. Formats 24 to 26
// (Unity 6000.7) are only read, and no real file has confirmed them.
//
// The layout follows the engine's SerializedFile::ReadMetadata, as Unity's
// UnityDataTools, AssetsTools.NET and UnityPy describe it.
package serialized
