// Package classid names Unity's built-in classes, for files whose type trees do not.
package classid

import (
	"cmp"
	"slices"
	"strconv"
)

// The classes that this project's code treats specially.
const (
	GameObject               = 1
	Transform                = 4
	Texture2D                = 28
	OcclusionCullingSettings = 29
	Mesh                     = 43
	Shader                   = 48
	AnimationClip            = 74
	AudioClip                = 83
	Cubemap                  = 89
	RenderSettings           = 104
	MonoBehaviour            = 114
	MonoScript               = 115
	MonoManager              = 116
	BuildSettings            = 141
	AssetBundle              = 142
	ResourceManager          = 147
	PreloadData              = 150
	RectTransform            = 224
)

type class struct {
	id   int32
	name string
}

// Name returns the name of a class, or such as Class1234 for one that we do not know.
func Name(id int32) string {
	i, found := slices.BinarySearchFunc(classes, id, func(c class, id int32) int { return cmp.Compare(c.id, id) })
	if !found {
		return "Class" + strconv.Itoa(int(id))
	}
	return classes[i].name
}

// IsName reports whether a built-in class has this name.
func IsName(name string) bool {
	return slices.ContainsFunc(classes, func(c class) bool { return c.name == name })
}
