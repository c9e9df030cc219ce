package render

import (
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
	json       textfmt.Encoder // owns the output's buffer between spills
	scratch    []byte
	references []wire.Index // in the values being written, innermost property last
}

// JSON writes a package as one line. Its error is the output's.
func JSON(out *parallel.Buffer, pkg Package, show Sections) error {
	p := jsonPrinter{printer: newPrinter(out, pkg), json: textfmt.Encoder{Buf: out.B, QuoteLargeInts: pkg.QuoteLargeInts}}
	f := pkg.File
	p.json.Object()
	p.summary()
	if show.Names {
		p.json.PlainKey("names")
		p.list(len(f.Names.Entries), func(i int) { p.json.String(f.Names.Entries[i].Text) })
	}
	if show.Imports {
		p.json.PlainKey("imports")
		p.list(len(f.Imports), p.importRow)
	}
	if show.Exports || show.Properties {
		p.json.PlainKey("exports")
		p.list(len(f.Exports), func(i int) { p.exportRow(i, show.Properties) })
	}
	p.json.EndRecord()
	out.B = p.json.Buf
	return p.err
}

func (p *jsonPrinter) spill() {
	p.B = p.json.Buf
	p.printer.spill()
	p.json.Buf = p.B
}

func (p *jsonPrinter) list(n int, item func(i int)) {
	p.json.Array()
	for i := 0; i < n && p.err == nil; i++ {
		item(i)
		p.spill()
	}
	p.json.EndArray()
}

func (p *jsonPrinter) summary() {
	f, e := p.File, &p.json
	stored := &f.Summary.Version
	e.PlainKey("input").String(p.Label).PlainKey("package").String(f.Name)
	e.PlainKey("generation").Int(int64(f.Generation())).PlainKey("version").Int(int64(stored.Number()))
	if f.Has(wire.Engine4) {
		e.PlainKey("versionUE5").Int(int64(stored.UE5)).PlainKey("legacyVersion").Int(int64(stored.Legacy))
	}
	e.PlainKey("licensee").Int(int64(stored.Licensee))
	if engine := f.Engine(); engine != "" {
		e.PlainKey("engine").String(engine)
	}
	if f.Fits != nil {
		e.PlainKey("inferred").Bool(true)
	}
	e.PlainKey("flags").Int(int64(f.Summary.Flags))
	if names := f.FlagNames(); len(names) > 0 {
		e.PlainKey("flagNames")
		p.list(len(names), func(i int) { e.String(names[i]) })
	}
	if guid := f.Summary.GUID; guid != (wire.GUID{}) {
		e.PlainKey("guid").String(guid.String())
	}
	if f.BigEndian {
		e.PlainKey("bigEndian").Bool(true)
	}
	if f.Compression != "" {
		e.PlainKey("compression").String(f.Compression)
	}
}

func (p *jsonPrinter) importRow(i int) {
	m, e := &p.File.Imports[i], &p.json
	e.Object().PlainKey("classPackage").String(m.ClassPackage.Text).PlainKey("className").String(m.ClassName.Text)
	e.PlainKey("outer").Int(int64(m.Outer)).PlainKey("name").String(m.Name.Text).PlainKey("path").String(p.path(wire.Index(-i - 1)))
	e.EndObject()
}

func (p *jsonPrinter) exportRow(i int, decode bool) {
	row, index, e := &p.File.Exports[i], wire.Index(i+1), &p.json
	e.Object().PlainKey("name").String(row.Name.Text).PlainKey("class").String(p.File.ClassName(index))
	e.PlainKey("outer").Int(int64(row.Outer)).PlainKey("path").String(p.path(index))
	if row.Super != 0 {
		e.PlainKey("super").String(p.path(row.Super))
	}
	e.PlainKey("size").Int(row.Size).PlainKey("offset").Int(row.Offset).PlainKey("flags").Int(int64(row.Flags))
	err := p.File.CheckExport(i)
	if decode {
		err = p.contents(i)
	}
	if err != nil {
		e.PlainKey("error").String(cursor.Cause(err).Error())
	}
	e.EndObject()
}

func (p *jsonPrinter) contents(i int) error {
	o := p.Decode(i)
	for _, part := range o.Parts() {
		switch {
		case part.Value.Kind != prop.None:
			p.json.Key(part.Name)
			p.value(part.Value)
		case part.Value == &o.Properties:
			p.json.Key(part.Name).Array().EndArray()
		}
	}
	for _, part := range o.DataParts() {
		p.json.Key(part.Name)
		p.value(part.Value)
	}
	p.references = p.references[:0]
	if n := o.Undecoded(); n > 0 {
		p.json.PlainKey("undecoded").Int(int64(n))
	}
	return o.Err
}

func (p *jsonPrinter) property(field *prop.Property) {
	e := &p.json
	e.Object().PlainKey("name").String(field.Name.Text).PlainKey("type").String(field.Type.Text)
	p.scratch = field.Type.AppendParams(p.scratch[:0])
	if len(p.scratch) > 0 {
		e.PlainKey("of").Next()
		e.Buf = textfmt.AppendJSONString(e.Buf, p.scratch)
	}
	if field.Type.AnyGuessed() {
		e.PlainKey("guessed").Bool(true)
	}
	e.PlainKey("index").Int(int64(field.Index))
	outer := len(p.references)
	switch v := &field.Value; {
	case v.Kind == prop.Raw:
		e.PlainKey("raw").Base64([]byte(v.Text))
	case v.Kind == prop.Object && v.Index() != 0:
		e.PlainKey("value").Int(int64(v.Index())).PlainKey("target").String(p.path(v.Index()))
	default:
		e.PlainKey("value")
		p.value(v)
		p.targets(p.references[outer:])
	}
	p.references = p.references[:outer]
	e.EndObject()
}

// targets resolves the references inside a value, which are bare numbers there.
func (p *jsonPrinter) targets(references []wire.Index) {
	if len(references) == 0 {
		return
	}
	slices.Sort(references)
	p.json.PlainKey("targets").Object()
	for _, i := range slices.Compact(references) {
		p.json.Key(strconv.Itoa(int(i))).String(p.path(i))
		p.spill()
	}
	p.json.EndObject()
}

func (p *jsonPrinter) value(v *prop.Value) {
	switch e := &p.json; v.Kind {
	case prop.Bool:
		e.Bool(v.Bits != 0)
	case prop.Int:
		e.Int(int64(v.Bits))
	case prop.Uint:
		e.Uint(v.Bits)
	case prop.Float32, prop.Float64:
		e.Float(v.Float(), v.FloatBits())
	case prop.String, prop.Name:
		e.String(v.Text)
	case prop.Object:
		e.Int(int64(v.Index()))
		if v.Index() != 0 {
			p.references = append(p.references, v.Index())
		}
	case prop.Bytes:
		e.Base64([]byte(v.Text))
	case prop.Raw:
		e.Object().PlainKey("raw").Base64([]byte(v.Text)).EndObject()
	case prop.List:
		p.list(len(v.Items), func(i int) { p.value(&v.Items[i]) })
	case prop.Record:
		p.record(v)
	case prop.Struct:
		p.list(len(v.Fields), func(i int) { p.property(&v.Fields[i]) })
	default:
		e.Null()
	}
}

func (p *jsonPrinter) record(v *prop.Value) {
	p.json.Object()
	for i := range v.Items {
		p.json.Key(v.Items[i].Label)
		p.value(&v.Items[i])
	}
	p.json.EndObject()
}
