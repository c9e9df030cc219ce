package zen

import (
	"fmt"
	"io"
	"math"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// A ref is FPackageObjectIndex. Its top two bits are its kind.
type ref uint64

const (
	exportRef  ref = iota << 62 // the rest is an index
	scriptRef                   // the rest is the hash of a native object's path
	packageRef                  // the rest is two indices in UE5, and the hash of a path in UE4
	nullRef                     // the rest is ones

	kindMask = nullRef
)

func (r ref) kind() ref { return r & kindMask }

// header is FZenPackageHeader: all of a package but its exports' bytes.
type header struct {
	summary
	name     string
	batch    nameBatch
	bulk     []table.DataResource
	imported []importedPackage
	wanted   []uint64 // the hashes of the exports that it imports, in UE5
	refs     []ref    // the import table
	rows     []export
}

// An importedPackage has a name from 5.3 on. Before, only the container's header has even its id.
type importedPackage struct {
	id   uint64
	name string
}

// export is FExportMapEntry.
type export struct {
	offset, size                  int64
	name                          wire.Name
	outer, class, super, template ref
	hash                          uint64 // by which other packages import it
	flags                         uint32
	filter                        uint8
}

func (e *export) isPublic() bool { return e.hash != 0 && e.hash != math.MaxUint64 }

func readHeader(r io.ReaderAt, size int64) (*header, error) {
	s, err := readSummary(r, size)
	if err != nil {
		return nil, err
	}
	if s.size > limits.UnrealTable {
		return nil, &cursor.Error{Err: fmt.Errorf("a header of %d bytes is over the limit of %d", s.size, limits.UnrealTable)}
	}
	h := &header{summary: s}
	c := cursor.Load(r, size, 0, s.size, "the header")
	h.readNames(c)
	c.MoveTo(h.nameAt)
	h.name = h.batch.read(c).Text
	if h.layout > layout426 {
		h.wanted = readRows(c, h.hashes, h.imports, 8, (*cursor.Cursor).U64)
	}
	h.refs = readRows(c, h.imports, h.exports, 8, func(c *cursor.Cursor) ref { return ref(c.U64()) })
	h.rows = readRows(c, h.exports, h.exportsEnd, exportSize, h.readExport)
	if h.layout >= layout53 {
		h.readPackageNames(c)
	} else {
		h.placeExports(c)
	}
	if h.layout == layout426 {
		h.readGraph(c)
	}
	return h, c.Err()
}

func readRows[T any](c *cursor.Cursor, start, end int64, size int, read func(*cursor.Cursor) T) []T {
	c.MoveTo(start)
	if (end-start)%int64(size) != 0 {
		c.Failf("a table of %d bytes is not whole rows of %d: it is damaged, or the game has changed the format", end-start, size)
	}
	rows := make([]T, c.Fit(int64(rowCount(c, (end-start)/int64(size))), size))
	for i := range rows {
		rows[i] = read(c)
	}
	return rows
}

func (h *header) readNames(c *cursor.Cursor) {
	c.MoveTo(h.names)
	if h.layout == layout426 {
		names := c.Sub(int(h.namesEnd - h.names))
		h.batch = readNamesUE4(names)
		c.Adopt(names)
		return
	}
	names := c.Sub(int(h.hashes - h.names))
	h.batch = readNameBatch(names)
	h.readBulkMap(names)
	c.Adopt(names)
}

// readBulkMap reads what lies between the names and the hashes. That also tells 5.2 from 5.1, and 5.4 from 5.3.
func (h *header) readBulkMap(c *cursor.Cursor) {
	const rowSize, alignment = 32, 8
	if h.layout == layout50 {
		if c.Len() < alignment {
			return
		}
		h.layout = layout52
	}
	isMapSize := func(n int64) bool {
		return n >= 0 && n%rowSize == 0 && n <= int64(c.Len()) && int64(c.Len())-n < alignment
	}
	size := c.I64()
	if h.layout == layout56 || h.layout == layout53 && !isMapSize(size) {
		h.layout = max(h.layout, layout54)
		c.Bytes(c.Fit(size, 1)) // it was the size of the padding
		size = c.I64()
	}
	if !isMapSize(size) {
		c.Failf("a map of bulk data of %d bytes does not end where the next table starts", size)
		return
	}
	h.bulk = readRows(c, c.Offset(), c.Offset()+size, rowSize, func(c *cursor.Cursor) table.DataResource {
		r := table.DataResource{Offset: c.I64(), DuplicateOffset: c.I64(), Size: c.I64(), BulkFlags: c.U32(), CookedIndex: uint8(c.U32())}
		r.StoredSize = r.Size
		return r
	})
}

const exportSize = 72

func (h *header) readExport(c *cursor.Cursor) export {
	return export{
		offset: h.size + c.I64(), size: c.I64(), name: h.batch.read(c),
		outer: ref(c.U64()), class: ref(c.U64()), super: ref(c.U64()), template: ref(c.U64()),
		hash: c.U64(), flags: c.U32(), filter: uint8(c.U32()),
	}
}

// placeExports replaces the offsets, which before 5.3 are those of the cooked
// original. The bytes follow the header in the order in which the bundles load them.
func (h *header) placeExports(c *cursor.Cursor) {
	const entrySize, serialize = 8, 1
	entries := 2 * int64(len(h.rows)) // one creates an export and one serializes it
	if h.layout == layout426 {
		h.bundleEntries = max(h.exportsEnd, h.bundlesEnd-entrySize*entries) // the bundles' headers come first
	}
	c.MoveTo(h.bundleEntries)
	for i := range h.rows {
		h.rows[i].offset = -1 // an export that no bundle loads is then reported by itself
	}
	next := h.size
	for c.Offset()+entrySize <= h.bundlesEnd && c.OK() {
		i, command := c.U32(), c.U32()
		switch {
		case int64(i) >= int64(len(h.rows)):
			c.Failf("a bundle loads export %d, of only %d", i, len(h.rows))
		case command == serialize:
			h.rows[i].offset = next
			next += h.rows[i].size
		}
	}
}

func (h *header) readPackageNames(c *cursor.Cursor) {
	c.MoveTo(h.packageNames)
	if c.Len() == 0 {
		return
	}
	for _, text := range readNameBatch(c) {
		name := numbered(text, c.U32())
		h.imported = append(h.imported, importedPackage{Hash(name), name})
	}
}

// readGraph takes the ids of the imported packages from UE4's list of what must load first.
func (h *header) readGraph(c *cursor.Cursor) {
	const idAndCount, arcSize = 8 + 4, 8
	c.MoveTo(h.bundlesEnd)
	for n := rowCount(c, int64(c.Count(idAndCount))); n > 0 && c.OK(); n-- {
		h.imported = append(h.imported, importedPackage{id: c.U64()})
		c.Bytes(arcSize * c.Count(arcSize))
	}
}
