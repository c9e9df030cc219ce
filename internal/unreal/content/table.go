package content

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/unreal/locres"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Table is a grid whose first row names the columns.
type Table struct {
	Rows iter.Seq[[]textfmt.Cell]

	// Undecoded counts the bytes of values that could not be decoded. Their cells have them in hexadecimal.
	Undecoded int
}

// Table reads an export of [KindTable].
func (p *Package) Table(export int) (Table, error) {
	p.mutex.Lock()
	o := p.decoder.Decode(export)
	p.mutex.Unlock()
	switch {
	case p.lacksMappings(o):
		return Table{}, fmt.Errorf("%w: %w", ErrNoMappings, o.Err)
	case o.Err != nil:
		return Table{}, o.Err
	case len(o.Strings.Items) > 0:
		return stringTable(o), nil
	case o.Rows.Kind == prop.None && o.Strings.Kind == prop.None && len(o.Tail) > 4:
		return Table{}, mediaerr.Unsupportedf("a table that names no struct for its rows")
	case len(o.Rows.Items) == 0:
		return Table{}, mediaerr.ErrEmpty
	case strings.HasSuffix(p.file.ClassName(wire.Index(export+1)), "CurveTable"):
		return curveTable(o)
	}
	return p.dataTable(o)
}

// grid returns a table of n rows below a header. fill sets the cells of a row, which start empty.
func grid(header []textfmt.Cell, n int, fill func(i int, cells []textfmt.Cell)) Table {
	return Table{Rows: func(yield func([]textfmt.Cell) bool) {
		cells := slices.Clone(header)
		for i := 0; yield(cells) && i < n; i++ {
			clear(cells)
			fill(i, cells)
		}
	}}
}

func words(texts ...string) (cells []textfmt.Cell) {
	for _, text := range texts {
		cells = append(cells, textfmt.Cell{Text: text})
	}
	return cells
}

// Translations returns the entries of a .locres file.
func Translations(entries []locres.Entry) Table {
	return grid(words("Namespace", "Key", "Text", "SourceHash"), len(entries), func(i int, cells []textfmt.Cell) {
		e := &entries[i]
		copy(cells, words(e.Namespace, e.Key, e.Text, strconv.FormatUint(uint64(e.SourceHash), 10)))
	})
}

// stringTable has the columns that the editor imports.
func stringTable(o *object.Object) Table {
	entries := o.Strings.Items
	return grid(words("Key", "SourceString"), len(entries), func(i int, cells []textfmt.Cell) {
		copy(cells, words(entries[i].Get(prop.EntryKey).Text, entries[i].Get(prop.EntryValue).Text))
	})
}

// rowTable is grid for an object's rows, with their names in the first column.
func rowTable(o *object.Object, header []textfmt.Cell, fill func(values *prop.Value, cells []textfmt.Cell)) (Table, error) {
	rows := o.Rows.Items
	if len(header) > limits.TableCells/len(rows) {
		return Table{}, fmt.Errorf("%d rows of %d columns are over the limit of %d cells", len(rows), len(header), limits.TableCells)
	}
	t := grid(header, len(rows), func(i int, cells []textfmt.Cell) {
		cells[0].Text = rows[i].Get(prop.RowName).Text
		fill(rows[i].Get(prop.RowProperties), cells)
	})
	t.Undecoded = (&object.Object{Rows: o.Rows}).RawBytes()
	return t, nil
}

// dataTable has a column for each property that any row stores.
func (p *Package) dataTable(o *object.Object) (Table, error) {
	header, columns := words("Name"), map[string]int{}
	for i := range o.Rows.Items {
		fields := o.Rows.Items[i].Get(prop.RowProperties).Fields
		for j := range fields {
			if label := fields[j].Label(); columns[label] == 0 {
				columns[label] = len(header)
				header = append(header, textfmt.Cell{Text: fieldLabel(&fields[j])})
			}
		}
	}
	return rowTable(o, header, func(values *prop.Value, cells []textfmt.Cell) {
		for i := range values.Fields {
			cells[columns[values.Fields[i].Label()]] = p.cell(&values.Fields[i].Value)
		}
	})
}

// curveTable has a column for each time at which any curve has a key, as the editor's export does.
func curveTable(o *object.Object) (Table, error) {
	times := map[string]*prop.Value{}
	for i := range o.Rows.Items {
		keys := o.Rows.Items[i].Get(prop.RowProperties, "Keys").Items
		for j := range keys {
			times[keys[j].Get("Time").Words()] = keys[j].Get("Time")
		}
	}
	header, columns := words("Name"), map[string]int{}
	earlier := func(a, b string) int {
		return cmp.Or(cmp.Compare(times[a].Float(), times[b].Float()), cmp.Compare(a, b))
	}
	for _, time := range slices.SortedFunc(maps.Keys(times), earlier) {
		columns[time] = len(header)
		header = append(header, floatCell(times[time]))
	}
	return rowTable(o, header, func(values *prop.Value, cells []textfmt.Cell) {
		keys := values.Get("Keys").Items
		for i := range keys {
			cells[columns[keys[i].Get("Time").Words()]] = floatCell(keys[i].Get("Value"))
		}
	})
}
