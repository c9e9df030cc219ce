package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/internal/job/unity/list"
)

func listCommand() cli.Command {
	return cli.Command{
		Name:    "list",
		Args:    "INPUT...",
		Summary: "List the objects of files, bundles and folders",
		Examples: []string{
			"binary2text list props.bundle  # id, class, size, name and script of each object",
			"binary2text list Build/ --type Texture2D --json",
		},
		Setup: setupList,
	}
}

func setupList(flags *pflag.FlagSet) cli.Run {
	records := dump.JSONOptions{WithoutData: true}
	asJSON := flags.Bool("json", false, "write the dump's JSON records, without their data")
	addQuoteFlag(flags, &records.QuoteLargeInts)
	in := addInputFlags(flags)
	return func(c *cli.Context) error {
		if err := checkQuoteFlag(records.QuoteLargeInts, *asJSON); err != nil {
			return err
		}
		options, err := in.options(c)
		if err != nil {
			return err
		}
		if *asJSON {
			return dump.Run(c, c.Stdout, c.Args, dump.Options{Options: options, JSON: true, JSONOptions: records}, c)
		}
		return list.Run(c, c.Stdout, c.Args, options, c)
	}
}
