package content_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/assetlens/assetlens/internal/media/mediaerr"
	ut "github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/content"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// scene is a package whose last export is under test, and the other files of its game.
type scene struct {
	name   string
	engine ut.Engine
	add    func(p *ut.Package)
	beside map[string][]byte
}

func (s scene) build() *ut.Package {
	p := ut.New("A", s.engine)
	s.add(p)
	return p
}

func (s scene) open(t testing.TB) (c *content.Package, export int) {
	t.Helper()
	p, fsys := s.build(), fstest.MapFS{}
	for name, data := range p.Files(t) {
		fsys["CookedPC/Maps/"+name] = &fstest.MapFile{Data: data}
	}
	for name, data := range s.beside {
		fsys[name] = &fstest.MapFile{Data: data}
	}
	f, err := search.Open(upk.Place{FS: fsys, Path: "CookedPC/Maps/A" + p.Extension}, p.Release)
	if err != nil {
		t.Fatal(err)
	}
	c = content.New(object.NewDecoder(f, nil))
	t.Cleanup(func() { _, _ = c.Close(), f.Close() })
	return c, len(p.Exports) - 1
}

func (s scene) picture(t testing.TB) (content.Picture, error) {
	t.Helper()
	c, export := s.open(t)
	texture, err := c.Texture(export)
	if err != nil {
		return content.Picture{}, err
	}
	return texture.Picture()
}

func mip(width, height int, data ...byte) ut.Mip {
	return ut.Mip{Width: width, Height: height, Payload: ut.Payload{Data: data}}
}

func elsewhere(m ut.Mip, flags uint32, offset int64) ut.Mip {
	m.Flags, m.Offset = flags, offset
	return m
}

func named(name, value string) prop.Property { return ut.Textual(name, prop.NameType, value) }

func cooked(format string, slices int, mips ...ut.Mip) func(*ut.Package) {
	return func(p *ut.Package) { p.CookedTexture("Texture2D", "T", format, slices, mips, nil) }
}

func source(format string, m ut.Mip, more ...prop.Property) func(*ut.Package) {
	return func(p *ut.Package) { p.SourceTexture("T", format, m, more...) }
}

func encodePNG(img image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, img)
	return file.Bytes()
}

func paletted(properties ...prop.Property) func(*ut.Package) {
	return func(p *ut.Package) {
		palette := ut.Object("Palette", p.Palette("P", 1, 2, 3, 4, 5, 6, 7, 8))
		p.Texture("T", []ut.Mip{mip(2, 1, 0, 1)}, append(properties, palette)...)
	}
}

func cached(p *ut.Package) {
	top := elsewhere(mip(2, 1, ut.LZO.Whole([]byte{9, 8})...), ut.InCache|bulk.CompressedLZO, 3)
	p.Texture("T", []ut.Mip{mip(4, 2), top, mip(1, 1, 7)}, named("Format", "PF_G8"), named("TextureFileCacheName", "Textures"))
}

func cubeOfFaces(p *ut.Package) {
	var faces []prop.Property
	for i, name := range strings.Fields("PosX NegX PosY NegY PosZ NegZ") {
		faces = append(faces, ut.Object("Face"+name, p.Texture(name, []ut.Mip{mip(1, 1, byte(i))}, named("Format", "PF_G8"))))
	}
	p.At(p.Export("TextureCube", 0, "Sky", faces...)).Native = ut.Payload{}.Save
}

func grey(levels ...byte) (rgba []byte) {
	for _, l := range levels {
		rgba = append(rgba, l, l, l, 255)
	}
	return rgba
}

type pictureCase struct {
	scene
	width int
	rgba  []byte
}

func pictureCases() []pictureCase {
	early, untagged := ut.UE4Cooked, ut.UE5Cooked
	early.Release, untagged.Flags = 418, wire.NoEditorData
	streamed := cooked("PF_G8", 1, elsewhere(mip(2, 1, 0, 0), bulk.InSeparateFile|bulk.NoOffsetFixUp, 1), mip(1, 1, 7))
	exchanged := mip(1, 1, encodePNG(&image.NRGBA{Pix: []byte{1, 2, 3, 4}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)})...)
	deep := mip(1, 1, encodePNG(&image.Gray16{Pix: []byte{0x40, 0x01}, Stride: 2, Rect: image.Rect(0, 0, 1, 1)})...)
	return []pictureCase{
		{scene{"palette", ut.UE1, paletted(), nil}, 2, []byte{1, 2, 3, 255, 5, 6, 7, 255}},
		{scene{"masked", ut.UE1, paletted(ut.Bool("bMasked", true)), nil}, 2, []byte{1, 2, 3, 0, 5, 6, 7, 255}},
		{scene{"blended", ut.UE2, paletted(ut.Bool("bAlphaTexture", true)), nil}, 2, []byte{1, 2, 3, 4, 5, 6, 7, 8}},
		{scene{"tfc", ut.UE3, cached, map[string][]byte{"CookedPC/Textures.tfc": append([]byte("pad"), ut.LZO.Whole([]byte{9, 8})...)}}, 2, grey(9, 8)},
		{scene{"no tfc", ut.UE3, cached, map[string][]byte{"Textures.tfc": nil}}, 1, grey(7)},
		{scene{"faces", ut.UE3, cubeOfFaces, nil}, 1, grey(0, 1, 2, 3, 4, 5)},
		{scene{"ubulk", ut.UE4Cooked, streamed, map[string][]byte{"CookedPC/Maps/A.ubulk": {0, 9, 8}}}, 2, grey(9, 8)},
		{scene{"no ubulk", ut.UE4Cooked, streamed, nil}, 1, grey(7)},
		{scene{"no ubulk before 4.20", early, streamed, nil}, 1, grey(7)},
		{scene{"slices", untagged, cooked("PF_G8", 3, mip(1, 1, 4, 5, 6)), nil}, 1, grey(4, 5, 6)},
		{scene{"source", ut.UE4, source("TSF_BGRA8", mip(1, 1, 1, 2, 3, 4)), nil}, 1, []byte{3, 2, 1, 4}},
		{scene{"source PNG", ut.UE4, source("TSF_BGRA8", exchanged, ut.Bool("bPNGCompressed", true)), nil}, 1, []byte{3, 2, 1, 4}},
		{scene{"deep PNG", ut.UE4, source("TSF_G16", deep, named("CompressionFormat", "ETextureSourceCompressionFormat::TSCF_PNG")), nil}, 1, grey(0x40)},
		{scene{"delta", ut.UE4, source("TSF_G8", mip(2, 2, 10, 20, 1, 255), named("CompressionFormat", "TSCF_UEDELTA")), nil}, 2, grey(10, 20, 11, 19)},
	}
}

func TestPictures(t *testing.T) {
	for _, c := range pictureCases() {
		picture, err := c.picture(t)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		if img, err := picture.Decode(1); err != nil || picture.Width != c.width || !bytes.Equal(img.Pix, c.rgba) {
			t.Errorf("%s: got %v, %v; want %d across of %v", c.name, img, err, c.width, c.rgba)
		}
		if errors.Is(picture.Reduced, bulk.ErrNotAtHand) != strings.HasPrefix(c.name, "no ") {
			t.Errorf("%s: reduced by %v", c.name, picture.Reduced)
		}
	}
}

func TestPreviewTakesTheSmallestLevelThatIsLargeEnough(t *testing.T) {
	c, export := scene{engine: ut.UE4Cooked, add: cooked("PF_G8", 1, mip(4, 1, 1, 1, 1, 1), mip(2, 1, 2, 2), mip(1, 1, 3))}.open(t)
	texture, err := c.Texture(export)
	if err != nil {
		t.Fatal(err)
	}
	for side, want := range map[int]int{1: 1, 2: 2, 3: 4, 9: 4} {
		if p, err := texture.Preview(side); err != nil || p.Width != want {
			t.Errorf("for %d: %d across, %v; want %d", side, p.Width, err, want)
		}
	}
}

// Every stored byte is 1, so a pixel counts the rows from the top of its tile.
func TestDeltaStartsAgainInEachTile(t *testing.T) {
	const width, height = 1536, 128 // two columns of three tiles
	picture, err := scene{engine: ut.UE4, add: source("TSF_BGRA8", mip(width, height, bytes.Repeat([]byte{1}, 4*width*height)...),
		named("CompressionFormat", "TSCF_UEDELTA"))}.picture(t)
	if err != nil {
		t.Fatal(err)
	}
	for y, want := range map[int]byte{0: 1, 42: 43, 43: 1, 86: 1, 127: 42} {
		if row := picture.Data[4*width*y:][:4*width]; bytes.Count(row, []byte{want}) != len(row) {
			t.Errorf("row %d starts with %d, want all %d", y, row[0], want)
		}
	}
}

// tiled is 2 by 2 tiles of 16 pixels and a border of 1, of which the second is left out.
func tiled(p *ut.Package) {
	p.Flags = wire.NoEditorData
	const size = 18 * 18
	data := slices.Concat([]byte{0, 0}, bytes.Repeat([]byte{10}, size), bytes.Repeat([]byte{30}, size), bytes.Repeat([]byte{40}, size))
	data[2] = 99 // in the border
	p.CookedTexture("Texture2D", "T", "PF_G8", 1, nil, func(c *prop.Coder) {
		ut.Words(c, 1, 1, 1, 1, 16, 1, 1, size, 1, 32, 20, 1, 0, 1, 2)
		ut.Words(c, 1, 2, 2, 4, 3, 0, 1, 2, 3, 0, -1, 1, 0, 0, 0)
		c.String(&wire.String{Text: "PF_G8"})
		ut.Words(c, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, len(data), 0)
		c.Bytes([]byte{4, 0, 0, 0, 0})
		ut.Payload{Data: data}.Save(c)
	})
}

func TestVirtualTexture(t *testing.T) {
	picture, err := scene{engine: ut.UE5Cooked, add: tiled}.picture(t)
	if err != nil || picture.Bounds() != image.Rect(0, 0, 32, 20) {
		t.Fatal(picture.Bounds(), err)
	}
	img, _ := picture.Decode(1)
	if got := fmt.Sprint(img.At(0, 0), img.At(16, 15), img.At(15, 16), img.At(31, 19)); got != "{10 10 10 255} {0 0 0 0} {30 30 30 255} {40 40 40 255}" {
		t.Errorf("the corners are %s", got)
	}
}

func TestCookedTextureNeedsNoMappings(t *testing.T) {
	picture, err := scene{engine: ut.UE5Cooked, add: func(p *ut.Package) {
		cooked("PF_G8", 1, mip(1, 1, 7))(p)
		p.Exports[0].Prefix = []byte{0, 3, 'P', 'F', '_', 0} // one value, which nothing describes
	}}.picture(t)
	if err != nil || !bytes.Equal(picture.Data, []byte{7}) {
		t.Errorf("got %v, %v", picture.Data, err)
	}
}

func TestRefusedTextures(t *testing.T) {
	const huge = 65535
	legacy := func(m ut.Mip, properties ...prop.Property) func(*ut.Package) {
		return func(p *ut.Package) { p.Texture("T", []ut.Mip{m}, properties...) }
	}
	claim := encodePNG(image.NewGray(image.Rect(0, 0, 4096, 4096)))[:40]
	for _, c := range []struct {
		scene
		cause error
	}{
		{scene{"65535 by 65535 pixels is over the limit", ut.UE1, legacy(mip(huge, huge, 1)), nil}, nil},
		{scene{"65535 by 65535 pixels is over the limit", ut.UE3, legacy(mip(huge, huge, 1), named("Format", "PF_DXT1")), nil}, nil},
		{scene{"65535 by 65535 pixels is over the limit", ut.UE4Cooked, cooked("PF_DXT1", 1, mip(huge, huge, 1)), nil}, nil},
		{scene{"65535 by 65535 pixels is over the limit", ut.UE4, source("TSF_G8", mip(huge, huge, 1)), nil}, nil},
		{scene{"4096 by 4096 pixels cannot be stored in 40 bytes", ut.UE4, source("TSF_G8", mip(1, 1, claim...), ut.Bool("bPNGCompressed", true)), nil}, nil},
		{scene{"but there are only 1", ut.UE4Cooked, cooked("PF_G8", 1, mip(16384, 16384, 1)), nil}, nil},
		{scene{"6 slices take 1 bytes each", ut.UE4Cooked, cooked("PF_G8", 6, mip(1, 1, 1)), nil}, nil},
		{scene{"has no palette", ut.UE1, legacy(mip(1, 1, 1)), nil}, nil},
		{scene{"PF_NV12 is not supported", ut.UE4Cooked, cooked("PF_NV12", 1, mip(1, 1, 1)), nil}, errors.ErrUnsupported},
		{scene{"big-endian console", ut.UE3Console, legacy(mip(1, 1, 1), named("Format", "PF_G8")), nil}, errors.ErrUnsupported},
		{scene{"TSF_G8 as TSCF_UEJPEG", ut.UE4, source("TSF_G8", mip(1, 1, 1), named("CompressionFormat", "TSCF_UEJPEG")), nil}, errors.ErrUnsupported},
		{scene{"no content", ut.UE1, legacy(mip(64, 64)), nil}, mediaerr.ErrEmpty},
	} {
		if _, err := c.picture(t); err == nil || !strings.Contains(err.Error(), c.name) || c.cause != nil && !errors.Is(err, c.cause) {
			t.Errorf("got %v, want %q", err, c.name)
		}
	}
}

func withThumbnails(picture []byte) func(*ut.Package) {
	return func(p *ut.Package) { p.Thumbnails("Lamp", picture) }
}

// redFiles returns a red pixel as a PNG and as a JPEG.
func redFiles() [2][]byte {
	red := &image.NRGBA{Pix: []byte{255, 0, 0, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	var lossy bytes.Buffer
	_ = jpeg.Encode(&lossy, red, nil)
	return [2][]byte{encodePNG(red), lossy.Bytes()}
}

func isNear(pixel []byte, want ...byte) bool {
	return slices.EqualFunc(pixel, want, func(a, b byte) bool { return max(a, b)-min(a, b) < 4 })
}

func TestThumbnailsHaveRedAndBlueExchanged(t *testing.T) {
	for _, file := range redFiles() {
		list, err := content.Thumbnails(scene{engine: ut.UE4, add: withThumbnails(file)}.build().Read(t))
		if err != nil || len(list) != 2 || list[1].Object != "Lamp" {
			t.Fatal(list, err)
		}
		if _, err := list[0].Surface(); !errors.Is(err, mediaerr.ErrEmpty) {
			t.Errorf("the empty one gave %v", err)
		}
		surface, _ := list[1].Surface()
		if img, err := surface.Decode(1); err != nil || !isNear(img.Pix, 0, 0, 255, 255) {
			t.Errorf("%q: got %v, %v", file[:4], img, err)
		}
	}
}

// Unlike a thumbnail, a JPEG source is the file that was imported.
func TestJPEGSourceKeepsItsColours(t *testing.T) {
	s := scene{engine: ut.UE4, add: source("TSF_BGRA8", mip(1, 1, redFiles()[1]...), named("CompressionFormat", "TSCF_JPEG"))}
	picture, err := s.picture(t)
	if err != nil {
		t.Fatal(err)
	}
	if img, err := picture.Decode(1); err != nil || !isNear(img.Pix, 255, 0, 0, 255) {
		t.Errorf("got %v, %v", img, err)
	}
}
