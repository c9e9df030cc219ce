package enginetype

import "github.com/assetlens/assetlens/internal/unity/unityver"

// gate names the engine versions that have some field or form. A change that
// was backported has several ranges, as the alphas of the next release lack it.
type gate = unityver.Ranges

// Every class.
const (
	unity5        gate = "5.0" // 64-bit path IDs, and 128-bit hashes
	paddedVectors gate = "2017.1"
	largeFiles    gate = "2020.1.0a19" // 64-bit offsets into .resS and .resource files
)

// GameObject, Transform and scripts.
const (
	componentPairs        gate = "5.5"
	gameObjectV6          gate = "2018.2"
	paddedScale           gate = "2021.2.0a15"
	transformV2           gate = "2022.3.5..2023.1 2023.1.4..2023.2 2023.2.0a19"
	editorClassIdentifier gate = "4.2"
	correspondingSource   gate = "2018.2"
	nestedPrefabs         gate = "2018.3"
	namedElements         gate = "5.5" // an array's elements were all of type Generic Mono
	monoScriptV5          gate = "2018.2"
	monoScriptV7          gate = "2022.2"
	leadingRegistry       gate = "6000.7" // version 3, ahead of a script's fields
)

// The engine's structs in scripts.
const (
	rotationOrder     gate = "5.3"
	keyframeV2        gate = "5.5"
	weightedTangents  gate = "2018.1"
	gradientModes     gate = "5.5"
	hdrGradients      gate = "5.6"
	gradientSpaces    gate = "2022.2"
	scaledBackgrounds gate = "5.4"
	eventTargetTypes  gate = "2020.1"
)

// Texture2D and Cubemap.
const (
	mipCounts         gate = "5.2"
	streamedTextures  gate = "5.3"
	readAllowed       gate = "..5.5"
	wrapPerAxis       gate = "2017.1"
	fallbackFormats   gate = "2017.3..2023.2.0a18"
	mipStreaming      gate = "2018.2"
	ignoreLimitFirst  gate = "2019.3.0f5..2020.1" // ahead of m_IsPreProcessed, and later behind it
	ignoreLimitLast   gate = "2020.1.0a19"
	preProcessed      gate = "2019.4.9..2020.1 2020.1.0a15"
	unsignedImageSize gate = "2020.1.0a8"
	mipStripping      gate = "2020.1.0a20"
	optionalAlpha     gate = "2020.2.0a11"
	platformBlobs     gate = "2020.2.0a16"
	mipLimitGroups    gate = "2022.2.0b3..2023.1 2023.1.0a8"
	textureV3         gate = "2023.2.0a19"
	textureV4         gate = "6000.1.0a9"
)

// Sprite and SpriteAtlas.
const (
	alphaTextures      gate = "5.2"
	polygonSprites     gate = "5.3..6000.5.0a3"
	spritePivots       gate = "5.4.2"
	spriteRectOffsets  gate = "5.4.6..5.5 5.5.3..5.6 5.6.0b10"
	spriteMeshes       gate = "5.6"
	renderDataV2       gate = "5.6.2..2017.1 2017.1.0b4"
	spriteAtlases      gate = "2017.1"
	atlasRectOffsets   gate = "2017.1.1p1..2017.2 2017.2.0b9"
	spriteBones        gate = "2018.1"
	secondaryTextures  gate = "2019.1"
	secondariesInAtlas gate = "2020.2"
	boneGUIDs          gate = "2021.1"
	spriteScripts      gate = "2023.1.0a14"
	spriteV2           gate = "6000.5.0a3"
	atlasGUIDs         gate = "6000.5.0a4"
	spriteBlendShapes  gate = "6000.5.0a7"
)

// Mesh, and the vertices of a Sprite.
const (
	signedChannelMask gate = "5.6"
	boneWeights4      gate = "2017.1"
	largeIndices      gate = "2017.3"
	vertexDataV2      gate = "2018.1" // without the mask of channels
	skinInVertices    gate = "2018.2"
	streamedMeshes    gate = "2018.3"
	vertexDataV3      gate = "2019.1"
	manyBoneWeights   gate = "2019.1"
	cookingOptions    gate = "2022.1.0a15"
	meshLODs          gate = "6000.2.0a8"
)

// Material.
const (
	materialTags       gate = "5.1"
	plainPropertyNames gate = "5.6"
	instancing         gate = "5.6.0b4"
	disabledPasses     gate = "5.6.0b5"
	doubleSidedGI      gate = "5.6.2..2017.1 2017.1.0b9"
	textureStacks      gate = "2020.1.0a13"
	paddedStacks       gate = "2023.2.0a19..2023.2.8"
	integerProperties  gate = "2021.1"
	materialV7         gate = "2022.1.0b1"
	keywordLists       gate = "2021.2.18..2022.1 2022.1.0b14"
)

// AudioClip, VideoClip, TextAsset and Font.
const (
	backgroundLoading gate = "..5.6.0b5 5.6.0b11"
	ambisonics        gate = "2017.1"
	videoClips        gate = "5.6"
	pixelAspect       gate = "2017.2"
	videoColorSpace   gate = "2019.2"
	videoShaders      gate = "2020.1.0a7"
	textPathNames     gate = "..2017.1.0b2"
	fontTracking      gate = "5.3"
	fontDescent       gate = "5.4"
	fontMetricsFirst  gate = "5.5"
	legacyFontBounds  gate = "5.6.5..2017.1 2017.1.2p1..2017.2 2017.2.0p1..2017.3 2017.3.0b11"
	roundedAdvance    gate = "2018.1"
)

// AssetBundle and PreloadData.
const (
	classVersionMap gate = "5.4..5.5"
	pathFlags       gate = "2017.1.0b2"
	sceneHashes     gate = "2017.3"
	explicitPreload gate = "2018.2"
)

// BuildSettings.
const (
	graphicsAPIs     gate = "5.1" // when levels became scenes
	displayLicences  gate = "..5.3"
	vrDevices        gate = "5.4"
	classesAsTypes   gate = "5.5"
	buildTags        gate = "5.6"
	buildGUIDAsText  gate = "5.6.0b3..5.6.0b4"
	buildGUID        gate = "5.6.0b4"
	holographic      gate = "2018.2..2018.2.9 2018.3..2018.3.0b4"
	trialLicences    gate = "2018.3"
	hashesInSettings gate = "..2020.2.0a21"                // since then in MonoManager
	bootConfigured   gate = "2022.2.2..2023.1 2023.1.0a20" // no buildGUID or isDebugBuild
	noAuthToken      gate = "2020.3.43..2021.1 2021.3.15..2021.3.46 2022.2.1..2022.3.52 2023.1.0a18..2023.3.0b9"
)

// Public readers give these fields and their order, but no type tree has shown
// their type names and versions. The stored hash may therefore not confirm them.
const (
	spritesInAtlas gate = "6000.6.0a3"
	preBakeFlags   gate = "6000.6"
)

// has reports whether the engine is among a gate's versions.
func (e Engine) has(g gate) bool {
	in, next := g.Contains(e.Version)
	if e.nextChange != nil && next != 0 && (*e.nextChange == 0 || next < *e.nextChange) {
		*e.nextChange = next
	}
	return in
}

// with returns the fields if the engine is among a gate's versions, for [Struct].
func (e Engine) with(g gate, fields ...*Node) *Node { return when(e.has(g), fields...) }

// without returns the fields unless the engine is among a gate's versions.
func (e Engine) without(g gate, fields ...*Node) *Node { return when(!e.has(g), fields...) }

// either returns after if the engine is among a gate's versions, and otherwise before.
func either[T any](e Engine, g gate, before, after T) T {
	if e.has(g) {
		return after
	}
	return before
}

// revised gives n a version that starts at first, and rises by one at each
// step. The last step that the engine has decides.
func (e Engine) revised(n *Node, first int32, steps ...gate) *Node {
	n.Version = first
	for i, g := range steps {
		if e.has(g) {
			n.Version = first + int32(i) + 1
		}
	}
	return n
}
