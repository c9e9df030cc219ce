// Package classid names Unity's built-in classes, for files whose type trees do not.
// The IDs are those of the YAML Class ID Reference in Unity's manual.
package classid

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// The classes that this project's code treats specially.
const (
	GameObject               = 1
	Transform                = 4
	Material                 = 21
	Texture2D                = 28
	OcclusionCullingSettings = 29
	MeshFilter               = 33
	Mesh                     = 43
	Shader                   = 48
	TextAsset                = 49
	AnimationClip            = 74
	AudioClip                = 83
	Cubemap                  = 89
	RenderSettings           = 104
	MonoBehaviour            = 114
	MonoScript               = 115
	MonoManager              = 116
	Texture3D                = 117
	Font                     = 128
	BuildSettings            = 141
	AssetBundle              = 142
	ResourceManager          = 147
	PreloadData              = 150
	MovieTexture             = 152
	Texture2DArray           = 187
	CubemapArray             = 188
	Sprite                   = 213
	RectTransform            = 224
	VideoClip                = 329
	SpriteAtlas              = 687078895
)

type class struct {
	id   int32
	name string
}

// Name returns the name of a class, or such as Class1234 for one that we do not know.
func Name(id int32) string {
	i, found := find(id)
	if !found {
		return "Class" + strconv.Itoa(int(id))
	}
	return classes[i].name
}

// IsName reports whether a built-in class has this name.
func IsName(name string) bool {
	return slices.ContainsFunc(classes, func(c class) bool { return c.name == name })
}

func find(id int32) (index int, found bool) {
	return slices.BinarySearchFunc(classes, id, func(c class, id int32) int { return cmp.Compare(c.id, id) })
}

// IsKnown reports whether [Name] knows the class.
func IsKnown(id int32) bool {
	_, found := find(id)
	return found
}

// named lists the classes in players that derive from NamedObject.
const named = " " +
	"Texture Texture2D Texture3D Texture2DArray Cubemap CubemapArray SparseTexture RenderTexture CustomRenderTexture " +
	"MovieTexture WebCamTexture LowerResBlitTexture ProceduralTexture Sprite SpriteAtlas Font " +
	"Material ProceduralMaterial SubstanceArchive Shader ComputeShader RayTracingShader ShaderVariantCollection " +
	"GraphicsStateCollection VulkanDeviceFilterLists D3D12DeviceFilterLists CGProgram VisualEffectAsset Flare " +
	"Mesh BillboardAsset SpeedTreeWindAsset TerrainData TerrainLayer PhysicMaterial PhysicsMaterial2D " +
	"NavMesh NavMeshData OcclusionCullingData LightProbes LightingSettings LightmapParameters " +
	"AnimationClip NewAnimationTrack Avatar AvatarMask BlendTree " +
	"RuntimeAnimatorController AnimatorController AnimatorOverrideController " +
	"AudioClip SampleClip AudioResource AudioRandomContainer AudioContainerElement VideoClip " +
	"AudioMixer AudioMixerGroup AudioMixerSnapshot " +
	"AudioMixerController AudioMixerGroupController AudioMixerEffectController AudioMixerSnapshotController " +
	"TextAsset MonoScript LocalizationAsset BlobObject AssetBundle AssetBundleManifest PreloadData "

// IsNamed reports whether a player's objects of this class start with their name.
func IsNamed(id int32) bool { return strings.Contains(named, " "+Name(id)+" ") }
