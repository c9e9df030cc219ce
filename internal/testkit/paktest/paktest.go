// Package paktest writes .pak files of every version for tests and fixtures.
// It shares no code with the reader, so that a mistake in one shows.
package paktest

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"crypto/aes"
	"crypto/sha1"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// Pak describes an archive.
type Pak struct {
	Version    int
	MountPoint string
	Files      []File
	BlockSize  int // 64 KiB when zero

	Key          *[32]byte // for the files marked Encrypted
	EncryptIndex bool

	NarrowMethods bool // the form of version 8 that Unreal 4.22 writes
	Frozen        bool // version 9 only
	FullRecords   bool // from version 10 on, do not pack the records
	NoHashes      bool // leave every SHA-1 zero
}

// File is one entry. A Method that is not Zlib, Gzip, Zstd or LZ4 reverses the
// bytes of each block.
type File struct {
	Name      string
	Data      []byte
	Method    string
	Encrypted bool
	Deleted   bool
}

type record struct {
	File
	offset, storedSize int64
	method             uint32
	hash               []byte
	blocks             [][2]int64 // start and end, from the start of the data
}

type writer struct {
	Pak
	out     cursor.Writer
	methods []string
	records []record
}

// Bytes returns the archive.
func (p Pak) Bytes() []byte {
	if p.BlockSize == 0 {
		p.BlockSize = 64 << 10
	}
	w := &writer{Pak: p}
	for _, f := range p.Files {
		w.writeFile(f)
	}
	switch {
	case p.Frozen:
		w.writeFooter(w.writeSection(w.frozenIndex()))
	case p.Version >= 10:
		w.writeFooter(w.writeSection(w.splitIndex()))
	default:
		w.writeFooter(w.writeSection(w.flatIndex()))
	}
	return w.out.Data
}

func (w *writer) writeFile(f File) {
	r := record{File: f, offset: int64(w.out.Len()), method: w.methodNumber(f.Method)}
	var stored cursor.Writer
	if f.Method == "" {
		stored.Bytes(f.Data)
	} else {
		for block := range slices.Chunk(f.Data, w.BlockSize) {
			start := int64(stored.Len())
			stored.Bytes(compress(f.Method, block))
			r.blocks = append(r.blocks, [2]int64{start, int64(stored.Len())})
			if f.Encrypted {
				stored.Align(aes.BlockSize)
			}
		}
	}
	r.storedSize, r.hash = int64(stored.Len()), w.hash(stored.Data)
	if f.Encrypted {
		stored.Align(aes.BlockSize)
		w.encrypt(stored.Data)
	}
	if w.Version < 12 {
		r.hash = w.hash(stored.Data[:r.storedSize])
	}
	w.records = append(w.records, r)
	w.out.Bytes(w.fullRecord(r, 0))
	w.out.Bytes(stored.Data)
}

func (w *writer) methodNumber(method string) uint32 {
	if method == "" || w.Version < 8 {
		return map[string]uint32{"Zlib": 1, "Gzip": 2, "Oodle": 4}[method]
	}
	if !slices.Contains(w.methods, method) {
		w.methods = append(w.methods, method)
	}
	return uint32(slices.Index(w.methods, method) + 1)
}

func (w *writer) hash(data []byte) []byte {
	if w.NoHashes {
		return make([]byte, sha1.Size)
	}
	sum := sha1.Sum(data)
	return sum[:]
}

func (w *writer) encrypt(data []byte) {
	block, _ := aes.NewCipher(w.Key[:])
	for b := range slices.Chunk(data, aes.BlockSize) {
		block.Encrypt(b, b)
	}
}

// compress drops errors: with default options and a buffer to write to, there are none.
func compress(method string, data []byte) []byte {
	var out bytes.Buffer
	var stream io.WriteCloser
	switch method {
	case "Zlib":
		stream = zlib.NewWriter(&out)
	case "Gzip":
		stream = gzip.NewWriter(&out)
	case "Zstd":
		stream, _ = zstd.NewWriter(&out, zstd.WithWindowSize(1<<16), zstd.WithEncoderLevel(zstd.SpeedFastest))
	case "LZ4":
		block := make([]byte, lz4.CompressBlockBound(len(data)))
		n, _ := lz4.CompressBlock(data, block, nil)
		return block[:n]
	default:
		data = slices.Clone(data)
		slices.Reverse(data)
		return data
	}
	_, _ = stream.Write(data)
	_ = stream.Close()
	return out.Bytes()
}

// Reverse is the codec for the methods that this package only pretends to know.
func Reverse(dst, src []byte) error {
	copy(dst, src)
	slices.Reverse(dst)
	return nil
}

// writeSection writes a part of the index and returns its offset, size and hash.
func (w *writer) writeSection(data []byte) []byte {
	body := cursor.Writer{Data: data}
	if w.EncryptIndex {
		body.Align(aes.BlockSize)
	}
	var place cursor.Writer
	place.I64(int64(w.out.Len()))
	place.I64(int64(body.Len()))
	place.Bytes(w.hash(body.Data))
	if w.EncryptIndex {
		w.encrypt(body.Data)
	}
	w.out.Bytes(body.Data)
	return place.Data
}

func (w *writer) writeFooter(index []byte) {
	if w.Version >= 7 {
		w.out.Zeros(16) // the key's GUID
	}
	if w.Version >= 4 {
		w.out.U8(bit(w.EncryptIndex))
	}
	w.out.U32(0x5A6F12E1)
	w.out.U32(uint32(w.Version))
	w.out.Bytes(index)
	if w.Version == 9 {
		w.out.U8(bit(w.Frozen))
	}
	if w.Version < 8 {
		return
	}
	names := make([]byte, 32*(5-int(bit(w.NarrowMethods))))
	for i, method := range w.methods {
		copy(names[32*i:], method)
	}
	w.out.Bytes(names)
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}
