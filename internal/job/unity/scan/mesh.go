package scan

import (
	"fmt"
	"strings"

	"github.com/assetlens/assetlens/pkg/typetree"
)

// Mesh describes a Mesh.
type Mesh struct {
	SubMeshes, BlendShapes, Bones, Indices, Vertices, Compression, Readable, VertexSize Number

	Channels string // a line for each, such as "Normal Float16[3]"
}

func readMesh(v typetree.Value, engine string) Mesh {
	m := Mesh{
		SubMeshes:   length(v, "m_SubMeshes"),
		BlendShapes: max(length(v, "m_Shapes.shapes"), length(v, "m_Shapes")),
		Bones:       max(length(v, "m_BoneNameHashes"), length(v, "m_BindPose")),
		Vertices:    max(number(v, "m_VertexData.m_VertexCount"), length(v, "m_Vertices")),
		Compression: number(v, "m_MeshCompression"),
		Readable:    number(v, "m_IsReadable"),
		VertexSize:  Unknown,
	}
	for _, part := range each(v, "m_SubMeshes") {
		m.Indices += max(number(part, "indexCount"), 0)
	}
	if m.Compression > 0 {
		m.Vertices = number(v, "m_CompressedMesh.m_Vertices.m_NumItems") / 3
		return m
	}
	m.readChannels(v.Field("m_VertexData.m_Channels"), engine)
	return m
}

func (m *Mesh) readChannels(channels typetree.Value, engine string) {
	usages, formats := channelUsages(length(channels, "")), vertexFormats(engine)
	for i, channel := range each(channels, "") {
		dimension, format := number(channel, "dimension"), number(channel, "format")
		if dimension <= 0 || i >= len(usages) || format < 0 || format >= Number(len(formats)) {
			continue
		}
		// A padded channel keeps its authored dimension in the high four bits.
		stored, authored := dimension&15, dimension>>4
		if formats[format] == "Color" {
			stored = 4
		}
		if authored == 0 {
			authored = stored
		}
		m.VertexSize = max(m.VertexSize, 0) + stored*componentSize(formats[format])
		m.Channels += fmt.Sprintf("%s %s[%d]\n", usages[i], formats[format], authored)
	}
}

func channelUsages(count Number) []string {
	switch count {
	case 6:
		return strings.Fields("Vertex Normal Color TexCoord0 TexCoord1 Tangent")
	case 8:
		return strings.Fields("Vertex Normal Color TexCoord0 TexCoord1 TexCoord2 TexCoord3 Tangent")
	}
	return strings.Fields(`Vertex Normal Tangent Color TexCoord0 TexCoord1 TexCoord2 TexCoord3
		TexCoord4 TexCoord5 TexCoord6 TexCoord7 BlendWeights BlendIndices`)
}

func vertexFormats(engine string) []string {
	const sized = " UNorm8 SNorm8 UNorm16 SNorm16 UInt8 SInt8 UInt16 SInt16 UInt32 SInt32"
	switch major, _, _ := strings.Cut(engine, "."); {
	case len(major) == 1:
		return strings.Fields("Float Float16 Color UInt8 UInt32")
	case major == "2017" || major == "2018":
		return strings.Fields("Float Float16 Color" + sized)
	}
	return strings.Fields("Float Float16" + sized)
}

func componentSize(format string) Number {
	switch {
	case format == "Float" || strings.HasSuffix(format, "32"):
		return 4
	case strings.HasSuffix(format, "16"):
		return 2
	}
	return 1
}
