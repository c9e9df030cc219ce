package diff

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/testkit/gamegen"
	"github.com/assetlens/assetlens/pkg/bundle"
)

func TestScriptInAnotherBundleIsNamed(t *testing.T) {
	var roots []string
	for enabled := range uint8(2) {
		root, scripts, prefab := t.TempDir(), &gamegen.File{Name: "CAB-scripts"}, &gamegen.File{Name: "CAB-prefab"}
		scripts.Add(1, gamegen.MonoScript{Class: "Door", Namespace: "Game", Assembly: "Game.dll"})
		prefab.Add(1, gamegen.MonoBehaviour{Enabled: enabled, Script: prefab.External("archive:/CAB-scripts/CAB-scripts", 1)})
		var none bundle.Compression
		if err := errors.Join(gamegen.WriteBundle(filepath.Join(root, "a"), none, prefab), gamegen.WriteBundle(filepath.Join(root, "b"), none, scripts)); err != nil {
			t.Fatal(err)
		}
		roots = append(roots, root)
	}
	var got string
	for c, err := range Changes(t.Context(), roots[0], roots[1], scan.Options{}, new(status.Log)) {
		if err != nil {
			t.Fatal(err)
		}
		got += c.Script + " " + c.Field
	}
	if got != "Game:Game.Door m_Enabled" {
		t.Errorf("got %q", got)
	}
}
