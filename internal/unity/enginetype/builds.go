package enginetype

func (e Engine) assetBundle() *Node {
	asset := func(name string) *Node {
		return Struct("AssetInfo", name, each(integer, "preloadIndex,preloadSize"), e.Pointer("Object", "asset"))
	}
	return versioned(3, namedClass("AssetBundle",
		e.pointers("Object", "m_PreloadTable"),
		mapOf("m_Container", String(""), asset("")),
		asset("m_MainAsset"),
		e.with(classVersionMap, mapOf("m_ClassVersionMap", integer(""), integer(""))),
		unsigned("m_RuntimeCompatibility"), String("m_AssetBundleName"), e.texts("m_Dependencies"),
		boolean("m_IsStreamedSceneAssetBundle"), align(),
		e.with(sceneHashes, integer("m_ExplicitDataLayout")),
		e.with(pathFlags, integer("m_PathFlags")),
		e.with(sceneHashes, mapOf("m_SceneHashes", String(""), String("")))))
}

func (e Engine) preloadData() *Node {
	return namedClass("PreloadData",
		e.pointers("Object", "m_Assets"),
		e.with(unity5, e.texts("m_Dependencies")),
		e.with(explicitPreload, boolean("m_ExplicitDataLayout")))
}

func (e Engine) resourceManager() *Node {
	return class("ResourceManager",
		mapOf("m_Container", String(""), e.Pointer("Object", "")),
		e.Vector("m_DependentAssets", Struct("ResourceManager_Dependency", "",
			e.Pointer("Object", "m_Object"), e.pointers("Object", "m_Dependencies"))))
}

func (e Engine) buildSettings() *Node {
	return versioned(2, class("BuildSettings",
		e.texts(either(e, graphicsAPIs, "levels", "scenes")), e.texts("preloadedPlugins"),
		e.with(vrDevices, e.texts("enabledVRDevices")),
		e.with(buildTags, e.texts("buildTags")),
		e.with(buildGUIDAsText, String("buildGUID")),
		e.without(bootConfigured, e.with(buildGUID, guid("buildGUID"))),
		e.with(displayLicences, boolean("hasRenderTexture")),
		each(boolean, "hasPROVersion,isNoWatermarkBuild,isPrototypingBuild,isEducationalBuild,isEmbedded"),
		e.with(trialLicences, boolean("isTrial")),
		each(boolean, "hasPublishingRights,hasShadows"),
		e.with(holographic, boolean("isWsaHolographicRemotingEnabled")),
		each(boolean, "hasSoftShadows,hasLocalLightShadows,hasAdvancedVersion,enableDynamicBatching"),
		e.without(bootConfigured, boolean("isDebugBuild")),
		boolean("usesOnMouseEvents"),
		e.with(displayLicences, boolean("enableMultipleDisplays")),
		boolean("hasClusterRendering"), align(),
		String("m_Version"),
		e.without(noAuthToken, String("m_AuthToken")),
		e.with(hashesInSettings,
			mapOf("runtimeClassHashes", either(e, classesAsTypes, integer, classType)(""), hash128("")),
			mapOf("scriptHashes", hash128(""), hash128(""))),
		e.with(graphicsAPIs, e.Vector("m_GraphicsAPIs", integer("")))))
}
