package dump

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// jsonFormat writes one record a line; see docs/binary2text.md.
type jsonFormat struct {
	withoutData bool
}

func openRecord(dst []byte, kind string, f *assets.File) []byte {
	dst = append(append(append(dst, `{"kind":"`...), kind...), `","input":`...)
	dst = append(textfmt.AppendJSONString(dst, f.Input), `,"file":`...)
	return textfmt.AppendJSONString(dst, f.Name)
}

func (jsonFormat) file(out *parallel.Buffer, f *assets.File, _ bool) {
	b := fmt.Appendf(openRecord(out.B, "file", f), `,"format":%d,"unityVersion":`, f.Format)
	b = textfmt.AppendJSONString(b, f.UnityVersion)
	b = fmt.Appendf(b, `,"platform":%d,"bigEndian":%t,"typeTrees":%t,"externals":[`, f.Platform, f.BigEndian, f.TypeTrees)
	for i, e := range f.Tables.Externals {
		if i > 0 {
			b = append(b, ',')
		}
		b = textfmt.AppendJSONString(append(b, `{"path":`...), e.Path)
		b = fmt.Appendf(b, `,"guid":"%s","type":%d}`, e.GUID, e.Type)
	}
	b = append(b, "]}\n"...)
	out.B = b
}

func (j jsonFormat) object(out *parallel.Buffer, o *assets.Object) error {
	b := strconv.AppendInt(append(openRecord(out.B, "object", o.File), `,"id":`...), o.ID, 10)
	b = strconv.AppendInt(append(b, `,"class":`...), int64(o.Class), 10)
	b = textfmt.AppendJSONString(append(b, `,"type":`...), o.TypeName())
	b = textfmt.AppendJSONString(append(b, `,"name":`...), o.Name())
	out.B = strconv.AppendInt(append(b, `,"size":`...), o.Size, 10)
	var err error
	if !j.withoutData {
		if origin := o.TreeOrigin(); origin.Guessed {
			out.B = textfmt.AppendJSONString(append(out.B, `,"guessedFrom":`...), origin.Source)
		}
		out.B = append(out.B, `,"data":`...)
		if err = WriteJSON(out, o.Value()); err != nil {
			appendJSONError(out, o, err)
		}
	}
	out.B = append(out.B, '}', '\n')
	return err
}

func appendJSONError(out *parallel.Buffer, o *assets.Object, err error) {
	out.B = textfmt.AppendJSONString(append(out.B, `,"error":`...), cursor.Cause(err).Error())
	if rest := unreadBytes(o, err); rest.size > 0 {
		out.B = fmt.Appendf(out.B, `,"unread":{"offset":%d,"size":%d,"start":"%x"}`, rest.offset, rest.size, rest.start)
	}
}

// WriteJSON writes a value as the data of a record: null if it holds an error,
// and after damage as much as was decoded, still well-formed.
func WriteJSON(out *parallel.Buffer, value typetree.Value) error {
	v := jsonVisitors.Get().(*jsonVisitor)
	v.out, v.fresh = out, true
	err := value.Walk(v)
	if v.fresh {
		out.B = append(out.B, "null"...)
	}
	v.out = nil
	jsonVisitors.Put(v)
	return err
}

// A scene has many tiny objects, for which allocating a visitor would show.
var jsonVisitors = sync.Pool{New: func() any { return new(jsonVisitor) }}

type jsonVisitor struct {
	out   *parallel.Buffer
	keyed []bool // for each open compound, whether it is a struct
	fresh bool   // nothing has been written in the innermost one

	floats floatTexts
}

// open returns the output with what precedes the value of f.
func (v *jsonVisitor) open(f *typetree.Field) []byte {
	b := v.out.B
	if !v.fresh {
		b = append(b, ',')
	}
	v.fresh = false
	if n := len(v.keyed); n > 0 && v.keyed[n-1] {
		b = append(append(append(b, '"'), f.Name...), '"', ':')
	}
	return b
}

func (v *jsonVisitor) appendNumber(dst []byte, kind typetree.Kind, bits uint64) []byte {
	switch {
	case kind == typetree.Float32:
		return v.floats.append(dst, uint32(bits))
	case kind.IsFloat():
		return textfmt.AppendJSONFloat(dst, kind.Float(bits), 8*kind.Size())
	case kind == typetree.Bool:
		return strconv.AppendBool(dst, bits != 0)
	}
	return appendInteger(dst, kind, bits)
}

func (v *jsonVisitor) Scalar(f *typetree.Field, bits uint64) {
	v.out.B = v.appendNumber(v.open(f), f.Kind, bits)
}

func (v *jsonVisitor) Text(f *typetree.Field, text []byte) {
	v.out.B = v.open(f)
	switch {
	case len(text) <= pieceSize:
		v.out.B = textfmt.AppendJSONText(v.out.B, text)
	case utf8.Valid(text):
		v.out.B = append(v.out.B, '"')
		for piece := range textPieces(text) {
			v.out.B = textfmt.AppendJSONEscaped(v.out.B, piece)
			spill(v.out)
		}
		v.out.B = append(v.out.B, '"')
	default:
		v.out.B = append(v.out.B, `{"$base64":"`...)
		v.base64(text)
		v.out.B = append(v.out.B, `"}`...)
	}
	spill(v.out)
}

func (v *jsonVisitor) base64(data []byte) {
	for piece := range slices.Chunk(data, pieceSize) {
		v.out.B = base64.StdEncoding.AppendEncode(v.out.B, piece)
		spill(v.out)
	}
}

// IsBytes reports whether JSON holds the field as one base64 string.
func IsBytes(f *typetree.Field) bool {
	return f.Kind == typetree.Array && (f.Elem.Kind == typetree.Uint8 || f.Elem.Kind == typetree.Char)
}

func brackets(f *typetree.Field) string {
	switch {
	case f.Kind == typetree.Struct:
		return "{}"
	case IsBytes(f):
		return `""`
	}
	return "[]"
}

func (v *jsonVisitor) Begin(f *typetree.Field, _ int) bool {
	v.out.B = append(v.open(f), brackets(f)[0])
	v.keyed, v.fresh = append(v.keyed, f.Kind == typetree.Struct), true
	return true
}

func (v *jsonVisitor) Scalars(f *typetree.Field, _ int, data []byte) {
	if IsBytes(f) {
		v.base64(data)
		return
	}
	kind := f.Elem.Kind
	for size := kind.Size(); len(data) > 0; data = data[size:] {
		v.out.B = v.appendNumber(v.open(f.Elem), kind, kind.Bits(data))
		spill(v.out)
	}
}

func (v *jsonVisitor) End(f *typetree.Field) {
	v.out.B = append(v.out.B, brackets(f)[1])
	v.keyed, v.fresh = v.keyed[:len(v.keyed)-1], false
	spill(v.out)
}
