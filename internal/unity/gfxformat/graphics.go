package gfxformat

// graphicsFormats follows the engine's GraphicsFormat, where most formats come
// twice: as sRGB and as linear.
var graphicsFormats = [...]Texture{
	1: R8, 2: RG16, 3: RGB24, 4: RGBA32, 5: R8, 6: RG16,
	7: RGB24, 8: RGBA32, 9: R8Signed, 10: RG16Signed, 11: RGB24Signed, 12: RGBA32Signed,
	21: R16, 22: RG32, 23: RGB48, 24: RGBA64, 25: R16Signed, 26: RG32Signed,
	27: RGB48Signed, 28: RGBA64Signed, 45: RHalf, 46: RGHalf, 48: RGBAHalf, 49: RFloat,
	50: RGFloat, 51: RGBFloat, 52: RGBAFloat, 56: BGR24, 57: BGRA32, 58: BGR24,
	59: BGRA32, 66: RGBA4444, 73: RGB9e5Float, 96: DXT1, 97: DXT1, 98: DXT3,
	99: DXT3, 100: DXT5, 101: DXT5, 102: BC4, 104: BC5, 106: BC6H,
	108: BC7, 109: BC7, 110: PVRTCRGB2, 111: PVRTCRGB2, 112: PVRTCRGB4, 113: PVRTCRGB4,
	114: PVRTCRGBA2, 115: PVRTCRGBA2, 116: PVRTCRGBA4, 117: PVRTCRGBA4, 118: ETCRGB4, 119: ETC2RGB,
	120: ETC2RGB, 121: ETC2RGBA1, 122: ETC2RGBA1, 123: ETC2RGBA8, 124: ETC2RGBA8, 125: EACR,
	126: EACRSigned, 127: EACRG, 128: EACRGSigned, 129: ASTCRGBA4x4, 130: ASTCRGBA4x4, 131: ASTCRGBA5x5,
	132: ASTCRGBA5x5, 133: ASTCRGBA6x6, 134: ASTCRGBA6x6, 135: ASTCRGBA8x8, 136: ASTCRGBA8x8, 137: ASTCRGBA10x10,
	138: ASTCRGBA10x10, 139: ASTCRGBA12x12, 140: ASTCRGBA12x12, 145: ASTCHDR4x4, 146: ASTCHDR5x5, 147: ASTCHDR6x6,
	148: ASTCHDR8x8, 149: ASTCHDR10x10, 150: ASTCHDR12x12,
}

// OfGraphics returns the texture format that stores its pixels as a GraphicsFormat
// does. Arrays and volumes have had one in m_Format since Unity 2019.1.
func OfGraphics(stored int64) (format Texture, known bool) {
	if stored < 0 || stored >= int64(len(graphicsFormats)) {
		return None, false
	}
	return graphicsFormats[stored], graphicsFormats[stored] != None
}
