package diff

import (
	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// flat is an object's values in a row, with each pointer as its destination. Of two
// objects of one layout, it tells whether they differ at a fraction of the cost of
// telling how. It is a [typetree.Visitor], and reuses its memory.
type flat struct {
	side     *side
	values   []uint64
	pointers []typetree.Pointer // as stored, without the null ones
	hasMap   bool               // so the values may differ in order only
}

// read reports whether the object decodes whole.
func (r *flat) read(s *side, o *assets.Object, stored *scan.Stored) bool {
	*r = flat{side: s, values: r.values[:0], pointers: r.pointers[:0]}
	plan, err := o.Plan()
	return err == nil && !o.TreeOrigin().Partial && stored.Value(plan).Walk(r) == nil
}

func (r *flat) Scalar(_ *typetree.Field, bits uint64) { r.values = append(r.values, bits) }

func (r *flat) Text(f *typetree.Field, text []byte) { r.Scalar(f, xxh3.Hash(text)) }

func (r *flat) Scalars(f *typetree.Field, _ int, data []byte) { r.Text(f, data) }

func (r *flat) Begin(f *typetree.Field, count int) bool {
	if f.Kind == typetree.Array {
		r.values, r.hasMap = append(r.values, uint64(count)), r.hasMap || f.Type == "map"
	}
	return true
}

// End replaces the two numbers of a pointer.
func (r *flat) End(f *typetree.Field) {
	n := len(r.values) - 2
	if n < 0 || len(f.Fields) != 2 || !f.Node.IsPointer() || !f.Fields[0].Kind.IsScalar() || !f.Fields[1].Kind.IsScalar() {
		return
	}
	var to destination
	if p := (typetree.Pointer{FileID: int32(r.values[n]), PathID: int64(r.values[n+1])}); !p.IsNull() {
		to, r.pointers = r.side.destination(p), append(r.pointers, p)
	}
	r.values[n], r.values[n+1] = to.file, uint64(to.id)
}
