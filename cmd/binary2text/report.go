package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/index"
)

func reportCommand() cli.Command {
	return cli.Command{
		Name:    "report",
		Args:    "FOLDER -o report.html",
		Summary: "Write a web page that shows where a build's bytes go",
		Details: `The page is one file and works offline. It has a treemap, search, the largest
objects, duplicates and dangling references. In place of FOLDER, a database from
binary2text index saves reading the build again.`,
		Examples: []string{
			"binary2text report Build/ -o report.html",
			"binary2text report build.db -o report.html --title 'Nightly 412'",
		},
		Setup: setupReport,
	}
}

func setupReport(flags *pflag.FlagSet) cli.Run {
	path, types := cli.Output(flags, "write the page to `FILE`"), addTypeFlags(flags)
	title := flags.String("title", "", "head the page with `TEXT` (default: the folder's name)")
	return func(c *cli.Context) error {
		options, err := indexOptions(c, types)
		if err != nil {
			return err
		}
		return index.Report(c, c.Args[0], *path, *title, options, c)
	}
}
