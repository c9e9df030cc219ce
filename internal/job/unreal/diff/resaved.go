package diff

import (
	"fmt"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// resaved counts the packages that show no difference, although their bytes differ.
type resaved struct {
	count int
	first string
}

func (r *resaved) add(name string) {
	if r.count == 0 {
		r.first = name
	}
	r.count++
}

// sameBytes reports whether two packages are equal once decompressed. Bytes that cannot be read are damage.
func sameBytes(before, after *side) bool {
	hash := func(s *side) diff.Value {
		value, err := digest(s.Data)
		s.opened.Damaged(err)
		return value
	}
	return before.Data.Size() == after.Data.Size() && hash(before).Hash() == hash(after).Hash()
}

// noteResaved keeps silence from being taken for equal files.
func (r *run) noteResaved() {
	if r.resaved.count == 0 {
		return
	}
	whose, what := "the bytes", "not compared"
	switch {
	case r.resaved.count > 1:
		whose = fmt.Sprintf("the bytes of %s and %s", r.resaved.first, textfmt.Count(r.resaved.count-1, "other package"))
	case r.several:
		whose = "the bytes of " + r.resaved.first
	}
	if len(r.Ignore) > 0 {
		what = "ignored or not compared"
	}
	r.reporter.Notef("%s differ only in what is %s, such as the order of tables, GUIDs, thumbnails, registry data and pin tooltips", whose, what)
}
