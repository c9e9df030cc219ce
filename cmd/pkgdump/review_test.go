package main

import (
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestReviewManual(t *testing.T) { clitest.Transcripts(t, "docs/unreal/blueprints.md", "pkgdump") }

func TestGitRecipes(t *testing.T) {
	door, locked := clitest.Fixture(t, "blueprint/door.uasset"), clitest.Fixture(t, "blueprint/door-locked.uasset")
	for page, want := range map[string]string{
		"docs/unreal/blueprints.md": "\n+          | Yaw = 110\n",
		"docs/unreal/pkgdump.md":    "\n+  pin in Yaw: Float, default \"110.000000\"\n",
	} {
		// The log starts with the newest, so it has to get past a file that is cut short and one that is no package.
		log := clitest.GitLog(t, page, "BP_Door.uasset", door, locked, locked[:3000], []byte("text\n"))
		if !strings.Contains(log, want) || !strings.Contains(log, "+<the whole file: 3000 bytes") {
			t.Errorf("with the recipe of %s:\n%s", page, log)
		}
	}
}
