package classid

// The classes that indexing and comparing builds treat specially.
const (
	Transform                = 4
	Texture2D                = 28
	OcclusionCullingSettings = 29
	Mesh                     = 43
	AnimationClip            = 74
	AudioClip                = 83
	Cubemap                  = 89
	RenderSettings           = 104
	ResourceManager          = 147
	PreloadData              = 150
	RectTransform            = 224
)
