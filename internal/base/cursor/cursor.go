// Package cursor is the bounded reader, the matching writer and the error type
// under every parser.
//
// A [Cursor] keeps its first failure and yields zeros from then on, so parsing
// code lists fields in order and checks [Cursor.Err] once.
package cursor

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/bits"
)

// Cursor reads numbers and strings from bytes that it never reads past.
type Cursor struct {
	BigEndian bool

	data []byte
	pos  int
	base int64
	err  *Error
}

// New returns a little-endian cursor over data, which starts at offset base of its file.
func New(data []byte, base int64) *Cursor {
	return &Cursor{data: data, base: base}
}

// Load reads n bytes at offset from a file of the given size and returns a
// cursor over them. A range outside the file allocates nothing and gives a
// cursor that has already failed, naming what was wanted.
func Load(r io.ReaderAt, size, offset, n int64, what string) *Cursor {
	c := New(nil, offset)
	if offset < 0 || n < 0 || n > size-offset {
		c.Failf("%s of %d bytes does not fit in a file of %d: %w", what, n, size, io.ErrUnexpectedEOF)
		return c
	}
	var err error
	if c.data, err = ReadN(r, offset, n); err != nil {
		c.Failf("reading %s: %w", what, err)
	}
	return c
}

// ReadN returns the n bytes at offset. In a container even the size of r is
// only a claim, so much memory is taken only once an eighth of them has arrived.
func ReadN(r io.ReaderAt, offset, n int64) (data []byte, err error) {
	const believed = 4 << 20
	if n > math.MaxInt {
		return nil, fmt.Errorf("%d bytes are too many for this machine", n)
	}
	var head []byte
	if n > believed {
		if head, err = ReadN(r, offset, n/8); err != nil {
			return nil, err
		}
	}
	data = make([]byte, n)
	if err := ReadFull(r, data[copy(data, head):], offset+int64(len(head))); err != nil {
		return nil, err
	}
	return data, nil
}

// ReadFull fills p from r at offset. Unlike ReadAt, it reports no error for a
// read that ends exactly at the end, and a short one is never plain io.EOF.
func ReadFull(r io.ReaderAt, p []byte, offset int64) error {
	if len(p) == 0 {
		return nil
	}
	n, err := r.ReadAt(p, offset)
	if n == len(p) {
		return nil
	}
	if err == nil || err == io.EOF {
		return io.ErrUnexpectedEOF
	}
	return err
}

// Err returns the first failure, as an [*Error], or nil.
func (c *Cursor) Err() error {
	if c.err == nil {
		return nil
	}
	return c.err
}

// OK reports whether nothing has failed. Loops must stop when it turns false.
func (c *Cursor) OK() bool { return c.err == nil }

// Failf records a failure at the current offset, unless there is one already.
func (c *Cursor) Failf(format string, args ...any) { c.FailAt(c.Offset(), format, args...) }

// FailAt is [Cursor.Failf] for a value that lies at another offset of the file.
func (c *Cursor) FailAt(offset int64, format string, args ...any) {
	if c.err != nil {
		return
	}
	c.err = &Error{Offset: offset, Err: fmt.Errorf(format, args...)}
	c.data = c.data[:c.pos]
}

// Offset returns the position in the file.
func (c *Cursor) Offset() int64 { return c.base + int64(c.pos) }

// Len returns the number of bytes that remain.
func (c *Cursor) Len() int { return len(c.data) - c.pos }

// MoveTo sets the position in the file.
func (c *Cursor) MoveTo(offset int64) {
	if offset < c.base || offset-c.base > int64(len(c.data)) {
		c.Failf("offset %d is out of bounds", offset)
	}
	if c.OK() {
		c.pos = int(offset - c.base)
	}
}

// Align skips to the next file offset that is a multiple of n.
func (c *Cursor) Align(n int) { c.Bytes(Padding(c.Offset(), n)) }

// Padding returns the distance from offset to the next multiple of n, a power of two.
func Padding(offset int64, n int) int { return int(-offset & int64(n-1)) }

// Bytes returns the next n bytes without copying them, or nil on failure.
func (c *Cursor) Bytes(n int) []byte {
	if n < 0 || n > c.Len() {
		c.Failf("need %d bytes, %d remain: %w", n, c.Len(), io.ErrUnexpectedEOF)
		return nil
	}
	c.pos += n
	return c.data[c.pos-n : c.pos : c.pos]
}

// Read fills p with the next bytes.
func (c *Cursor) Read(p []byte) { copy(p, c.Bytes(len(p))) }

// Sub consumes n bytes and returns a cursor over them alone. If they are not
// there, both cursors have failed.
func (c *Cursor) Sub(n int) *Cursor {
	base := c.Offset()
	data := c.Bytes(n)
	return &Cursor{BigEndian: c.BigEndian, data: data, base: base, err: c.err}
}

// Adopt takes over the failure of a cursor made by [Cursor.Sub], if it has one.
func (c *Cursor) Adopt(sub *Cursor) {
	if sub.err != nil {
		c.FailAt(sub.err.Offset, "%w", sub.err.Err)
	}
}

// U8 reads one byte.
func (c *Cursor) U8() uint8 {
	if b := c.Bytes(1); b != nil {
		return b[0]
	}
	return 0
}

// U16 reads an unsigned 16-bit integer.
func (c *Cursor) U16() uint16 { return uint16(Uint(c.Bytes(2), c.BigEndian)) }

// U32 reads an unsigned 32-bit integer.
func (c *Cursor) U32() uint32 { return uint32(Uint(c.Bytes(4), c.BigEndian)) }

// U64 reads an unsigned 64-bit integer.
func (c *Cursor) U64() uint64 { return Uint(c.Bytes(8), c.BigEndian) }

// I16 reads a signed 16-bit integer.
func (c *Cursor) I16() int16 { return int16(c.U16()) }

// I32 reads a signed 32-bit integer.
func (c *Cursor) I32() int32 { return int32(c.U32()) }

// I64 reads a signed 64-bit integer.
func (c *Cursor) I64() int64 { return int64(c.U64()) }

// Uint decodes an unsigned integer of 1, 2, 4 or 8 bytes; any other length is zero.
func Uint(b []byte, bigEndian bool) uint64 {
	var v uint64
	switch len(b) {
	case 4:
		v = uint64(binary.LittleEndian.Uint32(b))
	case 1:
		return uint64(b[0])
	case 8:
		v = binary.LittleEndian.Uint64(b)
	case 2:
		v = uint64(binary.LittleEndian.Uint16(b))
	}
	if bigEndian {
		return bits.ReverseBytes64(v) >> (64 - 8*len(b))
	}
	return v
}

// CString reads a string that ends with a NUL.
func (c *Cursor) CString() string {
	n := bytes.IndexByte(c.data[c.pos:], 0)
	if n < 0 {
		c.Failf("string has no end: %w", io.ErrUnexpectedEOF)
		return ""
	}
	return string(c.Bytes(n + 1)[:n])
}

// Count reads a 32-bit count of records and checks it with [Cursor.Fit].
func (c *Cursor) Count(minSize int) int {
	at := c.Offset()
	return c.fit(at, int64(c.I32()), minSize)
}

// Fit returns n if n records of at least minSize bytes fit in what remains.
// Otherwise it fails and returns zero, so the result is safe to allocate.
func (c *Cursor) Fit(n int64, minSize int) int { return c.fit(c.Offset(), n, minSize) }

func (c *Cursor) fit(at, n int64, minSize int) int {
	if n < 0 || n > int64(c.Len()/max(minSize, 1)) {
		c.FailAt(at, "count %d does not fit in the %d bytes that remain", n, c.Len())
		return 0
	}
	return int(n)
}
