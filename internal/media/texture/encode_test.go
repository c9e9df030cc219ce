package texture

import (
	"bytes"
	"image"
	"image/color"
	"testing"
)

func TestEncodedBlocksDecodeCloseToThePicture(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 22, 10))
	for i := range 22 * 10 {
		x, y := i%22, i/22
		img.SetNRGBA(x, y, color.NRGBA{uint8(10 * x), uint8(255 - 10*x), uint8(y / 4 * 90), uint8(25 * y)})
	}
	for format, channels := range map[Format]int{RGBA8: 4, BC1: 3, BC3: 4} {
		got, err := Surface{Format: format, Width: 22, Height: 10, Data: Encode(img, format, 1, false)}.Decode(1)
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range img.Pix {
			if miss := int(got.Pix[i]) - int(want); i%4 < channels && max(miss, -miss) > 6 {
				t.Fatalf("%v: byte %d is %d, not about %d", format, i, got.Pix[i], want)
			}
		}
	}
}

func TestMipsKeepColourUnderTransparency(t *testing.T) {
	img := &image.NRGBA{Rect: image.Rect(0, 0, 1, 2), Stride: 4, Pix: []byte{200, 0, 0, 0, 100, 50, 0, 255}}
	want := []byte{100, 50, 0, 255, 200, 0, 0, 0, 150, 25, 0, 128}
	if got := Encode(img, RGBA8, 2, true); !bytes.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
