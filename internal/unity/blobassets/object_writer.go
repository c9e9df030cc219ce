package blobassets

import (
	"cmp"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// sharedStructSize is the size from which a struct field goes behind a pointer.
// Most of a particle system is inline curves and gradients that repeat.
const sharedStructSize = 32

// longestName keeps a long text from being copied in case it is the name of a managed type.
const longestName = 1 << 20

// objectWriter is the visitor that turns an object's values into blocks.
type objectWriter struct {
	*blobfmt.Builder
	schema       *blobfmt.Schema
	shareStructs bool
	byteType     *blobfmt.Type
	anyType      *blobfmt.Type
	layouts      map[*typetree.Node]*blobfmt.Type // of objects and managed references

	frames  []frame
	names   [3][]byte // the last strings, which ahead of managed data name its type
	managed []managedUse
}

type managedUse struct {
	name typetree.ManagedType
	tree *typetree.Node
}

// frame is a struct or a block that is being filled.
type frame struct {
	draft []byte
	t     *blobfmt.Type // the struct, or the type of the block's values
	next  int

	// The rest is for blocks.
	link     []byte // where its reference goes; nil for an inline struct
	linkKind blobfmt.Kind
	count    int
}

func newObjectWriter(mode blobfmt.Mode) *objectWriter {
	schema := &blobfmt.Schema{}
	return &objectWriter{
		Builder: blobfmt.NewBuilder(schema, mode), schema: schema, shareStructs: mode == blobfmt.Reduce,
		byteType: schema.Of(blobfmt.Uint8, nil), anyType: schema.Of(blobfmt.Any, nil),
		layouts: map[*typetree.Node]*blobfmt.Type{},
	}
}

// write stores an object and returns the Any that leads to it.
func (w *objectWriter) write(value typetree.Value) (cell, error) {
	var root [8]byte
	w.frames, w.managed = append(w.frames[:0], frame{draft: root[:], t: w.anyType, link: root[:]}), w.managed[:0]
	err := value.Walk(w)
	return cell{uint64(blobfmt.RefIn(root[:])), w.layout(value.Layout()).Index()}, cmp.Or(w.Err(), err)
}

func (w *objectWriter) layout(f *typetree.Field) *blobfmt.Type {
	if w.layouts[f.Node] == nil {
		w.layouts[f.Node] = w.typeOf(f)
	}
	return w.layouts[f.Node]
}

func (w *objectWriter) typeOf(f *typetree.Field) *blobfmt.Type {
	switch f.Kind {
	case typetree.Array:
		return w.schema.Of(blobfmt.Slice, w.typeOf(f.Elem))
	case typetree.Struct:
		return w.structOf(f)
	}
	return w.schema.Of(blobfmt.Kind(f.Kind), nil) // strings and scalars are numbered alike
}

func (w *objectWriter) structOf(f *typetree.Field) *blobfmt.Type {
	fields := make([]blobfmt.Field, len(f.Fields), len(f.Fields)+1)
	for i, field := range f.Fields {
		t := w.typeOf(field)
		if w.shareStructs && t.Size >= sharedStructSize {
			t = w.schema.Of(blobfmt.Pointer, t)
		}
		fields[i] = blobfmt.Field{Name: field.Name, Type: t}
	}
	if f.Role == typetree.ManagedEntry {
		fields = append(fields, blobfmt.Field{Name: "data", Type: w.anyType})
	}
	return w.schema.StructOf(f.Type, fields...)
}

// place returns where the next value goes, opening a block if that is behind a
// pointer. The draft is nil once the blob is too large.
func (w *objectWriter) place(f *typetree.Field) ([]byte, *blobfmt.Type) {
	if w.Err() != nil {
		return nil, nil
	}
	top := &w.frames[len(w.frames)-1]
	t, offset := top.t, top.next*top.t.Size
	if top.link == nil {
		t, offset = top.t.Fields[top.next].Type, top.t.Fields[top.next].Offset
	}
	top.next++
	draft, target := top.draft[offset:], t.Elem
	switch {
	case t.Kind == blobfmt.Any:
		target = w.layout(f)
		if len(w.frames) > 1 {
			name := typetree.ManagedType{Class: string(w.names[0]), Namespace: string(w.names[1]), Assembly: string(w.names[2])}
			w.managed = append(w.managed, managedUse{name, f.Node})
		}
	case t.Kind != blobfmt.Pointer:
		return draft, t
	}
	w.openBlock(draft, t.Kind, target, 1)
	return w.place(f)
}

func (w *objectWriter) openBlock(link []byte, linkKind blobfmt.Kind, t *blobfmt.Type, count int) {
	if draft, ok := w.Builder.Begin(t, count); ok {
		w.frames = append(w.frames, frame{draft: draft, t: t, link: link, linkKind: linkKind, count: count})
	}
}

// close ends the top frame.
func (w *objectWriter) close() {
	top := w.frames[len(w.frames)-1]
	w.frames = w.frames[:len(w.frames)-1]
	switch top.linkKind {
	case blobfmt.Slice:
		blobfmt.SetSlice(top.link, w.Builder.End(top.t, top.count), top.count)
	case blobfmt.Pointer:
		blobfmt.SetPointer(top.link, w.Builder.End(top.t, 1))
	case blobfmt.Any:
		blobfmt.SetSlice(top.link, w.Builder.End(top.t, 1), top.t.Index())
	}
}

// placed follows each value, and ends the block that place opened for it alone.
func (w *objectWriter) placed() {
	if kind := w.frames[len(w.frames)-1].linkKind; kind == blobfmt.Pointer || kind == blobfmt.Any {
		w.close()
	}
}

func (w *objectWriter) Scalar(f *typetree.Field, bits uint64) {
	if draft, t := w.place(f); draft != nil {
		if t.Kind == blobfmt.Bool {
			bits = min(bits, 1)
		}
		blobfmt.SetScalar(draft, bits, t.Size)
		w.placed()
	}
}

func (w *objectWriter) Text(f *typetree.Field, text []byte) {
	if draft, _ := w.place(f); draft != nil {
		blobfmt.SetSlice(draft, w.Put(w.byteType, len(text), text), len(text))
		w.names = [3][]byte{w.names[1], w.names[2], append(w.names[0][:0], text[:min(len(text), longestName)]...)}
		w.placed()
	}
}

func (w *objectWriter) Begin(f *typetree.Field, count int) bool {
	switch draft, t := w.place(f); {
	case draft == nil:
	case t.Kind == blobfmt.Slice:
		w.openBlock(draft, t.Kind, t.Elem, count)
	default:
		w.frames = append(w.frames, frame{draft: draft, t: t})
	}
	return w.Err() == nil
}

func (w *objectWriter) Scalars(_ *typetree.Field, first int, data []byte) {
	top := &w.frames[len(w.frames)-1]
	if len(top.draft) == 0 {
		return // they are only measured
	}
	values := top.draft[first*top.t.Size:][:len(data)]
	copy(values, data)
	if blobfmt.HostIsBigEndian() {
		cursor.SwapEach(values, top.t.Size)
	}
	if top.t.Kind == blobfmt.Bool {
		for i, b := range values {
			values[i] = min(b, 1)
		}
	}
}

func (w *objectWriter) End(*typetree.Field) {
	if w.Err() == nil {
		w.close()
		w.placed()
	}
}
