package main

import (
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestFailures(t *testing.T) {
	const bundle = "unity/lighthouse.bundle"
	clitest.Failures(t, clitest.Inputs{
		"build/*.bundle":  bundle,
		"a.bundle":        bundle,
		"b.bundle":        "unity/lighthouse-storm.bundle",
		"postcard.bundle": "unity/postcard.bundle",
		"level0":          "unity/loose/level0",
		"catalog.bin":     "addressables/v1/aa/catalog.bin",
		"edit.jsonl":      `={"id":1,"data":{"m_Name":"Beacon"}}`,
	},
		"binary2text level0",
		"binary2text build out.txt.zst",
		"binary2text build --json --stdout",
		"binary2text list build",
		"binary2text tree build",
		"binary2text grep Lamp build --json",
		"binary2text export build -o out --json",
		"binary2text catalog catalog.bin",
		"binary2text diff a.bundle b.bundle",
		"binary2text check a.bundle",
		"binary2text pack edit.jsonl --base level0 -o out",
		"binary2text import edit.jsonl --base postcard.bundle --type TextAsset -o out",
		"binary2text blob build -o out.blob",
		"binary2text index build -o out.db",
		"binary2text report build -o out.html",
		"binary2text types list",
	)
}

func TestFailuresOfWhy(t *testing.T) {
	clitest.Failures(t, clitest.Inputs{"build.db": "index/schema1.db.gz"}, "binary2text why build.db *")
}
