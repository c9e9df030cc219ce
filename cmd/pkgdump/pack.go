package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/unreal/edit"
)

func packCommand() cli.Command {
	return cli.Command{
		Name:    "pack",
		Args:    "PACKAGE.json [--base FILE] -o OUTPUT",
		Summary: "Write a package from JSON",
		Details: `With --base, the JSON is that package's "pkgdump --json --properties", edited.
Properties, class defaults, table rows and strings can be changed, added and
removed, and imports changed and added. A .uexp and .ubulk are written beside
OUTPUT. An edit that cannot be made safely is refused, with the reason.`,
		Examples: []string{
			"pkgdump pack edit.json --base DT_Items.uasset -o mod/DT_Items.uasset",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			base := flags.String("base", "", "apply the JSON to the package in this `FILE`")
			out := cli.Output(flags, "write the package to this `FILE`")
			readHints := hintFlags(flags)
			return func(c *cli.Context) error {
				if *base == "" {
					return cli.Usagef("name the package to edit with --base")
				}
				hints, err := readHints()
				if err != nil {
					return err
				}
				return edit.Pack(c, c.Args[0], *base, *out, hints)
			}
		},
	}
}
