// Command pkgdump reads, compares, extracts and edits the packages of Unreal Engine 1 to 5.
// Run it with --help, or see docs/pkgdump.md.
package main

import "github.com/assetlens/assetlens/internal/cli"

func main() {
	cli.App{
		Name:    "pkgdump",
		Default: dumpCommand(),
		Commands: []cli.Command{
			diffCommand(),
			reviewCommand(),
			depsCommand(),
			indexCommand(),
			whyCommand(),
			reportCommand(),
			exportCommand(),
			extractCommand(),
			packCommand(),
			pakCommand(),
		},
		Guesses: map[string]string{"dump": "pkgdump FILE", "list": "pkgdump extract --list FILE"},
	}.Main()
}
