package fieldpath

import (
	"strings"

	"github.com/assetlens/assetlens/pkg/typetree"
)

// Pointers is a [typetree.Visitor] that finds the pointers of an object.
// Inside Found, its Stack has the path of the pointer.
type Pointers struct {
	Stack
	// Found receives each pointer, null ones too.
	Found func(f *typetree.Field, p typetree.Pointer)

	inPointer bool
	ids       []uint64
}

// InPointer reports whether the next scalar is one of a pointer's two IDs.
func (v *Pointers) InPointer() bool { return v.inPointer }

// Begin implements [typetree.Visitor].
func (v *Pointers) Begin(f *typetree.Field, _ int) bool {
	v.Enter(f)
	v.inPointer, v.ids = f.Node.IsPointer(), v.ids[:0]
	return true
}

// Scalar implements [typetree.Visitor].
func (v *Pointers) Scalar(_ *typetree.Field, bits uint64) {
	if v.inPointer {
		v.ids = append(v.ids, bits)
	}
}

// End implements [typetree.Visitor].
func (v *Pointers) End(f *typetree.Field) {
	if v.inPointer && len(v.ids) == 2 {
		v.Found(f, typetree.Pointer{FileID: int32(v.ids[0]), PathID: int64(v.ids[1])})
	}
	v.inPointer = false
	v.Leave()
}

// Text implements [typetree.Visitor].
func (*Pointers) Text(*typetree.Field, []byte) {}

// Scalars implements [typetree.Visitor].
func (*Pointers) Scalars(*typetree.Field, int, []byte) {}

// Target returns the class that a pointer field is declared with: Material for PPtr<$Material>.
func Target(f *typetree.Field) string {
	return strings.TrimPrefix(strings.TrimSuffix(strings.TrimPrefix(f.Node.Type, "PPtr<"), ">"), "$")
}
