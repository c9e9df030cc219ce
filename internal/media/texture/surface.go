// Package texture decodes the pixel formats of graphics cards, and writes PNG.
// It knows no engine. Start at [Surface].
//
// The compressed formats follow the Khronos Data Format Specification 1.3. Pixels
// come out upright, with straight alpha and no change of gamma. Wherever a
// function takes jobs, it means what it does in package parallel, and never
// changes the result.
package texture

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/bits"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/parallel"
)

// A Surface is one mip level of one face, as it is stored.
type Surface struct {
	Format        Format
	Width, Height int
	Data          []byte        // anything after the first Format.Size bytes is ignored
	BottomUp      bool          // the first stored row is the lowest
	Palette       []color.NRGBA // for P8; an index past its end is transparent
}

// CheckSize refuses a size that no picture has. Call it before reading pixels
// on the strength of a size that a file claims.
func CheckSize(width, height int) error {
	if width < 1 || height < 1 {
		return fmt.Errorf("a picture cannot be %d by %d pixels", width, height)
	}
	if width > limits.TextureSide || height > limits.TextureSide || width*height > limits.TexturePixels {
		return fmt.Errorf("%d by %d pixels is over the limit of %d a side and %d in all",
			width, height, limits.TextureSide, limits.TexturePixels)
	}
	return nil
}

// Check returns the error that decoding would, without decoding anything.
func (s Surface) Check() error {
	if !s.Format.known() {
		return fmt.Errorf("%v: %w", s.Format, errors.ErrUnsupported)
	}
	if err := CheckSize(s.Width, s.Height); err != nil {
		return err
	}
	if s.Format.isPVRTC() && bits.OnesCount(uint(s.Width))+bits.OnesCount(uint(s.Height)) != 2 {
		return fmt.Errorf("the sides of a PVRTC picture must be powers of two, not %d by %d", s.Width, s.Height)
	}
	if need := s.Format.Size(s.Width, s.Height); int64(len(s.Data)) < need {
		return fmt.Errorf("%d by %d pixels of %v take %d bytes, but there are only %d",
			s.Width, s.Height, s.Format, need, len(s.Data))
	}
	return nil
}

// Bounds returns the rectangle of the whole picture.
func (s Surface) Bounds() image.Rectangle { return image.Rect(0, 0, s.Width, s.Height) }

// Decode returns the picture at 8 bits a channel.
func (s Surface) Decode(jobs int) (*image.NRGBA, error) {
	return s.DecodeRect(s.Bounds(), jobs)
}

// DecodeRect returns a part of the upright picture, moved to the origin. It
// decodes only the blocks that the part touches.
func (s Surface) DecodeRect(part image.Rectangle, jobs int) (*image.NRGBA, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	if part.Empty() || !part.In(s.Bounds()) {
		return nil, fmt.Errorf("the rectangle %v is not inside a picture of %d by %d pixels", part, s.Width, s.Height)
	}
	img := image.NewNRGBA(part.Sub(part.Min))
	return img, s.fill(img.Pix, part, 1, jobs)
}

// Image returns the picture as an [*image.NRGBA64] if the format has more than
// 8 bits a channel, and as an [*image.NRGBA] otherwise.
func (s Surface) Image(jobs int) (image.Image, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	if layouts[s.Format].depth() == 1 || s.Width*s.Height > math.MaxInt/8 {
		img := image.NewNRGBA(s.Bounds())
		return img, s.fill(img.Pix, img.Rect, 1, jobs)
	}
	img := image.NewNRGBA64(s.Bounds())
	return img, s.fill(img.Pix, img.Rect, 2, jobs)
}

func (s *Surface) fill(pixels []byte, part image.Rectangle, depth, jobs int) error {
	stride := part.Dx() * 4 * depth
	bands := splitBands(part)
	return parallel.Each(min(parallel.Jobs(jobs), len(bands)), parallel.Count(len(bands)), func(i int) error {
		var rows rowReader
		rows.reset(s, part.Min.X, part.Max.X, depth)
		for y := bands[i].Min.Y; y < bands[i].Max.Y; y++ {
			copy(pixels[(y-part.Min.Y)*stride:], rows.row(y))
		}
		return nil
	})
}

// bandPixels is about the size of the pieces that workers take.
const bandPixels = 1 << 18

// splitBands cuts a rectangle into bands of whole rows, whatever the number of workers.
func splitBands(r image.Rectangle) []image.Rectangle {
	height := max(bandPixels/r.Dx(), 32)
	var bands []image.Rectangle
	for y := r.Min.Y; y < r.Max.Y; y += height {
		bands = append(bands, image.Rect(r.Min.X, y, r.Max.X, min(y+height, r.Max.Y)))
	}
	return bands
}

// Stack returns surfaces that differ only in their data as one, with the first at
// the top. It decodes them only if their blocks cannot simply be joined.
func Stack(parts []Surface) (Surface, error) {
	first, whole := parts[0], parts[0]
	whole.Height *= len(parts)
	if err := cmp.Or(first.Check(), CheckSize(whole.Width, whole.Height)); err != nil || len(parts) == 1 {
		return first, err
	}
	if first.Format.isPVRTC() || first.Height%layouts[first.Format].height != 0 {
		whole.Format, whole.BottomUp = RGBA8, false
	}
	size := int(whole.Format.Size(first.Width, first.Height))
	whole.Data = make([]byte, size*len(parts))
	for i, part := range parts {
		if part.Bounds() != first.Bounds() || part.Format != first.Format || part.Check() != nil {
			return Surface{}, errors.New("the layers differ in size or format")
		}
		if whole.BottomUp {
			i = len(parts) - 1 - i
		}
		if place := whole.Data[i*size:][:size]; part.Format == whole.Format {
			copy(place, part.Data)
		} else if err := part.fill(place, part.Bounds(), 1, 1); err != nil {
			return Surface{}, err
		}
	}
	return whole, nil
}
