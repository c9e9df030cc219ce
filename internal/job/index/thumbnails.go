package index

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/report"
	"github.com/assetlens/assetlens/internal/media/texture"
)

// Pictures reads the textures of one input.
type Pictures struct {
	Read  func(file string, id int64) (texture.Surface, error)
	Close func()
}

// A preview is a texture that gets a thumbnail. Its copies share it.
type preview struct {
	report.Thumbnail
	hash      int64
	container string
	stamp     uint64
	file      string
	id        int64
	err       error
}

// The largest textures and the most wasteful duplicates take turns, so that the budget cuts both alike.
const previewsQuery = `WITH sums AS (
		SELECT min(objects.id) AS id, max(size) AS size, max(size) * (count(DISTINCT container) - 1) AS wasted
		FROM textures CROSS JOIN objects USING (id) CROSS JOIN serialized_files AS file ON file.id = serialized_file
		WHERE hash IS NOT NULL AND width IS NOT 0 GROUP BY hash),
	ranks AS (SELECT id, min(row_number() OVER (ORDER BY size DESC, id),
		iif(wasted > 0, row_number() OVER (ORDER BY wasted DESC, id), ?1 + 1)) AS rank FROM sums)
	SELECT hash, container, (SELECT stamp FROM objects JOIN serialized_files AS file ON file.id = objects.serialized_file
		JOIN containers ON containers.id = file.container WHERE objects.id = ranks.id),
		serialized_file, object_id, coalesce(width || ' × ' || height || coalesce(', ' || format, ''), '')
	FROM ranks CROSS JOIN texture_view USING (id) WHERE rank <= ?1 ORDER BY rank, id`

func (db *DB) previews() (previews []*preview) {
	for row := range db.rows(previewsQuery, int64(limits.ReportThumbnails)) {
		previews = append(previews, &preview{
			Thumbnail: report.Thumbnail{Caption: safe(row, 5)}, hash: row.ColumnInt64(0), container: row.ColumnText(1),
			stamp: uint64(row.ColumnInt64(2)), file: row.ColumnText(3), id: row.ColumnInt64(4), err: errChanged,
		})
	}
	return previews
}

var errChanged = errors.New("its file has changed since it was indexed")

// reportThumbnails adds thumbnails to the page, and returns the number of each, counted from 1, by
// the hash of its texture. An index holds no pixels, so they come from the build that open gives.
func (db *DB) reportThumbnails(page *report.Build, open func() (Build, error)) map[int64]int {
	previews := db.previews()
	if len(previews) == 0 {
		return nil
	}
	b, err := open()
	if err != nil {
		page.NoThumbnails = textfmt.Safe(fmt.Sprint("no thumbnails: ", err))
		return nil
	}
	db.draw(previews, b)
	numbers, room := map[int64]int{}, limits.ReportThumbnailBytes
	var failed []*preview
	for _, p := range previews {
		switch {
		case p.err != nil:
			failed = append(failed, p)
		case len(p.Image) <= room:
			room -= len(p.Image)
			page.Thumbnails = append(page.Thumbnails, p.Thumbnail)
			numbers[p.hash] = len(page.Thumbnails)
		}
	}
	if len(failed) > 0 {
		page.NoThumbnails = textfmt.Safe(fmt.Sprintf("no thumbnail for %s, starting with one in %s: %v",
			textfmt.Count(len(failed), "texture"), failed[0].container, failed[0].err))
	}
	return numbers
}

// draw gives each preview an image or an error. It opens each input once.
func (db *DB) draw(previews []*preview, b Build) {
	byInput := map[string][]*preview{}
	for _, p := range previews {
		byInput[p.container] = append(byInput[p.container], p)
	}
	current := slices.DeleteFunc(slices.Collect(parallel.Count(len(b.Inputs))), func(i int) bool {
		in := b.Inputs[i]
		wanted := byInput[validText(in.Path)]
		return wanted == nil || !b.isCurrent(in, wanted[0].stamp) && wanted[0].stamp != ^in.Stamp
	})
	db.fail(parallel.Each(b.Jobs, slices.Values(current), func(i int) error {
		pictures := b.Pictures(i)
		defer pictures.Close()
		for _, p := range byInput[validText(b.Inputs[i].Path)] {
			var surface texture.Surface
			surface, p.err = pictures.Read(p.file, p.id)
			if p.err = cmp.Or(db.ctx.Err(), p.err); p.err == nil {
				p.Image, p.err = report.Shrink(surface)
			}
		}
		return db.ctx.Err()
	}))
}
