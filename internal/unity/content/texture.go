package content

import (
	"fmt"
	"io"
	"math"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/gfxformat"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Texture is a Texture2D or a Cubemap whose pixels have been found, but not read.
type Texture struct {
	Width, Height int // of one face
	Format        gfxformat.Texture

	cube   bool
	faces  int
	crunch texture.Crunch // 0 if the data is plain
	data   *io.SectionReader
}

// The build targets whose textures are not stored row by row.
const (
	platformXbox360 = 11
	platformSwitch  = 38
)

// ReadTexture reads the fields of a Texture2D or a Cubemap. With an error, the
// result still holds those that could be read.
func ReadTexture(o *assets.Object) (Texture, error) {
	var f fields
	v := o.Value()
	side := func(name string) int { return int(min(max(f.int(v.Field(name)), math.MinInt32), math.MaxInt32)) }
	t := Texture{Width: side("m_Width"), Height: side("m_Height"), Format: gfxformat.Texture(f.int(v.Field("m_TextureFormat"))), faces: 1}
	if o.Class == classid.Cubemap {
		t.cube, t.faces = true, 6
	}
	switch {
	case f.err != nil:
		return Texture{}, f.err
	case t.Width == 0 || t.Height == 0:
		return t, ErrEmpty
	}
	if err := texture.CheckSize(t.Width, t.Height); err != nil {
		return t, err
	}
	if isCrunched(t.Format) {
		t.crunch = crunchOf(t.Format, o.File)
	}
	if t.data, f.err = payload(o, "image data"); f.err != nil {
		return t, f.err
	}
	return t, t.check(o.File, v)
}

func (t *Texture) check(file *assets.File, v typetree.Value) error {
	tiling, _ := v.Field("m_PlatformBlob").Len()
	switch {
	case PixelFormat(t.Format) == texture.Unknown:
		return unsupportedf("a texture in %v", t.Format)
	case file.Platform == platformSwitch && tiling > 0:
		return unsupportedf("%v tiled for the Switch", t.Format)
	case file.Platform == platformXbox360:
		return unsupportedf("%v byte-swapped for the Xbox 360", t.Format)
	case t.Width*t.Height > limits.TexturePixels/t.faces:
		return fmt.Errorf("%d faces of %d by %d pixels are over the limit of %d in all", t.faces, t.Width, t.Height, limits.TexturePixels)
	}
	if need := t.levelSize() * int64(t.faces); t.crunch == 0 && need > t.data.Size() {
		return fmt.Errorf("%d by %d pixels of %v take %d bytes, but there are only %d", t.Width, t.Height, t.Format, need, t.data.Size())
	}
	return nil
}

// crunchOf picks the bitstream. Unity moved to its fork in 2017.3.
func crunchOf(format gfxformat.Texture, file *assets.File) texture.Crunch {
	const formatOf2017 = 17 // of the serialized file, for one whose version is stripped
	v := unityver.Parse(file.EngineVersion())
	isDXT := format == gfxformat.DXT1Crunched || format == gfxformat.DXT5Crunched
	if isDXT && (v != 0 && !v.Since(2017, 3) || file.Format < formatOf2017) {
		return texture.CrunchOriginal
	}
	return texture.CrunchFork
}

func (t *Texture) levelSize() int64 { return PixelFormat(t.Format).Size(t.Width, t.Height) }

// Surface reads the top mip level, and no other. The faces of a cubemap come one
// below the other, in the order +X, -X, +Y, -Y, +Z, -Z.
func (t *Texture) Surface() (texture.Surface, error) {
	var faces []texture.Surface
	for len(faces) < t.faces {
		// Each face is followed by its own smaller levels.
		more, err := t.readFaces(t.data.Size() / int64(t.faces) * int64(len(faces)))
		if err != nil {
			return texture.Surface{}, err
		}
		faces = append(faces, more...)
	}
	if t.cube {
		// Unlike a Texture2D, a face is stored from the top down.
		return texture.Stack(faces[:t.faces])
	}
	faces[0].BottomUp = true
	return faces[0], faces[0].Check()
}

// ReadSurface reads the fields of a texture, and then its [Texture.Surface].
func ReadSurface(o *assets.Object) (texture.Surface, error) {
	t, err := ReadTexture(o)
	if err != nil {
		return texture.Surface{}, err
	}
	return t.Surface()
}

// readFaces reads one face, or as many as a crunch file holds.
func (t *Texture) readFaces(offset int64) ([]texture.Surface, error) {
	if t.crunch == 0 {
		data, err := cursor.ReadN(t.data, offset, t.levelSize())
		return []texture.Surface{{Format: PixelFormat(t.Format), Width: t.Width, Height: t.Height, Data: data}}, err
	}
	data, err := cursor.ReadN(t.data, offset, t.data.Size()-offset)
	if err != nil {
		return nil, err
	}
	faces, err := t.crunch.Unpack(data)
	if err == nil && (faces[0].Width != t.Width || faces[0].Height != t.Height) {
		err = fmt.Errorf("the texture is %d by %d pixels, but its crunch data is %d by %d", t.Width, t.Height, faces[0].Width, faces[0].Height)
	}
	return faces, err
}
