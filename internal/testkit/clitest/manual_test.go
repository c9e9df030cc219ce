package clitest_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

// The commands' own tests run the README's transcripts.

func TestReadmeCodeIsTheRunnableExample(t *testing.T) {
	flat := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	example := flat(clitest.Page(t, "pkg/assets/example_test.go"))
	for _, page := range []string{"README.md", "docs/go/embedding.md"} {
		// The first line names the input, which is all that differs.
		_, code, _ := strings.Cut(clitest.Blocks(t, page, "go")[0], "\n")
		if !strings.Contains(example, flat(code)) {
			t.Errorf("%s has code that no example runs:\n%s", page, code)
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	for _, page := range append(pages(t), "README.md") {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(clitest.Page(t, page), ""), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !hasHeading(clitest.Page(t, target), anchor) {
				t.Errorf("%s: %s leads nowhere", page, match[0][1:])
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	readme := clitest.Page(t, "README.md")
	for _, page := range pages(t) {
		if !strings.Contains(readme, "("+filepath.ToSlash(page)+")") {
			t.Errorf("the README does not link to %s", page)
		}
	}
}

// pages lists the manual, and moves to the folder that their names start from.
func pages(t *testing.T) []string {
	t.Chdir(clitest.Root(t))
	top, _ := filepath.Glob("docs/*.md") // Only a bad pattern fails.
	below, _ := filepath.Glob("docs/*/*.md")
	if len(top) == 0 || len(below) == 0 {
		t.Fatal("no pages")
	}
	return append(top, below...)
}

func hasHeading(text, anchor string) bool {
	dropped := regexp.MustCompile(`^#+ |[^\w -]`)
	for line := range strings.Lines(text) {
		if line[0] == '#' && strings.ReplaceAll(strings.ToLower(dropped.ReplaceAllString(line, "")), " ", "-") == anchor {
			return true
		}
	}
	return false
}
