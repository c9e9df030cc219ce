package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unreal/index"
)

func reportCommand() cli.Command {
	return cli.Command{
		Name:         "report",
		YieldsToFile: true,
		Args:         "INPUT -o report.html",
		Summary:      "Write a web page that shows what is large, unused or broken",
		Details: `INPUT is a project, a pak, a .utoc, a game's Paks folder, or a database from
pkgdump index. The page is one file and works offline. It has a treemap by folder
or class, thumbnails, duplicates, broken references, and what no root reaches.`,
		Examples: []string{
			"pkgdump report MyGame -o report.html",
			"pkgdump report project.db -o report.html --title 'Nightly 412'",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			path, readOptions := cli.Output(flags, "write the page to `FILE`"), indexFlags(flags)
			title := flags.String("title", "", "head the page with `TEXT` (default: the input's name)")
			return func(c *cli.Context) error {
				o, err := readOptions(c)
				if err != nil {
					return err
				}
				return withExtractHint(index.Report(c, c.Args[0], *path, *title, o, c))
			}
		},
	}
}
