package blob

import (
	"reflect"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/blobfmt"
)

// model is the way that one kind of machine lays out Go structs.
type model interface {
	measure(t reflect.Type) (size, align int)
	offset(t reflect.Type, field *gotype.Field) int
}

type nativeModel struct{}

func (nativeModel) measure(t reflect.Type) (size, align int) { return int(t.Size()), t.Align() }

func (nativeModel) offset(_ reflect.Type, field *gotype.Field) int { return int(field.Offset) }

// wideModel is the layout on 64-bit machines, which all blobs use. On 32-bit
// ones Go aligns eight-byte numbers to four.
type wideModel struct{}

func (m wideModel) measure(t reflect.Type) (size, align int) {
	switch t.Kind() {
	case reflect.Array:
		size, align = m.measure(t.Elem())
		return size * t.Len(), align
	case reflect.Struct:
		_, size, align = m.place(t)
		return size, align
	}
	return int(t.Size()), min(int(t.Size()), 8)
}

func (m wideModel) offset(t reflect.Type, field *gotype.Field) (offset int) {
	for _, i := range field.Index {
		offsets, _, _ := m.place(t)
		offset, t = offset+offsets[i], t.Field(i).Type
	}
	return offset
}

func (m wideModel) place(t reflect.Type) (offsets []int, size, align int) {
	align = 1
	for field := range t.Fields() {
		fieldSize, fieldAlign := m.measure(field.Type)
		offsets = append(offsets, blobfmt.AlignUp(size, fieldAlign))
		size, align = offsets[len(offsets)-1]+fieldSize, max(align, fieldAlign)
	}
	if size > 0 && offsets[len(offsets)-1] == size {
		size++ // Go keeps the address of an empty last field inside the struct
	}
	return offsets, blobfmt.AlignUp(size, align), align
}
