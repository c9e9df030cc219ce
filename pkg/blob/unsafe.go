package blob

import (
	"reflect"
	"unsafe"
)

// This file holds all of the package's casts.

// address points at a source value of a type that its plan knows.
type address struct{ p unsafe.Pointer }

// addressOf takes a pointer, slice or map, and returns what it refers to.
func addressOf(v reflect.Value) address { return address{v.UnsafePointer()} }

func (a address) isNil() bool                 { return a.p == nil }
func (a address) plus(offset uintptr) address { return address{unsafe.Add(a.p, offset)} }
func (a address) bytes(n int) []byte          { return unsafe.Slice((*byte)(a.p), n) }
func (a address) pointer() address            { return address{*(*unsafe.Pointer)(a.p)} }

func (a address) value(t reflect.Type) reflect.Value { return reflect.NewAt(t, a.p).Elem() }

func (a address) text() []byte {
	s := *(*string)(a.p)
	return unsafe.Slice(unsafe.StringData(s), len(s))
}

func (a address) slice() (first address, count int) {
	s := *(*[]struct{})(a.p)
	return address{unsafe.Pointer(unsafe.SliceData(s))}, len(s)
}

// misalignment returns how far the start of data lies past a multiple of align.
func misalignment(data []byte, align int) int {
	return int(uintptr(unsafe.Pointer(unsafe.SliceData(data))) % uintptr(align))
}

// cast returns the bytes at the start of data as a View. The caller has checked
// their size and alignment, and that View holds no Go pointer.
func cast[View any](data []byte) *View { return (*View)(unsafe.Pointer(unsafe.SliceData(data))) }
