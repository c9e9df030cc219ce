package main

import (
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestGitRecipe(t *testing.T) {
	calm, storm := clitest.Fixture(t, "unity/lighthouse.bundle"), clitest.Fixture(t, "unity/lighthouse-storm.bundle")
	log := clitest.GitLog(t, "docs/unity/diff.md", "coast.bundle", calm, storm, storm[:900])
	for _, want := range []string{"\n+\trangeInMiles 6 (float)\n", "\n+<CAB-lighthouse.resS: ", "\n+<the whole file: 900 bytes"} {
		if !strings.Contains(log, want) {
			t.Errorf("want %q in:\n%s", want, log)
		}
	}
}
