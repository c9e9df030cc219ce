// Package zentest writes IoStore containers and Zen packages of every release, for
// tests, fixtures and benchmarks. It shares no code with the readers, so that a mistake in one shows.
package zentest

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha1"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/testkit/oodletest"
)

// Container describes a .utoc and its data.
type Container struct {
	Version    int
	MountPoint string
	Chunks     []Chunk

	Method        string // empty, Zlib or Oodle; any other reverses the bytes of each block
	BlockSize     int    // 64 KiB when zero
	PartitionSize int    // zero for one .ucas
	Key           *[32]byte
	CounterMode   bool // version 10 only
	Signed        bool
	NoHashes      bool
	SHA1          bool // in place of BLAKE3
	Packed        bool // start a chunk where the last one ends, and not on a block
}

// Chunk is one run of data. Without a Name it is not in the directory index.
type Chunk struct {
	Name string
	ID   uint64
	Type uint8
	Data []byte
}

type containerWriter struct {
	Container
	ids, places, blocks, hashes cursor.Writer
	blockCount                  int
	partitions                  [][]byte
}

// Bytes returns the .utoc, and each .ucas.
func (c Container) Bytes() (toc []byte, partitions [][]byte) {
	c.BlockSize = cmp.Or(c.BlockSize, 64<<10)
	w := &containerWriter{Container: c, partitions: [][]byte{nil}}
	w.places.BigEndian = true
	var joined []byte
	for _, chunk := range c.Chunks {
		w.addRows(chunk, w.blockCount*c.BlockSize+len(joined))
		if c.Packed {
			joined = append(joined, chunk.Data...)
		} else {
			w.addBlocks(chunk.Data)
		}
	}
	w.addBlocks(joined)
	return w.tables(), w.partitions
}

// Write writes the container's files. The path is that of the .utoc.
func (c Container) Write(path string) error {
	toc, partitions := c.Bytes()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	for i, data := range partitions {
		suffix := ".ucas"
		if i > 0 {
			suffix = fmt.Sprintf("_s%d.ucas", i)
		}
		if err := os.WriteFile(strings.TrimSuffix(path, ".utoc")+suffix, data, 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(path, toc, 0o644)
}

func (w *containerWriter) addRows(chunk Chunk, offset int) {
	w.ids.U64(chunk.ID)
	w.ids.U32(uint32(chunk.Type) << 24)
	w.places.Uint(uint64(offset), 5)
	w.places.Uint(uint64(len(chunk.Data)), 5)
	row := make([]byte, 33)
	switch {
	case w.NoHashes:
	case w.SHA1:
		sum := sha1.Sum(chunk.Data)
		copy(row, sum[:])
	default:
		sum := blake3.Sum256(chunk.Data)
		copy(row, sum[:20])
	}
	if w.Version >= 8 {
		row = row[:24]
	}
	w.hashes.Bytes(row)
}

// addBlocks stores a block that does not shrink, so methods mix within a chunk.
func (w *containerWriter) addBlocks(data []byte) {
	for plain := range slices.Chunk(data, w.BlockSize) {
		stored, method := compress(w.Method, plain), uint8(1)
		if w.Method == "" || len(stored) > len(plain) {
			stored, method = plain, 0
		}
		padded := w.encrypt(stored, w.blockCount)
		last := len(w.partitions) - 1
		if w.PartitionSize > 0 && len(w.partitions[last])+len(padded) > w.PartitionSize {
			w.partitions, last = append(w.partitions, nil), last+1
		}
		w.blocks.Uint(uint64(last*w.PartitionSize+len(w.partitions[last])), 5)
		w.blocks.Uint(uint64(len(stored)), 3)
		w.blocks.Uint(uint64(len(plain)), 3)
		w.blocks.U8(method)
		w.partitions[last] = append(w.partitions[last], padded...)
		w.blockCount++
	}
}

func compress(method string, plain []byte) []byte {
	switch method {
	case "":
		return plain
	case "Oodle":
		return oodletest.Compress(plain, oodletest.Options{Format: oodletest.Kraken})
	case "Zlib":
		var out bytes.Buffer
		z := zlib.NewWriter(&out)
		_, _ = z.Write(plain) // writing to a buffer cannot fail
		_ = z.Close()
		return out.Bytes()
	}
	reversed := slices.Clone(plain)
	slices.Reverse(reversed)
	return reversed
}

func nonce(block int) []byte { return fmt.Appendf(nil, "nonce%07d", block) }

func (w *containerWriter) encrypt(data []byte, block int) []byte {
	if w.Key == nil {
		return data
	}
	aes256, _ := aes.NewCipher(w.Key[:])
	out := cursor.Writer{Data: slices.Clone(data)}
	if w.CounterMode {
		cipher.NewCTR(aes256, append(nonce(block), 0, 0, 0, 0)).XORKeyStream(out.Data, out.Data)
		return out.Data
	}
	out.Align(aes.BlockSize)
	for b := range slices.Chunk(out.Data, aes.BlockSize) {
		aes256.Encrypt(b, b)
	}
	return out.Data
}

// The perfect hash is only skipped by readers, so its tables hold filler.
const seeds, overflow = 3, 2

func (w *containerWriter) tables() []byte {
	var directory []byte
	if w.Version >= 2 {
		directory = directoryIndex(w.MountPoint, w.Chunks)
	}
	if directory != nil {
		directory = w.encrypt(directory, w.blockCount)
	}
	out := w.header(len(directory))
	out.Bytes(w.ids.Data)
	out.Bytes(w.places.Data)
	out.Zeros(4 * (seeds*bit(w.Version >= 4) + overflow*bit(w.Version >= 5)))
	out.Bytes(w.blocks.Data)
	for block := range w.nonceCount() {
		out.Bytes(nonce(block))
	}
	if w.Method != "" {
		out.Bytes(append([]byte(w.Method), make([]byte, 32-len(w.Method))...))
	}
	if w.Signed {
		out.U32(256)
		out.Bytes(bytes.Repeat([]byte{0xEE}, 2*256+sha1.Size*w.blockCount))
	}
	return slices.Concat(out.Data, directory, w.hashes.Data)
}

func (w *containerWriter) nonceCount() int { return bit(w.CounterMode) * (w.blockCount + 1) }

func (w *containerWriter) header(directorySize int) *cursor.Writer {
	out := &cursor.Writer{Data: []byte("-==--==--==--==-")}
	for _, n := range []int{
		w.Version, 144, len(w.Chunks), w.blockCount, 12, bit(w.Method != ""), 32, w.BlockSize, directorySize, len(w.partitions) * bit(w.Version >= 3),
	} {
		out.U32(uint32(n))
	}
	out.Zeros(8 + 16)
	out.U8(uint8(bit(w.Method != "") | bit(w.Key != nil)<<1 | bit(w.Signed)<<2 | bit(directorySize > 0)<<3))
	out.Uint(uint64(bit(w.Version >= 10)*(bit(w.Key != nil)+bit(w.CounterMode))), 3)
	out.U32(uint32(seeds * bit(w.Version >= 4)))
	out.U64(cmp.Or(uint64(w.PartitionSize), math.MaxUint64) * uint64(bit(w.Version >= 3)))
	out.U64(uint64(overflow * bit(w.Version >= 5)))
	out.U32(uint32(w.nonceCount()))
	out.Zeros(144 - out.Len())
	return out
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
