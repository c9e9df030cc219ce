package export

import (
	"iter"
	"slices"

	"github.com/assetlens/assetlens/internal/media/audio"
	"github.com/assetlens/assetlens/internal/media/mesh"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/content"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Unity returns the content of a Unity object. A texture of any shape and a Sprite
// hold an image, an AudioClip a sound, and a Mesh a mesh. For many sprites,
// [UnityFile] is much faster.
func Unity(o *assets.Object) Asset { return unity(o, content.NewSprites(o.File, nil)) }

// UnityFile yields each object of a file that holds content. Sprites come last,
// with those of one texture together, and share the work of reading it.
func UnityFile(file *assets.File) iter.Seq2[*assets.Object, Asset] {
	return func(yield func(*assets.Object, Asset) bool) {
		sprites, objects := content.NewSprites(file, nil), slices.Collect(file.Objects())
		sprites.Group(objects)
		for _, o := range objects {
			if a := unity(o, sprites); a.Kind() != KindNone && !yield(o, a) {
				return
			}
		}
	}
}

func unity(o *assets.Object, sprites *content.Sprites) Asset {
	a := Asset{object: o}
	switch o.Class {
	case classid.Texture2D, classid.Cubemap, classid.Texture2DArray, classid.CubemapArray, classid.Texture3D:
		a.picture = func() (texture.Surface, error) { return content.ReadSurface(o) }
	case classid.Sprite:
		a.picture = func() (texture.Surface, error) { return sprites.Cut(o) }
	case classid.AudioClip:
		a.sound = func() (*audio.Sound, error) { return content.Sound(o) }
	case classid.Mesh:
		a.mesh = func() (*mesh.Mesh, error) { return content.Mesh(o) }
	}
	return a
}
