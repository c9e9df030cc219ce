package enginetype

func (e Engine) texture2D() *Node { return e.textureWith("Texture2D") }

func (e Engine) cubemap() *Node {
	return e.textureWith("Cubemap", e.pointers("Texture2D", "m_SourceTextures"), align())
}

func (e Engine) textureWith(name string, fields ...*Node) *Node {
	sampling := Struct("GLTextureSettings", "m_TextureSettings",
		each(integer, "m_FilterMode,m_Aniso"), float("m_MipBias"),
		each(integer, either(e, wrapPerAxis, "m_WrapMode", "m_WrapU,m_WrapV,m_WrapW")))
	return e.revised(namedClass(name,
		e.with(fallbackFormats, integer("m_ForcedFallbackFormat"), boolean("m_DownscaleFallback"), e.without(optionalAlpha, align())),
		e.with(optionalAlpha, boolean("m_IsAlphaChannelOptional"), align()),
		each(integer, "m_Width,m_Height"),
		either(e, unsignedImageSize, integer, unsigned)("m_CompleteImageSize"),
		e.with(mipStripping, integer("m_MipsStripped")),
		when(e.edition == tuanjie, boolean("m_WebStreaming"), align(), each(integer, "m_PriorityLevel,m_UploadedMode"),
			Struct("DataStreamingInfo", "m_DataStreamData", unsigned("size"), String("path"))),
		integer("m_TextureFormat"),
		either(e, mipCounts, boolean("m_MipMap"), integer("m_MipCount")),
		boolean("m_IsReadable"),
		e.with(readAllowed, boolean("m_ReadAllowed")),
		e.with(ignoreLimitFirst, boolean("m_IgnoreMasterTextureLimit")),
		e.with(preProcessed, boolean("m_IsPreProcessed")),
		either(e, mipLimitGroups,
			e.with(ignoreLimitLast, boolean("m_IgnoreMasterTextureLimit")),
			group(boolean("m_IgnoreMipmapLimit"), align(), String("m_MipmapLimitGroupName"))),
		e.with(mipStreaming, boolean("m_StreamingMipmaps"), align(), integer("m_StreamingMipmapsPriority")), align(),
		each(integer, "m_ImageCount,m_TextureDimension"),
		e.revised(sampling, 1, wrapPerAxis),
		each(integer, "m_LightmapFormat,m_ColorSpace"),
		e.with(platformBlobs, buffer("m_PlatformBlob")),
		typeless("image data"),
		e.with(streamedTextures, e.streamData()),
		when(e.edition >= china, each(integer, "m_OriginalWidth,m_OriginalHeight"), guid("m_OriginalAssetGuid")),
		group(fields...),
	), 1+int32(e.edition), mipCounts, textureV3, textureV4)
}

// streamData says where in a .resS file the pixels or vertices lie.
func (e Engine) streamData() *Node {
	return e.revised(Struct("StreamingInfo", "m_StreamData",
		either(e, largeFiles, unsigned, ulong)("offset"), unsigned("size"), String("path"),
	), 1, largeFiles)
}

func (e Engine) sprite() *Node {
	return e.revised(namedClass("Sprite",
		rect("m_Rect"), vector2("m_Offset"), vector4("m_Border"), float("m_PixelsToUnits"),
		e.with(spritePivots, vector2("m_Pivot")),
		unsigned("m_Extrude"), e.with(spriteV2, align()),
		e.with(polygonSprites, boolean("m_IsPolygon"), align()),
		e.with(spriteAtlases,
			renderDataKey("m_RenderDataKey"), e.texts("m_AtlasTags"), e.Pointer("SpriteAtlas", "m_SpriteAtlas"), align()),
		e.spriteRenderData(), align(),
		e.with(spriteAtlases, e.outlines("m_PhysicsShape")),
		e.with(spriteBones, e.bones("m_Bones")),
		e.with(spriteScripts, e.pointers("MonoBehaviour", "m_ScriptableObjects")),
	), 1, spriteV2)
}

func (e Engine) outlines(name string) *Node { return e.Vector(name, e.Vector("", vector2(""))) }

func (e Engine) bones(name string) *Node {
	return e.Vector(name, Struct("SpriteBone", "",
		String("name"), align(), e.with(boneGUIDs, String("guid"), align()),
		vector3("position"), quaternion("rotation"), float("length"), integer("parentId"),
		e.with(boneGUIDs, color32("color"))))
}

func (e Engine) spriteRenderData() *Node {
	outline := group(
		e.Vector("vertices", versioned(2, Struct("SpriteVertex", "", vector3("pos")))),
		e.Vector("indices", ushort("")), align())
	mesh := group(
		e.subMeshes(), buffer("m_IndexBuffer"), e.vertexData(), e.without(spriteBones, align()),
		e.with(spriteBones,
			e.Vector("m_Bindpose", matrix("")),
			e.without(skinInVertices, e.skin("m_SourceSkin")),
			e.with(spriteBlendShapes, e.blendShapes("m_BlendShapes")), align()))
	return e.revised(Struct("SpriteRenderData", "m_RD",
		e.Pointer("Texture2D", "texture"),
		e.with(alphaTextures, e.Pointer("Texture2D", "alphaTexture")),
		e.with(secondaryTextures, e.secondaryTextures()),
		either(e, spriteMeshes, outline, mesh),
		rect("textureRect"), vector2("textureRectOffset"),
		e.with(spriteRectOffsets, vector2("atlasRectOffset")),
		unsigned("settingsRaw"), vector4("uvTransform"),
		e.with(spriteAtlases, float("downscaleMultiplier")),
	), 1, renderDataV2, skinInVertices, spriteBlendShapes)
}

// renderDataKey is what an atlas finds a sprite by: its asset and its ID there.
func renderDataKey(name string) *Node { return pair(name, guid(""), long("")) }

func (e Engine) secondaryTextures() *Node {
	return e.Vector("secondaryTextures",
		Struct("SecondarySpriteTexture", "", e.Pointer("Texture2D", "texture"), String("name"), align()))
}

func (e Engine) spriteAtlas() *Node {
	placement := Struct("SpriteAtlasData", "",
		e.Pointer("Texture2D", "texture"), e.Pointer("Texture2D", "alphaTexture"),
		rect("textureRect"), vector2("textureRectOffset"),
		e.with(atlasRectOffsets, vector2("atlasRectOffset")),
		vector4("uvTransform"), float("downscaleMultiplier"), unsigned("settingsRaw"),
		e.with(secondariesInAtlas, e.secondaryTextures()),
		e.with(spritesInAtlas, e.packedSprite()))
	return e.revised(namedClass("SpriteAtlas",
		e.without(spritesInAtlas, e.pointers("Sprite", "m_PackedSprites"), e.texts("m_PackedSpriteNamesToIndex"), align()),
		mapOf("m_RenderDataMap", renderDataKey(""), placement),
		String("m_Tag"), boolean("m_IsVariant"), align(),
		e.with(atlasGUIDs, guid("m_Guid"), align()),
	), 1, atlasGUIDs)
}

// packedSprite is what an atlas keeps of a sprite that has no object of its own.
func (e Engine) packedSprite() *Node {
	return Struct("SpriteInstanceData", "*spriteInstanceData",
		String("spriteName"), rect("rect"), vector4("border"), vector2("pivot"), float("pixelsToUnits"),
		integer("m_IndexFormat"), e.subMeshes(), buffer("m_IndexBuffer"), e.vertexData(),
		e.Vector("m_Bindpose", matrix("")), e.blendShapes("m_BlendShapes"),
		e.bones("spriteBones"), e.outlines("physicsShape"))
}

func (e Engine) material() *Node {
	properties := func(name string, value *Node) *Node {
		return mapOf(name, either(e, plainPropertyNames, Struct("FastPropertyName", "", String("name")), String("")), value)
	}
	sheet := Struct("UnityPropertySheet", "m_SavedProperties",
		properties("m_TexEnvs", Struct("UnityTexEnv", "", e.Pointer("Texture", "m_Texture"), each(vector2, "m_Scale,m_Offset"))),
		e.with(integerProperties, properties("m_Ints", integer(""))),
		properties("m_Floats", float("")),
		properties("m_Colors", color("")))
	stack := Struct("BuildTextureStackReference", "", each(String, "groupName,itemName"))
	return e.revised(namedClass("Material",
		e.Pointer("Shader", "m_Shader"),
		either(e, keywordLists, String("m_ShaderKeywords"), each(e.texts, "m_ValidKeywords,m_InvalidKeywords")),
		unsigned("m_LightmapFlags"),
		e.with(instancing, boolean("m_EnableInstancingVariants"), e.with(doubleSidedGI, boolean("m_DoubleSidedGI")), align()),
		integer("m_CustomRenderQueue"),
		e.with(materialTags, mapOf("stringTagMap", String(""), String(""))),
		e.with(disabledPasses, e.texts("disabledShaderPasses")),
		e.revised(sheet, 2, plainPropertyNames),
		e.with(textureStacks, e.Vector("m_BuildTextureStacks", stack), e.with(paddedStacks, align())),
	), 5, materialTags, materialV7, keywordLists)
}
