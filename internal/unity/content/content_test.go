package content_test

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/media/texture"
	mt "github.com/assetlens/assetlens/internal/testkit/mediatest"
	"github.com/assetlens/assetlens/internal/testkit/sample"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/content"
	"github.com/assetlens/assetlens/internal/unity/gfxformat"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openBytes(t *testing.T, data []byte) (*assets.File, error) {
	path := filepath.Join(t.TempDir(), "level0")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	build, err := assets.Open(path)
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = build.Close() })
	for file, err := range build.Files() {
		return file, err
	}
	return nil, io.EOF
}

func open(t *testing.T, header serialized.Header, objects ...mt.Object) *assets.File {
	return must(openBytes(t, must(mt.File(header, objects...))))
}

// letters returns a texture whose pixels are characters, given from the bottom row up.
func letters(format gfxformat.Texture, rows ...string) *mt.Texture {
	return &mt.Texture{Width: int32(len(rows[0])), Height: int32(len(rows)), Format: format, Pixels: []byte(strings.Join(rows, ""))}
}

// spell returns one channel of a picture from the top down, with a dot for 0, or else the error.
func spell(channel int, s texture.Surface, err error) string {
	if err != nil {
		return err.Error()
	}
	img := must(s.Decode(1))
	var rows []string
	for row := range slices.Chunk(img.Pix, img.Stride) {
		var text []byte
		for pixel := range slices.Chunk(row, 4) {
			text = append(text, cmp.Or(pixel[channel], '.'))
		}
		rows = append(rows, string(text))
	}
	return strings.Join(rows, "/")
}

type layered struct {
	Format int32  `asset:"m_Format"`
	Width  int32  `asset:"m_Width"`
	Height int32  `asset:"m_Height"`
	Depth  int32  `asset:"m_Depth"`
	Cubes  int32  `asset:"m_CubemapCount"`
	Pixels []byte `asset:"image data"`
}

func TestTextureShapes(t *testing.T) {
	const r8 = 5 // as a GraphicsFormat
	withMips := func(pixels string) *mt.Texture {
		return &mt.Texture{Width: 1, Height: 2, Format: gfxformat.R8, Pixels: []byte(pixels)}
	}
	for want, o := range map[string]mt.Object{
		"b/a":                     {Class: classid.Texture2D, Value: withMips("ab-")},
		"a/b/c/d/e/f/g/h/i/j/k/l": {Class: classid.Cubemap, Value: withMips("ab-cd-ef-gh-ij-kl-")},
		"b/a/d/c":                 {Class: classid.Texture2DArray, Value: &layered{r8, 1, 2, 2, 0, []byte("ab-cd-")}},
		"f/e/h/g":                 {Class: classid.Texture3D, Value: &layered{r8, 1, 2, 2, 0, []byte("efgh--")}},
		"a/b/c/d/e/f":             {Class: classid.CubemapArray, Value: &layered{r8, 1, 0, 0, 1, []byte("abcdef")}},

		"a texture in GraphicsFormat 90 is not supported": {Class: classid.Texture3D, Value: &layered{90, 1, 1, 1, 0, []byte("ab")}},
		"a texture cannot have -1 layers":                 {Class: classid.Texture3D, Value: &layered{r8, 1, 1, -1, 0, []byte("ab")}},
	} {
		s, err := content.ReadSurface(open(t, sample.Header(), o).Object(1))
		if got := spell(0, s, err); got != want {
			t.Errorf("%s: got %s, want %s", classid.Name(o.Class), got, want)
		}
	}
}

func TestEveryNamedFormatIsDecodedOrKnownNotToBe(t *testing.T) {
	lacking := []gfxformat.Texture{gfxformat.None, gfxformat.ATCRGB4, gfxformat.ATCRGBA8, gfxformat.ETCRGB4For3DS, gfxformat.ETCRGBA8For3DS}
	for f := range gfxformat.Textures() {
		if got := content.PixelFormat(f); (got == texture.Unknown) != slices.Contains(lacking, f) {
			t.Errorf("%v gives %v", f, got)
		}
	}
}

func TestTexturesThatAreRefused(t *testing.T) {
	few := []byte("a few bytes")
	for _, c := range []struct {
		texture  mt.Texture
		platform int32
		want     string
		cause    error
	}{
		{texture: mt.Texture{Width: 65535, Height: 65535, Format: gfxformat.DXT1, Pixels: few}, want: "over the limit"},
		{texture: mt.Texture{Width: 16384, Height: 16384, Format: gfxformat.RGBA32, Pixels: few}, want: "there are only 11"},
		{texture: mt.Texture{Width: 16384, Height: 16384, Format: gfxformat.DXT5Crunched, Pixels: few}, want: "header is missing"},
		{texture: mt.Texture{Width: 1, Height: 1, Format: 4, Stream: mt.Stream{Size: 4, Path: "a.resS"}}, want: "a.resS"},
		{texture: mt.Texture{Format: gfxformat.Alpha8}, cause: mediaerr.ErrEmpty},
		{texture: mt.Texture{Width: 8, Height: 8, Format: gfxformat.Alpha8}, cause: mediaerr.ErrEmpty},
		{mt.Texture{Width: 1, Height: 1, Format: gfxformat.ATCRGB4, Pixels: few}, 13, "ATC_RGB4", errors.ErrUnsupported},
		{mt.Texture{Width: 1, Height: 1, Format: gfxformat.DXT1, Pixels: few, Tiling: few}, 38, "Switch", errors.ErrUnsupported},
		{mt.Texture{Width: 1, Height: 1, Format: gfxformat.DXT1, Pixels: few}, 11, "Xbox 360", errors.ErrUnsupported},
	} {
		header := sample.Header()
		header.Platform = c.platform
		o := open(t, header, mt.Object{Class: classid.Texture2D, Value: &c.texture}).Object(1)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := content.ReadSurface(o)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), c.want) || c.cause != nil && !errors.Is(err, c.cause) {
			t.Errorf("got %v, want %q and %v", err, c.want, c.cause)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
			t.Errorf("%v took %d bytes of memory", err, used)
		}
	}
}

const (
	packed, rectangle = 1, 2
	sheetID, atlasID  = 1, 2
)

// spriteFile has a sheet, an atlas, the sprite and a sheet of alpha. Unchanged, the sprite is "ij/fg".
func spriteFile(change func(own *mt.Sprite, inAtlas *mt.RenderData)) []mt.Object {
	own := mt.RenderData{Texture: mt.Ref{PathID: sheetID}, Rect: mt.Rect{X: 1, Y: 1, Width: 2, Height: 2}, Settings: rectangle, Scale: 1}
	sprite, inAtlas := &mt.Sprite{Rect: own.Rect, PerUnit: 2, Key: mt.Key{Key: mt.GUID{D: 7}, Value: 21300000}, Data: own}, own
	inAtlas.Rect = mt.Rect{X: 2, Width: 2, Height: 2}
	key := sprite.Key
	change(sprite, &inAtlas)
	return []mt.Object{
		{Class: classid.Texture2D, Value: letters(gfxformat.R8, "abcd", "efgh", "xijk")},
		{Class: classid.SpriteAtlas, Value: &mt.Atlas{Tag: "ui", Sprites: []typetree.Pair[mt.Key, mt.RenderData]{{}, {Key: key, Value: inAtlas}}}},
		{Class: classid.Sprite, Value: sprite},
		{Class: classid.Texture2D, Value: letters(gfxformat.R8, "0123", "4567", "89AB")},
	}
}

// lowerLeft makes a sprite of 2 by 2 pixels tight, without its top right pixel.
func lowerLeft(s *mt.Sprite) {
	s.Data.Settings = 0
	s.Data.Outline(mt.Point{X: -0.5, Y: -0.5}, mt.Point{X: 0.5, Y: -0.5}, mt.Point{X: -0.5, Y: 0.5})
}

var spriteCases = []struct {
	what, want string
	change     func(s *mt.Sprite, inAtlas *mt.RenderData)
}{
	{"plain", "ij/fg", func(*mt.Sprite, *mt.RenderData) {}},
	{"fractional", "xij/efg", func(s *mt.Sprite, _ *mt.RenderData) { s.Data.Rect = mt.Rect{X: 0.9, Y: 1.1, Width: 2, Height: 1} }},
	{"flipped across", "ji/gf", func(s *mt.Sprite, _ *mt.RenderData) { s.Data.Settings |= packed | 1<<2 }},
	{"flipped down", "fg/ij", func(s *mt.Sprite, _ *mt.RenderData) { s.Data.Settings |= packed | 2<<2 }},
	{"half a turn", "gf/ji", func(s *mt.Sprite, _ *mt.RenderData) { s.Data.Settings |= packed | 3<<2 }},
	{"turned but not packed", "ij/fg", func(s *mt.Sprite, _ *mt.RenderData) { s.Data.Settings |= 3 << 2 }},
	{"a quarter turn", "rotation 4 is not supported", func(s *mt.Sprite, _ *mt.RenderData) { s.Data.Settings |= packed | 4<<2 }},
	{"tight", "i./fg", func(s *mt.Sprite, _ *mt.RenderData) { lowerLeft(s) }},
	{"tight, trimmed and off centre", "i./fg", func(s *mt.Sprite, _ *mt.RenderData) {
		lowerLeft(s)
		s.Rect, s.Offset, s.Data.Trimmed = mt.Rect{Width: 10, Height: 6}, mt.Point{X: -1, Y: 2}, mt.Point{X: 3, Y: 4}
	}},
	{"in an atlas", "gh/cd", func(s *mt.Sprite, _ *mt.RenderData) { s.Atlas.PathID = atlasID }},
	{"in an atlas by tag", "gh/cd", func(s *mt.Sprite, _ *mt.RenderData) { s.AtlasTags, s.Data.Texture.PathID = []string{"ui"}, 0 }},
	{"tight and flipped in an atlas", "h./dc", func(s *mt.Sprite, a *mt.RenderData) {
		lowerLeft(s)
		s.Atlas.PathID, a.Settings = atlasID, packed|1<<2
	}},
	{"in a smaller variant", "gh/cd", func(s *mt.Sprite, a *mt.RenderData) {
		s.Atlas.PathID, a.Scale, a.Rect = atlasID, 0.5, mt.Rect{X: 4, Width: 4, Height: 4}
	}},
	{"without its atlas", `its atlas, "hud", is not in the input`, func(s *mt.Sprite, _ *mt.RenderData) {
		s.AtlasTags, s.Data.Texture.PathID = []string{"hud"}, 0
	}},
	{"not in its atlas", "does not list it", func(s *mt.Sprite, _ *mt.RenderData) {
		s.Atlas.PathID, s.Key.Value, s.Data.Texture.PathID = atlasID, 5, 0
	}},
	{"without its texture", "its texture: ", func(s *mt.Sprite, _ *mt.RenderData) { s.Data.Texture.PathID = 99 }},
	{"empty", "stores no content", func(s *mt.Sprite, _ *mt.RenderData) { s.Data.Rect = mt.Rect{} }},
	{"too large", "not inside its texture of 4 by 3", func(s *mt.Sprite, _ *mt.RenderData) { s.Data.Rect.Width = 1e30 }},
	{"a missing vertex", "uses vertex 9 of 3", func(s *mt.Sprite, _ *mt.RenderData) { lowerLeft(s); s.Data.Indices[0] = 9 }},
	{"too many vertices", "more vertices than data", func(s *mt.Sprite, _ *mt.RenderData) { lowerLeft(s); s.Data.Vertices.Count = 1 << 30 }},
}

func TestSprites(t *testing.T) {
	for _, c := range spriteCases {
		file := open(t, sample.Header(), spriteFile(c.change)...)
		s, err := content.NewSprites(file, nil).Cut(file.Object(3))
		if got := spell(0, s, err); got != c.want && (err == nil || !strings.Contains(got, c.want)) {
			t.Errorf("%s: got %s, want %s", c.what, got, c.want)
		}
	}
}

func TestSpriteWithAlphaApart(t *testing.T) {
	file := open(t, sample.Header(), spriteFile(func(s *mt.Sprite, _ *mt.RenderData) { s.Data.Alpha.PathID = 4 })...)
	s, err := content.NewSprites(file, nil).Cut(file.Object(3))
	if got := spell(0, s, err) + " " + spell(3, s, err); got != "ij/fg 9A/56" {
		t.Errorf("got %s", got)
	}
}

func TestSpriteThatIsDrawnOverAndOver(t *testing.T) {
	rect := mt.Rect{Width: 64, Height: 64}
	sprite := &mt.Sprite{Rect: rect, PerUnit: 100, Data: mt.RenderData{Texture: mt.Ref{PathID: 1}, Rect: rect}}
	lowerLeft(sprite)
	sprite.Data.Indices = bytes.Repeat(sprite.Data.Indices, 1000)
	sheet := &mt.Texture{Width: 64, Height: 64, Format: gfxformat.R8, Pixels: make([]byte, 64*64)}
	file := open(t, sample.Header(), mt.Object{Class: classid.Texture2D, Value: sheet}, mt.Object{Class: classid.Sprite, Value: sprite})
	if _, err := content.NewSprites(file, nil).Cut(file.Object(2)); err == nil || !strings.Contains(err.Error(), "more than 64 times") {
		t.Errorf("got %v", err)
	}
}

func TestSpritesAreGroupedByTexture(t *testing.T) {
	of := func(id int64) mt.Object {
		return mt.Object{Class: classid.Sprite, Value: &mt.Sprite{Data: mt.RenderData{Texture: mt.Ref{PathID: id}}}}
	}
	file := open(t, sample.Header(), of(9), of(8), mt.Object{Class: classid.TextAsset, Value: &mt.Text{}}, of(9))
	objects := slices.Collect(file.Objects())
	content.NewSprites(file, nil).Group(objects)
	if got := [4]int64{objects[0].ID, objects[1].ID, objects[2].ID, objects[3].ID}; got != [4]int64{3, 1, 4, 2} {
		t.Errorf("got %v", got)
	}
}

type storedFile struct {
	Text     string `asset:"m_Script"`
	Font     []byte `asset:"m_FontData"`
	Movie    []byte `asset:"m_MovieData"`
	Original string `asset:"m_OriginalPath"`
}

func TestStoredFiles(t *testing.T) {
	for _, c := range []struct {
		read      func(*assets.Object) (content.Stored, error)
		data, ext string
	}{
		{content.Text, "", ".txt"},
		{content.Text, strings.Repeat("海", 200), ".txt"},
		{content.Text, "\x1bLua\x00", ".bytes"},
		{content.Text, "\xff\xfe\xfd\xfc", ".bytes"},
		{content.Font, "\x00\x01\x00\x00", ".ttf"},
		{content.Font, "OTTO", ".otf"},
		{content.Video, "\x00\x00\x00\x18ftypisom", ".mp4"},
		{content.Video, "\x1a\x45\xdf\xa3", ".webm"},
		{content.Video, "unknown", ".wmv"},
	} {
		value := &storedFile{c.data, []byte(c.data), []byte(c.data), "Assets/intro.wmv"}
		got := must(c.read(open(t, sample.Header(), mt.Object{Class: classid.Font, Value: value}).Object(1)))
		if data := must(io.ReadAll(got.Data)); string(data) != c.data || got.Ext != c.ext {
			t.Errorf("got %q as %s, want %q as %s", data, got.Ext, c.data, c.ext)
		}
	}
}

func FuzzPictures(f *testing.F) {
	for _, c := range spriteCases {
		f.Add(must(mt.File(sample.Header(), spriteFile(c.change)...)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := openBytes(t, data)
		if err != nil {
			return
		}
		sprites := content.NewSprites(file, nil)
		for o := range file.Objects() {
			for _, read := range []func(*assets.Object) (texture.Surface, error){content.ReadSurface, sprites.Cut} {
				if s, err := read(o); err == nil && s.WritePNG(io.Discard, 1) != nil {
					t.Errorf("%s was read, but cannot be written", o)
				}
			}
		}
	})
}
