package typetree

import (
	"reflect"

	"github.com/assetlens/assetlens/internal/base/gotype"
)

// The defaults of a program give each field that the data will not fill the
// value that it has in a new variable. As with constructors, the Reset of an
// inner struct runs before that of the struct around it.

func (b *binder) initialize(at place, run func(address)) {
	b.defaults = append(b.defaults, initializer{at.to, run})
}

func (b *binder) reset(at place) {
	if has[resetter](at.of.Go) {
		b.initialize(at, func(a address) { a.pointer(at.of.Go).Interface().(resetter).Reset() })
	}
}

// absent gives a field its default.
func (b *binder) absent(at place) {
	b.clear(at)
	b.reset(at)
}

// clear gives a field its default, without calling its own Reset.
func (b *binder) clear(at place) {
	switch t := at.of; {
	case t.Transfers:
		b.clearUnlisted(at)
	case t.Kind == reflect.Struct && pointerTarget(t.Go) == nil:
		for _, f := range t.Fields {
			b.absent(at.part(f.Type, f.Offset, ""))
		}
	case t.Kind == reflect.Array:
		b.absentElements(at, 0)
	default:
		b.zero(at.to, t.Go)
	}
}

// clearUnlisted clears every field that is not skipped, as there is no telling
// which of them a Transfer method fills.
func (b *binder) clearUnlisted(at place) {
	for f := range at.of.Go.Fields() {
		if gotype.IsSkipped(f) {
			continue
		}
		known, err := learn(f.Type)
		if err != nil || !f.IsExported() && !f.Anonymous {
			b.zero(at.to+f.Offset, f.Type)
		}
		if err == nil {
			b.absent(at.part(known.shape.of, f.Offset, ""))
		}
	}
}

// absentElements gives their defaults to the elements of an array, from first on.
func (b *binder) absentElements(at place, first int) {
	var element binder
	element.absent(place{of: at.of.Elem})
	count, stride := at.of.Go.Len(), at.of.Elem.Go.Size()
	if first >= count {
		return
	}
	b.initialize(at, func(a address) {
		for i := first; i < count; i++ {
			for _, d := range element.defaults {
				d.run(a.add(uintptr(i)*stride + d.to))
			}
		}
	})
}

func (b *binder) zero(to uintptr, t reflect.Type) {
	run := func(a address) { a.value(t).SetZero() }
	switch size := int(t.Size()); {
	case !holdsPointers(t):
		run = func(a address) { clear(a.bytes(size)) }
	case t.Kind() == reflect.String:
		run = func(a address) { *variable[string](a) = "" }
	case t.Kind() == reflect.Slice:
		run = func(a address) { *variable[sliceHeader](a) = sliceHeader{} }
	}
	b.initialize(place{to: to}, run)
}

func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return holdsPointers(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if holdsPointers(f.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}

// holdsHidden reports whether a value has state that reading would leave as it was.
func holdsHidden(t *gotype.Type) bool {
	if t.Kind == reflect.Array {
		return holdsHidden(t.Elem)
	}
	for _, f := range t.Fields {
		if holdsHidden(f.Type) {
			return true
		}
	}
	return t.Hidden && pointerTarget(t.Go) == nil
}
