package clitest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Page returns a text file, named from the repository's top, with Unix line ends.
func Page(t testing.TB, page string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(Root(t), page))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r", "")
}

// Blocks returns a page's fenced blocks of one language. There must be some.
func Blocks(t testing.TB, page, language string) (blocks []string) {
	t.Helper()
	fence := regexp.MustCompile("(?s)```" + language + "\n(.*?)```")
	for _, match := range fence.FindAllStringSubmatch(Page(t, page), -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s block", page, language)
	}
	return blocks
}

// Transcripts runs each console block of a page that starts with "$ program", beside
// a copy of the fixtures, and compares what it prints. A line of "..." stands for any lines.
func Transcripts(t *testing.T, page, program string) {
	t.Helper()
	folder, ran := t.TempDir(), false
	if err := os.CopyFS(filepath.Join(folder, "fixtures"), os.DirFS(filepath.Join(Root(t), "fixtures"))); err != nil {
		t.Fatal(err)
	}
	for _, block := range Blocks(t, page, "console") {
		line, want, _ := strings.Cut(block, "\n")
		if !strings.HasPrefix(line, "$ "+program+" ") {
			continue
		}
		ran = true
		got := Output(t, folder, strings.Fields(line)[1:]...)
		if !elided(want).MatchString(filepath.ToSlash(got)) {
			t.Errorf("%s: %s now prints:\n%s", page, line, got)
		}
	}
	if !ran {
		t.Errorf("%s never runs %s", page, program)
	}
}

func elided(transcript string) *regexp.Regexp {
	pattern := regexp.MustCompile(`(?m)^\\\.\\\.\\\.\n`).ReplaceAllLiteralString(regexp.QuoteMeta(transcript), `(?:.*\n)*`)
	return regexp.MustCompile(`\A` + pattern + `\z`)
}

// Output runs a program, whose exit code the caller judges by what it printed.
func Output(t *testing.T, folder string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir = folder
	// Git's own variables could lead it to the repository that the test is run from.
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "GIT_") {
			command.Env = append(command.Env, variable)
		}
	}
	command.Env = append(command.Env, noRaceSleep, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	out, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out)
}
