// Command webextract extracts, lists and packs Unity's bundles.
// Run it with --help, or see docs/unity/webextract.md.
package main

import "github.com/assetlens/assetlens/internal/cli"

func main() { app().Main() }

func app() cli.App {
	return cli.App{
		Name:    "webextract",
		Default: extractCommand(),
		Commands: []cli.Command{
			packCommand(),
		},
		Guesses: map[string]string{
			"extract": "webextract BUNDLE",
			"unpack":  "webextract BUNDLE",
			"list":    "webextract --list BUNDLE",
			"ls":      "webextract --list BUNDLE",
			"dump":    "binary2text INPUT",
			"export":  "binary2text export INPUT -o DIR",
			"diff":    "binary2text diff",
			"check":   "binary2text check",
		},
	}
}
