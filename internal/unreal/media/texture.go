package media

import (
	"bytes"
	"image/color"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// IsTexture reports whether a class stores pixels, or is made of textures that do.
func IsTexture(class string, v *wire.Version) bool {
	if !v.Has(wire.Engine3) {
		switch class {
		case "Texture", "Cubemap", "FireTexture", "WaterTexture", "WaveTexture", "WetTexture", "IceTexture", "FluidTexture":
			return true
		}
		return false
	}
	switch class {
	case "Texture2D", "LightMapTexture2D", "ShadowMapTexture2D", "TerrainWeightMapTexture", "TextureFlipBook",
		"TextureCube", "Texture2DArray", "TextureCubeArray", "VolumeTexture", "TextureLightProfile",
		"CurveLinearColorAtlas", "VirtualTexture2D", "LightMapVirtualTexture2D", "MeshPaintVirtualTexture":
		return true
	}
	return false
}

// Texture is the data of a UTexture: the headers of its pixels.
type Texture struct {
	// Source is the picture that was imported. The property Source describes it from UE4 on.
	Source bulk.Data
	Mips   []Mip

	// The rest is for cooked UE4 and UE5, and follows FTexturePlatformData. Before, the format is a property.
	Format string // such as PF_DXT1
	Slices int    // the faces of a cube, or the layers of an array
	Tiles  *Tiles // of a virtual texture, which has no Mips
}

// Mip is one level of a texture, with all its slices.
type Mip struct {
	Width, Height, Depth int
	Data                 bulk.Data
}

// LoadTexture reads a texture of any generation from an export of f. The archive keeps a failure.
func LoadTexture(a *wire.Archive, f *upk.File) *Texture {
	t := &Texture{}
	switch {
	case !a.Has(wire.Engine3):
		wire.Slice(a, &t.Mips, 11, loadLegacyMip)
	case !a.Has(wire.BulkData):
		a.Failf("%w", mediaerr.Unsupportedf("a texture of package version %d", a.Number()))
	case !a.Has(wire.Engine4):
		t.loadUE3(a, f)
	case a.Editor():
		t.loadSource(a, f)
	default:
		t.loadCooked(a, f)
	}
	return t
}

func loadInt(a *wire.Archive) int {
	var n int32
	a.I32(&n)
	return int(n)
}

// loadLegacyMip follows FMipmap.
func loadLegacyMip(a *wire.Archive, m *Mip) {
	var pixels []byte
	LazyArray(a, &pixels)
	m.Data, m.Width, m.Height = bulk.Of(pixels), loadInt(a), loadInt(a)
	a.Take(2) // the logarithms of the sides
}

func (t *Texture) loadUE3(a *wire.Archive, f *upk.File) {
	t.Source = bulk.Load(a, f)
	if a.Len() == 0 { // a cube, whose faces are other objects
		return
	}
	wire.Slice(a, &t.Mips, 24, func(a *wire.Archive, m *Mip) {
		m.Data, m.Width, m.Height = bulk.Load(a, f), loadInt(a), loadInt(a)
	})
}

func (t *Texture) loadSource(a *wire.Archive, f *upk.File) {
	const editorDataStripped = 1
	strip := a.Take(2)
	switch {
	case !a.OK() || strip[0]&editorDataStripped != 0:
	case a.Has(wire.Engine5):
		t.Source = bulk.LoadEditor(a)
	default:
		t.Source = bulk.Load(a, f)
	}
}

// The high bits of FTexturePlatformData's PackedData.
const (
	hasCPUCopy    = 1 << 29
	hasConsoleMip = 1 << 30
)

// loadCooked starts from the name of the pixel format. What comes before it differs
// between releases that share a version number, and cannot be read at all in
// unversioned properties that have no mappings.
func (t *Texture) loadCooked(a *wire.Archive, f *upk.File) {
	const sizesBefore, flagsOnly = 12, 16
	start := a.Mark()
	data := a.Take(a.Len())
	at := findPixelFormat(data, a.BigEndian) - sizesBefore
	if at < 0 && len(data) <= flagsOnly { // cooked for a server
		return
	}
	a.Rewind(start)
	if at < flagsOnly {
		a.Failf("%w", mediaerr.Unsupportedf("this layout of a cooked texture"))
		return
	}
	isZero := func(back int) bool { return at >= back && cursor.Uint(data[at-back:][:4], false) == 0 }
	// UE4.20 widened the offset before the sizes, and gave mips a depth.
	hasDepth := a.Has(wire.Engine5) || isZero(4)
	// UE5 has a flag, the format as a name, that offset and 16 reserved bytes.
	if a.Has(wire.Engine5) && isZero(4+8+8+16) {
		a.Failf("%w", mediaerr.Unsupportedf("a texture whose mips another object provides"))
	}
	a.Take(at + 8)
	t.loadPlatformData(a, f, hasDepth)
}

// findPixelFormat returns the offset of the first counted string that starts with PF_, or -1.
func findPixelFormat(data []byte, bigEndian bool) int {
	const longest = 48
	for from := 4; from < len(data); from++ {
		i := bytes.Index(data[from:], []byte("PF_"))
		if i < 0 {
			break
		}
		from += i
		text := data[from:min(from+longest, len(data))]
		if end := bytes.IndexByte(text, 0); end > 0 && cursor.Uint(data[from-4:from], bigEndian) == uint64(end+1) {
			return from - 4
		}
	}
	return -1
}

func (t *Texture) loadPlatformData(a *wire.Archive, f *upk.File, hasDepth bool) {
	var format wire.String
	packed := loadInt(a)
	a.String(&format)
	t.Format, t.Slices = format.Text, packed&(hasCPUCopy-1)
	if packed&hasConsoleMip != 0 {
		a.Take(8)
	}
	if packed&hasCPUCopy != 0 {
		a.Failf("%w", mediaerr.Unsupportedf("a texture that is kept for the CPU"))
	}
	a.Take(4) // how many mips the cooker dropped
	wire.Slice(a, &t.Mips, 12, func(a *wire.Archive, m *Mip) {
		if !a.Has(wire.Engine5) {
			a.Take(4) // cooked
		}
		m.Data, m.Width, m.Height = bulk.Load(a, f), loadInt(a), loadInt(a)
		if hasDepth {
			m.Depth = loadInt(a)
		}
	})
	if len(t.Mips) == 0 && hasDepth && loadInt(a) == 1 {
		t.Tiles = loadTiles(a, f)
	}
}

// Palette is the data of a UPalette of UE1 or UE2.
type Palette struct{ Colours []color.NRGBA }

// Serialize loads or saves the palette.
func (p *Palette) Serialize(a *wire.Archive) {
	wire.Slice(a, &p.Colours, 4, func(a *wire.Archive, c *color.NRGBA) {
		for _, channel := range []*uint8{&c.R, &c.G, &c.B, &c.A} {
			a.U8(channel)
		}
	})
}
