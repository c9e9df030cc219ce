package index

import (
	"fmt"

	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/unity/gfxformat"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func readMesh(v typetree.Value, engine string) index.Mesh {
	m := index.Mesh{
		SubMeshes:   length(v, "m_SubMeshes"),
		BlendShapes: max(length(v, "m_Shapes.shapes"), length(v, "m_Shapes")),
		Bones:       max(length(v, "m_BoneNameHashes"), length(v, "m_BindPose")),
		Vertices:    max(number(v, "m_VertexData.m_VertexCount"), length(v, "m_Vertices")),
		Compression: number(v, "m_MeshCompression"),
		Readable:    number(v, "m_IsReadable"),
		VertexSize:  index.Unknown,
	}
	for _, part := range each(v, "m_SubMeshes") {
		m.Indices += max(number(part, "indexCount"), 0)
	}
	if m.Compression > 0 {
		m.Vertices = number(v, "m_CompressedMesh.m_Vertices.m_NumItems") / 3
		return m
	}
	addChannels(&m, v.Field("m_VertexData.m_Channels"), unityver.Parse(engine))
	return m
}

func addChannels(m *index.Mesh, channels typetree.Value, engine unityver.Version) {
	attributes := gfxformat.Attributes(int(length(channels, "")))
	for i, channel := range each(channels, "") {
		dimension := number(channel, "dimension")
		format, known := gfxformat.VertexOf(int64(number(channel, "format")), engine)
		if dimension <= 0 || i >= len(attributes) || !known {
			continue
		}
		stored, used := format.Components(int64(dimension))
		m.VertexSize = max(m.VertexSize, 0) + index.Number(stored*format.Size())
		m.Channels += fmt.Sprintf("%s %s[%d]\n", attributes[i], format, used)
	}
}
