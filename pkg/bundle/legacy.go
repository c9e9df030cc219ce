package bundle

import (
	"errors"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// The versions of UnityWeb and UnityRaw that added a field to the header.
const (
	firstFileSize      = 2
	firstDirectorySize = 3
	firstHash          = 4
)

// legacyHeader is the header of UnityWeb and UnityRaw before version 6. One
// block follows it, which starts with the list of entries.
type legacyHeader struct {
	hashAndCRC    []byte
	size          int64
	firstLevels   uint32  // to download before the player starts
	levelEnds     []int64 // in the decompressed data
	directorySize uint32
}

func (a *archive) readLegacy(c *cursor.Cursor, budget *budget) (*archive, error) {
	// A streamed player lists every scene, so the header can be long.
	const longestHeader = 64 << 10
	size := a.source.Size()
	c = cursor.Load(a.source, size, c.Offset(), min(longestHeader, size-c.Offset()), "the header")
	c.BigEndian = true
	data := a.parseLegacyHeader(c)
	if !c.OK() {
		return nil, c.Err()
	}
	a.end = data.stored.end()
	if a.end > size {
		return nil, cutShort(size, a.end)
	}
	a.blocks, a.whole, a.exact = []block{data}, true, a.end == size
	a.data = newBlockData(a.source, a.blocks)
	if err := a.readDirectory(data, budget); err != nil {
		a.data.Release()
		return nil, err
	}
	return a, nil
}

func (a *archive) parseLegacyHeader(c *cursor.Cursor) (data block) {
	h := &legacyHeader{}
	a.legacy = h
	if a.Version >= firstHash {
		h.hashAndCRC = c.Bytes(20)
	}
	c.U32() // bytes to download before the player starts
	h.size, h.firstLevels = int64(c.U32()), c.U32()
	for range c.Count(8) {
		data.stored.size, data.size = int64(c.U32()), int64(c.U32())
		h.levelEnds = append(h.levelEnds, data.size)
	}
	if a.Version >= firstFileSize {
		c.U32()
	}
	if a.Version >= firstDirectorySize {
		h.directorySize = c.U32()
	}
	data.stored.start = a.Offset + h.size
	if data.stored.start < c.Offset() {
		c.Failf("the header is longer than its stated %d bytes", h.size)
	}
	if a.Signature == signatureWeb {
		data.flags, data.statesSize = blockStreamed|blockFlags(codecLZMA), true
	}
	return data
}

// readDirectory reads more and more of the data until it has the whole list of
// entries, whose length the older versions do not state.
func (a *archive) readDirectory(data block, budget *budget) error {
	limit := min(data.size, limits.ContainerTable)
	for n := min(4<<10, limit); ; n = min(16*n, limit) {
		if err := budget.spend(n); err != nil {
			return err
		}
		start := make([]byte, n)
		if err := cursor.ReadFull(a.data, start, 0); err != nil {
			return err
		}
		c := cursor.New(start, 0)
		c.BigEndian = true
		counted := int64(cursor.Uint(start[:min(n, 4)], true))*9+4 <= n
		a.records = parseRecords(c, 9, data.size, func() record {
			return record{name: c.CString(), offset: int64(c.U32()), size: int64(c.U32())}
		})
		if c.OK() {
			return nil
		}
		if n == limit || counted && !errors.Is(c.Err(), io.ErrUnexpectedEOF) {
			return formatErrorf(data.stored.start, "in the table %w", c.Err())
		}
	}
}
