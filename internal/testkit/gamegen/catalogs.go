package gamegen

import "github.com/assetlens/assetlens/internal/unity/classid"

// TextAsset holds a file's bytes.
type TextAsset struct {
	Name string `asset:"m_Name"`
	Text string `asset:"m_Script"`
}

// AssetBundleInfo is what a manifest knows of one bundle.
type AssetBundleInfo struct {
	Hash         struct{ A, B, C, D uint32 } `asset:"AssetBundleHash"`
	Dependencies []int32                     `asset:"AssetBundleDependencies"`
}

// AssetBundleManifest lists the bundles of a build without Addressables.
type AssetBundleManifest struct {
	Name     string                    `asset:"m_Name"`
	Names    map[int32]string          `asset:"AssetBundleNames"`
	Variants []int32                   `asset:"AssetBundlesWithVariant"`
	Infos    map[int32]AssetBundleInfo `asset:"AssetBundleInfos"`
}

func (TextAsset) class() int32           { return classid.TextAsset }
func (AssetBundleManifest) class() int32 { return 290 }
