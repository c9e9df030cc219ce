package object

import (
	"cmp"
	"path"

	"github.com/assetlens/assetlens/internal/unreal/media"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// nativeClass says what a class stores after its properties: the part of an
// export that the class's own Serialize method writes. A row has parts or data.
type nativeClass struct {
	pattern     string    // of the class's name, for path.Match
	from, until wire.Gate // zero is no bound
	needs       string    // a property that the export must have

	// is, if set, takes the place of the pattern.
	is func(class string, v *wire.Version) bool

	// parts loads values that can be edited. It runs with every Decode.
	parts func(*reading)

	// data reads the Tail for [Object.Data], and runs only then. The coder keeps its failure.
	data func(*prop.Coder, *Object) Data

	// described says that dumps and diffs show the data, through [Object.DataParts].
	described bool
	node      bool // the data is a graph node
}

// Data is a pointer to what a class stores for itself, such as *media.Audio.
// The rows of nativeClasses give the type for each class.
type Data any

// nativeClasses is the one table of native data. The first row that applies is used.
func nativeClasses() []nativeClass {
	return []nativeClass{
		{pattern: "Class", until: wire.Engine3, parts: (*reading).loadClassDefaults},
		{pattern: "ScriptStruct", from: wire.StructFlags, until: wire.Engine4, parts: (*reading).loadScriptStructDefaults},
		{pattern: "TextBuffer", until: wire.Engine4, data: serialized[media.Text]},
		{pattern: "Sound", until: wire.Engine4, data: serialized[media.Audio]},
		{pattern: "Music", until: wire.Engine4, data: serialized[media.Audio]},
		{pattern: "Palette", until: wire.Engine3, data: serialized[media.Palette]},
		{is: media.IsTexture, data: func(c *prop.Coder, o *Object) Data { return media.LoadTexture(c.Archive, o.decoder.File) }},
		{is: media.IsWave, data: func(c *prop.Coder, o *Object) Data { return media.LoadWave(c.Archive, o.decoder.File) }},

		{pattern: "StringTable", from: wire.Engine4, parts: (*reading).loadStrings},
		{pattern: "UserDefinedStruct", from: wire.Engine4, parts: (*reading).loadStructDefaults},
		{pattern: "*CurveTable", from: wire.Engine4, parts: (*reading).loadCurves},
		{pattern: "*Table*", from: wire.Engine4, needs: "RowStruct", parts: (*reading).loadRows},

		{pattern: "*", from: wire.Engine4, needs: "NodeGuid", data: readNode, described: true, node: true},
		{pattern: "K2Node_*", from: wire.Engine4, data: readNode, described: true, node: true},
		{pattern: "*GraphNode_*", from: wire.Engine4, data: readNode, described: true, node: true},
		{pattern: "Function", from: wire.Engine4, data: readFunction, described: true},
		{pattern: "*DelegateFunction", from: wire.Engine4, data: readFunction, described: true},
		{pattern: "*GeneratedClass", from: wire.Engine4, data: readClass, described: true},
		{pattern: "*Property", from: wire.Engine4, data: readFieldExport, described: true},
		{pattern: "UserDefinedEnum", from: wire.Engine4, data: readEnum, described: true},
		{pattern: "MetaData", from: wire.Engine4, data: readMetadata, described: true},
		{pattern: "Level", from: wire.InlineLevelActors, data: readLevel},
		{pattern: "*Component", from: wire.Engine4, data: readComponent},
	}
}

// serialized is the data function of a type that reads itself from an archive.
func serialized[T any, P interface {
	*T
	Serialize(*wire.Archive)
}](c *prop.Coder, _ *Object) Data {
	data := P(new(T))
	data.Serialize(c.Archive)
	return data
}

// nativeClass returns the row for an object whose properties are loaded, or nil.
func (o *Object) nativeClass() *nativeClass {
	f := o.decoder.File
	if f.Has(wire.Engine4) && f.Exports[o.index-1].IsDefaultObject(&f.Version) {
		return nil
	}
	rows := o.decoder.rowsFor(o.class)
	for i := range rows {
		if rows[i].needs == "" || prop.Find(o.Properties.Fields, rows[i].needs) != nil {
			return &rows[i]
		}
	}
	return nil
}

// rowsFor returns the rows that match a class in this package's version.
func (d *Decoder) rowsFor(class string) []nativeClass {
	rows, known := d.nativeRows[class]
	if known {
		return rows
	}
	for _, row := range nativeClasses() {
		if !d.File.Has(row.from) || row.until != 0 && d.File.Has(row.until) {
			continue
		}
		matches, _ := path.Match(row.pattern, class) // the patterns are well formed
		if matches || row.is != nil && row.is(class, &d.File.Version) {
			rows = append(rows, row)
		}
	}
	d.nativeRows[class] = rows
	return rows
}

// nativeData is the outcome of reading an object's Tail.
type nativeData struct {
	data Data
	size int // of the Tail, the bytes that data accounts for
	err  error
}

// Data decodes what the object's class stores after the properties, and returns
// the bytes that follow it. Data is nil for a class that has no known layout, and
// with an error. Saving ignores it, and writes the Tail as it is.
func (o *Object) Data() (data Data, rest []byte, err error) {
	if o.native == nil {
		o.native = &nativeData{err: o.Err} // set first, since exports can refer to each other
		if o.Err == nil && o.decoder != nil {
			*o.native = o.loadData()
		}
	}
	return o.native.data, o.Tail[o.native.size:], o.native.err
}

func (o *Object) loadData() nativeData {
	row, d := o.nativeClass(), o.decoder
	if row == nil || row.data == nil {
		return nativeData{}
	}
	if known, ok := d.nodes[o.index]; ok {
		return known
	}
	c := prop.NewCoder(d.Native(int(o.index-1), o), &d.Env)
	data := row.data(c, o)
	if !c.OK() {
		return nativeData{err: o.locate(c.Err())}
	}
	loaded := nativeData{data: data, size: len(o.Tail) - c.Len()}
	if row.node { // links lead to it from others, so it is read once and kept
		d.keepNode(o.index, loaded)
	}
	return loaded
}

// DataOf returns an object's [Object.Data], if it has some of that type.
func DataOf[T Data](o *Object) (T, bool) {
	data, _, _ := o.Data()
	typed, ok := data.(T)
	return typed, ok
}

// WholeData is [Object.Data] for a caller that needs every byte explained.
func (o *Object) WholeData() (Data, error) {
	data, rest, err := o.Data()
	if data == nil || len(rest) == 0 {
		return data, err
	}
	a := o.decoder.Native(int(o.index-1), o)
	a.Take(len(o.Tail) - len(rest))
	a.Failf("%d bytes follow the contents", len(rest))
	return nil, cmp.Or(err, o.locate(a.Err()))
}

// Native returns an archive over the Tail of o, which was decoded from an export, counted from zero.
func (d *Decoder) Native(export int, o *Object) *wire.Archive {
	e := &d.File.Exports[export]
	return wire.Load(&d.File.Context, o.Tail, e.Offset+e.Size-int64(len(o.Tail)))
}
