// Command binary2text shows what is inside Unity's binary files, and edits them.
// Run it with --help, or see docs/binary2text.md.
package main

import "github.com/assetlens/assetlens/internal/cli"

func main() { app().Main() }

func app() cli.App {
	return cli.App{
		Name:    "binary2text",
		Default: dumpCommand(),
		Commands: []cli.Command{
			listCommand(),
			treeCommand(),
			grepCommand(),
			exportCommand(),
			catalogCommand(),
			diffCommand(),
			indexCommand(),
			whyCommand(),
			reportCommand(),
			checkCommand(),
			packCommand(),
			importCommand(),
			blobCommand(),
			typesCommand(),
		},
		Guesses: map[string]string{"dump": "binary2text INPUT", "extract": "webextract BUNDLE"},
	}
}
