package typetree

import (
	"fmt"
	"math"
	"slices"
)

// Bits returns a scalar in the form that [Visitor.Scalar] receives, which
// keeps the payload of a NaN.
func (v Value) Bits() (uint64, error) {
	if !v.Kind().IsScalar() {
		return 0, v.mismatch("a number")
	}
	w := v.walker()
	return w.scalar(v.field.Kind), v.explain(&w)
}

// Int returns an integer of any size. Booleans count as integers.
func (v Value) Int() (int64, error) {
	bits, err := v.integer()
	if v.Kind() == Uint64 && bits > math.MaxInt64 {
		return 0, fmt.Errorf("field %s is %d, too large for an int64", v.field.Name, bits)
	}
	return int64(bits), err
}

// Uint returns an integer of any size that is not negative.
func (v Value) Uint() (uint64, error) {
	bits, err := v.integer()
	if v.Kind().IsSigned() && int64(bits) < 0 {
		return 0, fmt.Errorf("field %s is %d, which is negative", v.field.Name, int64(bits))
	}
	return bits, err
}

// Bool reports whether a boolean or an integer is not zero. Scripts store
// their booleans as UInt8.
func (v Value) Bool() (bool, error) {
	bits, err := v.integer()
	return bits != 0, err
}

func (v Value) integer() (uint64, error) {
	if v.Kind().IsFloat() {
		return 0, v.mismatch("an integer")
	}
	return v.Bits()
}

// Float returns a float or a double.
func (v Value) Float() (float64, error) {
	if !v.Kind().IsFloat() {
		return 0, v.mismatch("a float")
	}
	bits, err := v.Bits()
	return v.field.Kind.Float(bits), err
}

// Text returns a string, which need not be UTF-8.
func (v Value) Text() (string, error) {
	if v.Kind() != String {
		return "", v.mismatch("a string")
	}
	w := v.walker()
	return string(w.text()), v.explain(&w)
}

// Bytes returns a copy of a string or of an array of one-byte elements.
func (v Value) Bytes() ([]byte, error) {
	if v.Kind() != String && (v.Kind() != Array || v.field.Elem.Kind.Size() != 1) {
		return nil, v.mismatch("bytes")
	}
	w := v.walker()
	return slices.Clone(w.text()), v.explain(&w)
}

// Raw returns the stored bytes of the value, with the padding after it. They
// may be those of the [Source], and must not be changed.
func (v Value) Raw() ([]byte, error) {
	size, err := v.Size()
	if err != nil {
		return nil, err
	}
	if size > math.MaxInt {
		return nil, fmt.Errorf("field %s takes %d bytes, too many for this machine", v.field.Name, size)
	}
	w := v.walker()
	return w.take(int(size)), v.explain(&w)
}

// Pointer is a stored reference to an object, which Unity calls a PPtr.
type Pointer struct {
	FileID int32 // 0 is the pointer's own file; n is its nth external
	PathID int64 // the object's ID in that file; 0 is null
}

// IsNull reports whether the pointer refers to nothing.
func (p Pointer) IsNull() bool { return p.PathID == 0 }

// Pointer returns a PPtr.
func (v Value) Pointer() (Pointer, error) {
	if v.Kind() != Struct || !v.field.Node.IsPointer() || len(v.field.Fields) != 2 {
		return Pointer{}, v.mismatch("a pointer")
	}
	w := v.walker()
	var ids [2]uint64
	for i, f := range v.field.Fields {
		if !f.Kind.IsScalar() {
			return Pointer{}, v.mismatch("a pointer")
		}
		ids[i] = w.scalar(f.Kind)
		w.pad(f)
	}
	return Pointer{int32(ids[0]), int64(ids[1])}, v.explain(&w)
}
