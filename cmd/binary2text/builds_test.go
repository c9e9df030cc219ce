package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/clitest"
	"github.com/assetlens/assetlens/internal/gamegen"
)

// manualBlocks returns the fenced blocks of one language in a page of the manual.
func manualBlocks(t *testing.T, page, language string) (blocks []string) {
	text, err := os.ReadFile(filepath.Join(clitest.Root(t), "docs", page))
	if err != nil {
		t.Fatal(err)
	}
	fence := regexp.MustCompile("(?s)```" + language + "\n(.*?)```")
	for _, match := range fence.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r", ""), -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s block", page, language)
	}
	return blocks
}

func writeGame(t *testing.T, folder string, game gamegen.Game) {
	if err := game.Write(folder); err != nil {
		t.Fatal(err)
	}
}

// outputIn runs a program, whose exit code the caller judges by what it printed.
func outputIn(t *testing.T, folder string, args ...string) string {
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir = folder
	// Git's own variables could lead it to the repository that the test is run from.
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "GIT_") {
			command.Env = append(command.Env, variable)
		}
	}
	command.Env = append(command.Env, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	out, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestBuildTranscriptsInTheManual(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	writeGame(t, filepath.Join(folder, "old"), gamegen.Game{Bundles: 8})
	writeGame(t, filepath.Join(folder, "new"), gamegen.Game{Bundles: 9, Patched: true})
	outputIn(t, folder, "binary2text", "index", "old", "-o", "build.db")
	// Sizes on disk depend on the compressor's version.
	onDisk := regexp.MustCompile(`(?m)(\.bundle  |^On disk:).*`)
	for _, page := range []string{"diff.md", "index.md"} {
		command, want, _ := strings.Cut(manualBlocks(t, page, "console")[0], "\n")
		got := outputIn(t, folder, strings.Fields(command)[1:]...)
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
	outputIn(t, folder, "sh", "-c", "git init -q && git add . && rm docks/barrel.bundle")
	writeGame(t, folder, gamegen.Game{Bundles: 3, Patched: true})

	recipes := manualBlocks(t, "diff.md", "sh")
	for i, wanted := range [][]string{
		{`(?m)^-\s+second 0\.25 \(float\)`, `(?m)^\+\s+second 0\.5 \(float\)`},
		{`m_Floats\["_Glossiness"\]: 0.25 -> 0.5`, `(?m)^- barrel.bundle`},
	} {
		got := outputIn(t, folder, "sh", "-c", recipes[i])
		for _, pattern := range wanted {
			if !regexp.MustCompile(pattern).MatchString(got) {
				t.Errorf("%s\nprinted nothing like %s:\n%.3000s", recipes[i], pattern, got)
			}
		}
	}
}
