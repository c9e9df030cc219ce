package content

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"

	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/prop"
)

// The members of ETextureSourceCompressionFormat.
const (
	uncompressed  = "TSCF_None"
	storedAsPNG   = "TSCF_PNG"
	storedAsJPEG  = "TSCF_JPEG"
	storedAsDelta = "TSCF_UEDELTA"
)

// imported is the picture that an editor keeps for a texture. It follows FTextureSource.
type imported struct {
	like        texture.Surface // has the format and size
	slices      int
	compression string
	data        bulk.Data
}

func (p *Package) source(source *prop.Value, data bulk.Data) (Texture, error) {
	format := member(source.Get("Format"))
	s := imported{
		like:        texture.Surface{Format: pixelFormat(format), Width: number(source.Get("SizeX")), Height: number(source.Get("SizeY"))},
		slices:      max(number(source.Get("NumSlices")), 1),
		compression: cmp.Or(member(source.Get("CompressionFormat")), uncompressed),
		data:        data,
	}
	if source.Get("bPNGCompressed").Bits != 0 && s.compression == uncompressed {
		s.compression = storedAsPNG
	}
	t, err := p.imported(format, s)
	switch {
	case err != nil:
		return t, err
	case len(source.Get("Blocks").Items) > 0:
		return t, mediaerr.Unsupportedf("a source picture of several UDIM blocks")
	case number(source.Get("NumLayers")) > 1:
		return t, mediaerr.Unsupportedf("a source picture of several layers")
	}
	return t, nil
}

// sourceArt reads the PNG of a UE3 texture that has no mips.
func (p *Package) sourceArt(properties *prop.Value, data bulk.Data) (Texture, error) {
	side := func(axis string) int {
		return cmp.Or(number(properties.Get("OriginalSize"+axis)), number(properties.Get("Size"+axis)))
	}
	s := imported{texture.Surface{Format: texture.BGRA8, Width: side("X"), Height: side("Y")}, 1, storedAsPNG, data}
	if properties.Get("bIsSourceArtUncompressed").Bits != 0 {
		s.compression = uncompressed
	}
	return p.imported("PF_A8R8G8B8", s)
}

func (p *Package) imported(format string, s imported) (Texture, error) {
	t := Texture{Format: format, Width: s.like.Width, Height: s.like.Height}
	t.read = func(int) (Picture, error) {
		data, err := p.payloads.Read(s.data)
		if err != nil {
			return Picture{}, err
		}
		surface, err := s.decode(data)
		return Picture{Surface: surface}, err
	}
	switch {
	case s.data.Location == bulk.Absent:
		return t, mediaerr.ErrEmpty
	case s.compression == uncompressed, s.compression == storedAsPNG, s.compression == storedAsJPEG:
	case s.compression != storedAsDelta || !hasByteChannels(s.like.Format):
		t.Format += " as " + s.compression
		return t, mediaerr.Unsupportedf("a source picture in %s", t.Format)
	}
	if err := t.check(s.like.Format); err != nil {
		return t, err
	}
	return t, checkSlices(s.like, s.slices)
}

func (s imported) decode(data []byte) (texture.Surface, error) {
	surface := s.like
	surface.Data = data
	switch {
	case s.compression == storedAsJPEG:
		return decodeJPEG(data)
	// Some editors leave the flag set on pixels that they could not compress.
	case s.compression == storedAsPNG && (bytes.HasPrefix(data, []byte(pngMagic)) || surface.Check() != nil):
		return decodePNG(data, surface.Format)
	case s.compression == storedAsDelta:
		slice, size := surface, surface.Format.Size(surface.Width, surface.Height)
		for i := 0; i < s.slices && slice.Check() == nil; i++ {
			undoDelta(slice)
			slice.Data = slice.Data[size:]
		}
	}
	return stackSlices(surface, s.slices)
}

const pngMagic = "\x89PNG"

// decodePNG reads a PNG that the engine wrote from pixels of a format. It passes four
// bytes off as RGBA whatever they are, so that red and blue are often exchanged.
func decodePNG(data []byte, format texture.Format) (texture.Surface, error) {
	img, err := decodeFile(data, png.DecodeConfig, png.Decode)
	if err != nil {
		return texture.Surface{}, fmt.Errorf("its PNG: %w", err)
	}
	s := texture.Surface{Width: img.Bounds().Dx(), Height: img.Bounds().Dy()}
	switch img := img.(type) {
	case *image.Gray:
		s.Format, s.Data = texture.R8, img.Pix
	case *image.Gray16:
		s.Format, s.Data = texture.R16, swapBytes(img.Pix)
	case *image.NRGBA64:
		s.Format, s.Data = texture.RGBA16, swapBytes(img.Pix)
	case *image.RGBA64: // opaque
		s.Format, s.Data = texture.RGBA16, swapBytes(img.Pix)
	default:
		s = texture.FromImage(toNRGBA(img))
	}
	if format.Size(1, 1) == s.Format.Size(1, 1) {
		s.Format = format
	}
	return s, nil
}

func decodeJPEG(data []byte) (texture.Surface, error) {
	img, err := decodeFile(data, jpeg.DecodeConfig, jpeg.Decode)
	if _, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return texture.Surface{}, mediaerr.Unsupportedf("this kind of JPEG (%v)", err)
	}
	if err != nil {
		return texture.Surface{}, fmt.Errorf("its JPEG: %w", err)
	}
	return texture.FromImage(toNRGBA(img)), nil
}

// decodeFile checks the size that a picture file claims before the decoder allocates it.
func decodeFile(data []byte, header func(io.Reader) (image.Config, error), whole func(io.Reader) (image.Image, error)) (image.Image, error) {
	config, err := header(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if err := checkClaim(config.Width, config.Height, len(data)); err != nil {
		return nil, err
	}
	return whole(bytes.NewReader(data))
}

// toNRGBA converts a picture that is either NRGBA already, or opaque.
func toNRGBA(img image.Image) *image.NRGBA {
	if same, ok := img.(*image.NRGBA); ok {
		return same
	}
	opaque := image.NewRGBA(img.Bounds()) // for which package draw has fast paths
	draw.Draw(opaque, opaque.Rect, img, opaque.Rect.Min, draw.Src)
	return (*image.NRGBA)(opaque)
}

func swapBytes(words []byte) []byte {
	for i := 0; i+1 < len(words); i += 2 {
		words[i], words[i+1] = words[i+1], words[i]
	}
	return words
}
