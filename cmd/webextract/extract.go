package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/webextract"
)

func extractCommand() cli.Command {
	return cli.Command{
		Args:    "BUNDLE...",
		Summary: "Extract the files inside Unity bundles, WebGL data and mobile builds",
		Details: `Each BUNDLE goes to the folder BUNDLE_data, as with Unity's WebExtract. A folder
means every container in it. With -o, the entries of one bundle go directly in
DIR, and several bundles each get a folder there.`,
		Examples: []string{
			"webextract crate.bundle  # writes crate.bundle_data/",
			"webextract crate.bundle --list  # sizes and names only",
			"webextract Build/web.data.br --recursive -o web  # bundles inside it too",
			"webextract game.apk --filter 'assets/bin/Data/*' -o game",
			"webextract StreamingAssets -o out  # every bundle of a build",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			var o webextract.Options
			flags.StringVarP(&o.Output, "output", "o", "", "extract into `DIR`")
			list := flags.BoolP("list", "l", false, "list the entries, and write nothing")
			flags.BoolVar(&o.JSON, "json", false, "print one JSON record a line")
			filters := flags.StringArray("filter", nil, "only entries whose path or file name fits `GLOB`; may be repeated")
			flags.BoolVarP(&o.Recursive, "recursive", "r", false, "also open containers inside containers")
			return func(c *cli.Context) error {
				var err error
				if o.Filters, err = glob.CompileAll(*filters); err != nil {
					return cli.Usagef("--filter: %v", err)
				}
				o.Quiet, o.Colour, o.Jobs = c.Quiet, c.Colour, c.Jobs
				switch {
				case *list && o.Output != "":
					return cli.Usagef("--list writes nothing, so it takes no -o")
				case *list:
					return webextract.List(c, c.Stdout, c.Args, o, c)
				}
				return webextract.Extract(c, c.Stdout, c.Args, o, c)
			}
		},
	}
}
