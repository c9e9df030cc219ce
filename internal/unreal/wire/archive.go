// Package wire is the two-way archive under everything that reads or writes an
// Unreal package, with the version gates of all five engine generations. It follows
// the engine's FArchive, and the gates follow its ObjectVersion.h.
//
// Each method of an [Archive] takes a pointer, fills it when loading and writes
// it when saving, so one function describes a layout for both directions.
// Saving never changes what it is given.
package wire

import (
	"math"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// Context is what an archive knows of its package.
type Context struct {
	Version
	BigEndian bool
	Flags     PackageFlags
	Names     *Names

	// WideImports says that cooked imports name their package. UE5.8 began that
	// with no new version number, so only the table's size tells.
	WideImports bool

	// The sizes of the tables, which bound object references.
	ImportCount, ExportCount int
}

// PackageFlags are the flags in a package's summary.
type PackageFlags uint32

// The flags that change a layout.
const (
	Cooked3               PackageFlags = 0x8 // UE3
	UnversionedProperties PackageFlags = 0x2000
	StoredCompressed      PackageFlags = 0x02000000
	NoEditorData          PackageFlags = 0x80000000
)

// Editor reports whether a UE4 or UE5 package keeps its editor-only data.
func (c *Context) Editor() bool { return c.Flags&NoEditorData == 0 }

// Unversioned reports whether properties are stored without tags.
func (c *Context) Unversioned() bool { return c.Has(Engine4) && c.Flags&UnversionedProperties != 0 }

// Archive loads or saves. It keeps its first failure, after which it loads zeros.
type Archive struct {
	*Context

	// Irregular counts loaded values that would not save to the same bytes.
	Irregular int

	saving bool
	in     cursor.Cursor // when saving, only holds the failure
	out    cursor.Writer
	base   int64
}

// Load returns an archive that reads data, which lies at offset base of its file.
func Load(ctx *Context, data []byte, base int64) *Archive {
	return &Archive{Context: ctx, in: *cursor.New(data, base)}
}

// Save returns an archive that writes bytes which will lie at offset base.
func Save(ctx *Context, base int64) *Archive {
	return &Archive{Context: ctx, saving: true, base: base}
}

// Loading reports the direction.
func (a *Archive) Loading() bool { return !a.saving }

// Data returns what has been saved.
func (a *Archive) Data() []byte { return a.out.Data }

// Err returns the first failure, as a [*cursor.Error], or nil.
func (a *Archive) Err() error { return a.in.Err() }

// OK reports whether nothing has failed. Loops must stop when it turns false.
func (a *Archive) OK() bool { return a.in.OK() }

// Failf records a failure, unless there is one already.
func (a *Archive) Failf(format string, args ...any) { a.in.FailAt(a.Offset(), format, args...) }

// Offset returns the position in the file.
func (a *Archive) Offset() int64 {
	if a.saving {
		return a.base + int64(a.out.Len())
	}
	return a.in.Offset()
}

// Len returns the number of bytes left to load.
func (a *Archive) Len() int { return a.in.Len() }

// Mark is a state of a loading archive.
type Mark struct {
	in        cursor.Cursor
	irregular int
}

// Mark returns the present state, to try a layout that may not fit.
func (a *Archive) Mark() Mark { return Mark{a.in, a.Irregular} }

// Rewind returns to a mark and forgets any failure since.
func (a *Archive) Rewind(m Mark) { a.in, a.Irregular = m.in, m.irregular }

// Narrow lets a loading archive see only its next n bytes. Rewinding to the
// result goes on after them.
func (a *Archive) Narrow(n int) Mark {
	start := a.Offset()
	data := a.Take(n)
	after := a.Mark()
	if a.OK() {
		a.in = *cursor.New(data, start)
	}
	return after
}

// Take loads n bytes without copying them. It returns nil on failure.
func (a *Archive) Take(n int) []byte { return a.in.Bytes(n) }

// Bytes loads or saves a run whose length both sides know.
func (a *Archive) Bytes(b []byte) {
	if a.saving {
		a.out.Bytes(b)
		return
	}
	a.in.Read(b)
}

// Rest loads or saves everything up to the end.
func (a *Archive) Rest(b *[]byte) {
	if a.saving {
		a.out.Bytes(*b)
		return
	}
	*b = a.in.Bytes(a.Len())
}

// Uint loads or saves an unsigned integer of 1, 2, 4 or 8 bytes.
func (a *Archive) Uint(v *uint64, size int) {
	if a.saving {
		a.out.BigEndian = a.BigEndian
		a.out.Uint(*v, size)
		return
	}
	*v = cursor.Uint(a.in.Bytes(size), a.BigEndian)
}

// Truncate drops what was saved from offset on.
func (a *Archive) Truncate(offset int64) { a.out.Data = a.out.Data[:offset-a.base] }

func integer[T ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~int32 | ~int64](a *Archive, v *T, size int) {
	bits := uint64(*v)
	a.Uint(&bits, size)
	if !a.saving {
		*v = T(bits)
	}
}

// U8 loads or saves a byte.
func (a *Archive) U8(v *uint8) { integer(a, v, 1) }

// U16 loads or saves an unsigned 16-bit integer.
func (a *Archive) U16(v *uint16) { integer(a, v, 2) }

// U32 loads or saves an unsigned 32-bit integer.
func (a *Archive) U32(v *uint32) { integer(a, v, 4) }

// U64 loads or saves an unsigned 64-bit integer.
func (a *Archive) U64(v *uint64) { integer(a, v, 8) }

// I32 loads or saves a signed 32-bit integer.
func (a *Archive) I32(v *int32) { integer(a, v, 4) }

// I64 loads or saves a signed 64-bit integer.
func (a *Archive) I64(v *int64) { integer(a, v, 8) }

// Bool loads or saves a boolean of size bytes, which must hold 0 or 1.
func (a *Archive) Bool(v *bool, size int) {
	var bits uint64
	if *v {
		bits = 1
	}
	a.Uint(&bits, size)
	if bits > 1 {
		a.Failf("%d is not a boolean", bits)
	}
	if !a.saving {
		*v = bits == 1
	}
}

// Compact loads or saves an integer that takes one to five bytes before UE3, and four since.
func (a *Archive) Compact(v *int32) {
	switch {
	case a.Has(Engine3):
		a.I32(v)
	case a.saving:
		a.saveCompact(int64(*v))
	default:
		*v = a.loadCompact()
	}
}

func (a *Archive) saveCompact(v int64) {
	var b uint8
	if v < 0 {
		b, v = 0x80, -v
	}
	b |= uint8(v & 0x3F)
	more := uint8(0x40)
	for v >>= 6; v != 0; v >>= 7 {
		a.out.U8(b | more)
		b, more = uint8(v&0x7F), 0x80
	}
	a.out.U8(b)
}

func (a *Archive) loadCompact() int32 {
	first := a.in.U8()
	v, more := int64(first&0x3F), first&0x40 != 0
	for shift := 6; more && shift < 34; shift += 7 {
		b := a.in.U8()
		v |= int64(b&0x7F) << shift
		more = b&0x80 != 0
		if b == 0 {
			a.Irregular++
		}
	}
	if more || v > math.MaxInt32 {
		a.Failf("a compact index overflows")
		return 0
	}
	if first == 0x80 {
		a.Irregular++
	}
	if first&0x80 != 0 {
		v = -v
	}
	return int32(v)
}

// Count loads or saves the length n of a list and returns it. A loaded length is safe to
// allocate: that many elements of minSize bytes fit in what remains.
func (a *Archive) Count(n, minSize int) int {
	count := int32(n)
	a.Compact(&count)
	return a.Fit(count, minSize)
}

// Fit is Count for a length that was already loaded or saved.
func (a *Archive) Fit(n int32, minSize int) int {
	if a.saving {
		return int(n)
	}
	return a.in.Fit(int64(n), minSize)
}

// Slice loads or saves a length and that many elements.
func Slice[T any](a *Archive, s *[]T, minSize int, each func(*Archive, *T)) {
	Elements(a, s, a.Count(len(*s), minSize), each)
}

// Elements loads or saves n elements. Memory grows only as they really load.
func Elements[T any](a *Archive, s *[]T, n int, each func(*Archive, *T)) {
	if !a.saving && n > limits.UnrealRows {
		a.Failf("%d rows are over the limit of %d", n, limits.UnrealRows)
	}
	if !a.saving {
		*s = make([]T, 0, min(n, 4096))
	}
	var zero T
	for i := 0; i < n && a.OK(); i++ {
		if !a.saving {
			if i == cap(*s) { // append would grow a long slice by only a quarter, and copy it many times
				*s = slices.Grow(*s, min(n-i, 3*i))
			}
			*s = append(*s, zero)
		}
		each(a, &(*s)[i])
	}
}

// Index refers to an object: zero is none, n is export n-1 and -n is import n-1.
type Index int32

// Index loads or saves a reference, which must lie within the tables. One that does not
// loads as null, so that a caller may follow it before checking for failure.
func (a *Archive) Index(v *Index) {
	a.Compact((*int32)(v))
	if a.Holds(*v) {
		return
	}
	a.Failf("object %d is in neither table", *v)
	if !a.saving {
		*v = 0
	}
}

// Holds reports whether i is null or lies within the tables.
func (c *Context) Holds(i Index) bool { return int(i) >= -c.ImportCount && int(i) <= c.ExportCount }
