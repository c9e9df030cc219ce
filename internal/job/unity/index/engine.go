package index

import (
	"cmp"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unity/content"
)

func engine() index.Engine {
	return index.Engine{
		Command: "binary2text",
		Sizes: "Sizes of objects are uncompressed, with their streamed bytes: textures and sounds count in their own formats, " +
			"before a bundle's LZ4 or LZMA. Only sizes on disk are as stored.",
		Undecoded: func(n int64) index.Gap {
			objects := textfmt.Count(n, "object")
			return index.Gap{
				Run:    "without type trees, fields and references are missing for " + objects,
				Why:    objects + " had no type tree when indexed",
				Cause:  "there is no type tree for " + objects,
				Effect: "Their names and references may be missing, and their sizes leave out any streamed data.",
			}
		},
	}
}

func (o Options) pictures(in scan.Input) index.Pictures {
	opened := in.Open(o.Open)
	read := func(name string, id int64) (texture.Surface, error) {
		for _, file := range opened.Files {
			if object := file.Object(id); file.Name == name && object != nil {
				return content.ReadSurface(object)
			}
		}
		return texture.Surface{}, cmp.Or(opened.Err, fmt.Errorf("%s has no object %d", name, id))
	}
	return index.Pictures{Read: read, Close: func() { opened.Close() }}
}
