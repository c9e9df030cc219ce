package offsetptr

import "iter"

// noCopy makes go vet treat whatever holds it as a lock. It must come first in
// a struct: a last field without size is padded.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

// Ptr is a four-byte pointer to a T.
type Ptr[T any] struct {
	_ noCopy
	// The distance plus one. Zero is nil, and a struct's first field can still
	// point at the struct itself.
	biased int32
}

// IsNil reports whether there is no target.
func (p *Ptr[T]) IsNil() bool { return p.biased == 0 }

// Slice is an eight-byte reference to consecutive values of type T.
type Slice[T any] struct {
	_      noCopy
	offset int32
	count  uint32
}

// Len returns the number of elements.
func (s *Slice[T]) Len() int { return int(s.count) }

// All yields each index with a pointer to its element. In nested hot loops
// prefer [Slice.Get], since the compiler inlines only the outer iterator.
func (s *Slice[T]) All() iter.Seq2[int, *T] {
	return func(yield func(int, *T) bool) {
		elements := s.Get()
		for i := range elements {
			if !yield(i, &elements[i]) {
				return
			}
		}
	}
}

// String is an eight-byte reference to text.
type String struct {
	_      noCopy
	offset int32
	count  uint32
}

// Len returns the length in bytes.
func (s *String) Len() int { return int(s.count) }
