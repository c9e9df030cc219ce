package render

import (
	"encoding/base64"
	"slices"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

type jsonPrinter struct {
	printer
	scratch    []byte
	references []wire.Index // in the values being written, innermost property last
}

// JSON writes a package as one line. Its error is the output's.
func JSON(out *parallel.Buffer, pkg Package, show Sections) error {
	p := jsonPrinter{printer: newPrinter(out, pkg)}
	f := pkg.File
	p.summary()
	if show.Names {
		p.list(`,"names":`, len(f.Names.Entries), func(i int) { p.string(f.Names.Entries[i].Text) })
	}
	if show.Imports {
		p.list(`,"imports":`, len(f.Imports), p.importRow)
	}
	if show.Exports || show.Properties {
		p.list(`,"exports":`, len(f.Exports), func(i int) { p.exportRow(i, show.Properties) })
	}
	p.put("}\n")
	return p.err
}

func (p *jsonPrinter) string(s string) { p.B = textfmt.AppendJSONString(p.B, s) }

func (p *jsonPrinter) text(key, s string) {
	p.put(key)
	p.string(s)
}

func (p *jsonPrinter) number(key string, n int64) {
	p.put(key)
	p.B = strconv.AppendInt(p.B, n, 10)
}

func (p *jsonPrinter) list(key string, n int, item func(i int)) {
	p.put(key)
	p.put("[")
	for i := 0; i < n && p.err == nil; i++ {
		if i > 0 {
			p.put(",")
		}
		item(i)
		p.spill()
	}
	p.put("]")
}

func (p *jsonPrinter) summary() {
	f := p.File
	stored := &f.Summary.Version
	p.text(`{"input":`, p.Label)
	p.text(`,"package":`, f.Name)
	p.number(`,"generation":`, int64(f.Generation()))
	p.number(`,"version":`, int64(stored.Number()))
	if f.Has(wire.Engine4) {
		p.number(`,"versionUE5":`, int64(stored.UE5))
		p.number(`,"legacyVersion":`, int64(stored.Legacy))
	}
	p.number(`,"licensee":`, int64(stored.Licensee))
	if engine := f.Engine(); engine != "" {
		p.text(`,"engine":`, engine)
	}
	if f.Fits != nil {
		p.put(`,"inferred":true`)
	}
	p.number(`,"flags":`, int64(f.Summary.Flags))
	if guid := f.Summary.GUID; guid != (wire.GUID{}) {
		p.text(`,"guid":`, guid.String())
	}
	if f.BigEndian {
		p.put(`,"bigEndian":true`)
	}
	if f.Compression != "" {
		p.text(`,"compression":`, f.Compression)
	}
}

func (p *jsonPrinter) importRow(i int) {
	m := &p.File.Imports[i]
	p.text(`{"classPackage":`, m.ClassPackage.Text)
	p.text(`,"className":`, m.ClassName.Text)
	p.number(`,"outer":`, int64(m.Outer))
	p.text(`,"name":`, m.Name.Text)
	p.text(`,"path":`, p.path(wire.Index(-i-1)))
	p.put("}")
}

func (p *jsonPrinter) exportRow(i int, decode bool) {
	e, index := &p.File.Exports[i], wire.Index(i+1)
	p.text(`{"name":`, e.Name.Text)
	p.text(`,"class":`, p.File.ClassName(index))
	p.number(`,"outer":`, int64(e.Outer))
	p.text(`,"path":`, p.path(index))
	if e.Super != 0 {
		p.text(`,"super":`, p.path(e.Super))
	}
	p.number(`,"size":`, e.Size)
	p.number(`,"offset":`, e.Offset)
	p.number(`,"flags":`, int64(e.Flags))
	err := p.File.CheckExport(i)
	if decode {
		err = p.contents(i)
	}
	if err != nil {
		p.text(`,"error":`, cursor.Cause(err).Error())
	}
	p.put("}")
}

func (p *jsonPrinter) contents(i int) error {
	o := p.Decode(i)
	for _, part := range o.Parts() {
		switch {
		case part.Value.Kind != prop.None:
			p.put(`,"`)
			p.put(part.Name)
			p.put(`":`)
			p.value(part.Value)
		case part.Value == &o.Properties:
			p.put(`,"properties":[]`)
		}
	}
	if n := o.Undecoded(); n > 0 {
		p.number(`,"undecoded":`, int64(n))
	}
	return o.Err
}

func (p *jsonPrinter) property(field *prop.Property) {
	p.text(`{"name":`, field.Name.Text)
	p.text(`,"type":`, field.Type.Text)
	p.scratch = field.Type.AppendParams(p.scratch[:0])
	if len(p.scratch) > 0 {
		p.put(`,"of":`)
		p.B = textfmt.AppendJSONString(p.B, p.scratch)
	}
	if field.Type.AnyGuessed() {
		p.put(`,"guessed":true`)
	}
	p.number(`,"index":`, int64(field.Index))
	outer := len(p.references)
	switch v := &field.Value; {
	case v.Kind == prop.Raw:
		p.put(`,"raw":`)
		p.base64(v.Text)
	case v.Kind == prop.Object && v.Index() != 0:
		p.number(`,"value":`, int64(v.Index()))
		p.text(`,"target":`, p.path(v.Index()))
	default:
		p.put(`,"value":`)
		p.value(v)
		p.targets(p.references[outer:])
	}
	p.references = p.references[:outer]
	p.put("}")
}

// targets resolves the references inside a value, which are bare numbers there.
func (p *jsonPrinter) targets(references []wire.Index) {
	if len(references) == 0 {
		return
	}
	slices.Sort(references)
	opening := `,"targets":{"`
	for _, i := range slices.Compact(references) {
		p.number(opening, int64(i))
		p.text(`":`, p.path(i))
		p.spill()
		opening = `,"`
	}
	p.put("}")
}

func (p *jsonPrinter) base64(data string) {
	p.put(`"`)
	p.B = base64.StdEncoding.AppendEncode(p.B, []byte(data))
	p.put(`"`)
}

func (p *jsonPrinter) value(v *prop.Value) {
	switch v.Kind {
	case prop.Bool:
		p.B = strconv.AppendBool(p.B, v.Bits != 0)
	case prop.Int:
		p.number("", int64(v.Bits))
	case prop.Uint:
		p.B = strconv.AppendUint(p.B, v.Bits, 10)
	case prop.Float32, prop.Float64:
		p.B = textfmt.AppendJSONFloat(p.B, v.Float(), v.FloatBits())
	case prop.String, prop.Name:
		p.string(v.Text)
	case prop.Object:
		p.number("", int64(v.Index()))
		if v.Index() != 0 {
			p.references = append(p.references, v.Index())
		}
	case prop.Bytes:
		p.base64(v.Text)
	case prop.Raw:
		p.put(`{"raw":`)
		p.base64(v.Text)
		p.put("}")
	case prop.List:
		p.list("", len(v.Items), func(i int) { p.value(&v.Items[i]) })
	case prop.Record:
		p.record(v)
	case prop.Struct:
		p.list("", len(v.Fields), func(i int) { p.property(&v.Fields[i]) })
	default:
		p.put("null")
	}
}

func (p *jsonPrinter) record(v *prop.Value) {
	p.put("{")
	for i := range v.Items {
		if i > 0 {
			p.put(",")
		}
		p.string(v.Items[i].Label)
		p.put(":")
		p.value(&v.Items[i])
	}
	p.put("}")
}
