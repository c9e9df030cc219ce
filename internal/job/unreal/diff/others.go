package diff

import (
	"io"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/search"
)

// compareOthers compares two files that are not packages, such as Game.ini, by their bytes.
func (r *run) compareOthers(p pair, c *comparison, later func(func())) {
	switch {
	case p.after == nil:
		c.whole(diff.Removed, fileSubject("file", p.before.Rel))
	case p.before == nil:
		c.whole(diff.Added, fileSubject("file", p.after.Rel))
	default:
		olds, news := gamePaths(p.before.File, p.after.File)
		before, oldSize, oldOK := r.contents(p.before.File, later)
		after, newSize, newOK := r.contents(p.after.File, later)
		if !oldOK || !newOK {
			return
		}
		subject := fileSubject("file", p.after.Rel)
		subject.Note = diff.SizeNote(oldSize, newSize)
		c.fields(subject, diff.Struct(append(olds, before)...), diff.Struct(append(news, after)...))
	}
	later(r.outcome.Done)
}

func (r *run) contents(f *search.File, later func(func())) (_ diff.Member, size int64, ok bool) {
	file, err := f.OpenRaw()
	var value diff.Value
	if err == nil {
		defer file.Close()
		value, err = digest(file)
	}
	if err != nil {
		later(func() { r.outcome.NotOpened(f, cursor.InFile(f.Container(), err)) })
		return diff.Member{}, 0, false
	}
	if err := f.Verify(); err != nil {
		later(func() { r.outcome.Damaged(f.Label(), err) })
	}
	return diff.Member{Name: "@contents", Value: value}, file.Size(), true
}

// digest stands for data of any size, and holds little of it at a time.
func digest(data input.Sized) (diff.Value, error) {
	const wholeBlocks = 256 << 10
	hash := xxh3.New()
	_, err := io.CopyBuffer(hash, io.NewSectionReader(data, 0, data.Size()), make([]byte, min(data.Size()+1, wholeBlocks)))
	return diff.Digest(data.Size(), hash.Sum64()), err
}
