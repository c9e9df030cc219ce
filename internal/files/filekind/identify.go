package filekind

import (
	"bytes"
	"encoding/binary"
	"io"
	"path"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/codec"
)

const (
	signatureSize = 32
	headSize      = 512
	maxDecoys     = 16
	pakFooterSize = 256
)

// OnDisk is a reader of a file on disk, as opposed to an entry of a container.
type OnDisk interface {
	// Identified receives the result of [Identify].
	Identified(Kind)
}

// Identify tells what r holds. A file that is damaged after its header keeps
// its kind, so that its parser can say what is wrong.
//
// Paks are known by their end, which is looked at only in a file [OnDisk]: in a
// compressed entry that would cost decoding all of it.
func Identify(r io.ReaderAt, size int64) Kind {
	file, onDisk := r.(OnDisk)
	kind := identify(r, size, onDisk)
	if onDisk {
		file.Identified(kind)
	}
	return kind
}

func identify(r io.ReaderAt, size int64, onDisk bool) Kind {
	if size == 0 {
		return Empty
	}
	if kind := headKind(head(r, size, headSize), size); kind != Unknown {
		return kind
	}
	method, inside := Wrapping(r, size)
	if kind := ContainerKind(inside); kind != Unknown {
		return kind
	}
	switch {
	case onDisk && hasPakFooter(r, size):
		return Pak
	case (method == codec.None || len(inside) == 0) && len(BundleOffsets(r, size)) > 0:
		return Bundle
	case method == codec.Gzip:
		return GzipData
	case method == codec.Zstd:
		return ZstdData
	}
	return Unknown
}

// IsResource recognises a serialized file's streamed data by its name. That data comes
// last in a bundle, so reading its header could mean decompressing everything before it.
func IsResource(name string) bool {
	ext := path.Ext(name)
	return strings.EqualFold(ext, ".resS") || strings.EqualFold(ext, ".resource")
}

// head returns up to n bytes from the start of r. A failed read only shortens them.
func head(r io.ReaderAt, size int64, n int) []byte {
	b := make([]byte, max(0, min(size, int64(n))))
	n, _ = r.ReadAt(b, 0)
	return b[:n]
}

func hasPrefix(b []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix {
			return true
		}
	}
	return false
}

// ContainerKind returns the kind of container whose signature starts b, or [Unknown].
func ContainerKind(b []byte) Kind {
	switch {
	case hasPrefix(b, "UnityFS\x00", "UnityWeb\x00", "UnityRaw\x00", "UnityArchive\x00"):
		return Bundle
	case hasPrefix(b, "UnityWebData", "TuanjieWebData"):
		return WebData
	case hasPrefix(b, "PK\x03\x04", "PK\x05\x06"):
		return Zip
	}
	return Unknown
}

func headKind(b []byte, size int64) Kind {
	switch {
	case hasPrefix(b, "ALBLOB\r\n"):
		return Blob
	case hasPrefix(b, "\xc1\x83\x2a\x9e", "\x9e\x2a\x83\xc1"):
		return UnrealPackage
	case hasPrefix(b, "-==--==--==--==-"):
		return Utoc
	case hasPrefix(b, "TPK*"):
		return TPK
	case hasPrefix(b, "\xc4\x30") && len(b) >= 12 && b[2] < 16:
		return Usmap
	case hasPrefix(b, "%YAML", "\xef\xbb\xbf%YAML"):
		return YAML
	case hasPrefix(b, "version https://git-lfs"):
		return LFSPointer
	case isAssembly(b):
		return Assembly
	case isSerialized(b, size):
		return Serialized
	}
	return ContainerKind(b)
}

// isAssembly looks for the runtime header among a Windows executable's data directories.
func isAssembly(b []byte) bool {
	const peOffsetAt, coffSize, runtimeDirectory, magic64 = 0x3c, 20, 14, 0x20b
	if !hasPrefix(b, "MZ") {
		return false
	}
	c := cursor.New(b, 0)
	c.MoveTo(peOffsetAt)
	c.MoveTo(int64(c.U32()))
	isPE := string(c.Bytes(4)) == "PE\x00\x00"
	c.Bytes(coffSize)
	directories := c.Offset() + 96
	if c.U16() == magic64 {
		directories += 16
	}
	c.MoveTo(directories + 8*runtimeDirectory)
	return isPE && c.U32() != 0
}

// isSerialized judges a header that has no magic number by whether its fields agree.
func isSerialized(b []byte, size int64) bool {
	const firstWithByteOrder, firstLarge, lastPlausible = 9, 22, 99
	c := cursor.New(b, 0)
	c.BigEndian = true
	metadata, stated, format, data := int64(c.U32()), int64(c.U32()), c.U32(), int64(c.U32())
	byteOrder := c.U32()
	if !c.OK() || format == 0 || format > lastPlausible {
		return false
	}
	if format >= firstLarge {
		// The old fields are left zero, which identifies the format even if the new ones are cut off.
		cleared := metadata == 0 && stated == 0 && data == 0 && byteOrder&^(1<<24) == 0
		metadata, stated = int64(c.U32()), c.I64()
		return metadata > 0 && (stated == size || cleared && (!c.OK() || stated > metadata))
	}
	if metadata == 0 || metadata >= stated || data > stated {
		return false
	}
	if format >= firstWithByteOrder {
		return stated == size || byteOrder&^(1<<24) == 0 && data > metadata
	}
	return stated == size || format >= 5 && data == 0 && stated > size && metadata > 16 && stated < 1<<28
}

func hasPakFooter(r io.ReaderAt, size int64) bool {
	n := min(size, pakFooterSize)
	tail := head(io.NewSectionReader(r, size-n, n), n, pakFooterSize)
	return bytes.Contains(tail, []byte("\xe1\x12\x6f\x5a"))
}

// BundleOffsets returns the places near the start of r that look like the
// header of a bundle. Some games put junk or a decoy ahead of the real one.
func BundleOffsets(r io.ReaderAt, size int64) []int64 {
	b := head(r, size, limits.LeadingJunk+signatureSize)
	var offsets []int64
	for at := indexBundle(b, 0); at >= 0 && len(offsets) < maxDecoys; at = indexBundle(b, at+1) {
		offsets = append(offsets, int64(at))
	}
	return offsets
}

// NextBundle returns the first offset, at or after from, that looks like the
// header of a bundle. It returns size if there is none.
func NextBundle(r io.ReaderAt, from, size int64) int64 {
	for window := int64(headSize); from < size; from, window = from+window, min(2*window, limits.LeadingJunk) {
		b := head(io.NewSectionReader(r, from, size-from), size-from, int(window)+signatureSize)
		if at := indexBundle(b, 0); at >= 0 {
			return from + int64(at)
		}
	}
	return size
}

func indexBundle(b []byte, from int) int {
	for at := from; ; at++ {
		next := bytes.Index(b[at:], []byte("Unity"))
		if next < 0 {
			return -1
		}
		at += next
		if looksLikeBundle(b[at:]) {
			return at
		}
	}
}

// looksLikeBundle requires a version after the signature, so that the word UnityFS in a program does not match.
func looksLikeBundle(b []byte) bool {
	if ContainerKind(b) != Bundle {
		return false
	}
	rest := b[bytes.IndexByte(b, 0)+1:]
	return len(rest) > 4 && binary.BigEndian.Uint32(rest)-1 < 64 && rest[4] >= '0' && rest[4] <= '9'
}
