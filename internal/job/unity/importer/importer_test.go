package importer

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/testkit/mediatest"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/content"
	"github.com/assetlens/assetlens/internal/unity/gfxformat"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
)

type mippedTexture struct {
	Width  int32             `asset:"m_Width"`
	Height int32             `asset:"m_Height"`
	Size   int32             `asset:"m_CompleteImageSize"`
	Format gfxformat.Texture `asset:"m_TextureFormat"`
	Levels int32             `asset:"m_MipCount"`
	Pixels []byte            `asset:"image data"`
	Stream mediatest.Stream  `asset:"m_StreamData"`
}

type font struct {
	Data []byte `asset:"m_FontData"`
}

// importInto imports data into a file of one object, and returns that object and the messages.
func importInto(t *testing.T, class int32, value any, data []byte) (*assets.Object, string) {
	t.Helper()
	var o Options
	o.Base, o.Edits, o.IDs = filepath.Join(t.TempDir(), "level0"), filepath.Join(t.TempDir(), "new"), []int64{1}
	o.Output = o.Base
	base, err := mediatest.File(serialized.Header{Format: 22, UnityVersion: "2022.3.10f1", TypeTrees: true}, mediatest.Object{Class: class, Value: value})
	if err != nil || os.WriteFile(o.Base, base, 0o666) != nil || os.WriteFile(o.Edits, data, 0o666) != nil {
		t.Fatal(err)
	}
	var log status.Log
	if err := Run(t.Context(), o, &log); err != nil {
		return nil, err.Error()
	}
	build, err := assets.Open(o.Output)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = build.Close() })
	for object := range build.Objects() {
		return object, strings.Join(log.Messages(), "\n")
	}
	return nil, "no object"
}

// picture is red in its top half and blue below, which DXT stores exactly.
func picture(width, height int, alpha byte) (*image.NRGBA, []byte) {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.Pix[4*i+2*(2*i/(width*height))], img.Pix[4*i+3] = 255, alpha
	}
	var file bytes.Buffer
	_ = png.Encode(&file, img)
	return img, file.Bytes()
}

func TestTextures(t *testing.T) {
	for _, c := range []struct {
		class         int32
		old           gfxformat.Texture
		width, height int
		alpha         byte
		want          mippedTexture
		words         string
	}{
		{classid.Texture2D, gfxformat.DXT1, 8, 8, 255, mippedTexture{Size: 40, Format: gfxformat.DXT1, Levels: 2}, "DXT1, with 2 mip levels"},
		{classid.Texture2D, gfxformat.DXT1, 8, 4, 99, mippedTexture{Size: 80, Format: gfxformat.DXT5, Levels: 4}, "has transparency"},
		{classid.Texture2D, gfxformat.DXT5Crunched, 8, 8, 0, mippedTexture{Size: 80, Format: gfxformat.DXT5, Levels: 2}, "is now DXT5"},
		{classid.Texture2D, gfxformat.DXT5, 3, 2, 7, mippedTexture{Size: 28, Format: gfxformat.RGBA32, Levels: 2}, "multiples of 4"},
		{classid.Cubemap, gfxformat.BC7, 1, 6, 255, mippedTexture{Size: 4, Format: gfxformat.RGBA32, Levels: 1}, "was BC7 and is now RGBA32"},
	} {
		img, file := picture(c.width, c.height, c.alpha)
		old := mippedTexture{Width: 8, Height: 8, Format: c.old, Levels: 2, Stream: mediatest.Stream{Size: 9, Path: "gone.resS"}}
		object, messages := importInto(t, c.class, old, file)
		if !strings.Contains(messages, c.words) {
			t.Fatalf("want %q in %q", c.words, messages)
		}
		var got mippedTexture
		if err := object.Decode(&got); err != nil || got.Size != c.want.Size || got.Format != c.want.Format ||
			got.Levels != c.want.Levels || got.Stream != (mediatest.Stream{}) {
			t.Errorf("%s: got %+v, %v", c.words, got, err)
		}
		surface, _ := content.ReadSurface(object)
		if back, err := surface.Decode(1); err != nil || !bytes.Equal(back.Pix, img.Pix) {
			t.Errorf("%s: the picture came back changed (%v)", c.words, err)
		}
	}
}

func TestFont(t *testing.T) {
	object, _ := importInto(t, classid.Font, font{[]byte("old")}, []byte("OTTO new"))
	if got, err := object.Field("m_FontData").Bytes(); string(got) != "OTTO new" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	_, file := picture(4, 4, 255)
	for _, c := range []struct {
		class int32
		value any
		data  []byte
		words string
	}{
		{classid.Font, font{}, file, "not a TrueType"},
		{classid.Texture2D, mippedTexture{}, []byte("\xff\xd8\xff"), "not a PNG"},
		{classid.Texture2D, mippedTexture{}, file[:40], "unexpected EOF"},
		{classid.Cubemap, mippedTexture{}, file, "six squares"},
		{classid.Sprite, font{}, file, "is no texture"},
		{classid.Material, font{}, []byte("\x09\x00\x00\x00cut"), "new: these are not the bytes of"},
	} {
		if object, message := importInto(t, c.class, c.value, c.data); object != nil || !strings.Contains(message, c.words) {
			t.Errorf("want an error with %q, got %q", c.words, message)
		}
	}
}
