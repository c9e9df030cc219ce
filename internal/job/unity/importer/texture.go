package importer

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/bits"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/content"
	"github.com/assetlens/assetlens/internal/unity/gfxformat"
	"github.com/assetlens/assetlens/pkg/assets"
)

const pngSignature = "\x89PNG\r\n\x1a\n"

// shape is how a texture is stored.
type shape struct {
	width, height, levels int
	format                gfxformat.Texture
}

func (s shape) String() string {
	return fmt.Sprintf("%d by %d pixels of %v, with %s", s.width, s.height, s.format, textfmt.Count(s.levels, "mip level"))
}

func (s shape) allLevels() int { return bits.Len(uint(max(s.width, s.height))) }

func (e *edit) has(field string) bool { return e.object.Field(field).Err() == nil }

// number returns a field of the object, or 0 if this version of Unity lacks it.
func (e *edit) number(field string) int {
	n, _ := e.object.Field(field).Int()
	return int(n)
}

// texture puts the pixels in the object itself, so that other objects keep their places in the stream file.
func (e *edit) texture(data []byte) error {
	if err := e.object.Value().Err(); err != nil {
		return err
	}
	if layout := content.ConsoleLayout(e.object); layout != "" {
		return mediaerr.Unsupportedf("a texture %s", layout)
	}
	img, err := e.readPNG(data)
	if err != nil {
		return err
	}
	old := shape{e.number("m_Width"), e.number("m_Height"), e.number("m_MipCount"), gfxformat.Texture(e.number("m_TextureFormat"))}
	if e.number("m_MipMap") != 0 {
		old.levels = old.allLevels()
	}
	faces, next := 1, shape{width: img.Rect.Dx(), height: img.Rect.Dy(), levels: 1}
	if e.object.Class == classid.Cubemap {
		if next.height != 6*next.width {
			return fmt.Errorf("is %d by %d pixels, but a cubemap takes six squares, one below the other", next.width, next.height)
		}
		faces, next.height = 6, next.width
	}
	resized := next.width != old.width || next.height != old.height
	if old.levels > 1 {
		next.levels = next.allLevels()
	}
	if !resized {
		next.levels = min(next.levels, max(old.levels, 1))
	}
	next.format = e.chooseFormat(old.format, next, img.Opaque())
	var pixels []byte
	for face := range faces {
		part := img.SubImage(image.Rect(0, face*next.height, next.width, (face+1)*next.height)).(*image.NRGBA)
		// Unlike a Texture2D, a cubemap's face is stored from the top down.
		pixels = append(pixels, texture.Encode(part, content.PixelFormat(next.format), next.levels, faces == 1)...)
	}
	e.setTexture(next, pixels, faces)
	if resized {
		e.warnOfSprites(old)
	}
	return nil
}

func (e *edit) readPNG(data []byte) (*image.NRGBA, error) {
	if !bytes.HasPrefix(data, []byte(pngSignature)) {
		return nil, status.Advise(fmt.Errorf("is not a PNG, which %s takes", e.target), "for an object's stored bytes, add --raw")
	}
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if err := texture.CheckSize(config.Width, config.Height); err != nil {
		return nil, err
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if model := config.ColorModel; model == color.RGBA64Model || model == color.NRGBA64Model || model == color.Gray16Model {
		e.warnf("the picture's 16 bits a channel became 8")
	}
	img := image.NewNRGBA(decoded.Bounds())
	for y := range config.Height {
		for x := range config.Width {
			// Set would lose the colour of a deep pixel that is transparent.
			if c, deep := decoded.At(x, y).(color.NRGBA64); deep {
				img.SetNRGBA(x, y, color.NRGBA{uint8(c.R >> 8), uint8(c.G >> 8), uint8(c.B >> 8), uint8(c.A >> 8)})
			} else {
				img.Set(x, y, decoded.At(x, y))
			}
		}
	}
	return img, nil
}

// chooseFormat keeps DXT1 and DXT5 where it can, and says why any format changes.
func (e *edit) chooseFormat(old gfxformat.Texture, next shape, opaque bool) gfxformat.Texture {
	format, why := gfxformat.RGBA32, "only DXT1, DXT5 and RGBA32 can be written"
	isDXT1 := old == gfxformat.DXT1 || old == gfxformat.DXT1Crunched
	switch {
	case !isDXT1 && old != gfxformat.DXT5 && old != gfxformat.DXT5Crunched:
	case next.width%4 != 0 || next.height%4 != 0:
		why = "DXT needs a width and a height that are multiples of 4"
	case isDXT1 && !opaque:
		format, why = gfxformat.DXT5, "the picture has transparency"
	case isDXT1:
		format = gfxformat.DXT1
	default:
		format = gfxformat.DXT5
	}
	if format != old {
		e.warnf("the texture was %v and is now %v, since %s", old, format, why)
	}
	return format
}

func (e *edit) setTexture(s shape, pixels []byte, faces int) {
	for _, field := range []struct {
		name  string
		value int
	}{
		{"m_Width", s.width}, {"m_Height", s.height}, {"m_TextureFormat", int(s.format)},
		{"m_CompleteImageSize", len(pixels) / faces}, {"m_ImageCount", faces}, {"m_MipCount", s.levels}, {"m_MipsStripped", 0},
	} {
		if e.has(field.name) {
			e.record.Key(field.name).Int(int64(field.value))
		}
	}
	if e.has("m_MipMap") {
		e.record.Key("m_MipMap").Bool(s.levels > 1)
	}
	if e.has("m_StreamingMipmaps") {
		e.record.Key("m_StreamingMipmaps").Bool(false) // They can only stream from a file of their own.
	}
	if e.has("m_StreamData") {
		e.record.Key("m_StreamData").Object().Key("offset").Int(0).Key("size").Int(0).Key("path").String("").EndObject()
	}
	e.record.Key("image data").Base64(pixels)
	e.summary = s.String()
}

// warnOfSprites names what is cut from the texture by places in pixels.
func (e *edit) warnOfSprites(old shape) {
	var users []*assets.Object
	for o, err := range e.build.Objects() {
		if err == nil && (o.Class == classid.Sprite || o.Class == classid.SpriteAtlas) && e.isUsedBy(o) {
			users = append(users, o)
		}
	}
	if len(users) == 0 {
		e.warnf("the texture was %d by %d pixels: a sprite that another file cuts from it would now show the wrong part", old.width, old.height)
		return
	}
	e.warnf("the texture was %d by %d pixels, so the new size breaks its sprites: %s cut from it by pixel, such as %s",
		old.width, old.height, textfmt.Count(len(users), "object"), describe(users[0]))
}

func (e *edit) isUsedBy(o *assets.Object) bool {
	references, _ := o.References()
	for _, reference := range references {
		if reference.PathID != e.object.ID {
			continue
		}
		if target, err := o.File.Resolve(reference.Pointer); err == nil && target == e.object {
			return true
		}
	}
	return false
}
