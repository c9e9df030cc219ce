package main

import (
	"github.com/spf13/pflag"

	fielddiff "github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unreal/diff"
)

func diffCommand() cli.Command {
	return cli.Command{
		Name:    "diff",
		Args:    "OLD NEW",
		Summary: "Show what changed between two packages, folders or containers",
		Details: `Objects are matched by class and path, and references are resolved, so a save
that only renumbers the tables shows nothing. A change in bytes that are not
decoded is shown as @undecoded, and one in bulk data as @bulk. Files that are
not packages are compared by content. The exit code is 1 if anything differs.`,
		Examples: []string{
			"pkgdump diff old/DT_Items.uasset new/DT_Items.uasset",
			"pkgdump diff 1.0/Game.pak 1.1/Game.pak --usmap Game.usmap --json",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			asJSON := flags.Bool("json", false, "write one JSON record a change")
			all := flags.Bool("all", false, "show every changed field, and what an added or removed object holds")
			ignore := flags.StringArray("ignore", nil, "leave out fields that match this `GLOB`, such as NodePos*; may be repeated")
			verify := flags.Bool("verify", false, "read the files that IoStore's hashes call equal, to find damage; small containers are always read")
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
				o := diff.Options{Hints: hints, Jobs: c.Jobs, Verify: *verify, VerifyAdvice: "; --verify reads them", Detail: diff.Detail{Contents: *all}}
				for _, text := range *ignore {
					pattern, err := glob.Compile(text)
					if err != nil {
						return cli.Usagef("--ignore: %v", err)
					}
					o.Ignore = append(o.Ignore, pattern)
				}
				return diff.Run(c, c.Stdout, c.Args[0], c.Args[1], o, style, c)
			}
		},
	}
}
