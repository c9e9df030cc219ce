package pack

import (
	"math"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// largeInts holds the 64-bit integers of an object or a file that a double would
// round. It is a [typetree.Visitor] that gathers them.
type largeInts struct {
	signed   jsonedit.LargeInts[int64]
	unsigned jsonedit.LargeInts[uint64]
	bits     map[uint64]bool
}

func newLargeInts() *largeInts { return &largeInts{bits: map[uint64]bool{}} }

func largeIntsOfObject(value typetree.Value) *largeInts {
	l := newLargeInts()
	_ = value.Walk(l) // what comes before any damage is enough
	return l
}

// largeIntsOfFile also takes the IDs of the file's objects, and of the files that it points into.
func largeIntsOfFile(file *assets.File) *largeInts {
	l := newLargeInts()
	for o := range file.Objects() {
		l.signed.Add(o.ID)
		_ = o.Value().Walk(l) // as above
	}
	for i := range file.Tables.Externals {
		if external, err := file.External(int32(i + 1)); err == nil {
			for o := range external.Objects() {
				l.signed.Add(o.ID)
			}
		}
	}
	return l
}

func (l *largeInts) Scalar(f *typetree.Field, bits uint64) {
	switch f.Kind {
	case typetree.Int64:
		l.signed.Add(int64(bits))
	case typetree.Uint64:
		l.unsigned.Add(bits)
	default:
		return
	}
	if bits > math.MaxUint32 {
		l.bits[bits] = true
	}
}

func (l *largeInts) Scalars(f *typetree.Field, _ int, data []byte) {
	for kind := f.Elem.Kind; kind.Size() == 8 && len(data) > 0; data = data[8:] {
		l.Scalar(f.Elem, kind.Bits(data))
	}
}

func (*largeInts) Text(*typetree.Field, []byte)    {}
func (*largeInts) Begin(*typetree.Field, int) bool { return true }
func (*largeInts) End(*typetree.Field)             {}

func (l *largeInts) restore(kind typetree.Kind, v jsonedit.Value) (bits uint64, found bool, err error) {
	if kind == typetree.Uint64 {
		return l.unsigned.Restore(v)
	}
	n, found, err := l.signed.Restore(v)
	return uint64(n), found, err
}

// unrounder finds the integers that a record meant, where a tool may have rounded
// them. Its parts are worked out on first use, which for most records is never.
type unrounder struct {
	hasExact func() bool // some large number of the record did not pass through a double
	object   func() *largeInts
	file     func() *largeInts
}

// bits returns a 64-bit integer. It prefers the base's value in the same place, then
// one elsewhere in the object, as in a list that was sorted, then one in the file.
func (u *unrounder) bits(kind typetree.Kind, v jsonedit.Value, base typetree.Value) (uint64, error) {
	literal, literalErr := integerOver(kind, v, 0)
	was, _ := base.Bits()
	if !v.MayBeRounded() || literalErr == nil && (literal == was || u.hasExact() && u.object().bits[literal]) {
		return literal, literalErr
	}
	if kept, err := integerOver(kind, v, was); err == nil && kept == was {
		return was, nil
	}
	for _, known := range []func() *largeInts{u.object, u.file} {
		if u.hasExact() && literalErr == nil && known().bits[literal] {
			break
		}
		if bits, found, err := known().restore(kind, v); found || err != nil {
			return bits, err
		}
	}
	return literal, literalErr
}

func integerOver(kind typetree.Kind, v jsonedit.Value, was uint64) (uint64, error) {
	if kind.IsSigned() {
		n, err := v.IntOver(8*kind.Size(), int64(was))
		return uint64(n), err
	}
	return v.UintOver(8*kind.Size(), was)
}
