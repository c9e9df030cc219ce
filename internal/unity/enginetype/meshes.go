package enginetype

func (e Engine) mesh() *Node {
	return e.revised(namedClass("Mesh",
		e.subMeshes(), e.blendShapes("m_Shapes"),
		e.Vector("m_BindPose", matrix("")), e.Vector("m_BoneNameHashes", unsigned("")), unsigned("m_RootBoneNameHash"),
		e.with(manyBoneWeights,
			e.Vector("m_BonesAABB", Struct("MinMaxAABB", "", each(vector3, "m_Min,m_Max"))),
			Struct("VariableBoneCountWeights", "m_VariableBoneCountWeights", e.Vector("m_Data", unsigned("")))),
		byteOf("m_MeshCompression"), each(boolean, "m_IsReadable,m_KeepVertices,m_KeepIndices"), align(),
		e.with(largeIndices, integer("m_IndexFormat")),
		buffer("m_IndexBuffer"),
		e.without(skinInVertices, e.skin("m_Skin")),
		e.vertexData(), align(),
		compressedMesh(),
		bounds("m_LocalAABB"),
		e.without(preBakeFlags, integer("m_MeshUsageFlags")),
		e.with(cookingOptions, integer("m_CookingOptions")),
		e.with(preBakeFlags, each(boolean, "m_PreBakeConvexCollisionMesh,m_PreBakeTriangleCollisionMesh"), align()),
		each(buffer, "m_BakedConvexCollisionMesh,m_BakedTriangleCollisionMesh"),
		e.with(skinInVertices, numbered(float, "m_MeshMetrics[%d]", 2)),
		e.with(streamedMeshes, align(), e.streamData()),
		e.with(meshLODs, e.meshLODs()),
	), 8, skinInVertices, manyBoneWeights, cookingOptions, meshLODs)
}

func (e Engine) subMeshes() *Node {
	return e.Vector("m_SubMeshes", versioned(2, Struct("SubMesh", "",
		each(unsigned, "firstByte,indexCount"), integer("topology"),
		e.with(largeIndices, unsigned("baseVertex")),
		each(unsigned, "firstVertex,vertexCount"), bounds("localAABB"))))
}

func (e Engine) blendShapes(name string) *Node {
	return Struct("BlendShapeData", name,
		e.Vector("vertices", Struct("BlendShapeVertex", "", each(vector3, "vertex,normal,tangent"), unsigned("index"))),
		e.Vector("shapes", Struct("MeshBlendShape", "",
			each(unsigned, "firstVertex,vertexCount"), each(boolean, "hasNormals,hasTangents"), align())),
		e.Vector("channels", Struct("MeshBlendShapeChannel", "",
			String("name"), unsigned("nameHash"), each(integer, "frameIndex,frameCount"))),
		e.Vector("fullWeights", float("")))
}

func (e Engine) skin(name string) *Node {
	return e.Vector(name, Struct(either(e, boneWeights4, "BoneInfluence", "BoneWeights4"), "",
		numbered(float, "weight[%d]", 4), numbered(integer, "boneIndex[%d]", 4)))
}

func (e Engine) vertexData() *Node {
	return e.revised(Struct("VertexData", "m_VertexData",
		e.without(vertexDataV2, either(e, signedChannelMask, unsigned, integer)("m_CurrentChannels")),
		unsigned("m_VertexCount"),
		e.Vector("m_Channels", Struct("ChannelInfo", "", each(byteOf, "stream,offset,format,dimension"))),
		typeless("m_DataSize"),
	), 1, vertexDataV2, vertexDataV3)
}

func compressedMesh() *Node {
	packed := func(name string, scale ...*Node) *Node {
		return Struct("PackedBitVector", name, unsigned("m_NumItems"), group(scale...), buffer("m_Data"), byteOf("m_BitSize"), align())
	}
	integers := func(name string) *Node { return packed(name) }
	floats := func(name string) *Node { return packed(name, each(float, "m_Range,m_Start")) }
	return Struct("CompressedMesh", "m_CompressedMesh",
		each(floats, "m_Vertices,m_UV,m_Normals,m_Tangents"),
		each(integers, "m_Weights,m_NormalSigns,m_TangentSigns"),
		floats("m_FloatColors"),
		each(integers, "m_BoneIndices,m_Triangles"),
		unsigned("m_UVInfo"))
}

func (e Engine) meshLODs() *Node {
	level := Struct("MeshLodRange", "", each(unsigned, "m_IndexStart,m_IndexCount"), align())
	return versioned(2, Struct("MeshLodInfo", "m_MeshLodInfo",
		Struct("LodSelectionCurve", "m_LodSelectionCurve", each(float, "m_LodSlope,m_LodBias"), align()),
		integer("m_NumLevels"), align(),
		e.Vector("m_SubMeshes", versioned(2, Struct("MeshLodSubMesh", "", e.Vector("m_Levels", level), align()))), align()))
}
