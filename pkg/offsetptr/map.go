package offsetptr

import (
	"iter"
	"slices"
	"sort"
)

// Integer is a type that can be the key of a [Map].
type Integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Map is a read-only map with integer keys. A lookup is a binary search.
type Map[K Integer, V any] struct {
	keys   Slice[K]
	values Slice[V]
}

// Len returns the number of entries.
func (m *Map[K, V]) Len() int { return m.keys.Len() }

// Get returns the value for key, or nil if there is none.
func (m *Map[K, V]) Get(key K) *V {
	i, found := slices.BinarySearch(m.keys.Get(), key)
	if !found {
		return nil
	}
	return m.values.At(i)
}

// All yields the entries in ascending order of key.
func (m *Map[K, V]) All() iter.Seq2[K, *V] {
	return func(yield func(K, *V) bool) {
		for i, key := range m.keys.Get() {
			if !yield(key, m.values.At(i)) {
				return
			}
		}
	}
}

// StringMap is a read-only map with string keys. A lookup is a binary search.
type StringMap[V any] struct {
	keys   Slice[String]
	values Slice[V]
}

// Len returns the number of entries.
func (m *StringMap[V]) Len() int { return m.keys.Len() }

// Get returns the value for key, or nil if there is none.
func (m *StringMap[V]) Get(key string) *V {
	keys := m.keys.Get()
	i := sort.Search(len(keys), func(i int) bool { return keys[i].String() >= key })
	if i == len(keys) || keys[i].String() != key {
		return nil
	}
	return m.values.At(i)
}

// All yields the entries in ascending order of key.
func (m *StringMap[V]) All() iter.Seq2[string, *V] {
	return func(yield func(string, *V) bool) {
		for i, key := range m.keys.All() {
			if !yield(key.String(), m.values.At(i)) {
				return
			}
		}
	}
}
