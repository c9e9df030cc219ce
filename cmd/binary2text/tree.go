package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/tree"
)

func treeCommand() cli.Command {
	return cli.Command{
		Name:         "tree",
		YieldsToFile: true,
		Args:         "INPUT...",
		Summary:      "Show the GameObjects of scenes and prefabs, with their components and scripts",
		Details:      "A selection keeps the GameObjects that match or have a component that does,\nwith their ancestors and descendants.",
		Examples: []string{
			"binary2text tree Game_Data/level0",
			"binary2text tree Game_Data --script 'Enemy*'  # where these scripts are used",
			"binary2text tree props.bundle --json | jq -r .path",
		},
		Setup: setupTree,
	}
}

func setupTree(flags *pflag.FlagSet) cli.Run {
	var options tree.Options
	flags.IntVar(&options.Depth, "depth", 0, "show only the top `N` levels")
	flags.BoolVar(&options.JSON, "json", false, "write one JSON record for each GameObject")
	addQuoteFlag(flags, &options.QuoteLargeInts)
	in := addInputFlags(flags)
	return func(c *cli.Context) (err error) {
		if options.Depth < 0 {
			return cli.Usagef("--depth must not be negative")
		}
		if err := checkQuoteFlag(options.QuoteLargeInts, options.JSON); err != nil {
			return err
		}
		if options.Options, err = in.options(c); err != nil {
			return err
		}
		options.Colour = c.Colour
		return tree.Run(c, c.Stdout, c.Args, options, c)
	}
}
