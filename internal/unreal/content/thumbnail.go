package content

import (
	"bytes"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Thumbnail is the small picture by which the editor shows an asset. It follows FObjectThumbnail.
type Thumbnail struct {
	Class, Object string

	file   *upk.File
	offset int64
}

// Thumbnails lists those of a package. Only the editor's packages, from UE3 on, have any.
func Thumbnails(f *upk.File) ([]Thumbnail, error) {
	if f.Summary.ThumbnailsOffset <= 0 {
		return nil, nil
	}
	var rows []table.Thumbnail
	_, err := f.Parse(int64(f.Summary.ThumbnailsOffset), 0, limits.UnrealTable, func(a *wire.Archive) {
		table.Rows(a, &rows, int32(a.Count(0, 12)))
	})
	if err != nil {
		return nil, fmt.Errorf("the table of thumbnails: %w", err)
	}
	list := make([]Thumbnail, len(rows))
	for i, row := range rows {
		list[i] = Thumbnail{row.Class.Text, row.Object.Text, f, int64(row.Offset)}
	}
	return list, nil
}

// Stored returns the thumbnail's PNG or JPEG.
func (t Thumbnail) Stored() (data []byte, err error) {
	_, err = t.file.Parse(t.offset, 1<<15, limits.UnrealTable, func(a *wire.Archive) {
		a.Take(8) // the size, which the picture has too
		data = a.Take(a.Count(0, 1))
	})
	return data, err
}

// Surface decodes the thumbnail. Assets that the editor shows by an icon have an empty one.
func (t Thumbnail) Surface() (texture.Surface, error) {
	data, err := t.Stored()
	switch {
	case err != nil:
		return texture.Surface{}, err
	case len(data) == 0:
		return texture.Surface{}, mediaerr.ErrEmpty
	case bytes.HasPrefix(data, []byte(pngMagic)):
		return decodePNG(data, texture.BGRA8)
	}
	// The editor gives its JPEG encoder BGRA pixels as RGBA, as it does its PNG encoder.
	surface, err := decodeJPEG(data)
	surface.Format = texture.BGRA8
	return surface, err
}
