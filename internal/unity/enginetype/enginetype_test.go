package enginetype

import (
	"slices"
	"testing"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/unityver"
)

// The hashes are those that real players of these versions store.
func TestClassesHaveUnitysHashes(t *testing.T) {
	for _, c := range []struct {
		version string
		class   int32
		hash    string
	}{
		{"5.4.1f1", classid.MonoScript, "2da9c96f9efc8b31a480d5b8858755f3"},
		{"5.4.1f1", classid.GameObject, "40da10691c0dcc34b5660762da133b32"},
		{"2017.1.1f1", classid.MonoScript, "2da9c96f9efc8b31a480d5b8858755f3"},
		{"2017.1.1f1", classid.GameObject, "a372646834bcaf26eab1d21b29e39553"},
		{"2019.1.14f1", classid.MonoScript, "f46e8e30ecc293493f18ab27134210ee"},
		{"2019.1.14f1", classid.GameObject, "86e34eb8ee7642b089fb98c9d81dd9b0"},
		{"6000.4.0f1", classid.MonoScript, "1ef11aca485740f58970222ce928d7e9"},
		{"6000.4.0f1", classid.GameObject, "86e34eb8ee7642b089fb98c9d81dd9b0"},
		{"5.0.2f1", classid.AssetBundle, "f284abb6f2df17ebedae2b6b50436810"},
		{"6000.0.57f1", classid.AssetBundle, "97da5f4688e45a57c8b42d4f42497297"},
		{"5.2.1f1", classid.AudioClip, "e5f31cd4b52fedfd9e332593b92efbf2"},
		{"6000.0.57f1", classid.AudioClip, "57a6370a001d5449abd37c2184ec5138"},
		{"5.0.0f4", classid.BuildSettings, "27e91f156f1a8d11d4bcd66d3d6d52e8"},
		{"6000.4.0f1", classid.BuildSettings, "02314bcbe46e3457c4f1db6ac46237b8"},
		{"5.3.5f1", classid.Cubemap, "e81731c627c30de466ff682b23d7c632"},
		{"6000.1.3f1", classid.Cubemap, "d7f50abb19cad423f9c4ead3b3d9ba88"},
		{"6000.4.0f1", classid.Font, "6a15532222689268bc8a148f4e84e7ab"},
		{"5.3.4f1", classid.Material, "1209f97dc24e29870a0b4d4c10691c51"},
		{"6000.4.0f1", classid.Material, "c60098ac66a28b50aa0580db11bf018c"},
		{"5.3.5f1", classid.Mesh, "7487684e77cbd197aaf389864da1d8c7"},
		{"6000.1.3f1", classid.Mesh, "c18fd529f71dbfc0f9b3cdbfb98ea7cd"},
		{"6000.1.3f1", classid.MeshFilter, "9d1630b1d7e3bc24abe46e5860a2a179"},
		{"5.3.5f1", classid.PreloadData, "74d387e7f1b0ef0e146e96940005546f"},
		{"6000.4.0f1", classid.PreloadData, "857195b5935cf8fb7c0b98cba9717eac"},
		{"5.4.1f1", classid.RectTransform, "eb5e2816cebf56985ba81ee03349f325"},
		{"6000.4.0f1", classid.RectTransform, "f0c041fa6395f9960c8b4d1ab9418f87"},
		{"5.0.0f4", classid.ResourceManager, "a5610d8eea1dd355fe6d1abe467ef169"},
		{"6000.4.0f1", classid.ResourceManager, "0d9d880e077f33c76fc2c99bd629a50a"},
		{"5.0.2f1", classid.Sprite, "4bb640239fe9179b3fe914ef2ad73248"},
		{"6000.4.0f1", classid.Sprite, "67dd4456db8ef2e06d8cebd380bea607"},
		{"2018.4.11f1", classid.SpriteAtlas, "cf2fdd6d6ec48e8832b545670b813675"},
		{"6000.0.57f1", classid.SpriteAtlas, "cae79c57c58bb3a331c1a3a78ff9cfef"},
		{"6000.4.0f1", classid.TextAsset, "486ba4e15dbd6aea8ac1a064305889c8"},
		{"5.0.2f1", classid.Texture2D, "7230c9eb36a0c72a7187ad952551e1e5"},
		{"6000.4.0f1", classid.Texture2D, "b55819307006ed40e7e0f5f45a50c015"},
		{"5.0.0f4", classid.Transform, "937a6b5c5f5b313185d252e38d145b17"},
		{"6000.4.0f1", classid.Transform, "55ef5908c66860587f939791f59650e6"},
	} {
		if got := (Engine{Version: unityver.Parse(c.version)}).Class(c.class).Hash().String(); got != c.hash {
			t.Errorf("%s in %s: got %s, want %s", classid.Name(c.class), c.version, got, c.hash)
		}
	}
}

// The hashes are those that real players store.
func TestRevisionsHaveTheOtherEditions(t *testing.T) {
	for _, c := range []struct {
		version string
		class   int32
		hash    string
	}{
		{"2019.4.39f1c1", classid.Texture2D, "3d49011a22a6b70c1454d1fa8793fe4f"},
		{"2019.4.39f1c1", classid.Cubemap, "476dbb195d468358632da0f846648009"},
		{"2022.3.48t6", classid.GameObject, "0431d8d5dc13811627782b6aaf273ed0"},
		{"2022.3.48t6", classid.Texture2D, "7e323471692f54b51cca6bb4b97690e0"},
		{"2022.3.48t6", classid.Cubemap, "6cfcf9f9eb1c7f134b8d734b1ddebdcc"},
	} {
		if !slices.ContainsFunc(slices.Collect(Revisions(c.class)), func(n *Node) bool { return n.Hash().String() == c.hash }) {
			t.Errorf("%s in %s: no revision has the hash %s", classid.Name(c.class), c.version, c.hash)
		}
	}
}
