package main

import (
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestFailures(t *testing.T) {
	clitest.Failures(t, clitest.Inputs{
		"build/*.bundle": "unity/lighthouse.bundle",
		"a.bundle":       "unity/lighthouse.bundle",
		"loose/level*":   "unity/loose/level0",
	},
		"webextract a.bundle",
		"webextract build -o new/out",
		"webextract build --list",
		"webextract pack loose -o out.bundle",
		"webextract pack a.bundle -o out.bundle --compression lzma",
	)
}
