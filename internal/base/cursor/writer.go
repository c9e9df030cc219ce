package cursor

import (
	"encoding/binary"
	"math/bits"
)

// Writer builds bytes that a [Cursor] reads back. Its zero value is little-endian and empty.
type Writer struct {
	BigEndian bool
	Data      []byte
}

// Len returns the number of bytes written.
func (w *Writer) Len() int { return len(w.Data) }

// Bytes appends b.
func (w *Writer) Bytes(b []byte) { w.Data = append(w.Data, b...) }

// CString appends s and a NUL.
func (w *Writer) CString(s string) { w.Data = append(append(w.Data, s...), 0) }

// Zeros appends n zero bytes.
func (w *Writer) Zeros(n int) { w.Data = append(w.Data, make([]byte, n)...) }

// Align appends zeros up to the next multiple of n, a power of two.
func (w *Writer) Align(n int) { w.Zeros(Padding(int64(len(w.Data)), n)) }

// Uint appends the low size bytes of v.
func (w *Writer) Uint(v uint64, size int) {
	if w.BigEndian {
		v = bits.ReverseBytes64(v) >> (64 - 8*size)
	}
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], v)
	w.Data = append(w.Data, b[:size]...)
}

// U8 appends one byte.
func (w *Writer) U8(v uint8) { w.Data = append(w.Data, v) }

// U16 appends an unsigned 16-bit integer.
func (w *Writer) U16(v uint16) { w.Uint(uint64(v), 2) }

// U32 appends an unsigned 32-bit integer.
func (w *Writer) U32(v uint32) { w.Uint(uint64(v), 4) }

// U64 appends an unsigned 64-bit integer.
func (w *Writer) U64(v uint64) { w.Uint(v, 8) }

// I32 appends a signed 32-bit integer.
func (w *Writer) I32(v int32) { w.U32(uint32(v)) }

// I64 appends a signed 64-bit integer.
func (w *Writer) I64(v int64) { w.U64(uint64(v)) }

// PatchUint overwrites size bytes that were written earlier, such as a length
// that was not known yet.
func (w *Writer) PatchUint(at int, v uint64, size int) {
	patch := Writer{BigEndian: w.BigEndian, Data: w.Data[at : at : at+size]}
	patch.Uint(v, size)
}
