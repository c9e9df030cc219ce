package scan

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/pkg/typetree"
)

// Roots are what a game can load by name, and so the reasons for all the rest.
type Roots []Root

// Root is an asset, a resource or a scene.
type Root struct {
	Kind, Name string
	Target     typetree.Pointer // null for a scene
	SceneFile  string
}

func bundleRoots(v typetree.Value) Roots {
	sceneFiles := map[string]string{}
	for _, pair := range each(v, "m_SceneHashes") {
		sceneFiles[text(pair, "first")] = text(pair, "second")
	}
	var roots Roots
	for _, pair := range each(v, "m_Container") {
		name := text(pair, "first")
		if target, _ := pair.Field("second.asset").Pointer(); !target.IsNull() {
			roots = append(roots, Root{Kind: "asset", Name: name, Target: target})
		} else if scene, ok := strings.CutSuffix(path.Base(name), ".unity"); ok {
			roots = append(roots, Root{Kind: "scene", Name: name, SceneFile: cmp.Or(sceneFiles[name], "BuildPlayer-"+scene)})
		}
	}
	return roots
}

func resourceRoots(v typetree.Value) Roots {
	var roots Roots
	for _, pair := range each(v, "m_Container") {
		if target, _ := pair.Field("second").Pointer(); !target.IsNull() {
			roots = append(roots, Root{Kind: "resource", Name: text(pair, "first"), Target: target})
		}
	}
	return roots
}

// playerScenes names the level files. Up to Unity 5.2 the first scene shares
// mainData with the settings, and level0 is the second.
func playerScenes(v typetree.Value, holder string) Roots {
	var files []string
	if Key(holder) == "maindata" {
		files = append(files, "mainData")
	}
	var roots Roots
	for _, field := range []string{"scenes", "levels"} {
		for i, scene := range each(v, field) {
			files = append(files, "level"+strconv.Itoa(i))
			roots = append(roots, Root{Kind: "scene", Name: text(scene, ""), SceneFile: files[i]})
		}
	}
	return roots
}
