package pak

import "github.com/assetlens/assetlens/internal/base/cursor"

// Unreal 4.25 could store the index as an image of its own 64-bit memory, with
// each pointer made relative to itself: a mount point, an array of records, and
// a map from folder to a map from file name to record number.

// The sizes of the C++ types in that image.
const (
	frozenArraySize  = 16
	frozenMapSize    = 56
	frozenRecordSize = 80
	frozenFolderSize = frozenArraySize + frozenMapSize + 8 // key, value, hash links
	frozenFileSize   = frozenArraySize + 8 + 8
)

type image struct {
	*cursor.Cursor

	// unclaimed is the bytes that no array has taken yet. Arrays never overlap
	// in a real image, and pointers that shared one would multiply the work.
	unclaimed int64
}

func (p *Pak) readFrozenIndex(c *cursor.Cursor) {
	m := &image{c, int64(c.Len())}
	p.MountPoint = m.text()
	var records []record
	start, n := m.array(frozenRecordSize)
	m.visit(start, n, frozenRecordSize, func(int64) { records = append(records, m.record()) })
	m.eachPair(frozenFolderSize, func(folder string) {
		m.eachPair(frozenFileSize, func(name string) {
			if i := int(m.I32()); i >= 0 && i < len(records) {
				p.add(folder+name, records[i])
			} else {
				m.Failf("record %d is not among the %d of the index", i, len(records))
			}
		})
	})
}

// array reads a pointer, a count and a capacity, and claims the elements.
func (m *image) array(elementSize int64) (start, count int64) {
	at := m.Offset()
	start, count = at+m.I64()>>1, int64(m.U32())
	m.U32()
	m.unclaimed -= count * elementSize
	if m.unclaimed < 0 {
		m.FailAt(at, "an array of %d elements does not fit in the frozen index", count)
		return 0, 0
	}
	return start, count
}

// visit calls read at each element, and then goes back to where it was.
func (m *image) visit(start, count, elementSize int64, read func(i int64)) {
	back := m.Offset()
	for i := int64(0); i < count && m.OK(); i++ {
		m.MoveTo(start + i*elementSize)
		read(i)
	}
	m.MoveTo(back)
}

func (m *image) bytes(start, n int64) (b []byte) {
	m.visit(start, min(n, 1), n, func(int64) { b = m.Bytes(m.Fit(n, 1)) })
	return b
}

func (m *image) text() (s string) {
	start, n := m.array(2)
	m.visit(start, min(n, 1), 0, func(int64) { s = wideText(m.Bytes(pathLength(m.Cursor, n, 2))) })
	return s
}

// eachPair reads a map with string keys, and calls read at each value. Its
// elements lie in an array with gaps, and a bit array marks those in use.
func (m *image) eachPair(pairSize int64, read func(key string)) {
	start, n := m.array(pairSize)
	bits, _ := m.array(0)
	used := m.bytes(bits, (n+7)/8)
	m.visit(start, n, pairSize, func(i int64) {
		if used[i/8]>>(i%8)&1 != 0 {
			read(m.text())
		}
	})
}

func (m *image) record() record {
	r := record{offset: m.I64(), storedSize: m.I64(), size: m.I64()}
	m.Read(r.hash[:])
	m.U32() // padding
	start, n := m.array(blockPairSize)
	r.blocks = m.bytes(start, n*blockPairSize)
	r.blockCount = len(r.blocks) / blockPairSize
	r.blockSize, r.method, r.flags = int64(m.U32()), m.U32(), m.U8()
	return r
}
