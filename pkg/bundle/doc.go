// Package bundle reads and writes the containers that Unity ships data in:
// UnityFS, UnityWeb and UnityRaw bundles, WebGL data, and the zip archives of
// mobile builds, each perhaps wrapped in gzip, Brotli or zstd.
//
// Start with [Open], or [NewBundle] for data that is not in a file. A [Bundle]
// is an [io/fs.FS], and each [Entry] is an [io.ReaderAt] that decompresses only
// what is read. [Bundle.Leaves] also descends into containers inside containers.
//
// [Bundle.Rewrite] copies a container with some entries replaced, and [Write]
// makes a new UnityFS bundle.
//
// Data that can only be decoded from its start, such as LZMA, is kept in memory
// up to 32 MiB. Reading more than that out of order uses an unlinked file in
// [os.TempDir].
package bundle
