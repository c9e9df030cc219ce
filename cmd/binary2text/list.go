package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
)

func listCommand() cli.Command {
	return cli.Command{
		Name:    "list",
		Args:    "INPUT...",
		Summary: "List the objects of files, bundles and folders",
		Examples: []string{
			"binary2text list props.bundle  # id, class, size and name of each object",
			"binary2text list Build/ --type Texture2D --json",
		},
		Setup: setupList,
	}
}

func setupList(flags *pflag.FlagSet) cli.Run {
	asJSON := flags.Bool("json", false, "write the dump's JSON records, without their data")
	selectionFlags, types := addSelectionFlags(flags), addTypeFlags(flags)
	return func(c *cli.Context) error {
		selection, err := selectionFlags.parse()
		if err != nil {
			return err
		}
		return readInputs(c, c.Args, types, selection, func(files fileSeq, observer dump.Observer) error {
			if *asJSON {
				return dump.Write(c.Stdout, files, dump.Options{Selection: selection, JSON: true, WithoutData: true, Jobs: c.Jobs}, observer)
			}
			return dump.List(c.Stdout, files, selection, observer)
		})
	}
}
