package offsetptr

import "unsafe"

// This file holds all of the package's address arithmetic. It relies on each
// value lying in a validated blob, in the same allocation as its target.

// Get returns the target, or nil.
func (p *Ptr[T]) Get() *T {
	if p.biased == 0 {
		return nil
	}
	return (*T)(unsafe.Add(unsafe.Pointer(p), int(p.biased)-1))
}

// At returns the element at index i. It panics if there is none.
func (s *Slice[T]) At(i int) *T {
	if uint(i) >= uint(s.count) {
		panic("offsetptr: index out of range")
	}
	var element *T
	return (*T)(unsafe.Add(unsafe.Pointer(s), int(s.offset)+i*int(unsafe.Sizeof(*element))))
}

// Get returns the elements in place, as an ordinary slice that must not be
// written to. If they hold offset pointers, range over the indices alone.
func (s *Slice[T]) Get() []T {
	// unsafe.Slice would repeat, on every call, checks that validation made once.
	header := struct {
		data     unsafe.Pointer
		len, cap int
	}{unsafe.Add(unsafe.Pointer(s), s.offset), int(s.count), int(s.count)}
	return *(*[]T)(unsafe.Pointer(&header))
}

// String returns the text without copying it. Use strings.Clone to keep it
// after a mapped blob is closed.
func (s *String) String() string {
	header := struct {
		data unsafe.Pointer
		len  int
	}{unsafe.Add(unsafe.Pointer(s), s.offset), int(s.count)}
	return *(*string)(unsafe.Pointer(&header))
}
