package dotnet

import (
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// The flags of the table stream's header.
const (
	wideText  = 0x01
	wideGUID  = 0x02
	wideBlob  = 0x04
	extraData = 0x40

	maxRows       = 1<<24 - 1 // a token has 24 bits for its row
	maxHeaderSize = 24 + 64*4 + 4
)

type table struct {
	rows    uint32
	offset  int64
	columns []int // where each column starts in a row, then the row's size
	data    []byte
}

func (t *table) rowSize() int { return t.columns[len(t.columns)-1] }

// cell returns a value of a row that exists.
func (t *table) cell(row uint32, col int) uint32 {
	start := int(row-1) * t.rowSize()
	return uint32(cursor.Uint(t.data[start+t.columns[col]:start+t.columns[col+1]], false))
}

func (t *table) offsetOf(row uint32) int64 { return t.offset + int64(row-1)*int64(t.rowSize()) }

// metadata holds the heaps and the loaded tables, whose every index is in range.
type metadata struct {
	tables     [tableCount + 1]table
	heapFlags  uint8
	texts      string
	blobs      []byte
	blobOffset int64
}

func (m *metadata) read(im *image, streams map[string]span) error {
	texts := im.load(streams["#Strings"], "string heap")
	m.texts = string(texts.Bytes(texts.Len()))
	blobs := im.load(streams["#Blob"], "blob heap")
	m.blobOffset = blobs.Offset()
	m.blobs = blobs.Bytes(blobs.Len())

	stream := streams["#~"]
	c := im.load(span{stream.offset, min(stream.size, maxHeaderSize)}, "table header")
	c.Adopt(texts)
	c.Adopt(blobs)
	m.readHeader(c)
	if end := m.place(c.Offset()); end > stream.offset+stream.size {
		c.FailAt(stream.offset, "the tables need %d bytes, and their stream has %d", end-stream.offset, stream.size)
	}
	for _, l := range loaded {
		if !c.OK() {
			break
		}
		t := &m.tables[l.id]
		rows := im.load(span{t.offset, int64(t.rows) * int64(t.rowSize())}, l.name+" table")
		t.data = rows.Bytes(rows.Len())
		if rows.OK() {
			m.validate(rows, l.id, l.name)
		}
		c.Adopt(rows)
	}
	return c.Err()
}

func (m *metadata) readHeader(c *cursor.Cursor) {
	c.Bytes(6)
	m.heapFlags = c.U8()
	c.U8()
	present := c.U64()
	c.U64()
	for id := range column(64) {
		if present>>id&1 == 0 {
			continue
		}
		rows := c.U32()
		if rows > maxRows {
			c.FailAt(c.Offset()-4, "table %#x claims %d rows", int(id), rows)
		} else if id < tableCount {
			m.tables[id].rows = rows
		}
	}
	if m.heapFlags&extraData != 0 {
		c.U32()
	}
}

// place lays the tables out from offset on, and returns where they end.
func (m *metadata) place(offset int64) int64 {
	for id, columns := range schema {
		t := &m.tables[id]
		t.offset, t.columns = offset, make([]int, len(columns)+1)
		for i, c := range columns {
			t.columns[i+1] = t.columns[i] + 2
			if m.isWide(c) {
				t.columns[i+1] += 2
			}
		}
		offset += int64(t.rows) * int64(t.rowSize())
	}
	return offset
}

// isWide reports whether a column takes four bytes rather than two.
func (m *metadata) isWide(c column) bool {
	switch c {
	case u16, u32:
		return c == u32
	case text:
		return m.heapFlags&wideText != 0
	case guid:
		return m.heapFlags&wideGUID != 0
	case blob:
		return m.heapFlags&wideBlob != 0
	case fieldList:
		return m.isWide(field)
	case methodList:
		return m.isWide(methodDef)
	}
	if c < tableCount {
		return m.tables[c].rows >= 1<<16
	}
	for _, target := range targets[c] {
		if m.tables[target].rows >= 1<<(16-c.tagBits()) {
			return true
		}
	}
	return false
}

func (m *metadata) validate(c *cursor.Cursor, id column, name string) {
	t := &m.tables[id]
	for col, kind := range schema[id] {
		if kind == u16 || kind == u32 || kind == methodList {
			continue
		}
		for row := uint32(1); row <= t.rows; row++ {
			value := t.cell(row, col)
			if !m.inRange(kind, value) || kind == fieldList && row > 1 && value < t.cell(row-1, col) {
				c.FailAt(t.offsetOf(row), "row %d of the %s table holds index %d, which is out of range", row, name, value)
				return
			}
		}
	}
}

func (m *metadata) inRange(kind column, value uint32) bool {
	switch {
	case kind == text:
		return int64(value) <= int64(len(m.texts))
	case kind == blob:
		return int64(value) <= int64(len(m.blobs))
	case kind == fieldList:
		return value <= m.fieldCount()+1
	case kind < tableCount:
		return m.exists(token{kind, value})
	}
	t := kind.decode(value)
	return t.row <= m.tables[t.table].rows
}

func (m *metadata) exists(t token) bool { return t.row >= 1 && t.row <= m.tables[t.table].rows }

// fieldCount returns the length of the list that classes take their fields from.
func (m *metadata) fieldCount() uint32 {
	if rows := m.tables[fieldPtr].rows; rows > 0 {
		return rows
	}
	return m.tables[field].rows
}

func (m *metadata) number(t token, col int) uint32 { return m.tables[t.table].cell(t.row, col) }

func (m *metadata) text(t token, col int) string {
	rest := m.texts[m.number(t, col):]
	s, _, _ := strings.Cut(rest[:min(len(rest), limits.LayoutName)], "\x00")
	return s
}

func (m *metadata) coded(t token, col int) token {
	return schema[t.table][col].decode(m.number(t, col))
}

func (m *metadata) blob(t token, col int) *cursor.Cursor {
	at := m.number(t, col)
	c := cursor.New(m.blobs[at:], m.blobOffset+int64(at))
	return c.Sub(int(compressed(c)))
}

func compressed(c *cursor.Cursor) uint32 { return Compressed(c, c.U8()) }

// Compressed reads the rest of an integer of one, two or four bytes (ECMA-335,
// II.23.2). The top bits of its first byte give its length.
func Compressed(c *cursor.Cursor, first uint8) uint32 {
	switch {
	case first < 0x80:
		return uint32(first)
	case first < 0xc0:
		return uint32(first)&0x3f<<8 | uint32(c.U8())
	}
	return uint32(first)&0x1f<<24 | uint32(c.U8())<<16 | uint32(c.U8())<<8 | uint32(c.U8())
}
