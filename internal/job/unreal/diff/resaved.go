package diff

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/unreal/content"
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

// checkThumbnails finds damage in the thumbnails that the other side lacks, since none is compared.
func (s *side) checkThumbnails(other *side) {
	thumbnails, err := content.Thumbnails(s.File)
	s.opened.Damaged(err)
	others, _ := content.Thumbnails(other.File) // its own check reports that
	for i, t := range thumbnails {
		if i < len(others) && sameThumbnail(t, others[i]) {
			continue
		}
		if _, err := t.Surface(); err != nil && !errors.Is(err, mediaerr.ErrEmpty) && !errors.Is(err, errors.ErrUnsupported) {
			s.opened.Damaged(fmt.Errorf("the thumbnail of %s: %w", t.Object, err))
		}
	}
}

func sameThumbnail(a, b content.Thumbnail) bool {
	first, firstErr := a.Stored()
	second, secondErr := b.Stored()
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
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
