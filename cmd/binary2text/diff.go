package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/diff"
)

func diffCommand() cli.Command {
	return cli.Command{
		Name:    "diff",
		Args:    "OLD NEW",
		Summary: "Show what changed between two files, bundles, blobs or build folders",
		Details: `Changes are named by object and field. Streamed bytes count as part of their
object, and pointers compare by what they point at. The exit code is 1 if the
content differs, and 0 if only compression, order or padding does.`,
		Examples: []string{
			"binary2text diff old/props.bundle new/props.bundle",
			"binary2text diff Build-41/ Build-42/  # with the growth of each type",
			"binary2text diff Old_Data/ New_Data/ --types classes.tpk --json",
		},
		Setup: setupDiff,
	}
}

func setupDiff(flags *pflag.FlagSet) cli.Run {
	asJSON := flags.Bool("json", false, "write one JSON record for each change")
	all := flags.Bool("all", false, "list every object and field, however many")
	types := addTypeFlags(flags)
	return func(c *cli.Context) error {
		reading, err := scanOptions(c, types)
		if err != nil {
			return err
		}
		options := diff.Options{Options: reading, JSON: *asJSON, All: *all, Colour: c.Colour}
		result, err := diff.Run(c, c.Stdout, c.Args[0], c.Args[1], options, c)
		if err != nil {
			return err
		}
		result.Tell(c, treesRemedy)
		return nil
	}
}
