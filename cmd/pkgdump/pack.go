package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unreal/build"
	"github.com/assetlens/assetlens/internal/job/unreal/pack"
)

func packCommand() cli.Command {
	return cli.Command{
		Name:    "pack",
		Args:    "PACKAGE.json [--base FILE] -o OUTPUT",
		Summary: "Write a package from JSON",
		Details: `With --base, the JSON is that package's "pkgdump --json --properties", edited.
Properties, class defaults, table rows and strings can be changed, added and
removed, and imports changed and added. A .uexp and .ubulk are written beside
OUTPUT. An edit that cannot be made safely is refused, with the reason.

Without --base, the JSON describes a new UE1 package: its objects, their
properties, and the files that hold their text, sounds, music or raw data:

  {"exports": [{"name": "Effects.Hit", "sound": "hit.wav"}]}`,
		Examples: []string{
			"pkgdump pack edit.json --base DT_Items.uasset -o mod/DT_Items.uasset",
			"pkgdump pack MySounds.json -o Sounds/MySounds.uax",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			base := flags.String("base", "", "apply the JSON to the package in this `FILE`")
			out := cli.Output(flags, "write the package to this `FILE`")
			var hinted pflag.FlagSet
			readHints := hintFlags(&hinted)
			flags.AddFlag(hinted.Lookup("engine")) // and no key, since a base is never in a pak
			flags.AddFlag(hinted.Lookup("usmap"))
			return func(c *cli.Context) error {
				if *base == "" && (flags.Changed("engine") || flags.Changed("usmap")) {
					return cli.Usagef("--engine and --usmap describe a --base; without one, pack builds a UE1 package")
				}
				if *base == "" {
					return build.Pack(c, c.Args[0], *out, c)
				}
				hints, err := readHints()
				if err != nil {
					return err
				}
				return pack.Pack(c, c.Args[0], *base, *out, hints, c)
			}
		},
	}
}
