// Command binary2text shows what is inside Unity's binary files, and edits them.
// Run it with --help, or see docs/unity/binary2text.md.
package main

import (
	"slices"

	"github.com/assetlens/assetlens/internal/cli"
)

func main() { app().Main() }

func app() cli.App {
	return cli.App{
		Name:    "binary2text",
		Default: dumpCommand(),
		Commands: slices.Concat(
			cli.Group("to look inside", listCommand(), treeCommand(), grepCommand(), exportCommand(), catalogCommand()),
			cli.Group("to compare and check", diffCommand(), checkCommand()),
			cli.Group("to learn what is big, and why", indexCommand(), whyCommand(), reportCommand()),
			cli.Group("to write", importCommand(), packCommand(), blobCommand()),
			cli.Group("to set up", typesCommand()),
		),
		Guesses: map[string]string{
			"dump":      "binary2text INPUT",
			"extract":   "binary2text export INPUT -o DIR",
			"unpack":    "webextract BUNDLE",
			"ls":        "binary2text list",
			"info":      "binary2text list",
			"hierarchy": "binary2text tree",
			"find":      "binary2text grep",
			"search":    "binary2text grep",
			"convert":   "binary2text export",
			"compare":   "binary2text diff",
			"verify":    "binary2text check",
			"validate":  "binary2text check",
			"deps":      "binary2text why",
			"analyze":   "binary2text index",
			"replace":   "binary2text import",
			"edit":      "binary2text pack",
			"install":   "binary2text types install",
			"review":    "pkgdump review",
			"pak":       "pkgdump pak",
		},
	}
}
