package pak

import (
	"crypto/sha1"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/codec/ecb"
)

func (p *Pak) readIndex() error {
	c := p.loadSection(p.footer.index, "index")
	switch {
	case p.footer.frozenIndex:
		p.readFrozenIndex(c)
	case p.Version >= versionSplitIndex:
		p.readSplitIndex(c)
	default:
		p.readFlatIndex(c)
	}
	return c.Err()
}

// loadSection returns the plain bytes of a part of the index. Its hash is what
// tells a wrong key from a right one; some tools leave it zero.
func (p *Pak) loadSection(s section, what string) *cursor.Cursor {
	failed := cursor.New(nil, s.offset)
	if s.size > limits.PakIndexSize {
		failed.Failf("%s of %d bytes is over the limit of %d", what, s.size, limits.PakIndexSize)
		return failed
	}
	if p.footer.encryptedIndex && p.cipher == nil {
		failed.Failf("the %s is %w", what, ErrEncrypted)
		return failed
	}
	c := cursor.Load(p.r, p.size, s.offset, s.size, what)
	data := c.Bytes(c.Len())
	if p.footer.encryptedIndex {
		ecb.Decrypt(p.cipher, data)
	}
	switch {
	case !c.OK():
		return c
	case s.hash == [sha1.Size]byte{} || s.hash == sha1.Sum(data):
		return cursor.New(data, s.offset)
	case p.footer.encryptedIndex:
		failed.Failf("the encrypted %s: %w", what, ErrWrongKey)
	default:
		failed.Failf("the %s does not match its SHA-1", what)
	}
	return failed
}

// readFlatIndex reads the index of versions 1 to 9: a path and a record a file.
func (p *Pak) readFlatIndex(c *cursor.Cursor) {
	p.MountPoint = readPath(c)
	for n := c.Count(4 + minRecordSize); n > 0 && c.OK(); n-- {
		p.add(readPath(c), p.footer.readRecord(c))
	}
}

// readSplitIndex reads the index from version 10 on, where the records stand
// apart from the folders that name them.
func (p *Pak) readSplitIndex(c *cursor.Cursor) {
	p.MountPoint = readPath(c)
	c.Bytes(4 + 8) // the count of entries, and the seed of the path hashes
	if c.U32() != 0 {
		readSection(c) // the path hashes, which the folders make needless
	}
	if c.U32() == 0 {
		c.Failf("the pak was built without a directory index, so its files have no names")
	}
	folders := readSection(c)
	var table recordTable
	table.packed = c.Sub(c.Count(1))
	table.start = table.packed.Offset()
	for n := c.Count(minRecordSize); n > 0 && c.OK(); n-- {
		table.full = append(table.full, p.footer.readRecord(c))
	}
	if !c.OK() {
		return
	}
	d := p.loadSection(folders, "directory index")
	p.readFolders(d, &table)
	c.Adopt(d)
}

func (p *Pak) readFolders(c *cursor.Cursor, table *recordTable) {
	const nameAndNumber = 8
	for n := c.Count(nameAndNumber); n > 0 && c.OK(); n-- {
		folder := readPath(c)
		for n := c.Count(nameAndNumber); n > 0 && c.OK(); n-- {
			p.add(folder+p.readFileName(c), table.read(c))
		}
	}
}

func (p *Pak) readFileName(c *cursor.Cursor) string {
	if p.Version < versionUTF8Names {
		return readPath(c)
	}
	return narrowText(c.Bytes(pathLength(c, int64(c.I32()), 1)))
}

type recordTable struct {
	packed *cursor.Cursor
	start  int64
	full   []record
}

// read reads the location of a record and returns the record. A location is an
// offset among the packed records or, when negative, a number among the rest.
func (t *recordTable) read(c *cursor.Cursor) record {
	at := c.Offset()
	location := int64(c.I32())
	switch {
	case location == math.MinInt32 || location == math.MaxInt32:
		return record{flags: flagDeleted}
	case location >= 0:
		t.packed.MoveTo(t.start + location)
		r := readPackedRecord(t.packed)
		c.Adopt(t.packed)
		return r
	case -location <= int64(len(t.full)):
		return t.full[-location-1]
	}
	c.FailAt(at, "record %d is not among the %d of the index", -location-1, len(t.full))
	return record{}
}

// readPath reads a string whose length is negative when it counts UTF-16 units.
func readPath(c *cursor.Cursor) string {
	n := int64(c.I32())
	if n < 0 {
		return wideText(c.Bytes(pathLength(c, -n, 2)))
	}
	return narrowText(c.Bytes(pathLength(c, n, 1)))
}

// pathLength returns the bytes that n units take.
func pathLength(c *cursor.Cursor, n int64, unit int) int {
	if n > limits.PakPathLength {
		c.Failf("a path of %d characters is over the limit of %d", n, limits.PakPathLength)
	}
	return c.Fit(n, unit) * unit
}

// narrowText decodes the engine's Latin-1, or the UTF-8 that other tools write in its place.
func narrowText(b []byte) string {
	if utf8.Valid(b) {
		return strings.TrimSuffix(string(b), "\x00")
	}
	runes := make([]rune, len(b))
	for i, c := range b {
		runes[i] = rune(c)
	}
	return strings.TrimSuffix(string(runes), "\x00")
}

func wideText(b []byte) string {
	units := make([]uint16, len(b)/2)
	for i := range units {
		units[i] = uint16(cursor.Uint(b[2*i:2*i+2], false))
	}
	return strings.TrimSuffix(string(utf16.Decode(units)), "\x00")
}
