package dump

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// appendInteger appends an integer or a boolean.
func appendInteger(dst []byte, kind typetree.Kind, bits uint64) []byte {
	switch {
	case kind == typetree.Bool && bits > 1:
		return append(dst, '1')
	case bits < 10:
		return append(dst, '0'+byte(bits))
	case kind.IsSigned():
		return strconv.AppendInt(dst, int64(bits), 10)
	}
	return strconv.AppendUint(dst, bits, 10)
}

// floatTexts remembers recent floats. Scenes repeat a few scales, rotations and
// colours, and finding the shortest digits costs far more than a copy.
type floatTexts [1 << 10]struct {
	bits uint32
	size uint8
	text [19]byte // the longest is -999999900000000.0
}

func (t *floatTexts) append(dst []byte, bits uint32) []byte {
	e := &t[bits*0x9e3779b1>>22] // the top ten bits of a multiplicative hash
	if e.size == 0 || e.bits != bits {
		text := textfmt.AppendJSONFloat(e.text[:0], float64(math.Float32frombits(bits)), 32)
		e.bits, e.size = bits, uint8(len(text))
	}
	return append(dst, e.text[:e.size]...)
}

// byteTexts holds the text of each byte, a space and up to three characters,
// in the low half of a word, and the length of that in the high half. Byte
// arrays are most of a typical dump, and this makes each one store and one add.
type byteTexts [256]uint64

func newByteTexts(text func(byte) string) *byteTexts {
	var table byteTexts
	for b := range table {
		var padded [4]byte
		n := copy(padded[:], " "+text(byte(b)))
		table[b] = uint64(binary.LittleEndian.Uint32(padded[:])) | uint64(n)<<32
	}
	return &table
}

func decimal(b byte) string { return strconv.Itoa(int(b)) }

// character shows what prints as itself, and the rest, a space included, as numbers.
func character(b byte) string {
	if b > ' ' && b <= '~' {
		return string(rune(b))
	}
	return decimal(b)
}

// appendRow appends the text of at most rowLength bytes.
func (t *byteTexts) appendRow(dst, row []byte) []byte {
	// A power of two lets a mask stand in for the bounds check.
	const room = 128
	dst = slices.Grow(dst, room+4)
	out := (*[room + 4]byte)(dst[len(dst):cap(dst)])
	n := uint64(0)
	for _, b := range row {
		entry := t[b]
		binary.LittleEndian.PutUint32(out[n&(room-1):], uint32(entry))
		n += entry >> 32
	}
	return dst[:len(dst)+int(n)]
}
