package enginetype

func (e Engine) audioClip() *Node {
	return namedClass("AudioClip",
		each(integer, "m_LoadType,m_Channels,m_Frequency,m_BitsPerSample"), float("m_Length"),
		boolean("m_IsTrackerFormat"), e.with(ambisonics, boolean("m_Ambisonic")), align(),
		integer("m_SubsoundIndex"),
		boolean("m_PreloadAudioData"), e.with(backgroundLoading, boolean("m_LoadInBackground")), boolean("m_Legacy3D"), align(),
		e.resource("m_Resource"),
		integer("m_CompressionFormat"), align())
}

// resource says where in a .resource file a sound or a video lies.
func (e Engine) resource(name string) *Node {
	return Struct("StreamedResource", name,
		String("m_Source"), Leaf(either(e, largeFiles, "UInt64", "FileSize"), "m_Offset", 8), ulong("m_Size"))
}

func (e Engine) videoClip() *Node {
	return namedClass("VideoClip",
		String("m_OriginalPath"), align(),
		each(unsigned, "m_ProxyWidth,m_ProxyHeight,Width,Height"),
		e.with(pixelAspect, each(unsigned, "m_PixelAspecRatioNum,m_PixelAspecRatioDen")),
		Leaf("double", "m_FrameRate", 8), ulong("m_FrameCount"), integer("m_Format"),
		e.Vector("m_AudioChannelCount", ushort("")), align(),
		e.Vector("m_AudioSampleRate", unsigned("")), align(),
		e.texts("m_AudioLanguage"), align(),
		e.with(videoShaders, e.pointers("Shader", "m_VideoShaders"), align()),
		e.resource("m_ExternalResources"),
		boolean("m_HasSplitAlpha"), e.with(videoColorSpace, boolean("m_sRGB")))
}

func (e Engine) textAsset() *Node {
	return namedClass("TextAsset", String("m_Script"), e.with(textPathNames, String("m_PathName")))
}

func (e Engine) font() *Node {
	spacing, size := float("m_LineSpacing"), float("m_FontSize")
	material, texture := e.Pointer("Material", "m_DefaultMaterial"), e.Pointer("Texture", "m_Texture")
	character := versioned(2, Struct("CharacterInfo", "",
		unsigned("index"), each(rect, "uv,vert"), float(either(e, fontTracking, "width", "advance")), boolean("flipped"), align()))
	return e.revised(namedClass("Font",
		e.with(fontMetricsFirst, spacing, material, size, texture, align()),
		integer("m_AsciiStartOffset"), float(either(e, fontTracking, "m_Kerning", "m_Tracking")),
		e.without(fontMetricsFirst, spacing),
		each(integer, "m_CharacterSpacing,m_CharacterPadding,m_ConvertCase"),
		e.without(fontMetricsFirst, material),
		e.Vector("m_CharacterRects", character),
		e.without(fontMetricsFirst, texture),
		mapOf("m_KerningValues", pair("", ushort(""), ushort("")), float("")),
		float("m_PixelScale"), align(),
		e.Vector("m_FontData", Leaf("char", "", 1)), align(),
		e.without(fontMetricsFirst, size),
		float("m_Ascent"), e.with(fontDescent, float("m_Descent")), unsigned("m_DefaultStyle"),
		e.texts("m_FontNames"),
		e.pointers("Font", "m_FallbackFonts"), align(),
		integer("m_FontRenderingMode"),
		e.with(legacyFontBounds, boolean("m_UseLegacyBoundsCalculation")),
		e.with(roundedAdvance, boolean("m_ShouldRoundAdvanceValue")),
	), 4, fontDescent)
}
