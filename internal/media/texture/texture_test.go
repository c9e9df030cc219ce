package texture

import (
	"bytes"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func allFormats() iter.Seq[Format] {
	return func(yield func(Format) bool) {
		for f := Unknown + 1; f < formatCount; f++ {
			if !yield(f) {
				return
			}
		}
	}
}

func noiseBytes(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

// noise returns a surface of random blocks, which reach modes that encoders
// rarely choose. Most random ASTC blocks are illegal, so those are drawn again.
func noise(f Format, width, height int) Surface {
	s := Surface{Format: f, Width: width, Height: height, Data: noiseBytes(1, int(f.Size(width, height)))}
	if f == P8 {
		s.Palette = []color.NRGBA{{1, 2, 3, 4}, 200: {5, 6, 7, 8}}
	}
	if f >= ASTC4x4 && f <= ASTC12x12 {
		d := astcDecoder{astcFootprint: footprintOf(layouts[f].width), tables: loadASTC()}
		random := rand.NewChaCha8([32]byte{})
		for rest := s.Data; len(rest) > 0; rest = rest[16:] {
			for !d.readEndpoints(loadBits(rest)) {
				_, _ = random.Read(rest[:16])
			}
		}
	}
	return s
}

func decode(t testing.TB, s Surface) *image.NRGBA {
	t.Helper()
	img, err := s.Decode(1)
	if err != nil {
		t.Fatalf("%v: %v", s.Format, err)
	}
	return img
}

func TestUncompressedPixels(t *testing.T) {
	const one, half = "\x00\x00\x80\x3f", "\x00\x00\x00\x3f"
	const minusOne, nan, two = "\x00\x00\x80\xbf", "\x00\x00\xc0\x7f", "\x00\x00\x00\x40"
	cases := map[Format]struct {
		data string
		want [4]byte
	}{
		A8: {"\x07", [4]byte{0, 0, 0, 7}}, R8: {"\x07", [4]byte{7, 7, 7, 255}}, RG8: {"\x01\x02", [4]byte{1, 2, 0, 255}},
		RGB8: {"\x01\x02\x03", [4]byte{1, 2, 3, 255}}, BGR8: {"\x01\x02\x03", [4]byte{3, 2, 1, 255}},
		RGBA8: {"\x01\x02\x03\x04", [4]byte{1, 2, 3, 4}}, BGRA8: {"\x01\x02\x03\x04", [4]byte{3, 2, 1, 4}},
		ARGB8:          {"\x01\x02\x03\x04", [4]byte{2, 3, 4, 1}},
		R8Signed:       {"\x00", [4]byte{128, 128, 128, 255}},
		RG8Signed:      {"\x7f\x80", [4]byte{255, 0, 0, 255}},
		RGB8Signed:     {"\x7f\x80\x01", [4]byte{255, 0, 129, 255}},
		RGBA8Signed:    {"\x7f\x80\x01\xff", [4]byte{255, 0, 129, 127}},
		R16:            {"\x07\x07", [4]byte{7, 7, 7, 255}},
		RG16:           {"\x00\x01\xff\xff", [4]byte{1, 255, 0, 255}},
		RGB16:          {"\x00\x01\x00\x02\x00\x03", [4]byte{1, 2, 3, 255}},
		RGBA16:         {"\x00\x01\x00\x02\x00\x03\x00\x04", [4]byte{1, 2, 3, 4}},
		R16Signed:      {"\x00\x00", [4]byte{128, 128, 128, 255}},
		RG16Signed:     {"\xff\x7f\x00\x80", [4]byte{255, 0, 0, 255}},
		RGB16Signed:    {"\xff\x7f\x00\x80\x00\x00", [4]byte{255, 0, 128, 255}},
		RGBA16Signed:   {"\xff\x7f\x00\x80\x00\x00\x00\x81", [4]byte{255, 0, 128, 1}},
		RHalf:          {"\x00\x34", [4]byte{64, 64, 64, 255}},
		RGHalf:         {"\x00\x3c\x00\x38", [4]byte{255, 128, 0, 255}},
		RGBAHalf:       {"\x00\xbc\x00\x7e\x00\x7c\x01\x00", [4]byte{0, 0, 255, 0}},
		RFloat:         {half, [4]byte{128, 128, 128, 255}},
		RGFloat:        {one + half, [4]byte{255, 128, 0, 255}},
		RGBFloat:       {half + one + half, [4]byte{128, 255, 128, 255}},
		RGBAFloat:      {minusOne + nan + two + half, [4]byte{0, 0, 255, 128}},
		ARGBFloat:      {half + one + nan + one, [4]byte{255, 0, 255, 128}},
		RGB565:         {"\x01\xfc", [4]byte{255, 130, 8, 255}},
		ARGB4444:       {"\x34\x12", [4]byte{0x22, 0x33, 0x44, 0x11}},
		RGBA4444:       {"\x34\x12", [4]byte{0x11, 0x22, 0x33, 0x44}},
		ARGB1555:       {"\x01\x7e", [4]byte{255, 132, 8, 0}},
		ABGR2101010:    {"\xff\x03\x00\x60", [4]byte{255, 0, 128, 85}},
		B10G11R11Float: {"\xc0\x03\x1c\x68", [4]byte{255, 128, 64, 255}},
		RGB9E5:         {"\x00\x01\x01\x78", [4]byte{128, 64, 0, 255}},
		BGRE8:          {"\x00\x40\x80\x80", [4]byte{128, 64, 0, 255}},
		YUY2:           {"\x51\x5a\x51\xf0", [4]byte{255, 0, 0, 255}},
		P8:             {"\x01", [4]byte{5, 6, 7, 8}},
	}
	for f := A8; f <= P8; f++ {
		c := cases[f]
		s := Surface{Format: f, Width: 1, Height: 1, Data: []byte(c.data), Palette: []color.NRGBA{1: {5, 6, 7, 8}}}
		if got := [4]byte(decode(t, s).Pix); got != c.want || f.Size(1, 1) != int64(len(c.data)) {
			t.Errorf("%v: %d bytes give %v, want %d and %v", f, f.Size(1, 1), got, len(c.data), c.want)
		}
	}
}

// The pixels behind these sums were compared with those of Pillow (BC1 to BC7),
// texture2ddecoder (ETC, EAC, PVRTC) and astcenc. They are equal where a format
// is defined exactly, and otherwise differ by rounding.
func TestCompressedNoise(t *testing.T) {
	want := map[Format]uint32{
		BC1: 0x9be0d525, BC1Alpha: 0x1dc2ff99, BC2: 0x799e2447, BC3: 0x7ad8cc91,
		BC4: 0xdcedefe5, BC5: 0x337609d3, BC6H: 0xdac01f9c, BC7: 0x4e166b18,
		ETC1: 0xf46c3f59, ETC2RGB: 0xf46c3f59, ETC2RGBA1: 0xc2990e4b, ETC2RGBA8: 0x51b11cf8,
		EACR: 0xd825062a, EACRSigned: 0x2944e639, EACRG: 0xa805328e, EACRGSigned: 0xb3d2d6d2,
		ASTC4x4: 0xc639fede, ASTC5x5: 0x2f857344, ASTC6x6: 0x3f24078e, ASTC8x8: 0xdb460c56,
		ASTC10x10: 0x288ec5e3, ASTC12x12: 0xb4ac92b0, PVRTC2: 0x571cf8b7, PVRTC4: 0xc6702ab1,
	}
	for f := BC1; f < formatCount; f++ {
		if got := crc32.ChecksumIEEE(decode(t, noise(f, 256, 256)).Pix); got != want[f] {
			t.Errorf("%v: %#08x,", f, got)
		}
	}
}

func TestBlocksThatDecodersGetWrong(t *testing.T) {
	const blackToWhite = "\x00\x00\xff\xff\xff\xff\xff\xff" // every index is 3
	for _, c := range []struct {
		what   string
		format Format
		data   string
		want   [4]byte
	}{
		{"three colours", BC1, blackToWhite, [4]byte{0, 0, 0, 255}},
		{"three colours", BC1Alpha, blackToWhite, [4]byte{}},
		{"always four colours", BC3, "\x09\x00\x00\x00\x00\x00\x00\x00" + blackToWhite, [4]byte{170, 170, 170, 9}},
		{"reserved mode", BC7, "\x00" + strings.Repeat("\xff", 15), [4]byte{}},
		{"reserved mode", BC6H, strings.Repeat("\xff", 16), [4]byte{0, 0, 0, 255}},
		{"reserved mode", ASTC4x4, strings.Repeat("\x00", 16), [4]byte{255, 0, 255, 255}},
		{"one colour", ASTC4x4, "\xfc\xfd\xff\xff\xff\xff\xff\xff\xff\x01\x00\x02\x00\x03\x00\x04", [4]byte{1, 2, 3, 4}},
		{"one HDR colour", ASTC4x4, "\xfc\xff\xff\xff\xff\xff\xff\xff\x00\x44\x00\x38\x00\x00\x00\x3c", [4]byte{255, 128, 0, 255}},
	} {
		img := decode(t, Surface{Format: c.format, Width: 4, Height: 4, Data: []byte(c.data)})
		if !bytes.Equal(img.Pix, bytes.Repeat(c.want[:], 16)) {
			t.Errorf("%v, %s: got %v, want %v", c.format, c.what, img.Pix[:4], c.want)
		}
	}
}

func TestPartsOfFlippedPictures(t *testing.T) {
	for f := range allFormats() {
		s := noise(f, 37, 29)
		if f.isPVRTC() {
			s = noise(f, 64, 32)
		}
		stored := decode(t, s)
		s.BottomUp = true
		part := image.Rect(13, 5, 34, 27)
		got, err := s.DecodeRect(part, 1)
		if err != nil {
			t.Fatal(err)
		}
		for y := range part.Dy() {
			if want := stored.Pix[stored.PixOffset(13, s.Height-1-5-y):][:got.Stride]; !bytes.Equal(got.Pix[y*got.Stride:][:got.Stride], want) {
				t.Fatalf("%v: row %d of the part is not that of the whole", f, y)
			}
		}
	}
}

func TestRepeatedBlocks(t *testing.T) {
	for f := BC1; f <= EACRGSigned; f++ {
		a := noise(f, 4, 4).Data
		b := slices.Concat(a[:len(a)-1], []byte{^a[len(a)-1]})
		blocks := [][]byte{a, a, a, b, b}
		row := decode(t, Surface{Format: f, Width: 20, Height: 4, Data: slices.Concat(blocks...)})
		for i, block := range blocks {
			got := FromImage(row.SubImage(image.Rect(4*i, 0, 4*i+4, 4)).(*image.NRGBA)).Data
			if !bytes.Equal(got, decode(t, Surface{Format: f, Width: 4, Height: 4, Data: block}).Pix) {
				t.Errorf("%v: block %d differs from the same block alone", f, i)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, s := range map[string]Surface{
		"over the limit":        {Format: BC1, Width: 65535, Height: 65535},
		"but there are only 16": {Format: ASTC12x12, Width: 16384, Height: 16384},
		"cannot be -4 by 4":     {Format: BC1, Width: -4, Height: 4},
		"powers of two":         {Format: PVRTC4, Width: 3, Height: 2},
		"Format(200)":           {Format: 200, Width: 1, Height: 1},
	} {
		s.Data = make([]byte, 16)
		var out bytes.Buffer
		_, decodeErr := s.Decode(1)
		_, imageErr := s.Image(1)
		for _, err := range []error{decodeErr, imageErr, s.WritePNG(&out, 1)} {
			if err == nil || !strings.Contains(err.Error(), want) || out.Len() > 0 || errors.Is(err, errors.ErrUnsupported) != (s.Format == 200) {
				t.Errorf("got %v and %d bytes, want %q", err, out.Len(), want)
			}
		}
	}
	if _, err := noise(BC1, 8, 8).DecodeRect(image.Rect(4, 4, 9, 8), 1); err == nil {
		t.Error("a rectangle outside the picture was decoded")
	}
}

func fuzzFormats(f *testing.F, first, last Format) {
	for format := first; format <= last; format++ {
		f.Add(uint8(format-first), uint8(16), uint8(8), noise(format, 16, 8).Data)
	}
	f.Fuzz(func(t *testing.T, format, width, height uint8, data []byte) {
		s := Surface{Format: first + Format(format)%(last-first+1), Width: int(width), Height: int(height), Data: data}
		if s.Check() == nil {
			checkPNG(t, s, 1)
		}
	})
}

func FuzzUncompressed(f *testing.F) { fuzzFormats(f, A8, P8) }
func FuzzS3TC(f *testing.F)         { fuzzFormats(f, BC1, BC5) }
func FuzzBC6H(f *testing.F)         { fuzzFormats(f, BC6H, BC6H) }
func FuzzBC7(f *testing.F)          { fuzzFormats(f, BC7, BC7) }
func FuzzETC(f *testing.F)          { fuzzFormats(f, ETC1, ETC2RGBA8) }
func FuzzEAC(f *testing.F)          { fuzzFormats(f, EACR, EACRGSigned) }
func FuzzASTC(f *testing.F)         { fuzzFormats(f, ASTC4x4, ASTC12x12) }
func FuzzPVRTC(f *testing.F)        { fuzzFormats(f, PVRTC2, PVRTC4) }

func reportPixels(b *testing.B, pixels int) {
	b.ReportMetric(float64(pixels)*float64(b.N)/b.Elapsed().Seconds()/1e6, "Mpx/s")
}

// BenchmarkDecode decodes noise, which is the slowest input: no branch can be predicted.
func BenchmarkDecode(b *testing.B) {
	for f := range allFormats() {
		b.Run(f.String(), func(b *testing.B) {
			s := noise(f, 512, 512)
			for b.Loop() {
				decode(b, s)
			}
			reportPixels(b, 512*512)
		})
	}
}

func TestStack(t *testing.T) {
	for _, s := range []Surface{noise(BC1, 8, 4), noise(BC1, 8, 6), noise(PVRTC4, 8, 8), noise(RGB8, 3, 3)} {
		for _, s.BottomUp = range []bool{false, true} {
			second := s
			second.Data = noiseBytes(9, len(s.Data))
			whole, err := Stack([]Surface{s, second})
			if want := slices.Concat(decode(t, s).Pix, decode(t, second).Pix); err != nil || !bytes.Equal(decode(t, whole).Pix, want) {
				t.Errorf("%v, %d high, bottom up %v: the layers are not one below the other: %v", s.Format, s.Height, s.BottomUp, err)
			}
		}
	}
	if _, err := Stack([]Surface{noise(BC1, 8, 4), noise(BC3, 8, 4)}); err == nil {
		t.Error("two formats were stacked")
	}
}
