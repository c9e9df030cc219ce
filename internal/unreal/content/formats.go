package content

import (
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// formatName returns the name of the format that a texture of UE1 to UE3 has in its properties.
func formatName(v *wire.Version, format *prop.Value) string {
	// UE1's list goes on as its community patches extend it.
	names := "TEXF_P8 TEXF_RGBA7 TEXF_RGB16 TEXF_DXT1 TEXF_RGB8 TEXF_RGBA8 TEXF_DXT3 TEXF_DXT5 TEXF_BC4 TEXF_BC4_S TEXF_BC5 TEXF_BC5_S TEXF_BC7"
	switch {
	case format.Kind == prop.Name:
		return member(format)
	case v.Has(wire.Engine3):
		names = "PF_Unknown PF_A32B32G32R32F PF_A8R8G8B8 PF_G8 PF_G16 PF_DXT1 PF_DXT3 PF_DXT5 PF_UYVY PF_FloatRGB PF_FloatRGBA"
	case v.Has(wire.Engine2):
		names = "TEXF_P8 TEXF_RGBA7 TEXF_RGB16 TEXF_DXT1 TEXF_RGB8 TEXF_RGBA8 TEXF_NODATA TEXF_DXT3 TEXF_DXT5 TEXF_L8 TEXF_G16"
	}
	if list := strings.Fields(names); format.Bits < uint64(len(list)) {
		return list[format.Bits]
	}
	return "number " + strconv.FormatUint(format.Bits, 10)
}

// pixelFormats maps the members of ETextureFormat, EPixelFormat and ETextureSourceFormat.
var pixelFormats = [...]struct {
	format texture.Format
	names  string
}{
	{texture.P8, "TEXF_P8"},
	{texture.A8, "PF_A8"},
	{texture.R8, "TEXF_L8 PF_G8 PF_L8 PF_R8 PF_R8_UINT TSF_G8"},
	{texture.RG8, "PF_R8G8"},
	{texture.RG8Signed, "PF_V8U8"},
	{texture.BGR8, "TEXF_RGB8"},
	{texture.BGRA8, "TEXF_RGBA8 PF_A8R8G8B8 PF_B8G8R8A8 TSF_BGRA8"},
	{texture.RGBA8, "PF_R8G8B8A8 PF_R8G8B8A8_UINT TSF_RGBA8"},
	{texture.RGBA8Signed, "PF_R8G8B8A8_SNORM"},
	{texture.BGRE8, "TSF_BGRE8"},
	{texture.R16, "TEXF_G16 PF_G16 PF_R16_UINT TSF_G16"},
	{texture.RG16, "PF_G16R16"},
	{texture.RGBA16, "PF_A16B16G16R16 PF_R16G16B16A16_UNORM TSF_RGBA16"},
	{texture.RHalf, "PF_R16F PF_R16F_FILTER TSF_R16F"},
	{texture.RGHalf, "PF_G16R16F PF_G16R16F_FILTER"},
	{texture.RGBAHalf, "PF_FloatRGBA TSF_RGBA16F"},
	{texture.RFloat, "PF_R32_FLOAT PF_R32F TSF_R32F"},
	{texture.RGFloat, "PF_G32R32F"},
	{texture.RGBAFloat, "PF_A32B32G32R32F TSF_RGBA32F"},
	{texture.RGB565, "TEXF_RGB16 PF_R5G6B5_UNORM"},
	{texture.ARGB1555, "PF_B5G5R5A1_UNORM"},
	{texture.ABGR2101010, "PF_A2B10G10R10"},
	{texture.B10G11R11Float, "PF_FloatR11G11B10"},
	{texture.RGB9E5, "PF_R9G9B9EXP5"},
	{texture.BC1, "TEXF_DXT1 PF_DXT1"},
	{texture.BC2, "TEXF_DXT3 PF_DXT3"},
	{texture.BC3, "TEXF_DXT5 PF_DXT5"},
	{texture.BC4, "TEXF_BC4 PF_BC4"},
	{texture.BC5, "TEXF_BC5 PF_BC5"},
	{texture.BC6H, "PF_BC6H"},
	{texture.BC7, "TEXF_BC7 PF_BC7"},
	{texture.ETC1, "PF_ETC1"},
	{texture.ETC2RGB, "PF_ETC2_RGB"},
	{texture.ETC2RGBA8, "PF_ETC2_RGBA"},
	{texture.EACR, "PF_ETC2_R11_EAC"},
	{texture.EACRG, "PF_ETC2_RG11_EAC"},
	{texture.ASTC4x4, "PF_ASTC_4x4 PF_ASTC_4x4_HDR PF_ASTC_4x4_NORM_RG"},
	{texture.ASTC6x6, "PF_ASTC_6x6 PF_ASTC_6x6_HDR PF_ASTC_6x6_NORM_RG"},
	{texture.ASTC8x8, "PF_ASTC_8x8 PF_ASTC_8x8_HDR PF_ASTC_8x8_NORM_RG"},
	{texture.ASTC10x10, "PF_ASTC_10x10 PF_ASTC_10x10_HDR PF_ASTC_10x10_NORM_RG"},
	{texture.ASTC12x12, "PF_ASTC_12x12 PF_ASTC_12x12_HDR PF_ASTC_12x12_NORM_RG"},
	{texture.PVRTC2, "PF_PVRTC2"},
	{texture.PVRTC4, "PF_PVRTC4"},
}

// pixelFormat returns [texture.Unknown] for a name that it does not know.
func pixelFormat(name string) texture.Format {
	for _, row := range pixelFormats {
		for known := range strings.FieldsSeq(row.names) {
			if strings.EqualFold(known, name) {
				return row.format
			}
		}
	}
	return texture.Unknown
}
