package texture

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"testing"
)

// straight returns a pixel's channels at 16 bits, without multiplying by alpha.
func straight(c color.Color) color.NRGBA64 {
	if c, ok := c.(color.NRGBA); ok {
		return color.NRGBA64{R: uint16(c.R) * 257, G: uint16(c.G) * 257, B: uint16(c.B) * 257, A: uint16(c.A) * 257}
	}
	return color.NRGBA64Model.Convert(c).(color.NRGBA64)
}

// checkPNG checks that image/png reads back what Image returns.
func checkPNG(t *testing.T, s Surface, jobs int) []byte {
	t.Helper()
	var file bytes.Buffer
	want, err := s.Image(jobs)
	if err := errors.Join(err, s.WritePNG(&file, jobs)); err != nil {
		t.Fatalf("%v: %v", s.Format, err)
	}
	got, err := png.Decode(bytes.NewReader(file.Bytes()))
	if err != nil || got.Bounds() != s.Bounds() {
		t.Fatalf("%v: image/png cannot read the whole picture: %v", s.Format, err)
	}
	for i := range s.Width * s.Height {
		x, y := i%s.Width, i/s.Width
		if g, w := straight(got.At(x, y)), straight(want.At(x, y)); g != w {
			t.Fatalf("%v: the PNG has %v at (%d, %d), want %v", s.Format, g, x, y, w)
		}
	}
	return file.Bytes()
}

func TestPNGOfEachFormat(t *testing.T) {
	for f := range allFormats() {
		checkPNG(t, noise(f, 1, 1), 1)
		checkPNG(t, noise(f, 32, 16), 1)
	}
}

// picture returns gradients, flat areas and grain, like a real texture.
func picture(width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i, grain := range noiseBytes(2, width*height) {
		x, y := i%width, i/width
		if (x/100+y/70)%3 > 0 {
			img.SetNRGBA(x, y, color.NRGBA{byte(x/3) + grain&3, byte(y/2) + grain&7, byte(x * y >> 10), 255})
		}
	}
	return img
}

func TestThreadsDoNotChangeAPNG(t *testing.T) {
	s := FromImage(picture(701, 800))
	s.BottomUp = true
	if len(splitBands(s.Bounds())) < 3 {
		t.Fatal("the picture is too small to be split")
	}
	one := checkPNG(t, s, 1)
	if !bytes.Equal(one, checkPNG(t, s, 3)) {
		t.Error("three workers wrote other bytes than one")
	}
	if len(one) > len(s.Data)/3 {
		t.Errorf("%d bytes of pixels took %d", len(s.Data), len(one))
	}
}

func TestFromPartOfAnImage(t *testing.T) {
	part := picture(300, 20).SubImage(image.Rect(150, 3, 170, 9)).(*image.NRGBA)
	if got := decode(t, FromImage(part)); got.Rect.Dx() != 20 || got.NRGBAAt(19, 5) != part.NRGBAAt(169, 8) {
		t.Errorf("got %v, ending in %v", got.Rect, got.NRGBAAt(19, 5))
	}
}

type fullDisk struct{ room int }

func (d *fullDisk) Write(p []byte) (int, error) {
	d.room -= len(p)
	if d.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestPNGReportsAFailedWrite(t *testing.T) {
	s := noise(RGB8, 16, 16)
	size := len(checkPNG(t, s, 1))
	for _, room := range []int{0, size / 2, size - 1} {
		if err := s.WritePNG(&fullDisk{room}, 1); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("with room for %d of %d bytes: %v", room, size, err)
		}
	}
}

func BenchmarkPNG(b *testing.B) {
	img := picture(1024, 1024)
	standard := png.Encoder{CompressionLevel: png.BestSpeed}
	for name, write := range map[string]func(io.Writer) error{
		"ours":     func(w io.Writer) error { return FromImage(img).WritePNG(w, 1) },
		"standard": func(w io.Writer) error { return standard.Encode(w, img) },
	} {
		b.Run(name, func(b *testing.B) {
			var file bytes.Buffer
			for b.Loop() {
				file.Reset()
				if err := write(&file); err != nil {
					b.Fatal(err)
				}
			}
			reportPixels(b, 1024*1024)
			b.ReportMetric(float64(file.Len()), "bytes")
		})
	}
}
