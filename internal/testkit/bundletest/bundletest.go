// Package bundletest builds Unity containers for tests. It shares no code with
// package bundle, and makes the variants that that package only reads.
package bundletest

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"io"
	"slices"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz/lzma"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// File is one entry.
type File struct {
	Name string
	Data []byte
}

// The codecs of a block or table.
const (
	None = iota
	LZMA
	LZ4
)

// FS is a variant of the UnityFS layout.
type FS struct {
	Signature  string // UnityFS if empty
	Version    uint32
	Revision   string
	Flags      uint32 // with the table's codec
	BlockFlags uint16 // with the blocks' codec
	BlockSize  int    // zero for one block
	PadHeader  bool   // even before version 7
}

// Build returns a bundle of the files.
func (f FS) Build(files []File) []byte {
	table, data := f.body(files)
	packed := compress(int(f.Flags&0x3f), table)
	w := header(cmp.Or(f.Signature, "UnityFS"), f.Version, cmp.Or(f.Revision, "2022.3.10f1"))
	sizeAt := w.Len()
	w.U64(0)
	w.U32(uint32(len(packed)))
	w.U32(uint32(len(table)))
	w.U32(f.Flags | 0x40)
	if f.Signature != "" {
		w.U8(0)
	}
	if f.Version >= 7 || f.PadHeader {
		w.Align(16)
	}
	if f.Flags&0x80 == 0 {
		w.Bytes(packed)
		packed = nil
	}
	if f.Flags&0x200 != 0 {
		w.Align(16)
	}
	w.Bytes(data)
	w.Bytes(packed)
	w.PatchUint(sizeAt, uint64(w.Len()), 8)
	return w.Data
}

func (f FS) body(files []File) (table, stored []byte) {
	entries := cursor.Writer{BigEndian: true}
	entries.U32(uint32(len(files)))
	var data []byte
	for _, file := range files {
		entries.I64(int64(len(data)))
		entries.I64(int64(len(file.Data)))
		entries.U32(0)
		entries.CString(file.Name)
		data = append(data, file.Data...)
	}
	blocks := slices.Collect(slices.Chunk(data, cmp.Or(f.BlockSize, len(data), 1)))
	w := cursor.Writer{BigEndian: true}
	w.Zeros(16)
	w.U32(uint32(len(blocks)))
	for _, block := range blocks {
		packed := compress(int(f.BlockFlags&0x3f), block)
		w.U32(uint32(len(block)))
		w.U32(uint32(len(packed)))
		w.U16(f.BlockFlags)
		if f.Version >= 9 {
			stored = append(stored, "gap"...)
			w.I64(int64(len(stored)))
		}
		stored = append(stored, packed...)
	}
	return append(w.Data, entries.Data...), stored
}

func header(signature string, version uint32, revision string) *cursor.Writer {
	w := &cursor.Writer{BigEndian: true}
	w.CString(signature)
	w.U32(version)
	w.CString("5.x.x")
	w.CString(revision)
	return w
}

func compress(codec int, data []byte) []byte {
	switch codec {
	case LZMA:
		return slices.Delete(lzmaFile(data), 5, lzma.HeaderLen)
	case LZ4:
		packed := make([]byte, lz4.CompressBlockBound(len(data)))
		return packed[:must(lz4.CompressBlock(data, packed, nil))]
	}
	return data
}

func lzmaFile(data []byte) []byte {
	config := lzma.WriterConfig{DictCap: 1 << 16, SizeInHeader: true, Size: int64(len(data))}
	return through(data, func(w io.Writer) io.WriteCloser { return must(config.NewWriter(w)) })
}

// Legacy returns a UnityWeb or UnityRaw bundle of version 1 to 5.
func Legacy(signature string, version uint32, files []File) []byte {
	directorySize := 4
	for _, file := range files {
		directorySize += len(file.Name) + 9
	}
	directory, data := cursor.Writer{BigEndian: true}, cursor.Writer{Data: make([]byte, directorySize)}
	directory.U32(uint32(len(files)))
	for _, file := range files {
		data.Align(4)
		directory.CString(file.Name)
		directory.U32(uint32(data.Len()))
		directory.U32(uint32(len(file.Data)))
		data.Bytes(file.Data)
	}
	copy(data.Data, directory.Data)
	stored := data.Data
	if signature == "UnityWeb" {
		stored = lzmaFile(stored)
	}
	const headerSize = 96
	w := header(signature, version, "4.5.5f1")
	if version >= 4 {
		w.Zeros(20)
	}
	fields := []int{headerSize + len(stored), headerSize, 1, 1, len(stored), data.Len(), headerSize + len(stored), directorySize}
	for _, field := range fields[:min(5+version, 8)] {
		w.U32(uint32(field))
	}
	w.Zeros(headerSize - w.Len())
	return append(w.Data, stored...)
}

// WebData returns the data file of a WebGL build.
func WebData(files []File) []byte {
	var w cursor.Writer
	w.CString("UnityWebData1.0")
	offset := w.Len() + 4
	for _, file := range files {
		offset += 12 + len(file.Name)
	}
	w.U32(uint32(offset))
	for _, file := range files {
		w.U32(uint32(offset))
		w.U32(uint32(len(file.Data)))
		w.U32(uint32(len(file.Name)))
		w.Bytes([]byte(file.Name))
		offset += len(file.Data)
	}
	for _, file := range files {
		w.Bytes(file.Data)
	}
	return w.Data
}

// Zip returns an archive whose files all have the given method.
func Zip(method uint16, files []File) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, file := range files {
		must(must(w.CreateHeader(&zip.FileHeader{Name: file.Name, Method: method})).Write(file.Data))
	}
	must(0, w.Close())
	return out.Bytes()
}

// Gzip compresses data, with the comment that Unity writes.
func Gzip(data []byte) []byte {
	return through(data, func(w io.Writer) io.WriteCloser {
		out := gzip.NewWriter(w)
		out.Comment = "UnityWeb Compressed Content (gzip)"
		return out
	})
}

// Brotli compresses data, without a comment.
func Brotli(data []byte) []byte {
	return through(data, func(w io.Writer) io.WriteCloser { return brotli.NewWriterLevel(w, 1) })
}

// Zstd compresses data as a pipe does: the frame does not state its size.
func Zstd(data []byte) []byte {
	return through(data[1:], func(w io.Writer) io.WriteCloser {
		out := must(zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<16)))
		must(out.Write(data[:1]))
		must(0, out.Flush())
		return out
	})
}

func through(data []byte, open func(io.Writer) io.WriteCloser) []byte {
	var out bytes.Buffer
	w := open(&out)
	must(w.Write(data))
	must(0, w.Close())
	return out.Bytes()
}

// must is for writers to memory, which fail only if this package is wrong.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
