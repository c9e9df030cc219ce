package archive

import (
	"bytes"
	"math"
	"reflect"

	"github.com/assetlens/assetlens/internal/unreal/media"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Archive loads or saves the native data of a [Serializer]. Each method takes a pointer,
// which it fills when loading and reads when saving, so one Serialize describes
// both directions. It keeps its first failure and loads zeros from then on.
//
// An Archive is valid only during the call that it is passed to.
type Archive struct {
	wire *wire.Archive

	// reference loads or saves a pointer or a Ref.
	reference func(a *wire.Archive, field reflect.Value) error
}

// Loading reports the direction.
func (a *Archive) Loading() bool { return a.wire.Loading() }

// Version returns the version of the package.
func (a *Archive) Version() Version { return versionOf(a.wire.Context) }

// Err returns the first failure, or nil. Loops must stop when there is one.
func (a *Archive) Err() error { return a.wire.Err() }

// Fail records err, unless it is nil or something has failed already.
func (a *Archive) Fail(err error) {
	if err != nil {
		a.wire.Failf("%w", err)
	}
}

// Remaining returns the bytes that are left to load, and zero when saving. It
// tells whether old data has a field that was added at the end.
func (a *Archive) Remaining() int { return a.wire.Len() }

// Uint8 loads or saves a byte.
func (a *Archive) Uint8(v *uint8) { a.wire.U8(v) }

// Uint16 loads or saves two bytes.
func (a *Archive) Uint16(v *uint16) { a.wire.U16(v) }

// Uint32 loads or saves four bytes.
func (a *Archive) Uint32(v *uint32) { a.wire.U32(v) }

// Uint64 loads or saves eight bytes.
func (a *Archive) Uint64(v *uint64) { a.wire.U64(v) }

// Int32 loads or saves four bytes.
func (a *Archive) Int32(v *int32) { a.wire.I32(v) }

// Float32 loads or saves four bytes.
func (a *Archive) Float32(v *float32) {
	bits := math.Float32bits(*v)
	a.wire.U32(&bits)
	if a.Loading() {
		*v = math.Float32frombits(bits)
	}
}

// Compact loads or saves an integer that takes one to five bytes before UE3, and four since.
func (a *Archive) Compact(v *int32) { a.wire.Compact(v) }

// Count loads or saves the length n of a list and returns it. A loaded length is no more
// than the bytes that remain.
func (a *Archive) Count(n int) int { return a.wire.Count(n, 1) }

// Text loads or saves a string with its length.
func (a *Archive) Text(s *string) {
	stored := wire.String{Text: *s}
	a.wire.String(&stored)
	if a.Loading() {
		*s = stored.Text
	}
}

// Name loads or saves a reference to the name table.
func (a *Archive) Name(n *Name) {
	stored := wire.Name{Text: string(*n)}
	a.wire.Name(&stored)
	if !a.Loading() {
		return
	}
	*n = Name(stored.Text)
	if stored.IsNone() {
		*n = ""
	}
}

// Bytes loads or saves len(b) bytes, without their length.
func (a *Archive) Bytes(b []byte) { a.wire.Bytes(b) }

// LazyBytes loads or saves bytes as UE1 and UE2 store sounds and pixels: with their
// length, behind the file offset of their end.
func (a *Archive) LazyBytes(b *[]byte) {
	media.LazyArray(a.wire, b)
	if a.Loading() {
		*b = bytes.Clone(*b)
	}
}

// Object loads or saves a reference. The field is a *[Ref], or the address of a pointer
// to an [Object]. Saving reaches the object as if a property referred to it.
func (a *Archive) Object(field any) {
	v := reflect.ValueOf(field)
	_, isRef := field.(*Ref)
	if v.Kind() != reflect.Pointer || v.IsNil() || !isRef && !v.Type().Elem().Implements(reflect.TypeFor[Object]()) {
		a.wire.Failf("Archive.Object needs the address of a Ref or of a pointer to an object, not %T", field)
		return
	}
	a.Fail(a.reference(a.wire, v.Elem()))
}
