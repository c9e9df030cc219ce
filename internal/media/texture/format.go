package texture

import "fmt"

// Format is a way of storing pixels. Each engine maps its own names onto these.
type Format uint8

// Uncompressed formats with a byte or more for each channel name the channels in
// memory order. Packed formats are little-endian words, and name the highest bits
// first. One channel alone decodes to grey, but A8 to black with alpha. Signed
// values are mapped from -1..1 to 0..1, and floats are clamped to 0..1.
const (
	Unknown Format = iota

	A8
	R8
	RG8
	RGB8
	BGR8
	RGBA8
	BGRA8
	ARGB8
	R8Signed
	RG8Signed
	RGB8Signed
	RGBA8Signed
	R16
	RG16
	RGB16
	RGBA16
	R16Signed
	RG16Signed
	RGB16Signed
	RGBA16Signed
	RHalf
	RGHalf
	RGBAHalf
	RFloat
	RGFloat
	RGBFloat
	RGBAFloat
	ARGBFloat

	RGB565
	ARGB4444
	RGBA4444
	ARGB1555
	ABGR2101010
	B10G11R11Float
	RGB9E5 // three mantissas, red lowest, under one exponent
	BGRE8  // Radiance's RGBE, with blue first
	YUY2
	P8 // indexes into Surface.Palette

	BC1      // DXT1, opaque
	BC1Alpha // DXT1, where the fourth colour of a three-colour block is transparent
	BC2      // DXT3
	BC3      // DXT5
	BC4
	BC5
	BC6H // unsigned
	BC7

	ETC1
	ETC2RGB
	ETC2RGBA1
	ETC2RGBA8
	EACR
	EACRSigned
	EACRG
	EACRGSigned

	// The ASTC formats take both LDR and HDR blocks.
	ASTC4x4
	ASTC5x5
	ASTC6x6
	ASTC8x8
	ASTC10x10
	ASTC12x12

	PVRTC2 // PVRTC1 at 2 bits a pixel
	PVRTC4 // PVRTC1 at 4 bits a pixel

	formatCount
)

// channels says which channels of the decoded pixels carry information.
type channels uint8

const (
	grey      channels = 1 // decoders fill in red only
	opaque    channels = 3
	withAlpha channels = 4
)

// A layout describes a format as a grid of blocks. Exactly one of its decoders is set.
type layout struct {
	name                string
	width, height, size int // of a block, in pixels and in bytes
	channels            channels

	// block decodes one block to RGBA rows that lie stride bytes apart.
	block func(dst []byte, stride int, src []byte)
	// row decodes a row of pixels to RGBA.
	row func(dst, src []byte)
	// deepRow decodes a row of pixels to big-endian 16-bit RGBA.
	deepRow func(dst, src []byte, l *layout)
	// strip decodes count blocks from column x of block row y, for formats that
	// need more than the bytes of those blocks.
	strip func(dst []byte, stride int, s *Surface, l *layout, x, y, count int)

	order string // for deepRow: the channels in memory order
}

var layouts = [formatCount]layout{
	A8:             {name: "A8", width: 1, height: 1, size: 1, channels: withAlpha, row: rowA8},
	R8:             {name: "R8", width: 1, height: 1, size: 1, channels: grey, row: rowR8},
	RG8:            {name: "RG8", width: 1, height: 1, size: 2, channels: opaque, row: rowRG8},
	RGB8:           {name: "RGB8", width: 1, height: 1, size: 3, channels: opaque, row: rowRGB8},
	BGR8:           {name: "BGR8", width: 1, height: 1, size: 3, channels: opaque, row: rowBGR8},
	RGBA8:          {name: "RGBA8", width: 1, height: 1, size: 4, channels: withAlpha, row: rowRGBA8},
	BGRA8:          {name: "BGRA8", width: 1, height: 1, size: 4, channels: withAlpha, row: rowBGRA8},
	ARGB8:          {name: "ARGB8", width: 1, height: 1, size: 4, channels: withAlpha, row: rowARGB8},
	R8Signed:       {name: "R8Signed", width: 1, height: 1, size: 1, channels: grey, deepRow: rowSigned8, order: "r"},
	RG8Signed:      {name: "RG8Signed", width: 1, height: 1, size: 2, channels: opaque, deepRow: rowSigned8, order: "rg"},
	RGB8Signed:     {name: "RGB8Signed", width: 1, height: 1, size: 3, channels: opaque, deepRow: rowSigned8, order: "rgb"},
	RGBA8Signed:    {name: "RGBA8Signed", width: 1, height: 1, size: 4, channels: withAlpha, deepRow: rowSigned8, order: "rgba"},
	R16:            {name: "R16", width: 1, height: 1, size: 2, channels: grey, deepRow: rowUnsigned16, order: "r"},
	RG16:           {name: "RG16", width: 1, height: 1, size: 4, channels: opaque, deepRow: rowUnsigned16, order: "rg"},
	RGB16:          {name: "RGB16", width: 1, height: 1, size: 6, channels: opaque, deepRow: rowUnsigned16, order: "rgb"},
	RGBA16:         {name: "RGBA16", width: 1, height: 1, size: 8, channels: withAlpha, deepRow: rowUnsigned16, order: "rgba"},
	R16Signed:      {name: "R16Signed", width: 1, height: 1, size: 2, channels: grey, deepRow: rowSigned16, order: "r"},
	RG16Signed:     {name: "RG16Signed", width: 1, height: 1, size: 4, channels: opaque, deepRow: rowSigned16, order: "rg"},
	RGB16Signed:    {name: "RGB16Signed", width: 1, height: 1, size: 6, channels: opaque, deepRow: rowSigned16, order: "rgb"},
	RGBA16Signed:   {name: "RGBA16Signed", width: 1, height: 1, size: 8, channels: withAlpha, deepRow: rowSigned16, order: "rgba"},
	RHalf:          {name: "RHalf", width: 1, height: 1, size: 2, channels: grey, deepRow: rowHalf, order: "r"},
	RGHalf:         {name: "RGHalf", width: 1, height: 1, size: 4, channels: opaque, deepRow: rowHalf, order: "rg"},
	RGBAHalf:       {name: "RGBAHalf", width: 1, height: 1, size: 8, channels: withAlpha, deepRow: rowHalf, order: "rgba"},
	RFloat:         {name: "RFloat", width: 1, height: 1, size: 4, channels: grey, deepRow: rowFloat, order: "r"},
	RGFloat:        {name: "RGFloat", width: 1, height: 1, size: 8, channels: opaque, deepRow: rowFloat, order: "rg"},
	RGBFloat:       {name: "RGBFloat", width: 1, height: 1, size: 12, channels: opaque, deepRow: rowFloat, order: "rgb"},
	RGBAFloat:      {name: "RGBAFloat", width: 1, height: 1, size: 16, channels: withAlpha, deepRow: rowFloat, order: "rgba"},
	ARGBFloat:      {name: "ARGBFloat", width: 1, height: 1, size: 16, channels: withAlpha, deepRow: rowFloat, order: "argb"},
	RGB565:         {name: "RGB565", width: 1, height: 1, size: 2, channels: opaque, row: rowRGB565},
	ARGB4444:       {name: "ARGB4444", width: 1, height: 1, size: 2, channels: withAlpha, row: rowARGB4444},
	RGBA4444:       {name: "RGBA4444", width: 1, height: 1, size: 2, channels: withAlpha, row: rowRGBA4444},
	ARGB1555:       {name: "ARGB1555", width: 1, height: 1, size: 2, channels: withAlpha, row: rowARGB1555},
	ABGR2101010:    {name: "ABGR2101010", width: 1, height: 1, size: 4, channels: withAlpha, deepRow: rowABGR2101010},
	B10G11R11Float: {name: "B10G11R11Float", width: 1, height: 1, size: 4, channels: opaque, deepRow: rowB10G11R11},
	RGB9E5:         {name: "RGB9E5", width: 1, height: 1, size: 4, channels: opaque, deepRow: rowRGB9E5},
	BGRE8:          {name: "BGRE8", width: 1, height: 1, size: 4, channels: opaque, deepRow: rowBGRE8},
	YUY2:           {name: "YUY2", width: 2, height: 1, size: 4, channels: opaque, row: rowYUY2},
	P8:             {name: "P8", width: 1, height: 1, size: 1, channels: withAlpha, strip: stripP8},
	BC1:            {name: "BC1", width: 4, height: 4, size: 8, channels: opaque, block: blockBC1},
	BC1Alpha:       {name: "BC1Alpha", width: 4, height: 4, size: 8, channels: withAlpha, block: blockBC1Alpha},
	BC2:            {name: "BC2", width: 4, height: 4, size: 16, channels: withAlpha, block: blockBC2},
	BC3:            {name: "BC3", width: 4, height: 4, size: 16, channels: withAlpha, block: blockBC3},
	BC4:            {name: "BC4", width: 4, height: 4, size: 8, channels: grey, block: channelBC4},
	BC5:            {name: "BC5", width: 4, height: 4, size: 16, channels: opaque, block: blockBC5},
	BC6H:           {name: "BC6H", width: 4, height: 4, size: 16, channels: opaque, block: blockBC6H},
	BC7:            {name: "BC7", width: 4, height: 4, size: 16, channels: withAlpha, block: blockBC7},
	ETC1:           {name: "ETC1", width: 4, height: 4, size: 8, channels: opaque, block: blockETC2},
	ETC2RGB:        {name: "ETC2RGB", width: 4, height: 4, size: 8, channels: opaque, block: blockETC2},
	ETC2RGBA1:      {name: "ETC2RGBA1", width: 4, height: 4, size: 8, channels: withAlpha, block: blockETC2A1},
	ETC2RGBA8:      {name: "ETC2RGBA8", width: 4, height: 4, size: 16, channels: withAlpha, block: blockETC2A8},
	EACR:           {name: "EACR", width: 4, height: 4, size: 8, channels: grey, block: channelEAC11},
	EACRSigned:     {name: "EACRSigned", width: 4, height: 4, size: 8, channels: grey, block: channelEAC11Signed},
	EACRG:          {name: "EACRG", width: 4, height: 4, size: 16, channels: opaque, block: blockEACRG},
	EACRGSigned:    {name: "EACRGSigned", width: 4, height: 4, size: 16, channels: opaque, block: blockEACRGSigned},
	ASTC4x4:        {name: "ASTC4x4", width: 4, height: 4, size: 16, channels: withAlpha, strip: stripASTC},
	ASTC5x5:        {name: "ASTC5x5", width: 5, height: 5, size: 16, channels: withAlpha, strip: stripASTC},
	ASTC6x6:        {name: "ASTC6x6", width: 6, height: 6, size: 16, channels: withAlpha, strip: stripASTC},
	ASTC8x8:        {name: "ASTC8x8", width: 8, height: 8, size: 16, channels: withAlpha, strip: stripASTC},
	ASTC10x10:      {name: "ASTC10x10", width: 10, height: 10, size: 16, channels: withAlpha, strip: stripASTC},
	ASTC12x12:      {name: "ASTC12x12", width: 12, height: 12, size: 16, channels: withAlpha, strip: stripASTC},
	PVRTC2:         {name: "PVRTC2", width: 8, height: 4, size: 8, channels: withAlpha, strip: stripPVRTC},
	PVRTC4:         {name: "PVRTC4", width: 4, height: 4, size: 8, channels: withAlpha, strip: stripPVRTC},
}

func (f Format) known() bool { return f > Unknown && f < formatCount }

func (f Format) isPVRTC() bool { return f == PVRTC2 || f == PVRTC4 }

// String returns the name of the constant.
func (f Format) String() string {
	if !f.known() {
		return fmt.Sprintf("Format(%d)", uint8(f))
	}
	return layouts[f].name
}

// Size returns the bytes that one mip level takes, or 0 if the format is unknown.
func (f Format) Size(width, height int) int64 {
	if !f.known() {
		return 0
	}
	l := &layouts[f]
	across, down := l.blocks(width, height)
	if f.isPVRTC() {
		across, down = max(across, 2), max(down, 2)
	}
	return int64(across) * int64(down) * int64(l.size)
}

func (l *layout) blocks(width, height int) (across, down int) {
	return (width + l.width - 1) / l.width, (height + l.height - 1) / l.height
}

// depth returns the bytes of one decoded channel, where none of its precision is lost.
func (l *layout) depth() int {
	if l.deepRow != nil {
		return 2
	}
	return 1
}
