package index

import (
	"iter"

	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func readDetails(o *assets.Object, v typetree.Value) index.Details {
	switch o.Class {
	case classid.Texture2D, classid.Cubemap:
		return index.Texture{
			Width: number(v, "m_Width"), Height: number(v, "m_Height"), Format: number(v, "m_TextureFormat"),
			Mips: number(v, "m_MipCount"), Readable: number(v, "m_IsReadable"),
		}
	case classid.AudioClip:
		return index.Audio{
			Bits: number(v, "m_BitsPerSample"), Frequency: number(v, "m_Frequency"), Channels: number(v, "m_Channels"),
			LoadType: number(v, "m_LoadType"), Format: number(v, "m_CompressionFormat"),
		}
	case classid.AnimationClip:
		return index.Animation{Legacy: number(v, "m_Legacy"), Events: length(v, "m_Events")}
	case classid.MonoScript:
		return index.Script{Class: text(v, "m_ClassName"), Namespace: text(v, "m_Namespace"), Assembly: text(v, "m_AssemblyName")}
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

func number(v typetree.Value, path string) index.Number {
	n, err := v.Field(path).Int()
	if err != nil {
		return index.Unknown
	}
	return index.Number(n)
}

func length(v typetree.Value, path string) index.Number {
	n, err := v.Field(path).Len()
	if err != nil {
		return index.Unknown
	}
	return index.Number(n)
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
