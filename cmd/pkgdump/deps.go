package main

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unreal/deps"
	"github.com/assetlens/assetlens/internal/job/unreal/render/tables"
)

func depsCommand() cli.Command {
	return cli.Command{
		Name:    "deps",
		Args:    "FILE...",
		Summary: "Show what a package needs, or who uses it",
		Details: `Packages are looked for beside FILE, or throughout the Content folder that it
lies in. With --path they are looked for there, each import that does not
resolve is named and makes the exit code 1, and FILE may also be the name of a
package, such as /Game/Maps/Entry. A folder or container means every package in it.
Imports from a mount that is not on the path, such as /Engine, are not checked.`,
		Examples: []string{
			"pkgdump deps Content/Maps/Entry.umap",
			"pkgdump deps DM-Mine.unr --path UnrealTournament  # will it load there?",
			"pkgdump deps Content/UI/T_Logo.uasset --reverse  # who uses this?",
			"pkgdump deps /Game/Maps/Entry --path Game.pak --path /MyMod=MyMod/Content",
			"pkgdump deps Content --dot | dot -Tsvg > content.svg",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			var o deps.Options
			style := deps.Style{WriteTable: tables.Write}
			flags.StringArrayVar(&o.Path, "path", nil, "look for packages in this `DIR` or container, or /MOUNT=DIR; may be repeated")
			flags.BoolVar(&o.Reverse, "reverse", false, "show who uses the package")
			flags.BoolVar(&o.HardOnly, "hard", false, "leave out soft references")
			flags.IntVar(&o.Depth, "depth", 0, "follow only `N` levels")
			flags.BoolVar(&style.JSON, "json", false, "write one JSON record a line")
			flags.BoolVar(&style.Dot, "dot", false, "write a Graphviz graph")
			readHints := hintFlags(flags)
			return func(c *cli.Context) (err error) {
				switch {
				case style.JSON && style.Dot:
					return cli.Usagef("give either --json or --dot")
				case flags.Changed("depth") && o.Depth < 1:
					return cli.Usagef("--depth must be at least 1")
				}
				if o.Hints, err = readHints(); err != nil {
					return err
				}
				o.Jobs, style.Colour = c.Jobs, c.Colour
				err = deps.Run(c, c.Stdout, c.Args, o, style, c)
				if path, ok := errors.AsType[*deps.PathError](err); ok {
					return fmt.Errorf("--path: %w", path.Err)
				}
				return withExtractHint(err)
			}
		},
	}
}
