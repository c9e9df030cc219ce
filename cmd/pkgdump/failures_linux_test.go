package main

import (
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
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
		"pkgdump review old new",
		"pkgdump review old",
		"pkgdump extract a.pak -o out",
		"pkgdump extract a.u -o out",
		"pkgdump export a.u old -o out --json",
	)
}

func TestFailuresOfIoStoreAndPak(t *testing.T) {
	clitest.Failures(t, clitest.Inputs{
		"Paks/Pier.utoc":   "iostore/Paks/Pier.utoc",
		"Paks/Pier.ucas":   "iostore/Paks/Pier.ucas",
		"Paks/global.utoc": "iostore/Paks/global.utoc",
		"Paks/global.ucas": "iostore/Paks/global.ucas",
		"mod/*.ini":        "=Lives=9",
	},
		"pkgdump Paks",
		"pkgdump extract Paks -o out",
		"pkgdump pak mod -o Mod_P.pak",
	)
}

func TestFailuresOfPackAndDeps(t *testing.T) {
	clitest.Failures(t, clitest.Inputs{
		"Content/*.uasset": "unreal/ue4.uasset",
		"a.uasset":         "unreal/ue4-cooked.uasset",
		"a.uexp":           "unreal/ue4-cooked.uexp",
		"a.ubulk":          "=pixels",
		"edit.json":        `={"exports": [{"path": "Signs", "namespace": "Port"}]}`,
		"horn.wav":         "built/sources/horn.wav",
		"new.json":         `={"exports": [{"name": "Horn", "sound": "horn.wav"}]}`,
	},
		"pkgdump pack edit.json --base a.uasset -o b.uasset",
		"pkgdump pack new.json -o New.uax",
		"pkgdump deps Content",
	)
}

func TestFailuresOfIndexAndReport(t *testing.T) {
	clitest.Failures(t, clitest.Inputs{"Content/*.uasset": "project/Harbour/Content/Art/T_Oak.uasset"},
		"pkgdump index Content -o project.db",
		"pkgdump report Content -o report.html",
	)
}

func TestFailuresOfWhy(t *testing.T) {
	clitest.Failures(t, clitest.Inputs{"project.db": "index/unreal2.db.gz"}, "pkgdump why project.db T_Oak")
}
