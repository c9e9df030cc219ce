package content

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/media"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Texture is a texture whose headers have been read, but none of its pixels.
type Texture struct {
	Format        string // the engine's name for it, such as PF_DXT1
	Width, Height int    // of one face of the largest level that the package lists

	read func(side int) (Picture, error)
}

// Picture is the pixels of a texture. The faces of a cube and the layers of an array lie one below the other.
type Picture struct {
	texture.Surface

	// Reduced, if set, says why a larger level could not be read. Its cause is [bulk.ErrNotAtHand].
	Reduced error
}

// Picture reads the largest level that is at hand.
func (t Texture) Picture() (Picture, error) { return t.read(0) }

// Preview reads the smallest level of which a side has at least that many pixels, or else the largest.
func (t Texture) Preview(side int) (Picture, error) { return t.read(side) }

// Texture reads an export of [KindTexture]. With an error, the result has what is known of it.
func (p *Package) Texture(export int) (Texture, error) {
	properties, data, err := decode(p, export, media.LoadTexture)
	switch class := p.file.ClassName(wire.Index(export + 1)); {
	case err != nil:
		return Texture{}, err
	case !p.file.Has(wire.Engine4) && (class == "Cubemap" || class == "TextureCube"):
		return p.cubeOfFaces(properties)
	case data.Tiles != nil:
		return p.virtual(data.Tiles)
	case p.file.Has(wire.Engine4) && p.file.Editor():
		return p.source(properties.Get("Source"), data.Source)
	default:
		return p.mipped(properties, data, class == "VolumeTexture")
	}
}

func cacheName(properties *prop.Value) string { return properties.Get("TextureFileCacheName").Words() }

// Cached returns how many bytes of mips a UE3 texture keeps outside its package, and the name
// of their file without ".tfc". The name is empty if they are in another package.
func (p *Package) Cached(export int) (size int64, cache string) {
	properties, data, err := decode[*media.Texture](p, export, nil)
	if err != nil {
		return 0, ""
	}
	for _, m := range data.Mips {
		if m.Data.Location == bulk.InCache {
			size += m.Data.Count
		}
	}
	return size, cacheName(properties)
}

// check refuses a texture that its headers show to be unreadable.
func (t Texture) check(format texture.Format) error {
	if format == texture.Unknown {
		return mediaerr.Unsupportedf("the pixel format %s", t.Format)
	}
	return texture.CheckSize(t.Width, t.Height)
}

// levels is the stored mips of a texture, largest first.
type levels struct {
	payloads *bulk.Reader
	mips     []media.Mip
	like     texture.Surface // has the format and palette
	slices   int             // the least number of slices in a mip
}

func (p *Package) mipped(properties *prop.Value, data *media.Texture, isVolume bool) (Texture, error) {
	t := Texture{Format: data.Format}
	if !p.file.Has(wire.Engine4) {
		t.Format = formatName(&p.file.Version, properties.Get("Format"))
	}
	l := &levels{payloads: p.payloads, like: texture.Surface{Format: pixelFormat(t.Format)}, slices: 1}
	if !isVolume { // whose depth shrinks with each mip
		l.slices = max(data.Slices, 1)
	}
	for _, m := range data.Mips {
		if m.Data.Location != bulk.Absent {
			m.Data.Cache = cacheName(properties)
			l.mips = append(l.mips, m)
		}
	}
	switch {
	case len(l.mips) == 0 && data.Source.Location != bulk.Absent:
		return p.sourceArt(properties, data.Source)
	case len(l.mips) == 0:
		return t, mediaerr.ErrEmpty
	case p.file.BigEndian:
		return t, mediaerr.Unsupportedf("a texture that was cooked for a big-endian console")
	}
	t.Width, t.Height, t.read = l.mips[0].Width, l.mips[0].Height, l.read
	if err := t.check(l.like.Format); err != nil || p.file.Has(wire.Engine3) {
		return t, err
	}
	return t, p.applyLegacyAlpha(&l.like, properties)
}

func (l *levels) read(side int) (Picture, error) {
	first := 0
	for side > 0 && first+1 < len(l.mips) && max(l.mips[first+1].Width, l.mips[first+1].Height) >= side {
		first++
	}
	var absent error
	for _, m := range l.mips[first:] {
		surface, err := l.readMip(m)
		if !errors.Is(err, bulk.ErrNotAtHand) {
			return Picture{surface, absent}, err
		}
		absent = cmp.Or(absent, err)
	}
	return Picture{}, absent
}

func (l *levels) readMip(m media.Mip) (s texture.Surface, err error) {
	s = l.like
	s.Width, s.Height = m.Width, m.Height
	count := max(m.Depth, l.slices)
	if err := checkSlices(s, count); err != nil {
		return s, err
	}
	if s.Data, err = l.payloads.Read(m.Data); err != nil {
		return s, err
	}
	return stackSlices(s, count)
}

// checkSlices refuses a size that no picture has, before its pixels are read.
func checkSlices(s texture.Surface, count int) error {
	if err := texture.CheckSize(s.Width, s.Height); err != nil {
		return err
	}
	if count > limits.TextureSide/s.Height {
		return mediaerr.Unsupportedf("a picture of %d slices, each %d pixels high,", count, s.Height)
	}
	return texture.CheckSize(s.Width, s.Height*count)
}

// stackSlices returns as one picture the slices that follow each other in s.Data.
func stackSlices(s texture.Surface, count int) (texture.Surface, error) {
	size := s.Format.Size(s.Width, s.Height)
	if count == 1 {
		return s, s.Check()
	}
	if int64(len(s.Data)) < size*int64(count) {
		return s, fmt.Errorf("%d slices take %d bytes each, but there are only %d in all", count, size, len(s.Data))
	}
	parts := slices.Repeat([]texture.Surface{s}, count)
	for i := range parts {
		parts[i].Data = s.Data[int64(i)*size:]
	}
	return texture.Stack(parts)
}
