package dump

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const (
	rowLength = 25
	// largeArray is the size in bytes from which -largebinaryhashonly hashes an array.
	largeArray = 1024
)

var (
	decimalTexts   = sync.OnceValue(func() *byteTexts { return newByteTexts(decimal) })
	characterTexts = sync.OnceValue(func() *byteTexts { return newByteTexts(character) })
)

// textVisitor prints the fields of one object.
type textVisitor struct {
	TextOptions
	out   *parallel.Buffer
	root  *typetree.Field // has no line of its own, if it is a struct
	depth int             // tabs before the next line

	oneLine *typetree.Field // the struct whose scalars are being gathered into parts
	parts   []uint64
	hash    *xxh3.Hasher // of the array that is being hashed in place of printed
	prefix  []byte       // of the rows being printed
	managed managedText

	// element is the field that, if it begins next, is an element of an array.
	element *typetree.Field
}

func (v *textVisitor) indent(index int) []byte {
	if v.Detailed {
		return appendTabs(fmt.Appendf(v.out.B, "%5d: ", index), v.depth)
	}
	return appendTabs(v.out.B, v.depth)
}

// open starts the line of a field, and close ends it.
func (v *textVisitor) open(f *typetree.Field) []byte {
	return append(append(v.indent(f.Index), f.Name...), ' ')
}

func (v *textVisitor) close(line []byte, f *typetree.Field) {
	v.out.B = append(append(append(line, ' ', '('), f.Type...), ')', '\n')
	spill(v.out)
}

func (v *textVisitor) number(dst []byte, kind typetree.Kind, bits uint64) []byte {
	switch {
	case kind == typetree.Char:
		return append(dst, character(byte(bits))...)
	case !kind.IsFloat():
		return appendInteger(dst, kind, bits)
	}
	dst = textfmt.AppendFloat(dst, kind.Float(bits), 8*kind.Size())
	if v.HexFloat && kind == typetree.Float32 {
		dst = fmt.Appendf(dst, "(0x%08x)", bits)
	}
	return dst
}

func (v *textVisitor) Scalar(f *typetree.Field, bits uint64) {
	switch {
	case v.oneLine != nil:
		v.parts = append(v.parts, bits)
	case v.managed.heading:
		v.managed.rid = int64(bits)
	default:
		v.close(v.number(v.open(f), f.Kind, bits), f)
	}
}

func (v *textVisitor) Text(f *typetree.Field, text []byte) {
	if v.managed.heading {
		v.managed.names = append(v.managed.names, textfmt.Safe(string(text)))
		return
	}
	v.out.B = append(v.open(f), '"')
	for piece := range textPieces(text) {
		v.out.B = textfmt.AppendSafeLines(v.out.B, piece)
		spill(v.out)
	}
	v.close(append(v.out.B, '"'), f)
}

func (v *textVisitor) Begin(f *typetree.Field, count int) bool {
	switch {
	case f == v.root && f.Kind == typetree.Struct:
	case v.beginManaged(f):
	case f.Kind == typetree.Array:
		v.beginArray(f, count)
	case isOneLine(f):
		v.oneLine, v.parts = f, v.parts[:0]
	default:
		v.heading(f, f.Name)
	}
	return true
}

// heading prints the line of a compound, and indents what follows.
func (v *textVisitor) heading(f *typetree.Field, name string) {
	if !v.Detailed {
		v.close(append(append(v.indent(0), name...), ' '), f)
		v.depth++
		return
	}
	if v.element != f {
		v.out.B = fmt.Appendf(v.out.B, "%5d: ", f.Index)
	}
	v.out.B = fmt.Appendf(appendTabs(v.out.B, v.depth), "%s  (%s) [size: %d, children: %d]\n",
		name, f.Type, leafSizes(f.Node), len(f.Node.Children))
	spill(v.out)
	v.depth++
}

// isBare is true for TypelessData, which has no line of its own.
func isBare(array *typetree.Field) bool { return array.Node.TypeFlags&typetree.IsArray != 0 }

func (v *textVisitor) beginArray(f *typetree.Field, count int) {
	if !isBare(f) {
		v.heading(f, f.Name)
	}
	line := append(v.indent(f.Elem.Index-1), "size "...)
	v.out.B = append(strconv.AppendInt(line, int64(count), 10), " (int)\n"...)
	if v.LargeBinaryHashOnly && count*f.Elem.Kind.Size() >= largeArray {
		v.hash = xxh3.New()
	}
	v.element = f.Elem
}

func (v *textVisitor) End(f *typetree.Field) {
	switch {
	case v.oneLine == f:
		v.endOneLine(f)
	case v.endManaged(f):
	case f.Kind == typetree.Array:
		v.endArray(f)
	default:
		v.depth--
	}
	// What follows a compound may be the next element of its array.
	v.element = f
}

func (v *textVisitor) endArray(f *typetree.Field) {
	if v.hash != nil {
		v.out.B = fmt.Appendf(v.indent(f.Elem.Index), "%s (%s) #hash: %016x\n", f.Elem.Name, f.Elem.Type, v.hash.Sum64())
		v.hash = nil
	}
	if !f.Elem.Kind.IsScalar() {
		v.out.B = append(v.out.B, '\n')
	}
	if !isBare(f) {
		v.depth--
	}
}

func (v *textVisitor) Scalars(f *typetree.Field, first int, data []byte) {
	if v.hash != nil {
		_, _ = v.hash.Write(data) // cannot fail
		return
	}
	kind, mark := f.Elem.Kind, len(v.out.B)
	v.out.B = append(append(append(append(v.indent(f.Elem.Index), f.Elem.Name...), " ("...), f.Elem.Type...), ") #"...)
	v.prefix = append(v.prefix[:0], v.out.B[mark:]...)
	v.out.B = v.out.B[:mark]
	texts := byteTextsOf(kind)
	for row := range slices.Chunk(data, rowLength*kind.Size()) {
		line := append(strconv.AppendUint(append(v.out.B, v.prefix...), uint64(first), 10), ':')
		if texts != nil {
			v.out.B = append(texts.appendRow(line, row), '\n')
		} else {
			v.out.B = append(v.row(line, kind, row), '\n')
		}
		spill(v.out)
		first += rowLength
	}
}

// byteTextsOf returns nil for a kind that has no table.
func byteTextsOf(kind typetree.Kind) *byteTexts {
	switch kind {
	case typetree.Uint8:
		return decimalTexts()
	case typetree.Char:
		return characterTexts()
	}
	return nil
}

func (v *textVisitor) row(line []byte, kind typetree.Kind, row []byte) []byte {
	for size := kind.Size(); len(row) > 0; row = row[size:] {
		line = v.number(append(line, ' '), kind, kind.Bits(row))
	}
	return line
}

func isOneLine(f *typetree.Field) bool {
	switch f.Type {
	case "Vector2f", "Vector3f", "Vector4f", "ColorRGBA", "int2_storage", "int3_storage", "RectOffset", "GUID":
		return len(f.Fields) > 0 && !slices.ContainsFunc(f.Fields, func(f *typetree.Field) bool { return !f.Kind.IsScalar() })
	}
	return false
}

func (v *textVisitor) endOneLine(f *typetree.Field) {
	v.oneLine = nil
	line, parts := v.open(f), v.parts
	switch {
	case f.Type == "GUID" && len(parts) == 4:
		line = append(line, serialized.GUID{uint32(parts[0]), uint32(parts[1]), uint32(parts[2]), uint32(parts[3])}.String()...)
	case f.Type == "ColorRGBA" && len(f.Fields) == 1 && len(parts) == 1:
		line = fmt.Appendf(line, "(%d %d %d %d)", byte(parts[0]), byte(parts[0]>>8), byte(parts[0]>>16), byte(parts[0]>>24))
	default:
		line = v.tuple(line, f)
	}
	v.close(line, f)
}

func (v *textVisitor) tuple(line []byte, f *typetree.Field) []byte {
	line = append(line, '(')
	for i, bits := range v.parts {
		if i > 0 {
			line = append(line, ' ')
		}
		if f.Type == "RectOffset" {
			line = append(append(line, f.Fields[i].Name...), ' ')
		}
		line = v.number(line, f.Fields[i].Kind, bits)
	}
	return append(line, ')')
}
