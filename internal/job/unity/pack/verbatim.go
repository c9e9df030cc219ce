package pack

import (
	"bytes"
	"math"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// verbatim finds the records that are as they were dumped, which are nearly all. It
// encodes without looking at the base and without allocating, and gives up on whatever
// needs more: a field that is missing or out of order, a managed reference, an error.
// The [encoder] decides about those.
type verbatim struct{ out cursor.Writer }

// spells reports whether data gives exactly the stored bytes.
func (e *verbatim) spells(plan *typetree.Plan, data jsonedit.Value, stored []byte, bigEndian bool) bool {
	e.out = cursor.Writer{BigEndian: bigEndian, Data: e.out.Data[:0]}
	return e.value(plan.Root, data) && bytes.Equal(e.out.Data, stored)
}

func (e *verbatim) value(f *typetree.Field, v jsonedit.Value) (ok bool) {
	switch {
	case f.Role != typetree.Ordinary:
	case f.Kind.IsScalar():
		var bits uint64
		bits, ok = verbatimBits(f.Kind, v)
		e.out.Uint(bits, f.Kind.Size())
	case f.Kind == typetree.Struct:
		ok = e.structure(f, v)
	case f.Kind == typetree.String || dump.IsBytes(f):
		ok = v.Kind() == jsonedit.String && v.BytesSize() <= limits.LoadedObject && appendCounted(&e.out, f, v) == nil
	default:
		ok = e.array(f, v)
	}
	if f.Aligned {
		e.out.Align(4)
	}
	return ok
}

func (e *verbatim) structure(f *typetree.Field, v jsonedit.Value) bool {
	if v.Kind() != jsonedit.Object || v.Len() != len(f.Fields) {
		return false
	}
	fields := v.InOrder()
	for _, child := range f.Fields {
		if member := fields.Next(child.Name); !member.Exists() || !e.value(child, member) {
			return false
		}
	}
	return true
}

func (e *verbatim) array(f *typetree.Field, v jsonedit.Value) bool {
	e.out.I32(int32(v.Len()))
	for _, item := range v.Elements() {
		if !e.value(f.Elem, item) {
			return false
		}
	}
	return v.Kind() == jsonedit.Array
}

func verbatimBits(kind typetree.Kind, v jsonedit.Value) (bits uint64, ok bool) {
	switch {
	case kind.IsSigned():
		n, err := v.Int(8 * kind.Size())
		return uint64(n), err == nil
	case kind.IsFloat():
		number, err := v.Float(8 * kind.Size())
		return bitsOfFloat(kind, number), err == nil
	case kind == typetree.Bool:
		if truth, err := v.Bool(); !truth {
			return 0, err == nil
		}
		return 1, true
	}
	bits, err := v.Uint(8 * kind.Size())
	return bits, err == nil
}

func bitsOfFloat(kind typetree.Kind, number float64) uint64 {
	if kind == typetree.Float32 {
		return uint64(math.Float32bits(float32(number)))
	}
	return math.Float64bits(number)
}
