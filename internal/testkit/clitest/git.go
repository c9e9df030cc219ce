package clitest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// GitLog runs the first shell block of a page that sets up a text converter in a new repository,
// commits each revision of a file in turn, and returns what "git log -p" prints.
func GitLog(t *testing.T, page, name string, revisions ...[]byte) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs git and a POSIX shell")
	}
	folder := t.TempDir()
	run := func(script string) string {
		command := exec.Command("sh", "-ec", script)
		command.Dir = folder
		command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
		return string(out)
	}
	run("git init -q . && git config user.name test && git config user.email test@example.com")
	for _, block := range Blocks(t, page, "sh") {
		if strings.Contains(block, ".textconv") {
			run(block)
			break
		}
	}
	for _, data := range revisions {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
		run("git add -A && git commit -q -m revision")
	}
	return run("git log -p")
}

// Fixture returns the bytes of a file below fixtures/.
func Fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(Root(t), "fixtures", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
