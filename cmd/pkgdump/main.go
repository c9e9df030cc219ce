// Pkgdump reads, compares, extracts and edits the packages of Unreal Engine 1 to 5.
package main

import "github.com/assetlens/assetlens/internal/cli"

func main() {
	cli.App{
		Name:    "pkgdump",
		Default: dumpCommand(),
		Commands: []cli.Command{
			diffCommand(),
			depsCommand(),
			extractCommand(),
			packCommand(),
		},
	}.Main()
}
