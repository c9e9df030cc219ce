package report

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"

	"github.com/assetlens/assetlens/internal/media/texture"
)

const (
	thumbnailSide = 112
	// sampledRows is how many rows of a texture go into one row of its thumbnail. Most
	// formats have blocks of this height, so the rest of a large texture is never decoded.
	sampledRows = 4
)

// Thumbnail is a small picture of a texture and its copies.
type Thumbnail struct {
	Image   string `json:"image"`   // a data URL
	Caption string `json:"caption"` // such as its size in pixels
	Objects []int  `json:"objects"` // indices into Build.Objects
}

// Shrink returns the Image of a [Thumbnail].
func Shrink(s texture.Surface) (string, error) {
	if err := s.Check(); err != nil {
		return "", err
	}
	longest := max(s.Width, s.Height, thumbnailSide)
	width, height := max(s.Width*thumbnailSide/longest, 1), max(s.Height*thumbnailSide/longest, 1)
	small := image.NewNRGBA(image.Rect(0, 0, width, height))
	visible := false
	for y := range height {
		top, bottom := y*s.Height/height, (y+1)*s.Height/height
		rows, err := s.DecodeRect(image.Rect(0, top, s.Width, min(bottom, top+sampledRows)), 1)
		if err != nil {
			return "", err
		}
		for x := range width {
			mean := average(rows, x*s.Width/width, (x+1)*s.Width/width)
			small.SetNRGBA(x, y, mean)
			visible = visible || mean.A > 0
		}
	}
	// A material may ignore alpha, which is then often zero throughout.
	for i := 3; !visible && i < len(small.Pix); i += 4 {
		small.Pix[i] = 0xff
	}
	return dataURL(small)
}

// average returns the mean of some columns, in which transparent pixels count for little.
func average(picture *image.NRGBA, left, right int) color.NRGBA {
	var r, g, b, weights, n int
	for y := range picture.Rect.Dy() {
		for x := left; x < right; x++ {
			c := picture.NRGBAAt(x, y)
			weight := int(c.A) + 1
			r, g, b = r+weight*int(c.R), g+weight*int(c.G), b+weight*int(c.B)
			weights, n = weights+weight, n+1
		}
	}
	return color.NRGBA{R: uint8(r / weights), G: uint8(g / weights), B: uint8(b / weights), A: uint8(weights/n - 1)}
}

func dataURL(picture *image.NRGBA) (string, error) {
	var file bytes.Buffer
	var err error
	kind := "png"
	if picture.Opaque() {
		kind, err = "jpeg", jpeg.Encode(&file, picture, &jpeg.Options{Quality: 85})
	} else {
		err = png.Encode(&file, picture)
	}
	return "data:image/" + kind + ";base64," + base64.StdEncoding.EncodeToString(file.Bytes()), err
}
