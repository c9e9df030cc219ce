package serialized

import (
	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// transfer moves metadata in one of two directions, so that the layout of each
// format is stated once for the reader and the writer. Writing only reads the
// values that it is given.
type transfer struct {
	in  *cursor.Cursor // nil when writing
	out *cursor.Writer

	format     int
	dataOffset int64
	// bareScriptTypes leaves out the script ID of a class other than
	// MonoBehaviour, as engines did before 2018.3.
	bareScriptTypes bool
}

func (t *transfer) reading() bool { return t.in != nil }

type integer interface {
	~int16 | ~uint16 | ~int32 | ~uint32 | ~int64
}

// number moves *v as size bytes. Four bytes read into an int64 are unsigned.
func number[T integer](t *transfer, v *T, size int) {
	if t.reading() {
		*v = T(cursor.Uint(t.in.Bytes(size), t.in.BigEndian))
		return
	}
	t.out.Uint(uint64(*v), size)
}

// list moves a count and that many items, each of at least minSize bytes.
func list[T any](t *transfer, items *[]T, minSize int, item func(*T)) {
	if t.reading() {
		*items = make([]T, t.in.Count(minSize))
	} else {
		t.out.I32(int32(len(*items)))
	}
	for i := range *items {
		if t.reading() && !t.in.OK() {
			return
		}
		item(&(*items)[i])
	}
}

func (t *transfer) flag(v *bool) {
	switch {
	case t.reading():
		*v = t.in.U8() != 0
	case *v:
		t.out.U8(1)
	default:
		t.out.U8(0)
	}
}

func (t *transfer) text(v *string) {
	if t.reading() {
		*v = t.in.CString()
		return
	}
	t.out.CString(*v)
}

func (t *transfer) hash(v *typetree.Hash) {
	if t.reading() {
		t.in.Read(v[:])
		return
	}
	t.out.Bytes(v[:])
}

// pathID moves an object's ID, which grew to an aligned 64 bits.
func (t *transfer) pathID(v *int64, long bool) {
	switch {
	case t.format >= formatLongIDs && t.reading():
		t.in.Align(4)
	case t.format >= formatLongIDs:
		t.out.Align(4)
	case !long && t.reading():
		*v = int64(t.in.I32())
		return
	case !long:
		t.out.I32(int32(*v))
		return
	}
	number(t, v, 8)
}
