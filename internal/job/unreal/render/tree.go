package render

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// tree writes every export's values in the order of their paths, with no index
// or offset, so that a save which only renumbers changes no line.
func (p *textPrinter) tree(spaced bool) {
	order := slices.Collect(parallel.Count(len(p.File.Exports)))
	slices.SortStableFunc(order, func(a, b int) int {
		i, j := wire.Index(a+1), wire.Index(b+1)
		return cmp.Or(strings.Compare(p.path(i), p.path(j)), strings.Compare(p.File.ClassName(i), p.File.ClassName(j)))
	})
	for _, n := range order {
		if p.err != nil {
			return
		}
		if spaced {
			p.put("\n")
		}
		i := wire.Index(n + 1)
		p.put(p.colour.Bold(textfmt.Safe(p.File.ClassName(i)+" "+p.title(i))) + "\n")
		p.object(p.Decode(n))
		spaced = true
	}
}

func (p *textPrinter) object(o *object.Object) {
	// From UE4 on, more than the control bytes is the record of an import. Earlier prefixes change with every save.
	if p.File.Has(wire.Engine4) && len(o.Prefix) > 2 {
		p.put("  " + p.colour.Dim(Checksum(" before the properties", o.Prefix)) + "\n")
	}
	for _, part := range o.Parts() {
		switch {
		case part.Value.Kind == prop.None:
		case part.Name == object.PropertiesPart:
			p.children(part.Value, 1)
		case part.Name == object.RowsPart:
			p.rows(part.Value)
		default:
			p.line(1, part.Name, part.Value)
		}
	}
	for _, part := range o.DataParts() {
		p.dataPart(part)
	}
	if o.Err != nil {
		p.put("  " + Checksum(" that could not be decoded", o.Tail) + "\n")
	} else if o.Undecoded() > 0 {
		p.put("  " + p.colour.Dim(Checksum(" of native data", o.Middle, o.Rest())) + "\n")
	}
	p.spill()
}

// Checksum stands for bytes that are not shown, so that a change in them still changes the text.
func Checksum(what string, runs ...[]byte) string {
	size, crc := 0, uint32(0)
	for _, run := range runs {
		size, crc = size+len(run), crc32.Update(crc, crc32.IEEETable, run)
	}
	return fmt.Sprintf("<%s%s, CRC %08x>", textfmt.Count(size, "byte"), what, crc)
}

func (p *textPrinter) rows(v *prop.Value) {
	for i := range v.Items {
		if name, values := v.Items[i].Member(prop.RowName), v.Items[i].Member(prop.RowProperties); values != nil {
			p.line(1, "row "+name.Text, values)
		}
	}
}

func (p *textPrinter) line(depth int, label string, v *prop.Value) {
	for range depth {
		p.put("  ")
	}
	p.put(textfmt.Safe(label))
	room := inlineValues
	if !fitsLine(v, &room) {
		p.put("\n")
		p.children(v, depth+1)
		return
	}
	p.put(" = ")
	p.inline(v)
	p.put("\n")
	p.spill()
}

func (p *textPrinter) children(v *prop.Value, depth int) {
	if v.Kind == prop.Struct {
		for i := range v.Fields {
			field := &v.Fields[i]
			p.line(depth, field.Label()+": "+typeLabel(&field.Type), &field.Value)
		}
		return
	}
	for i := range v.Items {
		label := v.Items[i].Label
		if v.Kind == prop.List {
			label = "[" + strconv.Itoa(i) + "]"
		}
		p.line(depth, label, &v.Items[i])
	}
}

// typeLabel is a type at a glance: Int, Vector, Map<Name, Guid?>. A question mark means a guess.
func typeLabel(t *prop.Type) string {
	label := strings.TrimSuffix(t.Text, "Property")
	switch named := t.Param(0); {
	case named.Text == "" || named.IsNone():
	case t.Text == prop.StructType || t.Text == prop.EnumType || t.Text == prop.ByteType:
		label = named.Text
	case t.Text == prop.MapType:
		label += "<" + typeLabel(named) + ", " + typeLabel(t.Param(1)) + ">"
	default:
		label += "<" + typeLabel(named) + ">"
	}
	if t.Guessed {
		label += "?"
	}
	return label
}

const inlineValues = 12

// fitsLine reports whether a value is a few scalars. A list does only if it holds numbers.
func fitsLine(v *prop.Value, room *int) bool {
	switch v.Kind {
	case prop.Struct:
		return len(v.Fields) == 0
	case prop.List, prop.Record:
		for i := range v.Items {
			item := &v.Items[i]
			if v.Kind == prop.List && item.Kind > prop.Float64 || !fitsLine(item, room) {
				return false
			}
		}
		return true
	}
	*room--
	return *room >= 0
}

func (p *textPrinter) inline(v *prop.Value) {
	switch v.Kind {
	case prop.Bool:
		p.B = strconv.AppendBool(p.B, v.Bits != 0)
	case prop.Int:
		p.B = strconv.AppendInt(p.B, int64(v.Bits), 10)
	case prop.Uint:
		p.B = strconv.AppendUint(p.B, v.Bits, 10)
	case prop.Float32, prop.Float64:
		p.B = textfmt.AppendFloat(p.B, v.Float(), v.FloatBits())
	case prop.String:
		p.B = strconv.AppendQuote(p.B, v.Text)
	case prop.Name:
		p.put(textfmt.Safe(v.Text))
	case prop.Object:
		p.put(textfmt.Safe(p.File.Reference(v.Index())))
	case prop.Bytes:
		p.put(Checksum("", []byte(v.Text)))
	case prop.Raw:
		p.put(Checksum(" not decoded", []byte(v.Text)))
	case prop.List:
		p.items("[", v, "]")
	case prop.Record, prop.Struct:
		p.items("{", v, "}")
	default:
		p.put("unset")
	}
}

func (p *textPrinter) items(opening string, v *prop.Value, closing string) {
	p.put(opening)
	for i := range v.Items {
		if i > 0 {
			p.put(", ")
		}
		if v.Kind == prop.Record {
			p.put(textfmt.Safe(v.Items[i].Label) + ": ")
		}
		p.inline(&v.Items[i])
	}
	p.put(closing)
}
