// Package diff compares two values by field path and renders what differs.
//
// A format describes its data with the constructors of [Value], ranges over
// [Compare], and hands the changes to a [Style] to print them.
package diff

import (
	"io"
	"math/bits"

	"github.com/zeebo/xxh3"
)

type kind uint8

const (
	absent kind = iota
	null
	boolean
	signed
	unsigned
	single
	double
	text
	binary
	reference
	structure
	keyed
	list
)

// Value is one side of a comparison. The zero Value means that there is none.
type Value struct {
	kind    kind
	bits    uint64            // a scalar; the hash of bytes or of a reference's identity
	size    int64             // bytes or list elements
	text    string            // a text, or a reference's label
	data    []byte            // nil for a digest
	section *io.SectionReader // in place of data
	members []Member
	at      func(int) Value
}

// Member is a named part of a struct or a map.
type Member struct {
	Name  string
	Value Value
}

// Entry is one pair of a map.
type Entry struct{ Key, Value Value }

// Null returns a value that is present but empty.
func Null() Value { return Value{kind: null} }

// Bool returns a boolean.
func Bool(b bool) Value {
	if b {
		return Value{kind: boolean, bits: 1}
	}
	return Value{kind: boolean}
}

// Int returns an integer. Integers compare by value, whatever their width.
func Int(n int64) Value {
	if n >= 0 {
		return Uint(uint64(n))
	}
	return Value{kind: signed, bits: uint64(n)}
}

// Uint returns an unsigned integer.
func Uint(n uint64) Value { return Value{kind: unsigned, bits: n} }

// Float32Bits returns a float that compares by its bits, so that a NaN equals
// itself and zero differs from negative zero.
func Float32Bits(b uint32) Value { return Value{kind: single, bits: uint64(b)} }

// Float64Bits is [Float32Bits] for doubles.
func Float64Bits(b uint64) Value { return Value{kind: double, bits: b} }

// Text returns a string, which need not be UTF-8.
func Text(s string) Value { return Value{kind: text, text: s} }

// Bytes returns a byte array. It changes as a whole, and is shown by size and
// hash unless it is short. The slice is not copied.
func Bytes(b []byte) Value {
	return Value{kind: binary, bits: xxh3.Hash(b), size: int64(len(b)), data: b}
}

// Digest is [Bytes] for data that is known only by its size and 64-bit XXH3 hash.
func Digest(size int64, hash uint64) Value { return Value{kind: binary, bits: hash, size: size} }

// Ref returns a reference. Two are equal when their identities are, however
// each is stored. It is shown as label; JSON has details instead, if any.
func Ref(identity, label string, details ...Member) Value {
	return Value{kind: reference, bits: xxh3.HashString(identity), text: label, members: details}
}

// LazyRef is [Ref] for a label that is costly to find, and an identity that is a hash.
// Only if the reference is shown is describe called, and its Ref shown instead.
func LazyRef(identity uint64, describe func() Value) Value {
	return Value{kind: reference, bits: identity, at: func(int) Value { return describe() }}
}

func (v Value) described() Value {
	if v.kind == reference && v.at != nil {
		return v.at(0)
	}
	return v
}

// Struct returns named fields, which pair by name in any order. Names may repeat.
func Struct(fields ...Member) Value { return Value{kind: structure, members: fields} }

// Map returns entries that pair by key in any order, with paths like m["key"].
// Keys may repeat, and should be told apart by what they show.
func Map(entries ...Entry) Value {
	members := make([]Member, len(entries))
	for i, entry := range entries {
		members[i] = Member{string(entry.Key.appendText(nil, unlimited)), entry.Value}
	}
	return Value{kind: keyed, members: members}
}

// List returns an array.
func List(elements ...Value) Value {
	return LazyList(len(elements), func(i int) Value { return elements[i] })
}

// LazyList returns an array whose elements are made on demand, perhaps more
// than once, so that a long one costs eight bytes an element.
func LazyList(n int, at func(i int) Value) Value {
	return Value{kind: list, size: int64(n), at: at}
}

// Exists reports whether v is anything but the zero Value.
func (v Value) Exists() bool { return v.kind != absent }

// Hash returns a number that values share when [Compare] finds no change.
func (v Value) Hash() uint64 {
	h := v.bits
	switch v.kind {
	case text:
		h = xxh3.HashString(v.text)
	case structure, keyed:
		for i := range v.members {
			// A sum, because order does not count.
			h += mix(xxh3.HashString(v.members[i].Name), v.members[i].Value.Hash())
		}
	case list:
		for i := range int(v.size) {
			h = mix(h, v.at(i).Hash())
		}
	default:
	}
	return mix(uint64(v.kind), h)
}

// mix is one-to-one in each argument, so distinct scalars never collide.
func mix(a, b uint64) uint64 {
	h := bits.RotateLeft64((a+0x9e3779b97f4a7c15)*0xd1342543de82ef95, 31) ^ b
	h = (h ^ h>>32) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>29) * 0x94d049bb133111eb
	return h ^ h>>32
}

func (v Value) elementHashes() []uint64 {
	hashes := make([]uint64, v.size)
	for i := range hashes {
		hashes[i] = v.at(i).Hash()
	}
	return hashes
}
