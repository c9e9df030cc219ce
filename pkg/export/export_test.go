package export_test

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/export"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func postcard(t *testing.T) map[string]*assets.Object {
	build := must(assets.Open("../../fixtures/unity/postcard.bundle"))
	t.Cleanup(func() { _ = build.Close() })
	byName := map[string]*assets.Object{}
	for o, err := range build.Objects() {
		byName[must(o, err).Name()] = o
	}
	return byName
}

func pixels(img image.Image) []byte {
	flat := image.NewRGBA(img.Bounds())
	draw.Draw(flat, flat.Rect, img, image.Point{}, draw.Src)
	return flat.Pix
}

func TestTheManualShowsThePostcard(t *testing.T) {
	shown := must(png.Decode(bytes.NewReader(must(os.ReadFile("../../docs/unity/export.png")))))
	if !bytes.Equal(pixels(must(export.Unity(postcard(t)["Postcard"]).Image())), pixels(shown)) {
		t.Error("docs/unity/export.png is not what the sample exports")
	}
}

func TestSpriteAsImageAndPNG(t *testing.T) {
	tower := export.Unity(postcard(t)["Tower"])
	img := must(tower.Image()).(*image.NRGBA)
	if img.Rect.Size() != image.Pt(44, 100) || img.NRGBAAt(0, 0).A != 0 || img.NRGBAAt(22, 50).A != 255 {
		t.Errorf("got %v, with %v in a corner and %v in the middle", img.Rect, img.At(0, 0), img.At(22, 50))
	}
	var file bytes.Buffer
	if err := tower.WritePNG(&file); err != nil || !bytes.Equal(pixels(must(png.Decode(&file))), pixels(img)) {
		t.Errorf("the PNG is another picture: %v", err)
	}
}

func TestWrongKind(t *testing.T) {
	greeting := export.Unity(postcard(t)["Greeting"])
	if _, err := greeting.Image(); greeting.Kind() != export.KindNone || !errors.Is(err, export.ErrWrongKind) || !strings.Contains(err.Error(), "TextAsset 4") {
		t.Errorf("got kind %d and %v", greeting.Kind(), err)
	}
	if err := (export.Asset{}).WritePNG(nil); !errors.Is(err, export.ErrWrongKind) {
		t.Errorf("the zero Asset gives %v", err)
	}
}
