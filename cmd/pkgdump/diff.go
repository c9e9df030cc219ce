package main

import (
	"github.com/spf13/pflag"

	fielddiff "github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unreal/diff"
)

func diffCommand() cli.Command {
	return cli.Command{
		Name:    "diff",
		Args:    "OLD NEW",
		Summary: "Show what changed between two packages, folders or paks",
		Details: `Objects are matched by class and path, and references are resolved, so a save
that only renumbers the tables shows nothing. A change in bytes that are not
decoded is shown as @undecoded. The exit code is 1 if anything differs.`,
		Examples: []string{
			"pkgdump diff old/DT_Items.uasset new/DT_Items.uasset",
			"pkgdump diff 1.0/Game.pak 1.1/Game.pak --usmap Game.usmap --json",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			asJSON := flags.Bool("json", false, "write one JSON record a change")
			all := flags.Bool("all", false, "show every changed field of an export, not just the first few")
			readHints := hintFlags(flags)
			return func(c *cli.Context) error {
				hints, err := readHints()
				if err != nil {
					return err
				}
				style := fielddiff.Style{JSON: *asJSON, Colour: c.Colour, MaxFields: fielddiff.DefaultMaxFields}
				if *all {
					style.MaxFields = 0
				}
				return diff.Run(c, c.Stdout, c.Args[0], c.Args[1], diff.Options{Hints: hints, Jobs: c.Jobs}, style, c)
			}
		},
	}
}
