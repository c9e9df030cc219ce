package bundle

import (
	"errors"
	"io"
	"math"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// webDataLimit is as far as a 32-bit offset and size can reach.
const webDataLimit = 2 * math.MaxUint32

// webData is the data file of a WebGL build, as the build's own loader.js reads it:
// a signature, the size of the
// header, and an offset, size and name for each entry, all little-endian.
type webData struct {
	signature string
	data      Content // up to the end of the last entry
	trailing  Content // the rest; inside a compressed file, it ends before its Size
	records   []record
}

func (b *Bundle) readWebData(content Content) error {
	const longestStart = 32
	start := make([]byte, longestStart)
	n, err := content.ReadAt(start, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	c := cursor.New(start[:n], 0)
	d := &webData{signature: c.CString()}
	headerEnd := int64(c.U32())
	if headerEnd > limits.ContainerTable {
		c.Failf("a table of %d bytes is over the limit of %d", headerEnd, limits.ContainerTable)
	}
	if !c.OK() {
		return c.Err()
	}
	if err := b.budget.spend(headerEnd); err != nil {
		return err
	}
	end, err := d.parseTable(cursor.Load(content, content.Size(), c.Offset(), headerEnd-c.Offset(), "the table"))
	if err != nil {
		return err
	}
	if end > content.Size() {
		return cutShort(content.Size(), end)
	}
	d.data, d.trailing = span{0, end}.of(content), span{end, content.Size() - end}.of(content)
	b.Signature, b.layout = d.signature, d
	b.addEntries(content, d.records)
	return b.budget.spend(end - min(end, totalSize(d.records)))
}

// parseTable returns the end of the last entry.
func (d *webData) parseTable(c *cursor.Cursor) (end int64, err error) {
	headerEnd := c.Offset() + int64(c.Len())
	end = headerEnd
	for c.OK() && c.Len() > 0 {
		if len(d.records) == limits.ContainerEntries {
			c.Failf("%w", errTooManyEntries(limits.ContainerEntries))
		}
		r := record{offset: int64(c.U32()), size: int64(c.U32())}
		r.name = string(c.Bytes(c.Count(1)))
		if r.offset < headerEnd && r.size > 0 {
			c.Failf("entry %.200q starts at %d, inside the table", r.name, r.offset)
		}
		d.records, end = append(d.records, r), max(end, r.offset+r.size)
	}
	return end, c.Err()
}

func totalSize(records []record) (total int64) {
	for _, r := range records {
		total += r.size
	}
	return total
}

func (d *webData) compression() string { return codecNone.String() }

func (d *webData) rewrite(w io.Writer, replaced map[*Entry]Content) error {
	s := newSplice(d.data, d.records, replaced)
	if err := s.check32(); err != nil {
		return err
	}
	var header cursor.Writer
	header.CString(d.signature)
	sizeAt := header.Len()
	header.U32(0)
	for _, r := range s.records {
		header.U32(uint32(r.offset))
		header.U32(uint32(r.size))
		header.U32(uint32(len(r.name)))
		header.Bytes([]byte(r.name))
	}
	header.PatchUint(sizeAt, uint64(header.Len()), 4)
	if err := copyContent(w, s.behind(header.Data)); err != nil {
		return err
	}
	// Reading to the end also tests the checksum of a gzip or zstd wrapper.
	_, err := io.Copy(w, io.NewSectionReader(d.trailing, 0, d.trailing.Size()))
	return err
}
