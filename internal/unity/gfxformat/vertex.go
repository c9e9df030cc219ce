package gfxformat

import "github.com/assetlens/assetlens/internal/unity/unityver"

// Vertex is the type of each component of a vertex channel. Files store another
// number for it in each era; see [VertexOf].
type Vertex uint8

// The vertex formats, numbered as from Unity 2019 on.
const (
	Float Vertex = iota
	Float16
	UNorm8
	SNorm8
	UNorm16
	SNorm16
	UInt8
	SInt8
	UInt16
	SInt16
	UInt32
	SInt32
	// PackedColor, up to Unity 2018, is four UNorm8 components whatever the channel's dimension.
	PackedColor
)

// VertexOf returns the format that a version of Unity stores as a number. An
// unknown version is taken for a recent one.
func VertexOf(stored int64, v unityver.Version) (format Vertex, known bool) {
	formats := []Vertex{Float, Float16, UNorm8, SNorm8, UNorm16, SNorm16, UInt8, SInt8, UInt16, SInt16, UInt32, SInt32}
	switch {
	case v == 0 || v.Since(2019, 1):
	case v.Since(2017, 1):
		formats = append([]Vertex{Float, Float16, PackedColor}, formats[UNorm8:]...)
	default:
		formats = []Vertex{Float, Float16, PackedColor, UInt8, UInt32}
	}
	if stored < 0 || stored >= int64(len(formats)) {
		return 0, false
	}
	return formats[stored], true
}

func (f Vertex) String() string {
	return [...]string{
		"Float", "Float16", "UNorm8", "SNorm8", "UNorm16", "SNorm16", "UInt8", "SInt8", "UInt16", "SInt16", "UInt32", "SInt32", "Color",
	}[f]
}

// Size returns the bytes of one component.
func (f Vertex) Size() int {
	switch f {
	case Float, UInt32, SInt32:
		return 4
	case Float16, UNorm16, SNorm16, UInt16, SInt16:
		return 2
	default:
		return 1
	}
}

// Components returns how many components a channel stores, given its dimension
// field, and how many of those are in use. A padded channel has the second
// number in the high four bits.
func (f Vertex) Components(dimension int64) (stored, used int) {
	stored, used = int(dimension&15), int(dimension>>4&15)
	if f == PackedColor {
		stored = 4
	}
	if used == 0 {
		used = stored
	}
	return stored, used
}

// Attribute is what a vertex channel holds.
type Attribute uint8

// The attributes, in the order of the channels from Unity 2018 on.
const (
	Position Attribute = iota
	Normal
	Tangent
	Color
	TexCoord0
	TexCoord1
	TexCoord2
	TexCoord3
	TexCoord4
	TexCoord5
	TexCoord6
	TexCoord7
	BlendWeights
	BlendIndices
)

// Attributes returns the attribute of each channel of a mesh that has count of
// them: 6 in Unity 4, 8 up to 2017, and then 14. Later channels are unknown.
func Attributes(count int) []Attribute {
	switch count {
	case 6:
		return []Attribute{Position, Normal, Color, TexCoord0, TexCoord1, Tangent}
	case 8:
		return []Attribute{Position, Normal, Color, TexCoord0, TexCoord1, TexCoord2, TexCoord3, Tangent}
	}
	return []Attribute{
		Position, Normal, Tangent, Color, TexCoord0, TexCoord1, TexCoord2, TexCoord3,
		TexCoord4, TexCoord5, TexCoord6, TexCoord7, BlendWeights, BlendIndices,
	}
}

// String returns the name of the engine's ShaderChannel.
func (a Attribute) String() string {
	return [...]string{
		"Vertex", "Normal", "Tangent", "Color", "TexCoord0", "TexCoord1", "TexCoord2", "TexCoord3",
		"TexCoord4", "TexCoord5", "TexCoord6", "TexCoord7", "BlendWeights", "BlendIndices",
	}[a]
}
