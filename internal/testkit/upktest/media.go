package upktest

import (
	"encoding/binary"

	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Payload is bulk data of UE3 or later: inline, unless its flags say that it is at an offset in another file.
type Payload struct {
	Data   []byte // as stored
	Flags  uint32
	Offset int64
}

// InCache is UE3's flag for a payload in a .tfc file.
const InCache = 1

// Save writes the header, and the data if it is inline.
func (p Payload) Save(c *prop.Coder) {
	Words(c, int(p.Flags), len(p.Data), len(p.Data), int(p.Offset))
	if c.Has(wire.Engine4) {
		Words(c, 0)
	}
	if p.Flags&(InCache|bulk.InSeparateFile) == 0 {
		c.Bytes(p.Data)
	}
}

// Words writes 32-bit integers.
func Words(c *prop.Coder, words ...int) {
	for _, word := range words {
		n := int32(word)
		c.I32(&n)
	}
}

// Mip is one level of a texture.
type Mip struct {
	Width, Height int
	Payload
}

// Texture adds a texture of UE1 to UE3, whose properties give its format.
func (p *Package) Texture(name string, mips []Mip, properties ...prop.Property) wire.Index {
	class := "Texture2D"
	if !p.Has(wire.Engine3) {
		class = "Texture"
	}
	i := p.Export(class, 0, name, properties...)
	p.At(i).Native = func(c *prop.Coder) {
		if c.Has(wire.Engine3) {
			Payload{}.Save(c) // the source art
		}
		c.Count(len(mips), 1)
		for _, m := range mips {
			if c.Has(wire.Engine3) {
				m.Save(c)
				Words(c, m.Width, m.Height)
				continue
			}
			Words(c, 0) // where the pixels end
			c.Count(len(m.Data), 1)
			c.Bytes(m.Data)
			Words(c, m.Width, m.Height)
			c.Bytes([]byte{0, 0})
		}
	}
	return i
}

// Palette adds a palette of UE1 or UE2, with four bytes a colour.
func (p *Package) Palette(name string, rgba ...byte) wire.Index {
	i := p.Export("Palette", 0, name)
	p.At(i).Native = func(c *prop.Coder) {
		c.Count(len(rgba)/4, 4)
		c.Bytes(rgba)
	}
	return i
}

// CookedTexture adds a cooked texture of UE4 or UE5. If it has no mips, tiles writes its virtual texture.
func (p *Package) CookedTexture(class, name, format string, slices int, mips []Mip, tiles func(*prop.Coder)) wire.Index {
	i := p.Export(class, 0, name)
	p.At(i).Native = func(c *prop.Coder) {
		wide := c.Has(wire.Engine5) || p.Release >= 420
		Words(c, 0x10001, 1) // strip flags, and cooked
		c.Name(&wire.Name{Text: format})
		Words(c, 999) // the end
		if wide {
			Words(c, 0)
		}
		if c.Has(wire.Engine5) {
			Words(c, 0, 0, 0, 0)
		}
		Words(c, 1, 1, slices)
		c.String(&wire.String{Text: format})
		Words(c, 0, len(mips))
		for _, m := range mips {
			m.saveCooked(c, wide)
		}
		if tiles != nil {
			Words(c, 1)
			tiles(c)
		}
		Words(c, 0)
	}
	return i
}

func (m Mip) saveCooked(c *prop.Coder, withDepth bool) {
	if !c.Has(wire.Engine5) {
		Words(c, 1)
	}
	m.Save(c)
	Words(c, m.Width, m.Height)
	if withDepth {
		Words(c, 1)
	}
}

// SourceTexture adds a texture of the UE4 editor, with more fields of its Source after the size and format.
func (p *Package) SourceTexture(name, format string, m Mip, more ...prop.Property) wire.Index {
	fields := []prop.Property{Int("SizeX", int64(m.Width)), Int("SizeY", int64(m.Height)), Textual("Format", prop.NameType, format)}
	i := p.Export("Texture2D", 0, name, Struct("Source", "TextureSource", append(fields, more...)...))
	p.At(i).Native = func(c *prop.Coder) {
		c.Bytes([]byte{0, 0})
		m.Save(c)
	}
	return i
}

// WAV returns a RIFF file of 16-bit samples, with a format tag.
func WAV(tag, channels uint16, samples ...byte) []byte {
	const rate = 8000
	data, _ := binary.Append([]byte("RIFF"), binary.LittleEndian, uint32(36+len(samples)))
	data, _ = binary.Append(append(data, "WAVEfmt "...), binary.LittleEndian, []uint16{16, 0, tag, channels, rate, 0, 2 * rate * channels, 0, 2 * channels, 16})
	data, _ = binary.Append(append(data, "data"...), binary.LittleEndian, uint32(len(samples)))
	return append(data, samples...)
}

// Thumbnails adds a light with two thumbnails: an empty one, and one that is stored as picture.
func (p *Package) Thumbnails(name string, picture []byte) {
	p.Export("Light", 0, name)
	p.Sections = func(s *table.Summary, a *wire.Archive) {
		c, start := prop.NewCoder(a, nil), int32(a.Offset())
		Words(c, 0, 0, 0, 1, 1, len(picture))
		c.Bytes(picture)
		s.ThumbnailsOffset = int32(a.Offset())
		Words(c, 2)
		for _, offset := range []int32{start, start + 12} {
			(&table.Thumbnail{Class: wire.String{Text: "Light"}, Object: wire.String{Text: name}, Offset: offset}).Serialize(a)
		}
	}
}
