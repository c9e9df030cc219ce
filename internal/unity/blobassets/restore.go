package blobassets

import (
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// restorer gives a packed object its Unity bytes again. The plan says where
// padding goes, and the blob's types say what lies behind a pointer.
type restorer struct {
	*expander
	plan    *typetree.Plan
	managed int // managed references around the current value
}

func (r restorer) value(f *typetree.Field, v blobfmt.Value) {
	switch v = direct(v); {
	case !r.spend(v, valueCost):
	case !describes(f, v.Type):
		r.fail(v, "field %s is %s in its type tree, but %s in the blob", f.Name, f.Kind, v.Type)
	case f.Kind == typetree.Struct:
		r.structure(f, v)
	case f.Role == typetree.TerminatedList:
		r.terminatedList(f, v)
	case f.Kind.IsScalar():
		r.scalar(v)
	default:
		r.sequence(v, func(element blobfmt.Value) { r.value(f.Elem, element) })
	}
	r.pad(f)
}

func (r restorer) pad(f *typetree.Field) {
	if f.Aligned {
		r.Align(4)
	}
}

// describes reports whether the field and the type agree in kind and in number of parts.
func describes(f *typetree.Field, t *blobfmt.Type) bool {
	switch {
	case f.Role == typetree.ManagedEntry:
		return t.Kind == blobfmt.Struct && len(t.Fields) == len(f.Fields)+1
	case f.Kind == typetree.Struct:
		return t.Kind == blobfmt.Struct && len(t.Fields) == len(f.Fields)
	case f.Kind == typetree.Array:
		return t.Kind == blobfmt.Slice && (!t.Elem.Kind.IsScalar() || describes(f.Elem, t.Elem))
	}
	return t.Kind == blobfmt.Kind(f.Kind)
}

func (r restorer) structure(f *typetree.Field, v blobfmt.Value) {
	last := len(f.Fields) - 1
	for i, field := range f.Fields {
		r.value(field, v.Field(i))
		if r.err != nil {
			return
		}
	}
	if f.Role != typetree.ManagedEntry {
		return
	}
	data, err := r.plan.Managed(managedType(v.Field(last)))
	r.managed++
	switch {
	case err != nil:
		r.fail(v, "%w", err)
	case r.managed > limits.Depth:
		r.fail(v, "managed references are nested more than %d deep", limits.Depth)
	case data != nil:
		r.value(data, v.Field(last+1))
	}
}

// managedType reads the three names of a struct that has been checked against its field.
func managedType(v blobfmt.Value) typetree.ManagedType {
	name := func(i int) string { return string(direct(direct(v).Field(i)).Bytes()) }
	return typetree.ManagedType{Class: name(0), Namespace: name(1), Assembly: name(2)}
}

// direct follows v if it is a pointer to something.
func direct(v blobfmt.Value) blobfmt.Value {
	if v.Type.Kind == blobfmt.Pointer || v.Type.Kind == blobfmt.Any {
		if target, ok := v.Target(); ok {
			return target
		}
	}
	return v
}

func (r restorer) terminatedList(f *typetree.Field, v blobfmt.Value) {
	for i := 0; i < v.Len() && r.err == nil; i++ {
		r.value(f.Elem, v.Index(i))
	}
	end, names := typetree.Terminus(), f.Elem.Fields[len(f.Elem.Fields)-1]
	for i, name := range []string{end.Class, end.Namespace, end.Assembly} {
		r.spend(v, int64(4+len(name)))
		r.U32(uint32(len(name)))
		r.Bytes([]byte(name))
		r.pad(names.Fields[i])
	}
	r.pad(names)
}
