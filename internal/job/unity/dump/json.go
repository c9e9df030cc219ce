package dump

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/label"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// JSONOptions shape the JSON records.
type JSONOptions struct {
	WithoutData    bool // records only name their objects
	QuoteLargeInts bool // integers that a double would round are strings
}

// jsonFormat writes one record a line; see docs/unity/binary2text.md.
type jsonFormat struct{ JSONOptions }

func (jsonFormat) File(out *parallel.Buffer, f *assets.File, _ bool) {
	e := textfmt.Encoder{Buf: out.B}
	e.Record("file").Key("input").String(f.Input).Key("file").String(f.Name)
	e.Key("format").Int(int64(f.Format)).Key("unityVersion").String(f.UnityVersion).Key("platform").Int(int64(f.Platform))
	e.Key("bigEndian").Bool(f.BigEndian).Key("typeTrees").Bool(f.TypeTrees).Key("externals").Array()
	for _, external := range f.Tables.Externals {
		e.Object().Key("path").String(external.Path).Key("guid").String(external.GUID.String())
		e.Key("type").Int(int64(external.Type)).EndObject()
	}
	e.EndArray().EndRecord()
	out.B = e.Buf
}

func (j jsonFormat) Object(out *parallel.Buffer, o *assets.Object) (err error) {
	v := newJSONVisitor(out, j.QuoteLargeInts)
	defer v.finish()
	e := &v.json
	var data typetree.Value
	if !j.WithoutData {
		data = o.Value()
	}
	label.WriteJSONAfterFile(e.Raw(v.start.of(o.File)), o, data)
	e.PlainKey("size").Int(o.Size)
	if streamed := label.Streamed(o); streamed > 0 {
		e.PlainKey("streamed").Int(streamed)
	}
	if !j.WithoutData {
		if origin := o.TreeOrigin(); origin.Guessed {
			e.Key("guessedFrom").String(origin.Source)
		}
		e.PlainKey("data")
		if err = v.value(data); err != nil {
			writeJSONError(e, o, err)
		}
	}
	e.EndRecord()
	return err
}

func writeJSONError(e *textfmt.Encoder, o *assets.Object, err error) {
	e.Key("error").String(cursor.Cause(err).Error())
	if rest := unreadBytes(o, err); rest.size > 0 {
		e.Key("unread").Object().Key("offset").Int(rest.offset).Key("size").Int(rest.size)
		e.Key("start").String(hex.EncodeToString(rest.start)).EndObject()
	}
}

// WriteJSON writes a value as the data of a record: null if it holds an error,
// and after damage as much as was decoded, still well-formed.
func WriteJSON(out *parallel.Buffer, value typetree.Value) error {
	v := newJSONVisitor(out, false)
	defer v.finish()
	return v.value(value)
}

// A scene has many tiny objects, so allocating a visitor for each would be a measurable cost.
var jsonVisitors = sync.Pool{New: func() any { return new(jsonVisitor) }}

// jsonVisitor borrows the bytes of out for its encoder, until it spills or finishes.
type jsonVisitor struct {
	out     *parallel.Buffer
	json    textfmt.Encoder
	keyed   []bool // for each open compound, whether it is a struct
	visited bool

	start  recordStart
	floats floatTexts
}

// recordStart remembers how the object records of one file begin. Escaping the
// two paths again for each object would take a tenth of a scene's dump.
type recordStart struct{ input, file, text string }

func (s *recordStart) of(f *assets.File) string {
	if s.text == "" || s.input != f.Input || s.file != f.Name {
		var e textfmt.Encoder
		e.Record("object").Key("input").String(f.Input).Key("file").String(f.Name)
		*s = recordStart{f.Input, f.Name, string(e.Buf)}
	}
	return s.text
}

func newJSONVisitor(out *parallel.Buffer, quoteLargeInts bool) *jsonVisitor {
	v := jsonVisitors.Get().(*jsonVisitor)
	v.out, v.json = out, textfmt.Encoder{Buf: out.B, QuoteLargeInts: quoteLargeInts}
	return v
}

func (v *jsonVisitor) finish() {
	v.out.B = v.json.Buf
	v.out, v.json.Buf = nil, nil
	jsonVisitors.Put(v)
}

func (v *jsonVisitor) spill() {
	v.out.B = v.json.Buf
	spill(v.out)
	v.json.Buf = v.out.B
}

func (v *jsonVisitor) value(value typetree.Value) error {
	v.visited = false
	err := value.Walk(v)
	if !v.visited {
		v.json.Null()
	}
	return err
}

// key writes the name of f, if f is a field of a struct.
func (v *jsonVisitor) key(f *typetree.Field) {
	if n := len(v.keyed); n == 0 {
		v.visited = true
	} else if v.keyed[n-1] {
		v.json.PlainKey(f.Name)
	}
}

func (v *jsonVisitor) number(kind typetree.Kind, bits uint64) {
	switch e := &v.json; {
	case kind == typetree.Float32:
		e.Next()
		e.Buf = v.floats.append(e.Buf, uint32(bits))
	case kind.IsFloat():
		e.Float(kind.Float(bits), 8*kind.Size())
	case kind == typetree.Bool:
		e.Bool(bits != 0)
	case bits < 10:
		e.Next()
		e.Buf = append(e.Buf, '0'+byte(bits))
	case kind.IsSigned():
		e.Int(int64(bits))
	default:
		e.Uint(bits)
	}
}

func (v *jsonVisitor) Scalar(f *typetree.Field, bits uint64) {
	v.key(f)
	v.number(f.Kind, bits)
}

func (v *jsonVisitor) Text(f *typetree.Field, text []byte) {
	v.key(f)
	switch e := &v.json; {
	case len(text) <= pieceSize:
		e.Text(text)
	case utf8.Valid(text):
		v.openString()
		for piece := range textPieces(text) {
			e.Buf = textfmt.AppendJSONEscaped(e.Buf, piece)
			v.spill()
		}
		v.closeString()
	default:
		e.Object().Key("$base64")
		v.openString()
		v.base64(text)
		v.closeString()
		e.EndObject()
	}
	v.spill()
}

// openString starts a string that is too long to hold whole.
func (v *jsonVisitor) openString()  { v.json.Raw(`"`) }
func (v *jsonVisitor) closeString() { v.json.Buf = append(v.json.Buf, '"') }

func (v *jsonVisitor) base64(data []byte) {
	for piece := range slices.Chunk(data, pieceSize) {
		v.json.Buf = base64.StdEncoding.AppendEncode(v.json.Buf, piece)
		v.spill()
	}
}

// IsBytes reports whether JSON holds the field as one base64 string.
func IsBytes(f *typetree.Field) bool {
	return f.Kind == typetree.Array && (f.Elem.Kind == typetree.Uint8 || f.Elem.Kind == typetree.Char)
}

func (v *jsonVisitor) Begin(f *typetree.Field, _ int) bool {
	v.key(f)
	switch {
	case f.Kind == typetree.Struct:
		v.json.Object()
	case IsBytes(f):
		v.openString()
	default:
		v.json.Array()
	}
	v.keyed = append(v.keyed, f.Kind == typetree.Struct)
	return true
}

func (v *jsonVisitor) Scalars(f *typetree.Field, _ int, data []byte) {
	if IsBytes(f) {
		v.base64(data)
		return
	}
	kind := f.Elem.Kind
	size := kind.Size()
	for piece := range slices.Chunk(data, numbersPerPiece*size) {
		for ; len(piece) > 0; piece = piece[size:] {
			v.number(kind, kind.Bits(piece))
		}
		v.spill()
	}
}

func (v *jsonVisitor) End(f *typetree.Field) {
	switch {
	case f.Kind == typetree.Struct:
		v.json.EndObject()
	case IsBytes(f):
		v.closeString()
	default:
		v.json.EndArray()
	}
	v.keyed = v.keyed[:len(v.keyed)-1]
	v.spill()
}
