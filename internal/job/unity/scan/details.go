package scan

import (
	"iter"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Details is what one class adds to an [Object]: a [Texture], [Mesh], [Audio],
// [Animation], [Shader], [Script] or [Roots].
type Details interface{ isDetails() }

// Number is a detail, or [Unknown] where this version of Unity has no such field.
type Number int64

// Unknown is the Number of a missing field.
const Unknown Number = -1

// Texture describes a Texture2D or a Cubemap.
type Texture struct{ Width, Height, Format, Mips, Readable Number }

// Audio describes an AudioClip.
type Audio struct{ Bits, Frequency, Channels, LoadType, Format Number }

// Animation describes an AnimationClip.
type Animation struct{ Legacy, Events Number }

// Script describes a MonoScript.
type Script struct{ Class, Namespace, Assembly string }

func (Texture) isDetails()   {}
func (Mesh) isDetails()      {}
func (Audio) isDetails()     {}
func (Animation) isDetails() {}
func (Shader) isDetails()    {}
func (Script) isDetails()    {}
func (Roots) isDetails()     {}

func readDetails(o *assets.Object, v typetree.Value) Details {
	switch o.Class {
	case classid.Texture2D, classid.Cubemap:
		return Texture{number(v, "m_Width"), number(v, "m_Height"), number(v, "m_TextureFormat"), number(v, "m_MipCount"), number(v, "m_IsReadable")}
	case classid.AudioClip:
		return Audio{number(v, "m_BitsPerSample"), number(v, "m_Frequency"), number(v, "m_Channels"), number(v, "m_LoadType"), number(v, "m_CompressionFormat")}
	case classid.AnimationClip:
		return Animation{number(v, "m_Legacy"), length(v, "m_Events")}
	case classid.MonoScript:
		return Script{text(v, "m_ClassName"), text(v, "m_Namespace"), text(v, "m_AssemblyName")}
	case classid.Mesh:
		return readMesh(v, o.File.EngineVersion())
	case classid.Shader:
		return readShader(v)
	case classid.AssetBundle:
		return bundleRoots(v)
	case classid.ResourceManager:
		return resourceRoots(v)
	case classid.BuildSettings:
		return playerScenes(v, o.File.Name)
	}
	return nil
}

// The object has been walked whole before these run, so they fail only on a
// field that its version lacks.

func number(v typetree.Value, path string) Number {
	n, err := v.Field(path).Int()
	if err != nil {
		return Unknown
	}
	return Number(n)
}

func length(v typetree.Value, path string) Number {
	n, err := v.Field(path).Len()
	if err != nil {
		return Unknown
	}
	return Number(n)
}

func text(v typetree.Value, path string) string {
	s, _ := v.Field(path).Text()
	return s
}

func each(v typetree.Value, path string) iter.Seq2[int, typetree.Value] {
	return func(yield func(int, typetree.Value) bool) {
		i := 0
		for element := range v.Field(path).All() {
			if element.Err() != nil || !yield(i, element) {
				return
			}
			i++
		}
	}
}
