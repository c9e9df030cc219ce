// Package gfxformat names the formats of Unity's textures and vertices.
//
// It follows the engine's TextureFormat, VertexAttribute and VertexAttributeFormat.
package gfxformat

import (
	"iter"
	"strconv"
)

// Texture is the m_TextureFormat of a texture.
type Texture int32

// The texture formats.
const (
	None              Texture = 0
	Alpha8            Texture = 1
	ARGB4444          Texture = 2
	RGB24             Texture = 3
	RGBA32            Texture = 4
	ARGB32            Texture = 5
	ARGBFloat         Texture = 6
	RGB565            Texture = 7
	BGR24             Texture = 8
	R16               Texture = 9
	DXT1              Texture = 10
	DXT3              Texture = 11
	DXT5              Texture = 12
	RGBA4444          Texture = 13
	BGRA32            Texture = 14
	RHalf             Texture = 15
	RGHalf            Texture = 16
	RGBAHalf          Texture = 17
	RFloat            Texture = 18
	RGFloat           Texture = 19
	RGBAFloat         Texture = 20
	YUY2              Texture = 21
	RGB9e5Float       Texture = 22
	RGBFloat          Texture = 23
	BC6H              Texture = 24
	BC7               Texture = 25
	BC4               Texture = 26
	BC5               Texture = 27
	DXT1Crunched      Texture = 28
	DXT5Crunched      Texture = 29
	PVRTCRGB2         Texture = 30
	PVRTCRGBA2        Texture = 31
	PVRTCRGB4         Texture = 32
	PVRTCRGBA4        Texture = 33
	ETCRGB4           Texture = 34
	ATCRGB4           Texture = 35
	ATCRGBA8          Texture = 36
	EACR              Texture = 41
	EACRSigned        Texture = 42
	EACRG             Texture = 43
	EACRGSigned       Texture = 44
	ETC2RGB           Texture = 45
	ETC2RGBA1         Texture = 46
	ETC2RGBA8         Texture = 47
	ASTCRGB4x4        Texture = 48
	ASTCRGB5x5        Texture = 49
	ASTCRGB6x6        Texture = 50
	ASTCRGB8x8        Texture = 51
	ASTCRGB10x10      Texture = 52
	ASTCRGB12x12      Texture = 53
	ASTCRGBA4x4       Texture = 54
	ASTCRGBA5x5       Texture = 55
	ASTCRGBA6x6       Texture = 56
	ASTCRGBA8x8       Texture = 57
	ASTCRGBA10x10     Texture = 58
	ASTCRGBA12x12     Texture = 59
	ETCRGB4For3DS     Texture = 60
	ETCRGBA8For3DS    Texture = 61
	RG16              Texture = 62
	R8                Texture = 63
	ETCRGB4Crunched   Texture = 64
	ETC2RGBA8Crunched Texture = 65
	ASTCHDR4x4        Texture = 66
	ASTCHDR5x5        Texture = 67
	ASTCHDR6x6        Texture = 68
	ASTCHDR8x8        Texture = 69
	ASTCHDR10x10      Texture = 70
	ASTCHDR12x12      Texture = 71
	RG32              Texture = 72
	RGB48             Texture = 73
	RGBA64            Texture = 74
	R8Signed          Texture = 75
	RG16Signed        Texture = 76
	RGB24Signed       Texture = 77
	RGBA32Signed      Texture = 78
	R16Signed         Texture = 79
	RG32Signed        Texture = 80
	RGB48Signed       Texture = 81
	RGBA64Signed      Texture = 82
)

var textureNames = [...]string{
	None: "None", Alpha8: "Alpha8", ARGB4444: "ARGB4444", RGB24: "RGB24", RGBA32: "RGBA32", ARGB32: "ARGB32",
	ARGBFloat: "ARGBFloat", RGB565: "RGB565", BGR24: "BGR24", R16: "R16", DXT1: "DXT1", DXT3: "DXT3", DXT5: "DXT5",
	RGBA4444: "RGBA4444", BGRA32: "BGRA32", RHalf: "RHalf", RGHalf: "RGHalf", RGBAHalf: "RGBAHalf", RFloat: "RFloat",
	RGFloat: "RGFloat", RGBAFloat: "RGBAFloat", YUY2: "YUY2", RGB9e5Float: "RGB9e5Float", RGBFloat: "RGBFloat",
	BC6H: "BC6H", BC7: "BC7", BC4: "BC4", BC5: "BC5", DXT1Crunched: "DXT1Crunched", DXT5Crunched: "DXT5Crunched",
	PVRTCRGB2: "PVRTC_RGB2", PVRTCRGBA2: "PVRTC_RGBA2", PVRTCRGB4: "PVRTC_RGB4", PVRTCRGBA4: "PVRTC_RGBA4",
	ETCRGB4: "ETC_RGB4", ATCRGB4: "ATC_RGB4", ATCRGBA8: "ATC_RGBA8", EACR: "EAC_R", EACRSigned: "EAC_R_SIGNED",
	EACRG: "EAC_RG", EACRGSigned: "EAC_RG_SIGNED", ETC2RGB: "ETC2_RGB", ETC2RGBA1: "ETC2_RGBA1", ETC2RGBA8: "ETC2_RGBA8",
	ASTCRGB4x4: "ASTC_RGB_4x4", ASTCRGB5x5: "ASTC_RGB_5x5", ASTCRGB6x6: "ASTC_RGB_6x6", ASTCRGB8x8: "ASTC_RGB_8x8",
	ASTCRGB10x10: "ASTC_RGB_10x10", ASTCRGB12x12: "ASTC_RGB_12x12", ASTCRGBA4x4: "ASTC_RGBA_4x4",
	ASTCRGBA5x5: "ASTC_RGBA_5x5", ASTCRGBA6x6: "ASTC_RGBA_6x6", ASTCRGBA8x8: "ASTC_RGBA_8x8",
	ASTCRGBA10x10: "ASTC_RGBA_10x10", ASTCRGBA12x12: "ASTC_RGBA_12x12", ETCRGB4For3DS: "ETC_RGB4_3DS",
	ETCRGBA8For3DS: "ETC_RGBA8_3DS", RG16: "RG16", R8: "R8", ETCRGB4Crunched: "ETC_RGB4Crunched",
	ETC2RGBA8Crunched: "ETC2_RGBA8Crunched", ASTCHDR4x4: "ASTC_HDR_4x4", ASTCHDR5x5: "ASTC_HDR_5x5",
	ASTCHDR6x6: "ASTC_HDR_6x6", ASTCHDR8x8: "ASTC_HDR_8x8", ASTCHDR10x10: "ASTC_HDR_10x10",
	ASTCHDR12x12: "ASTC_HDR_12x12", RG32: "RG32", RGB48: "RGB48", RGBA64: "RGBA64",
	R8Signed: "R8_SIGNED", RG16Signed: "RG16_SIGNED", RGB24Signed: "RGB24_SIGNED", RGBA32Signed: "RGBA32_SIGNED",
	R16Signed: "R16_SIGNED", RG32Signed: "RG32_SIGNED", RGB48Signed: "RGB48_SIGNED", RGBA64Signed: "RGBA64_SIGNED",
}

// String returns Unity's name for the format, or its number if that is unknown.
func (t Texture) String() string {
	if t < 0 || int(t) >= len(textureNames) || textureNames[t] == "" {
		return "format " + strconv.Itoa(int(t))
	}
	return textureNames[t]
}

// Textures yields the known texture formats, in order.
func Textures() iter.Seq[Texture] {
	return func(yield func(Texture) bool) {
		for i, name := range &textureNames {
			if name != "" && !yield(Texture(i)) {
				return
			}
		}
	}
}
