package pack

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// layout is the file that is being written.
type layout struct {
	*editor
	old     []byte
	out     []byte
	summary table.Summary
	exports []table.Export
	splices []splice
	scanner *scanner
	widened bool // the flags of old names changed
	err     error
}

// splice replaces a range of the old file.
type splice struct {
	start, end int64
	data       []byte
	offset     *int32 // the field of the summary that says where it is, if any

	growth int64 // of the file, by this splice and those before it
}

func (e *editor) write() error {
	f := e.base
	old, err := f.Range(0, f.Data.Size())
	if err != nil {
		return err
	}
	l := &layout{editor: e, old: old, summary: f.PlainSummary(), exports: slices.Clone(f.Exports), scanner: newScanner(f)}
	if !bytes.Equal(l.encode(l.summary.Serialize), old[:f.Ends.Summary]) {
		return errors.New("its summary does not encode back to its bytes")
	}
	l.widened = e.widenNames()
	if f.Has(wire.HeaderSize) {
		l.rebuild()
	} else {
		l.extend()
	}
	l.patch(0, l.encode(l.summary.Serialize))
	if len(l.out) > math.MaxInt32 && !f.Has(wire.WideExportSizes) {
		l.fail(errors.New("the result would be larger than this engine version allows"))
	}
	e.result.File = l.out
	if f.Split() && l.err == nil {
		e.result.File, e.result.Sidecar = l.out[:l.summary.HeaderSize], l.out[l.summary.HeaderSize:]
	}
	return l.err
}

func (l *layout) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *layout) encode(save func(*wire.Archive)) []byte {
	a := wire.Save(&l.ctx, 0)
	save(a)
	l.fail(a.Err())
	return a.Data()
}

func rowsOf[T any, P table.Row[T]](l *layout, rows []T) []byte {
	return l.encode(func(a *wire.Archive) { table.SaveRows[T, P](a, rows) })
}

func (l *layout) patch(at int64, data []byte) {
	if at < 0 || at > int64(len(l.out)-len(data)) {
		l.fail(errors.New("a part of its header lies outside it"))
	}
	if l.err == nil {
		copy(l.out[at:], data)
	}
}

func (l *layout) patchNumber(at, value int64, size int) {
	w := cursor.Writer{BigEndian: l.ctx.BigEndian}
	w.Uint(uint64(value), size)
	l.patch(at, w.Data)
}

// extend suits UE1 and UE2, where anything may lie anywhere: what no longer fits goes at the end.
func (l *layout) extend() {
	l.out = slices.Clone(l.old)
	l.placeBodies(0)
	s := &l.summary
	appendTable := func(at *table.Section, data []byte) {
		at.Offset, l.out = int32(len(l.out)), append(l.out, data...)
	}
	imports, exports := rowsOf(l, l.imports), rowsOf(l, l.exports)
	if l.widened || len(l.ctx.Names.Entries) > len(l.base.Names.Entries) {
		appendTable(&s.Names, l.nameTable())
	}
	s.Imports.Count = int32(len(l.imports))
	if l.result.Imports > 0 {
		appendTable(&s.Imports, imports)
	}
	if int64(len(exports)) <= l.base.Ends.Exports-int64(s.Exports.Offset) {
		l.patch(int64(s.Exports.Offset), exports)
	} else {
		appendTable(&s.Exports, exports)
	}
}

// placeBodies leaves the end of each export where it is, unless it grew or starts before from.
func (l *layout) placeBodies(from int64) {
	for i := range l.exports {
		row := &l.exports[i]
		data := l.bodyData(i)
		if len(data) == 0 {
			continue
		}
		size := int64(len(data))
		if start := row.Offset + row.Size - size; start >= max(row.Offset, from) {
			row.Offset, row.Size = start, size
			l.patch(start, data)
		} else {
			row.Offset, row.Size = int64(len(l.out)), size
			l.out = append(l.out, data...)
		}
		l.relocate(i)
	}
}

func (l *layout) bodyData(i int) []byte {
	if b := l.bodies[i]; b != nil {
		return b.data
	}
	if row := &l.base.Exports[i]; row.Size > 0 {
		return l.old[row.Offset : row.Offset+row.Size]
	}
	return nil
}

// rebuild suits UE3 and later, where the tables come first and in one piece.
func (l *layout) rebuild() {
	f := l.base
	l.spliceTables()
	if f.Has(wire.Engine4) { // its loaders want the exports in order and without gaps
		for _, i := range slices.Sorted(maps.Keys(l.bodies)) {
			row := &f.Exports[i]
			l.splices = append(l.splices, splice{start: row.Offset, end: row.Offset + row.Size, data: l.bodies[i].data})
		}
	}
	l.applySplices()
	if l.err != nil {
		return
	}
	if f.Has(wire.Engine4) {
		l.shiftBodies()
	} else {
		// Other packages can hold offsets into this one, so the header grows over the first exports and only they move.
		header := int64(l.summary.HeaderSize)
		l.out = append(l.out[:header], l.old[min(header, int64(len(l.old))):]...)
		l.placeBodies(header)
	}
	l.patch(int64(l.summary.Exports.Offset), rowsOf(l, l.exports))
	l.patchSections()
}

func (l *layout) applySplices() {
	slices.SortStableFunc(l.splices, func(a, b splice) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	header := int64(l.base.Summary.HeaderSize)
	done, growth := int64(0), int64(0)
	most := len(l.old)
	for i := range l.splices {
		most += len(l.splices[i].data)
	}
	l.out = make([]byte, 0, most)
	for i := range l.splices {
		s := &l.splices[i]
		if s.start < max(done, l.base.Ends.Summary) || s.end < s.start || s.end > int64(len(l.old)) || s.offset != nil && s.end > header {
			l.fail(errors.New("its tables or exports overlap, or lie outside their part of the file"))
			return
		}
		l.out = append(append(l.out, l.old[done:s.start]...), s.data...)
		done, growth = s.end, growth+int64(len(s.data))-(s.end-s.start)
		s.growth = growth
	}
	if header > int64(len(l.old)) {
		l.fail(errors.New("its header is longer than the file"))
	}
	l.out = append(l.out, l.old[done:]...)
	for _, offset := range l.summary.Offsets() {
		*offset = int32(l.moved(int64(*offset)))
	}
	for _, s := range l.splices {
		if s.offset != nil {
			*s.offset = int32(s.end + s.growth - int64(len(s.data)))
		}
	}
	l.summary.BulkOffset, l.summary.PayloadsOffset = l.moved(l.summary.BulkOffset), l.moved(l.summary.PayloadsOffset)
}

// moved returns the new offset of something that is outside every splice, or starts one.
func (l *layout) moved(offset int64) int64 {
	before, _ := slices.BinarySearchFunc(l.splices, offset+1, func(s splice, limit int64) int { return cmp.Compare(s.end, limit) })
	if before == 0 {
		return offset
	}
	return offset + l.splices[before-1].growth
}

func (l *layout) shiftBodies() {
	for i := range l.exports {
		row := &l.exports[i]
		row.Offset = l.moved(row.Offset)
		if b := l.bodies[i]; b != nil {
			row.Size = int64(len(b.data))
			if row.TagsEnd != 0 {
				row.TagsEnd = b.tagsEnd
			}
		}
		l.relocate(i)
	}
}

// relocate corrects the offsets in an export that has been written at its new place.
func (l *layout) relocate(i int) {
	f, was, now := l.base, &l.base.Exports[i], &l.exports[i]
	shift := now.Offset + now.Size - was.Offset - was.Size // undecoded bytes keep their distance from the end
	bulkShift := l.summary.BulkOffset - f.Summary.BulkOffset
	stays := shift == 0 && bulkShift == 0
	if was.Size == 0 || stays && now.Offset == was.Offset {
		return
	}
	o := l.decoder.Decode(i)
	if stays && o.RawBytes() == 0 {
		return
	}
	tail := was.Offset + was.Size - int64(len(o.Tail))
	start := tail
	if o.RawBytes() > 0 {
		start = was.Offset
	}
	fields, err := l.scanner.find(i, l.old[start:was.Offset+was.Size], start)
	if err != nil {
		l.fail(fmt.Errorf("%w; nothing moves if an edit changes no size and needs no new name", err))
	}
	for _, s := range fields {
		if s.at < tail && l.bodies[i] != nil {
			l.fail(errors.New(f.Reference(wire.Index(i+1)) + " holds an offset inside a property that is not decoded"))
		}
		change := [...]int64{
			sameExport: shift, sameExportInUexp: shift - int64(l.summary.HeaderSize-f.Summary.HeaderSize), bulkArea: bulkShift, siblingFile: -bulkShift,
		}
		l.patchNumber(s.at+shift, s.value+change[s.follows], s.size)
	}
}
