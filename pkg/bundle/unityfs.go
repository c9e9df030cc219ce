package bundle

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unity/unityver"
)

// The UnityFS layout follows the engine's ArchiveStorageHeader (Header, BlocksInfo and
// DirectoryInfo), which Unity does not publish. UnityDataTools reads what we write.

// The flags of a UnityFS header. The low bits are the codec of the table.
const (
	fsOneTable   = 0x40
	fsTableAtEnd = 0x80
	fsPadded     = 0x200 // in older Unity China builds: encrypted
	fsEncrypted  = 0x400 | 0x1000

	fsAlignment = 16
)

// fsHeader is what a rewrite must keep of a UnityFS header and table.
type fsHeader struct {
	flags   uint32
	aligned bool // the header is padded
	hash    [16]byte
}

// fsSizes are the sizes that a UnityFS header states.
type fsSizes struct{ file, storedTable, table int64 }

// readFS reads the rest of a header in the UnityFS layout, and its table.
func (a *archive) readFS(c *cursor.Cursor, budget *budget) (*archive, error) {
	sizesAt := c.Offset()
	sizes := fsSizes{c.I64(), int64(c.U32()), int64(c.U32())}
	flags := c.U32()
	if a.Signature != signatureFS {
		c.U8()
	}
	switch {
	case !c.OK():
		return nil, c.Err()
	case flags&fsEncrypted != 0:
		return nil, errChinaEncryption()
	case max(sizes.table, sizes.storedTable) > limits.ContainerTable:
		return nil, formatErrorf(sizesAt, "a table of %d bytes is over the limit of %d", max(sizes.table, sizes.storedTable), limits.ContainerTable)
	}
	if err := budget.spend(sizes.table); err != nil {
		return nil, err
	}
	best, err := a.readTable(fsHeader{flags: flags, aligned: a.Version >= firstAlignedHeader}, c.Offset(), sizes)
	if a.Version < firstAlignedHeader && (err != nil || !best.whole) {
		// Late 2019.4 pads the header of format 6 too.
		if padded, paddedErr := a.readTable(fsHeader{flags: flags, aligned: true}, c.Offset(), sizes); paddedErr == nil && padded.whole {
			return padded, nil
		}
	}
	if err != nil {
		return nil, a.explain(err, flags, sizes)
	}
	return best, nil
}

func errChinaEncryption() error {
	return fmt.Errorf("is %w with Unity China's bundle encryption; get an unencrypted build", ErrEncrypted)
}

// explain finds the likely reason why a table could not be read.
func (a *archive) explain(err error, flags uint32, sizes fsSizes) error {
	if size := a.source.Size(); sizes.file > size-a.Offset && sizes.file < 1<<48 {
		return cutShort(size, a.Offset+sizes.file)
	}
	if flags&fsPadded == 0 || errors.Is(err, ErrEncrypted) {
		return err
	}
	switch engine := unityver.Parse(a.UnityRevision); {
	case engine == 0:
		return fmt.Errorf("is %w, or else damaged: %w", ErrEncrypted, err)
	case !padsBlocks(engine):
		return errChinaEncryption()
	}
	return err
}

// align returns the next aligned offset, counting from the signature.
func (a *archive) align(offset int64) int64 {
	return offset + int64(cursor.Padding(offset-a.Offset, fsAlignment))
}

// readTable returns a copy of a with its table, assuming that the header is padded or not as given.
func (a archive) readTable(header fsHeader, headerEnd int64, sizes fsSizes) (*archive, error) {
	a.fs = &header
	if header.aligned {
		headerEnd = a.align(headerEnd)
	}
	table := block{span: span{0, sizes.table}, stored: span{headerEnd, sizes.storedTable}, flags: blockFlags(header.flags) & codecMask}
	dataStart, dataLimit := table.stored.end(), a.source.Size()
	if header.flags&fsTableAtEnd != 0 {
		table.stored.start = a.Offset + sizes.file - sizes.storedTable
		dataStart, dataLimit = headerEnd, table.stored.start
	}
	if header.flags&fsPadded != 0 {
		dataStart = a.align(dataStart)
	}
	if table.stored.start < headerEnd || table.stored.start > a.source.Size()-table.stored.size {
		return nil, formatErrorf(headerEnd, "the table of %d bytes lies outside the file", table.stored.size)
	}
	if err := a.parseTable(table, dataStart); err != nil {
		return nil, err
	}
	dataEnd := min(dataStart, dataLimit)
	for _, b := range a.blocks {
		dataEnd = max(dataEnd, b.stored.end())
	}
	if dataEnd > dataLimit {
		return nil, formatErrorf(table.stored.start, "the table's blocks end at %d, past the end of the data at %d", dataEnd, dataLimit)
	}
	a.end = max(dataEnd, table.stored.end())
	if header.flags&fsTableAtEnd == 0 {
		dataLimit = a.Offset + sizes.file
	}
	// Blocks that have their own offsets may have gaps around them.
	a.whole = dataEnd == dataLimit || a.Version >= firstBlockOffsets && dataEnd < dataLimit && sizes.file <= a.source.Size()-a.Offset
	a.exact = a.whole && sizes.file == a.source.Size()-a.Offset
	if a.whole {
		a.end = max(a.end, a.Offset+sizes.file)
	}
	a.data = newBlockData(a.source, a.blocks)
	return &a, nil
}

func (a *archive) parseTable(table block, dataStart int64) error {
	data, err := table.load(a.source)
	if err != nil {
		return formatErrorf(table.stored.start, "the table is damaged or encrypted: %w", withoutOffset(err))
	}
	c := cursor.New(data, 0)
	c.BigEndian = true
	c.Read(a.fs.hash[:])
	a.parseBlocks(c, dataStart)
	a.records = parseRecords(c, 21, dataSize(a.blocks), func() record {
		return record{offset: c.I64(), size: c.I64(), flags: Flags(c.U32()), name: c.CString()}
	})
	if !c.OK() {
		return formatErrorf(table.stored.start, "in the table %w", c.Err())
	}
	if slices.ContainsFunc(a.blocks, func(b block) bool { return b.flags&blockEncrypted != 0 }) {
		return errChinaEncryption()
	}
	return nil
}

func withoutOffset(err error) error {
	var format *cursor.Error
	if errors.As(err, &format) {
		return format.Err
	}
	return err
}

func (a *archive) parseBlocks(c *cursor.Cursor, dataStart int64) {
	count := c.Count(10)
	if count > limits.ContainerEntries {
		c.Failf("%d blocks are over the limit of %d", count, limits.ContainerEntries)
		return
	}
	a.blocks = make([]block, count)
	var start, storedAt int64
	for i := range a.blocks {
		size, storedSize, flags := int64(c.U32()), int64(c.U32()), blockFlags(c.U16())
		if a.Version >= firstBlockOffsets {
			storedAt = int64(min(c.U64(), math.MaxInt64/2))
		}
		a.blocks[i] = block{span: span{start, size}, stored: span{dataStart + storedAt, storedSize}, flags: flags}
		start, storedAt = start+size, storedAt+storedSize
	}
}

// parseRecords reads a counted list of entries that must lie inside data of the given size.
func parseRecords(c *cursor.Cursor, minRecord int, size int64, next func() record) []record {
	count := c.Count(minRecord)
	if count > limits.ContainerEntries {
		c.Failf("%w", errTooManyEntries(limits.ContainerEntries))
	}
	var records []record
	for len(records) < count && c.OK() {
		r := next()
		checkRecord(c, r, size)
		records = append(records, r)
	}
	return records
}
