package utoc

import (
	"bytes"
	"fmt"
	"math"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/input"
)

// The versions that changed the layout, from EIoStoreTocVersion.
const (
	versionDirectory   = 2
	versionPartitions  = 3
	versionPerfectHash = 4
	versionOverflow    = 5
	versionShortHashes = 8
	versionCiphers     = 10
	versionLatest      = versionCiphers
)

const (
	magic      = "-==--==--==--==-"
	headerSize = 144

	flagEncrypted = 2
	flagSigned    = 4
	flagIndexed   = 8

	idSize    = 12
	placeSize = 10
	blockSize = 12
	nonceSize = 12
	hashSize  = 20

	// largestBlock is what the three bytes of a block's size can hold, and one more for a slot of that size.
	largestBlock = 1 << 24
)

// header is FIoStoreTocHeader.
type header struct {
	Version   int
	Encrypted bool

	size, chunkCount, blockCount       int64
	methodCount, methodLength          int64
	slotSize                           int64 // the plain bytes of a full block
	directorySize                      int64
	partitionCount, partitionSize      int64
	seedCount, overflowCount, nonceLen int64
	flags                              uint8
	counterMode                        bool // AES-CTR in place of ECB
}

// tables keeps the rows as they are stored, which takes the least memory.
type tables struct {
	header
	ids, places, blocks, nonces, hashes []byte
	methods                             []string
	hashStride                          int

	storedDirectory []byte // nil once it has been read
	directoryOffset int64
}

func (h *header) read(c *cursor.Cursor) {
	const cipherCTR = 2
	c.Bytes(len(magic))
	h.Version = int(c.U32() & 0xFF)
	if h.Version < 1 || h.Version > versionLatest {
		c.FailAt(int64(len(magic)), "IoStore version %d is not supported; the known ones are 1 to %d", h.Version, versionLatest)
	}
	next := func() int64 { return int64(c.U32()) }
	h.size, h.chunkCount, h.blockCount = next(), next(), next()
	if n := next(); n != blockSize {
		c.FailAt(c.Offset()-4, "blocks are described in %d bytes, not %d: it is damaged, or the game has changed the format", n, blockSize)
	}
	h.methodCount, h.methodLength, h.slotSize, h.directorySize, h.partitionCount = next(), next(), next(), next(), next()
	c.Bytes(8 + 16) // the container's id, and the GUID of its key
	h.flags = c.U8()
	cipher := c.U8()
	c.Bytes(2)
	h.seedCount, h.partitionSize, h.overflowCount = next(), c.I64(), next()
	c.Bytes(4)
	h.nonceLen = next() * nonceSize
	h.Encrypted, h.counterMode = h.flags&flagEncrypted != 0, h.Version >= versionCiphers && cipher == cipherCTR
	if h.Version >= versionCiphers && cipher > cipherCTR {
		c.Failf("encryption method %d is not supported", cipher)
	}
	h.dropReserved()
	h.check(c)
}

// dropReserved clears the fields that the version does not have yet.
func (h *header) dropReserved() {
	if h.Version < versionDirectory {
		h.directorySize = 0
	}
	if h.Version < versionPartitions || h.partitionSize <= 0 {
		h.partitionCount, h.partitionSize = 1, math.MaxInt64
	}
	if h.Version < versionPerfectHash {
		h.seedCount = 0
	}
	if h.Version < versionOverflow {
		h.overflowCount = 0
	}
	if h.Version < versionCiphers {
		h.nonceLen = 0
	}
	h.partitionCount = max(h.partitionCount, 1)
}

func (h *header) check(c *cursor.Cursor) {
	const mostMethods = math.MaxUint8
	switch {
	case h.size < headerSize:
		c.FailAt(0, "a header of %d bytes is too short", h.size)
	case h.slotSize > largestBlock || h.slotSize == 0 && h.blockCount > 0:
		c.FailAt(0, "%d is not a block size", h.slotSize)
	case h.partitionCount > limits.IoStorePartitions:
		c.FailAt(0, "%d partitions are over the limit of %d", h.partitionCount, limits.IoStorePartitions)
	case h.methodCount > mostMethods:
		c.FailAt(0, "%d compression methods are more than a block can name", h.methodCount)
	case h.counterMode && h.nonceLen < (h.blockCount+min(h.directorySize, 1))*nonceSize:
		c.FailAt(0, "%d nonces are too few for %d blocks", h.nonceLen/nonceSize, h.blockCount)
	}
}

func (t *tables) read(toc input.Sized) error {
	size := toc.Size()
	if start := cursor.Load(toc, size, 0, int64(len(magic)), ""); string(start.Bytes(len(magic))) != magic {
		return fmt.Errorf("%w: it does not start as a .utoc file does", ErrNotContainer)
	}
	if size > limits.IoStoreTables {
		return fmt.Errorf("tables of %d bytes are over the limit of %d", size, limits.IoStoreTables)
	}
	c := cursor.Load(toc, size, 0, headerSize, "the header")
	t.header.read(c)
	if !c.OK() {
		return c.Err()
	}
	at := t.size
	// Each table has memory of its own, so that the directory index can be let go.
	take := func(n int64, what string) []byte {
		if !c.OK() {
			return nil
		}
		table := cursor.Load(toc, size, at, n, what)
		at += n
		c.Adopt(table)
		return table.Bytes(table.Len())
	}
	t.ids = take(t.chunkCount*idSize, "the table of chunk ids")
	t.places = take(t.chunkCount*placeSize, "the table of chunk offsets")
	at += 4 * (t.seedCount + t.overflowCount)
	t.blocks = take(t.blockCount*blockSize, "the table of blocks")
	t.nonces = take(t.nonceLen, "the table of nonces")
	for range t.methodCount {
		name, _, _ := bytes.Cut(take(t.methodLength, "a method's name"), []byte{0})
		t.methods = append(t.methods, string(name))
	}
	if t.flags&flagSigned != 0 {
		signature := int64(cursor.Uint(take(4, "the size of the signatures"), false))
		at += 2*signature + hashSize*t.blockCount
	}
	if t.flags&flagIndexed != 0 {
		t.directoryOffset, t.storedDirectory = at, take(t.directorySize, "the directory index")
	}
	t.hashStride = 32 + 1
	if t.Version >= versionShortHashes {
		t.hashStride = hashSize + 4
	}
	t.hashes = take(t.chunkCount*int64(t.hashStride), "the table of hashes")
	return c.Err()
}

// row returns row n of a table.
func row(table []byte, n int64, size int) []byte { return table[n*int64(size):][:size] }

// A block is FIoStoreTocCompressedBlockEntry.
type block struct {
	offset           int64 // in the partitions, as if each had the full size
	storedSize, size int64
	method           int // counted from 1; 0 is stored
}

func (t *tables) block(n int64) block {
	b := row(t.blocks, n, blockSize)
	first, last := cursor.Uint(b[:8], false), cursor.Uint(b[8:], false)
	return block{offset: int64(first & (1<<40 - 1)), storedSize: int64(first >> 40), size: int64(last & (1<<24 - 1)), method: int(last >> 24)}
}

func (t *tables) methodName(method int) string {
	switch {
	case method == 0:
		return ""
	case method > len(t.methods) || t.methods[method-1] == "":
		return fmt.Sprintf("method %d", method)
	}
	return t.methods[method-1]
}
