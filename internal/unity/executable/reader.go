package executable

import (
	"cmp"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// Reader reads numbers and pointers by address. Like a cursor, it keeps its
// first failure and returns zeros from then on. It is for one goroutine.
type Reader struct {
	image  *Image
	buffer [8]byte
	err    error
}

// NewReader returns a reader of the image.
func (im *Image) NewReader() *Reader { return &Reader{image: im} }

// Err returns the first failure, or nil.
func (r *Reader) Err() error { return r.err }

// U32 reads an unsigned 32-bit integer.
func (r *Reader) U32(address int64) uint32 { return uint32(r.number(address, 4)) }

// Word reads an integer of the size of a pointer.
func (r *Reader) Word(address int64) int64 { return r.number(address, r.image.WordSize) }

// Pointer returns the address that a pointer holds once the program is loaded.
func (r *Reader) Pointer(address int64) int64 {
	im := r.image
	i, relocated := slices.BinarySearchFunc(im.relocations, address, func(r relocation, address int64) int {
		return cmp.Compare(r.address, address)
	})
	if relocated {
		return im.relocations[i].value
	}
	stored := r.Word(address)
	if stored == 0 || im.chainMask == 0 {
		return stored
	}
	return im.chainBase + stored&im.chainMask
}

func (r *Reader) number(address int64, size int) int64 {
	if r.err == nil {
		_, r.err = r.image.ReadAt(r.buffer[:size], address)
	}
	if r.err != nil {
		return 0
	}
	return int64(cursor.Uint(r.buffer[:size], false))
}

// word reads a header field that is as wide as a pointer.
func word(c *cursor.Cursor, size int) int64 { return int64(cursor.Uint(c.Bytes(size), c.BigEndian)) }

// unsignedLEB and signedLEB read the LEB128 numbers of DWARF, which WebAssembly
// and Android's packed relocations use.
func unsignedLEB(c *cursor.Cursor) int64 {
	value, _ := leb(c)
	if value>>32 != 0 {
		c.Failf("a count or size does not fit in 32 bits")
		return 0
	}
	return value
}

func signedLEB(c *cursor.Cursor) int64 {
	value, bits := leb(c)
	unused := max(64-bits, 0)
	return value << unused >> unused
}

func leb(c *cursor.Cursor) (value int64, bits int) {
	for bits < 64 {
		b := c.U8()
		value, bits = value|int64(b&0x7f)<<bits, bits+7
		if b < 0x80 {
			return value, bits
		}
	}
	c.Failf("a LEB128 number is longer than 64 bits")
	return 0, 64
}
