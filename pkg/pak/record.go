package pak

import (
	"crypto/sha1"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// A record says where an entry's bytes lie. The index holds one for each entry,
// and a copy with the hash stands in front of the bytes.
type record struct {
	offset     int64 // of that copy
	storedSize int64
	size       int64
	method     uint32
	hash       [sha1.Size]byte
	flags      uint8
	blockSize  int64

	// The block list stays as the index has it until the entry is opened: pairs
	// of 64-bit offsets, or in a packed record 32-bit sizes.
	blockCount int
	blocks     []byte
	packed     bool
}

const (
	flagEncrypted = 1
	flagDeleted   = 2

	minRecordSize = 48
	blockPairSize = 16
	timestampSize = 8
)

func (f *footer) readRecord(c *cursor.Cursor) record {
	r := record{offset: c.I64(), storedSize: c.I64(), size: c.I64()}
	if f.narrowMethod {
		r.method = uint32(c.U8())
	} else {
		r.method = c.U32()
	}
	if f.version < versionNoTimestamps {
		c.Bytes(timestampSize)
	}
	c.Read(r.hash[:])
	if f.version < versionBlocks {
		return r
	}
	if r.method != 0 {
		r.blockCount = c.Count(blockPairSize)
		r.blocks = c.Bytes(r.blockCount * blockPairSize)
	}
	r.flags, r.blockSize = c.U8(), int64(c.U32())
	return r
}

// hashOffset is where the hash lies in the copy of a record.
func (f *footer) hashOffset() int64 {
	const sizes = 3 * 8
	switch {
	case f.narrowMethod:
		return sizes + 1
	case f.version < versionNoTimestamps:
		return sizes + 4 + timestampSize
	}
	return sizes + 4
}

// dataOffset is where an entry's bytes start: after the copy of its record.
func (f *footer) dataOffset(r *record) int64 {
	at := r.offset + f.hashOffset() + sha1.Size
	if f.version < versionBlocks {
		return at
	}
	if r.method != 0 {
		at += 4 + int64(r.blockCount)*blockPairSize
	}
	return at + 1 + 4
}

// readPackedRecord reads the short form that a split index prefers. One word
// holds, from its low end: the block size in units of 2 KiB (6 bits), the block
// count (16), encrypted (1), the method (6), and for each of stored size, size
// and offset whether 32 bits hold it.
func readPackedRecord(c *cursor.Cursor) record {
	const blockSizeFollows = 0x3F
	word := c.U32()
	number := func(narrowBit int) int64 {
		if word>>narrowBit&1 != 0 {
			return int64(c.U32())
		}
		return c.I64()
	}
	r := record{
		packed:     true,
		blockSize:  int64(word&0x3F) << 11,
		blockCount: int(word >> 6 & 0xFFFF),
		flags:      uint8(word >> 22 & 1),
		method:     word >> 23 & 0x3F,
	}
	if word&0x3F == blockSizeFollows {
		r.blockSize = int64(c.U32())
	}
	r.offset, r.size = number(31), number(30)
	r.storedSize = r.size
	if r.method == 0 {
		return r
	}
	r.storedSize = number(29)
	// The size of a lone block is the stored size, unless padding hides it.
	if r.blockCount > 1 || r.flags&flagEncrypted != 0 {
		r.blocks = c.Bytes(4 * r.blockCount)
	}
	return r
}
