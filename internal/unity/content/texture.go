package content

import (
	"cmp"
	"fmt"
	"io"
	"math"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/gfxformat"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Texture is a texture of any shape whose pixels have been found, but not read.
type Texture struct {
	Width, Height int // of one layer
	Format        gfxformat.Texture

	class  int32
	layers int            // faces, elements of an array or slices of a volume
	crunch texture.Crunch // 0 if the data is plain
	data   *io.SectionReader
}

// The build targets whose textures are not stored row by row.
const (
	platformXbox360 = 11
	platformSwitch  = 38
)

// ReadTexture reads the fields of a Texture2D, a Cubemap, an array of either, or a
// Texture3D. With an error, the result still holds those that could be read.
func ReadTexture(o *assets.Object) (Texture, error) {
	var f fields
	v := o.Value()
	t := f.shape(o.Class, v)
	t.Format = f.textureFormat(o.File, v)
	switch {
	case f.err != nil:
		return Texture{}, f.err
	case t.Width == 0 || t.Height == 0 || t.layers == 0:
		return t, mediaerr.ErrEmpty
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
	return t, t.check(o)
}

func (f *fields) shape(class int32, v typetree.Value) Texture {
	number := func(name string) int { return int(min(max(f.int(v.Field(name)), math.MinInt32/6), math.MaxInt32/6)) }
	t := Texture{class: class, Width: number("m_Width"), layers: 1}
	if class == classid.CubemapArray {
		t.Height, t.layers = t.Width, 6*number("m_CubemapCount")
		return t
	}
	t.Height = number("m_Height")
	switch class {
	case classid.Cubemap:
		t.layers = 6
	case classid.Texture2DArray, classid.Texture3D:
		t.layers = number("m_Depth")
	}
	return t
}

func (f *fields) textureFormat(file *assets.File, v typetree.Value) gfxformat.Texture {
	const formatOf2019 = 19 // of the serialized file
	if plain := v.Field("m_TextureFormat"); exists(plain) {
		return gfxformat.Texture(f.int(plain))
	}
	stored := f.int(v.Field("m_Format"))
	if file.Format < formatOf2019 {
		return gfxformat.Texture(stored)
	}
	format, known := gfxformat.OfGraphics(stored)
	if !known {
		f.err = cmp.Or(f.err, mediaerr.Unsupportedf("a texture in GraphicsFormat %d", stored))
	}
	return format
}

func (t *Texture) check(o *assets.Object) error {
	switch layout := ConsoleLayout(o); {
	case PixelFormat(t.Format) == texture.Unknown:
		return mediaerr.Unsupportedf("a texture in %v", t.Format)
	case layout != "":
		return mediaerr.Unsupportedf("%v %s", t.Format, layout)
	case t.crunch != 0 && t.class != classid.Texture2D && t.class != classid.Cubemap:
		return mediaerr.Unsupportedf("a %s in %v", classid.Name(t.class), t.Format)
	case t.layers < 0 || t.layers > limits.TextureSide:
		return fmt.Errorf("a texture cannot have %d layers", t.layers)
	}
	if err := texture.CheckSize(t.Width, t.Height*t.layers); err != nil {
		return fmt.Errorf("its %d layers, one below the other: %w", t.layers, err)
	}
	if need := t.levelSize() * int64(t.layers); t.crunch == 0 && need > t.data.Size() {
		return fmt.Errorf("%d by %d pixels of %v take %d bytes, but there are only %d", t.Width, t.Height, t.Format, need, t.data.Size())
	}
	return nil
}

// ConsoleLayout says how a texture is stored if that is not row by row, and is otherwise empty.
func ConsoleLayout(o *assets.Object) string {
	tiling, _ := o.Field("m_PlatformBlob").Len()
	switch {
	case o.File.Platform == platformSwitch && tiling > 0:
		return "tiled for the Switch"
	case o.File.Platform == platformXbox360:
		return "byte-swapped for the Xbox 360"
	}
	return ""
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

// Surface reads the top mip level, and no other. Layers come one below the other,
// which for a cubemap is in the order +X, -X, +Y, -Y, +Z, -Z.
func (t *Texture) Surface() (texture.Surface, error) {
	stride := t.data.Size() / int64(t.layers) // each layer is followed by its own smaller levels
	if t.class == classid.Texture3D {
		stride = t.levelSize()
	}
	var layers []texture.Surface
	for len(layers) < t.layers {
		more, err := t.readLayers(stride * int64(len(layers)))
		if err != nil {
			return texture.Surface{}, err
		}
		layers = append(layers, more...)
	}
	layers = layers[:t.layers]
	for i := range layers {
		// Only the faces of a cube are stored from the top down.
		layers[i].BottomUp = t.class != classid.Cubemap && t.class != classid.CubemapArray
	}
	return texture.Stack(layers)
}

// ReadSurface reads the fields of a texture, and then its [Texture.Surface].
func ReadSurface(o *assets.Object) (texture.Surface, error) {
	t, err := ReadTexture(o)
	if err != nil {
		return texture.Surface{}, err
	}
	return t.Surface()
}

// Verify tests the checksums of a crunched texture. No other format has any.
func (t *Texture) Verify() error {
	if t.crunch == 0 {
		return nil
	}
	data, err := readAll(t.data, nil)
	return cmp.Or(err, texture.VerifyCrunch(data))
}

// readLayers reads one layer, or as many as a crunch file holds.
func (t *Texture) readLayers(offset int64) ([]texture.Surface, error) {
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
