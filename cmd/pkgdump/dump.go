package main

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/textconv"
	"github.com/assetlens/assetlens/internal/job/unreal/dump"
	"github.com/assetlens/assetlens/internal/job/unreal/render/tables"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
)

func dumpCommand() cli.Command {
	return cli.Command{
		Args:    "FILE...",
		Summary: "Show the tables and properties of Unreal packages",
		Details: `A FILE is a package of Unreal Engine 1 to 5, a .pak, an IoStore .utoc, or a
folder of them. A game's Paks folder is one input, with its patches applied.
By default it prints a summary and the name, import and export tables.
--properties alone prints a tree with no indices or offsets, and --textconv
makes that fit for git. With --json it adds to the tables.`,
		Examples: []string{
			"pkgdump DM-Deck16.unr  # the summary and the three tables",
			"pkgdump DT_Items.uasset --properties",
			"pkgdump Content --imports --json  # one record a package",
			"pkgdump Game.pak --properties --engine 5.4 --usmap Game.usmap",
			"pkgdump Game/Content/Paks --filter 'DT_*' --properties --usmap Game.usmap",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			o := dump.Options{WriteTable: tables.Write}
			flags.BoolVar(&o.Names, "names", false, "show the name table")
			flags.BoolVar(&o.Imports, "imports", false, "show the import table")
			flags.BoolVar(&o.Exports, "exports", false, "show the export table")
			flags.BoolVar(&o.Properties, "properties", false, "show properties, class defaults, table rows and strings")
			flags.BoolVar(&o.JSON, "json", false, "write one JSON record a package")
			flags.BoolVar(&o.QuoteLargeInts, "quote-large-ints", false, "in JSON, write integers that jq or JavaScript would round as strings")
			filters := flags.StringArray("filter", nil, "only the packages that fit `GLOB` by path or file name; may be repeated")
			forGit := flags.Bool("textconv", false, textconv.Usage+"; implies --properties")
			hints := hintFlags(flags)
			return func(c *cli.Context) (err error) {
				o.Properties, o.BulkChecksums = o.Properties || *forGit, *forGit
				if !o.Names && !o.Imports && !o.Exports && (o.JSON || !o.Properties) {
					o.Names, o.Imports, o.Exports = true, true, true
				}
				if o.Hints, err = hints(); err != nil {
					return err
				}
				if o.Filters, err = glob.CompileAll(*filters); err != nil {
					return cli.Usagef("--filter: %v", err)
				}
				o.Jobs, o.Colour = c.Jobs, c.Colour
				if *forGit {
					return textconv.Run(c.Stdout, c.Args, func(r status.Reporter) error { return dump.Run(c, c.Stdout, c.Args, o, r) })
				}
				return withExtractHint(dump.Run(c, c.Stdout, c.Args, o, c))
			}
		},
	}
}

// withExtractHint points from a container that holds no packages to its other files.
func withExtractHint(err error) error {
	if empty, ok := errors.AsType[*sources.EmptyError](err); ok && empty.Containers {
		return fmt.Errorf(`%w; "pkgdump extract" writes out a pak's other files`, err)
	}
	return err
}
