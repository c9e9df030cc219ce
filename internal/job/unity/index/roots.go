package index

import (
	"cmp"
	"path"
	"strings"

	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func bundleRoots(v typetree.Value) index.Roots {
	sceneFiles := map[string]string{}
	for _, pair := range each(v, "m_SceneHashes") {
		sceneFiles[text(pair, "first")] = text(pair, "second")
	}
	var roots index.Roots
	for _, pair := range each(v, "m_Container") {
		name := text(pair, "first")
		if target, _ := pair.Field("second.asset").Pointer(); !target.IsNull() {
			roots = append(roots, index.Root{Kind: "asset", Name: name, Target: index.Pointer(target)})
		} else if scene, ok := strings.CutSuffix(path.Base(name), ".unity"); ok || sceneFiles[name] != "" {
			roots = append(roots, index.Root{Kind: "scene", Name: name, Scene: external(cmp.Or(sceneFiles[name], "BuildPlayer-"+scene))})
		}
	}
	return roots
}

func resourceRoots(v typetree.Value) index.Roots {
	var roots index.Roots
	for _, pair := range each(v, "m_Container") {
		if target, _ := pair.Field("second").Pointer(); !target.IsNull() {
			roots = append(roots, index.Root{Kind: "resource", Name: text(pair, "first"), Target: index.Pointer(target)})
		}
	}
	return roots
}

func playerScenes(settings typetree.Value, holder string) index.Roots {
	var roots index.Roots
	for _, scene := range scan.Scenes(settings, holder) {
		roots = append(roots, index.Root{Kind: "scene", Name: scene.Path, Scene: external(scene.File)})
	}
	return roots
}

func external(name string) index.External { return index.External{Path: name, Key: locate.Key(name)} }
