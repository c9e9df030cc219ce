// Command pkgdump reads, compares, extracts and edits the packages of Unreal Engine 1 to 5.
// Run it with --help, or see docs/unreal/pkgdump.md.
package main

import (
	"slices"

	"github.com/assetlens/assetlens/internal/cli"
)

func main() {
	cli.App{
		Name:    "pkgdump",
		Default: dumpCommand(),
		Commands: slices.Concat(
			cli.Group("to take out", exportCommand(), extractCommand()),
			cli.Group("to compare and check", diffCommand(), reviewCommand(), depsCommand()),
			cli.Group("to learn what is big, and why", indexCommand(), whyCommand(), reportCommand()),
			cli.Group("to write", packCommand(), pakCommand()),
		),
		Guesses: map[string]string{
			"dump":       "pkgdump FILE",
			"info":       "pkgdump FILE",
			"list":       "pkgdump extract --list FILE",
			"ls":         "pkgdump extract --list FILE",
			"unpack":     "pkgdump extract",
			"unpak":      "pkgdump extract",
			"convert":    "pkgdump export",
			"compare":    "pkgdump diff",
			"check":      "pkgdump deps FILE --path DIR",
			"verify":     "pkgdump deps FILE --path DIR",
			"validate":   "pkgdump deps FILE --path DIR",
			"refs":       "pkgdump deps",
			"references": "pkgdump deps",
			"tree":       "pkgdump deps",
			"analyze":    "pkgdump index",
			"unused":     "pkgdump report",
			"size":       "pkgdump report",
			"edit":       "pkgdump pack",
			"import":     "pkgdump pack",
			"repack":     "pkgdump pak",
			"catalog":    "binary2text catalog",
		},
	}.Main()
}
