package typetree

import (
	"reflect"
	"unsafe"
)

// address is a place in a Go value, and holds all of this package's unsafe
// code. Each method is sound only if the place has the type that it implies,
// which the offsets and sizes taken from package reflect guarantee. No offset
// or size in memory ever comes from a file.
type address struct{ p unsafe.Pointer }

// addressOf returns the place of an addressable value.
func addressOf(v reflect.Value) address { return address{v.Addr().UnsafePointer()} }

func (a address) add(offset uintptr) address { return address{unsafe.Add(a.p, offset)} }

// inside reports whether a lies in the size bytes that start at outer.
func (a address) inside(outer address, size uintptr) bool {
	return uintptr(a.p)-uintptr(outer.p) < size
}

// bytes exposes memory that holds no pointers.
func (a address) bytes(n int) []byte { return unsafe.Slice((*byte)(a.p), n) }

func (a address) value(t reflect.Type) reflect.Value { return a.pointer(t).Elem() }

func (a address) pointer(t reflect.Type) reflect.Value { return reflect.NewAt(t, a.p) }

// variable returns the place as a variable of type T.
func variable[T any](a address) *T { return (*T)(a.p) }

// sliceHeader is the layout of every slice.
type sliceHeader struct {
	elements address
	len, cap int
}

// slab hands out pieces of larger allocations, for data without pointers. Each
// allocation is no larger than all before it, so a piece that outlives the
// others keeps little memory alive.
type slab struct {
	block      address
	next, size int // in block
	allocated  int
}

const largestSlab = 32 << 10

// take returns n zero bytes, n > 0, aligned for any type.
func (s *slab) take(n int) address {
	n = (n + 7) &^ 7
	if n > s.size-s.next {
		return s.grow(n)
	}
	s.next += n
	return s.block.add(uintptr(s.next - n))
}

func (s *slab) grow(n int) address {
	size := n
	if n <= largestSlab/8 {
		size = max(n, s.allocated)
	}
	block := address{unsafe.Pointer(&make([]uint64, size/8)[0])}
	if size > n {
		s.block, s.next, s.size = block, n, size
	}
	s.allocated = min(s.allocated+min(size, largestSlab), largestSlab)
	return block
}

// text returns a string with a copy of b.
func (s *slab) text(b []byte) string {
	if len(b) == 0 {
		return ""
	}
	piece := s.take(len(b))
	copy(piece.bytes(len(b)), b)
	return unsafe.String((*byte)(piece.p), len(b))
}
