package main

import (
	"testing"

	"github.com/assetlens/assetlens/internal/clitest"
)

func TestFailures(t *testing.T) {
	clitest.Failures(t, clitest.Inputs{
		"old/*.uasset": "unreal/ue4.uasset",
		"new/*.uasset": "unreal/ue4-edited.uasset",
		"a.pak":        "pak/sample.pak",
		"a.u":          "unreal/ue1.u",
	},
		"pkgdump old --properties",
		"pkgdump diff old new",
		"pkgdump extract a.pak -o out",
		"pkgdump extract a.u -o out",
	)
}
