// Package blobfmt is the blob format without Go types: the header, the type
// table, a reducing builder, the validator and a generic reader.
// docs/formats/blob.md specifies the bytes.
package blobfmt

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

const (
	// Magic opens every blob.
	Magic = "ALBLOB\r\n"
	// Version is the only version of the format so far.
	Version = 1
	// MaxSize is the largest blob, the reach of a signed 32-bit offset.
	MaxSize = math.MaxInt32
	// MaxAlign is the largest alignment of a type, and that of a blob's first byte.
	MaxAlign = 16
	// HeaderSize is where the data starts.
	HeaderSize = 24

	blockAlign = 4

	orderAt   = 8
	contentAt = 9
	versionAt = 10
	sizeAt    = 12
	rootAt    = 16
	tableAt   = 20
)

// Content says what the root of a blob stands for.
type Content uint8

// The kinds of content.
const (
	AnyValue     Content = 0
	UnityObjects Content = 1
)

// Blob is a blob whose header has been checked.
type Blob struct {
	Data      []byte
	BigEndian bool
	Content   Content
	RootAt    int // where the root value lies
	tableAt   int // where the values end and the type table starts
}

// HostIsBigEndian reports the byte order of this machine.
func HostIsBigEndian() bool { return binary.NativeEndian.Uint16([]byte{0, 1}) == 1 }

// Parse checks the header of data, in constant time.
func Parse(data []byte) (*Blob, error) {
	if !bytes.HasPrefix(data, []byte(Magic)) {
		return nil, errorAt(0, "not a blob")
	}
	if len(data) < HeaderSize {
		return nil, errorAt(len(data), "the header is cut short: %w", io.ErrUnexpectedEOF)
	}
	b := &Blob{Data: data, BigEndian: data[orderAt] == 'B', Content: Content(data[contentAt])}
	version := cursor.Uint(data[versionAt:sizeAt], b.BigEndian)
	size, root, table := int64(b.word(sizeAt)), b.word(rootAt), b.word(tableAt)
	switch {
	case data[orderAt] != 'B' && data[orderAt] != 'L':
		return nil, errorAt(orderAt, "unknown byte order %#x", data[orderAt])
	case version != Version:
		return nil, errorAt(versionAt, "blob format %d is not supported, only %d", version, Version)
	case b.Content > UnityObjects:
		return nil, errorAt(contentAt, "unknown content %d", b.Content)
	case size > int64(len(data)):
		return nil, errorAt(sizeAt, "the blob has %d of its %d bytes: %w", len(data), size, io.ErrUnexpectedEOF)
	case size < int64(len(data)) || size > MaxSize:
		return nil, errorAt(sizeAt, "there are more bytes than the %d that the header states", size)
	case int64(table) > size:
		return nil, errorAt(tableAt, "the type table at %d is outside the blob", table)
	case root < HeaderSize || root >= table:
		return nil, errorAt(rootAt, "the root at %d is outside the data", root)
	}
	b.RootAt, b.tableAt = int(root), int(table)
	return b, nil
}

// StatedSize returns the size that a header claims, or zero if it is not that of a blob.
func StatedSize(header []byte) int64 {
	if len(header) < HeaderSize || !bytes.HasPrefix(header, []byte(Magic)) {
		return 0
	}
	return int64(min(cursor.Uint(header[sizeAt:rootAt], header[orderAt] == 'B'), MaxSize))
}

// Table returns the bytes of the type table.
func (b *Blob) Table() []byte { return b.Data[b.tableAt:] }

func (b *Blob) word(at int) uint32 {
	if b.BigEndian {
		return binary.BigEndian.Uint32(b.Data[at:])
	}
	return binary.LittleEndian.Uint32(b.Data[at:])
}

func header(bigEndian bool, content Content, size, root, table int) []byte {
	w := cursor.Writer{BigEndian: bigEndian, Data: []byte(Magic)}
	if bigEndian {
		w.U8('B')
	} else {
		w.U8('L')
	}
	w.U8(uint8(content))
	w.U16(Version)
	w.U32(uint32(size))
	w.U32(uint32(root))
	w.U32(uint32(table))
	return w.Data
}

func errorAt(offset int, format string, args ...any) *cursor.Error {
	return &cursor.Error{Offset: int64(offset), Err: fmt.Errorf(format, args...)}
}
