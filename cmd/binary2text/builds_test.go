package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
	"github.com/assetlens/assetlens/internal/testkit/gamegen"
)

func writeGame(t *testing.T, folder string, game gamegen.Game) {
	if err := game.Write(folder); err != nil {
		t.Fatal(err)
	}
}

func TestBuildTranscriptsInTheManual(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	writeGame(t, filepath.Join(folder, "old"), gamegen.Game{Bundles: 8})
	writeGame(t, filepath.Join(folder, "new"), gamegen.Game{Bundles: 9, Patched: true})
	clitest.Output(t, folder, "binary2text", "index", "old", "-o", "build.db")
	// Sizes on disk depend on the compressor's version.
	onDisk := regexp.MustCompile(`(?m)(\.bundle  |^On disk:).*`)
	for _, page := range []string{"diff.md", "index.md"} {
		command, want, _ := strings.Cut(clitest.Blocks(t, "docs/unity/"+page, "console")[0], "\n")
		got := clitest.Output(t, folder, strings.Fields(command)[1:]...)
		if onDisk.ReplaceAllString(got, "$1") != onDisk.ReplaceAllString(want, "$1") {
			t.Errorf("%s: %s now prints:\n%s", page, command, got)
		}
	}
}

func TestGitRecipesInTheManual(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"git", "sh"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	folder := t.TempDir()
	writeGame(t, folder, gamegen.Game{Bundles: 4})
	clitest.Output(t, folder, "sh", "-c", "git init -q && git add . && rm docks/barrel.bundle")
	writeGame(t, folder, gamegen.Game{Bundles: 3, Patched: true})

	recipes := clitest.Blocks(t, "docs/unity/diff.md", "sh")
	for i, wanted := range [][]string{
		{`(?m)^-\s+second 0\.25 \(float\)`, `(?m)^\+\s+second 0\.5 \(float\)`},
		{`m_Floats\["_Glossiness"\]: 0.25 -> 0.5`, `(?m)^- barrel.bundle`},
	} {
		got := clitest.Output(t, folder, "sh", "-c", recipes[i])
		for _, pattern := range wanted {
			if !regexp.MustCompile(pattern).MatchString(got) {
				t.Errorf("%s\nprinted nothing like %s:\n%.3000s", recipes[i], pattern, got)
			}
		}
	}
}
