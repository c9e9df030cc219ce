package bulk

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// CheckSiblings reports a .ubulk or the like that is shorter than the package says.
func (r *Reader) CheckSiblings() error {
	for _, d := range r.inSiblings() {
		if _, err := r.stored(d); errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
	}
	return nil
}

// inSiblings returns the payloads that are known to lie in files beside the package.
func (r *Reader) inSiblings() (payloads []Data) {
	rows, _ := r.file.DataResources() // CheckPackage reports a damaged table
	for i := range rows {
		if d := Resource(r.file, &rows[i]); d.Location == InSibling {
			payloads = append(payloads, d)
		}
	}
	if len(rows) > 0 || !r.file.Has(wire.Engine4) || !r.file.Cooked() {
		return payloads
	}
	if siblings, _ := r.Siblings(); len(siblings) == 0 { // whoever reads them reports the error
		return nil
	}
	return r.searchExports()
}

// searchExports finds the headers of a package from before UE5.2, which has no table of them, without
// knowing the layout of any class. The cooker appends payloads in the order of their headers, so a header
// is believed only if its payload starts where the last one in that file ended.
func (r *Reader) searchExports() (payloads []Data) {
	ends := map[string]int64{} // by extension
	for i := range r.file.Exports {
		data, _ := r.file.ExportData(i) // CheckExport reports a damaged row
		for at := range data {
			row, ok := r.headerAt(data[at:])
			if !ok {
				continue
			}
			if d := Resource(r.file, &row); d.offset == ends[d.extension] {
				ends[d.extension] += d.storedSize
				payloads = append(payloads, d)
			}
		}
	}
	return payloads
}

// headerAt reads what may be the header of an uncompressed payload in a sibling.
func (r *Reader) headerAt(data []byte) (row table.DataResource, ok bool) {
	const (
		singleUse = 0x8
		always    = AtEndOfFile | InSeparateFile
		sometimes = singleUse | NeverInline | Optional | MemoryMapped | WideSizes | HasDuplicate | HasPadding | NoOffsetFixUp
	)
	if len(data) < 4 || binary.LittleEndian.Uint32(data)&^sometimes != always {
		return row, false
	}
	a := wire.Load(&r.file.Context, data, 0)
	row = loadHeader(a)
	return row, a.OK() && row.Size > 0 && row.StoredSize == row.Size
}
