package content

import (
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unity/gfxformat"
)

// pixelFormats gives the pixels of each TextureFormat, once any crunch is unpacked.
var pixelFormats = [...]texture.Format{
	gfxformat.Alpha8: texture.A8, gfxformat.R8: texture.R8,
	gfxformat.RG16: texture.RG8, gfxformat.RGB24: texture.RGB8,
	gfxformat.BGR24: texture.BGR8, gfxformat.RGBA32: texture.RGBA8,
	gfxformat.ARGB32: texture.ARGB8, gfxformat.BGRA32: texture.BGRA8,
	gfxformat.R16: texture.R16, gfxformat.RG32: texture.RG16,
	gfxformat.RGB48: texture.RGB16, gfxformat.RGBA64: texture.RGBA16,
	gfxformat.R8Signed: texture.R8Signed, gfxformat.RG16Signed: texture.RG8Signed,
	gfxformat.RGB24Signed: texture.RGB8Signed, gfxformat.RGBA32Signed: texture.RGBA8Signed,
	gfxformat.R16Signed: texture.R16Signed, gfxformat.RG32Signed: texture.RG16Signed,
	gfxformat.RGB48Signed: texture.RGB16Signed, gfxformat.RGBA64Signed: texture.RGBA16Signed,
	gfxformat.RHalf: texture.RHalf, gfxformat.RGHalf: texture.RGHalf,
	gfxformat.RGBAHalf: texture.RGBAHalf, gfxformat.RFloat: texture.RFloat,
	gfxformat.RGFloat: texture.RGFloat, gfxformat.RGBFloat: texture.RGBFloat,
	gfxformat.RGBAFloat: texture.RGBAFloat, gfxformat.ARGBFloat: texture.ARGBFloat,
	gfxformat.ARGB4444: texture.ARGB4444, gfxformat.RGBA4444: texture.RGBA4444,
	gfxformat.RGB565: texture.RGB565, gfxformat.RGB9e5Float: texture.RGB9E5,
	gfxformat.YUY2: texture.YUY2, gfxformat.DXT1: texture.BC1,
	gfxformat.DXT3: texture.BC2, gfxformat.DXT5: texture.BC3,
	gfxformat.BC4: texture.BC4, gfxformat.BC5: texture.BC5,
	gfxformat.BC6H: texture.BC6H, gfxformat.BC7: texture.BC7,
	gfxformat.ETCRGB4: texture.ETC1, gfxformat.ETC2RGB: texture.ETC2RGB,
	gfxformat.ETC2RGBA1: texture.ETC2RGBA1, gfxformat.ETC2RGBA8: texture.ETC2RGBA8,
	gfxformat.EACR: texture.EACR, gfxformat.EACRSigned: texture.EACRSigned,
	gfxformat.EACRG: texture.EACRG, gfxformat.EACRGSigned: texture.EACRGSigned,
	gfxformat.PVRTCRGB2: texture.PVRTC2, gfxformat.PVRTCRGBA2: texture.PVRTC2,
	gfxformat.PVRTCRGB4: texture.PVRTC4, gfxformat.PVRTCRGBA4: texture.PVRTC4,
	gfxformat.DXT1Crunched: texture.BC1, gfxformat.DXT5Crunched: texture.BC3,
	gfxformat.ETCRGB4Crunched: texture.ETC1, gfxformat.ETC2RGBA8Crunched: texture.ETC2RGBA8,
	gfxformat.ASTCRGB4x4: texture.ASTC4x4, gfxformat.ASTCRGB5x5: texture.ASTC5x5,
	gfxformat.ASTCRGB6x6: texture.ASTC6x6, gfxformat.ASTCRGB8x8: texture.ASTC8x8,
	gfxformat.ASTCRGB10x10: texture.ASTC10x10, gfxformat.ASTCRGB12x12: texture.ASTC12x12,
	gfxformat.ASTCRGBA4x4: texture.ASTC4x4, gfxformat.ASTCRGBA5x5: texture.ASTC5x5,
	gfxformat.ASTCRGBA6x6: texture.ASTC6x6, gfxformat.ASTCRGBA8x8: texture.ASTC8x8,
	gfxformat.ASTCRGBA10x10: texture.ASTC10x10, gfxformat.ASTCRGBA12x12: texture.ASTC12x12,
	gfxformat.ASTCHDR4x4: texture.ASTC4x4, gfxformat.ASTCHDR5x5: texture.ASTC5x5,
	gfxformat.ASTCHDR6x6: texture.ASTC6x6, gfxformat.ASTCHDR8x8: texture.ASTC8x8,
	gfxformat.ASTCHDR10x10: texture.ASTC10x10, gfxformat.ASTCHDR12x12: texture.ASTC12x12,
}

// PixelFormat returns how a TextureFormat stores its pixels, or [texture.Unknown].
func PixelFormat(f gfxformat.Texture) texture.Format {
	if f < 0 || int(f) >= len(pixelFormats) {
		return texture.Unknown
	}
	return pixelFormats[f]
}

func isCrunched(f gfxformat.Texture) bool {
	return f == gfxformat.DXT1Crunched || f == gfxformat.DXT5Crunched ||
		f == gfxformat.ETCRGB4Crunched || f == gfxformat.ETC2RGBA8Crunched
}
