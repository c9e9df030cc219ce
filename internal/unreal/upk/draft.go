package upk

import (
	"errors"
	"slices"

	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Draft is a new package. The name table, and every count, size and offset, are worked out.
type Draft struct {
	// Summary gives the version, flags and GUID.
	Summary   table.Summary
	BigEndian bool

	// Release is the layout to use when the summary stores no version.
	Release wire.Release

	Imports []table.Import
	Exports []table.Export

	// Body saves an export, counted from zero. The archive's Offset is the true
	// place in the file. Body is called several times and must do the same each time.
	Body func(export int, a *wire.Archive)

	// Sections, if set, saves more of a UE3 or later header after the tables, and
	// notes its places in the summary.
	Sections func(s *table.Summary, a *wire.Archive)
}

// Bytes returns the package as one file. Names are numbered in order of first use, after None.
func (d *Draft) Bytes() ([]byte, error) {
	w := drafting{Draft: d, summary: d.Summary, exports: slices.Clone(d.Exports)}
	w.ctx = wire.Context{BigEndian: d.BigEndian, Names: &wire.Names{}, ImportCount: len(d.Imports), ExportCount: len(d.Exports)}
	w.ctx.Assumed, w.ctx.WideImports = d.Release, d.Release >= 508
	w.summary.Generations = make([]table.Generation, 1)
	// Offsets are written before they are known, and compact ones change size, so go on until nothing moves.
	var last []byte
	for range 8 {
		a := wire.Save(&w.ctx, 0)
		w.write(a)
		if !a.OK() {
			return nil, a.Err()
		}
		if slices.Equal(a.Data(), last) {
			return last, nil
		}
		last = a.Data()
	}
	return nil, errors.New("the package's layout does not settle: an export saves differently each time")
}

type drafting struct {
	*Draft
	ctx     wire.Context
	summary table.Summary
	exports []table.Export
}

func (w *drafting) write(a *wire.Archive) {
	s := &w.summary
	s.Serialize(a)
	wire.Save(&w.ctx, 0).Name(&wire.Name{Text: wire.None})
	s.Names = table.SaveRows(a, w.ctx.Names.Entries)
	s.Generations[0] = table.Generation{Exports: int32(len(w.exports)), Names: s.Names.Count}
	if !a.Has(wire.Generations) {
		s.Heritage = table.Section{Count: 1, Offset: int32(a.Offset())}
		a.GUID(&s.GUID)
	}
	if !a.Has(wire.HeaderSize) {
		w.writeBodies(a)
		w.writeTables(a)
		return
	}
	w.writeTables(a)
	if a.Has(wire.DependsTable) {
		s.DependsOffset = int32(a.Offset())
		a.Bytes(make([]byte, 4*len(w.exports)))
	}
	if w.Sections != nil {
		w.Sections(s, a)
	}
	s.HeaderSize = int32(a.Offset())
	w.writeBodies(a)
	if a.Has(wire.Engine4) {
		s.BulkOffset, s.PayloadsOffset, s.ExportDataNames = a.Offset(), -1, s.Names.Count
		magic := uint32(table.Magic)
		a.U32(&magic)
	}
}

func (w *drafting) writeTables(a *wire.Archive) {
	w.summary.Imports = table.SaveRows(a, w.Imports)
	w.summary.Exports = table.SaveRows(a, w.exports)
}

func (w *drafting) writeBodies(a *wire.Archive) {
	for i := range w.exports {
		e := &w.exports[i]
		e.Offset = a.Offset()
		w.Body(i, a)
		e.Size = a.Offset() - e.Offset
	}
}
