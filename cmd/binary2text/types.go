package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/types"
	"github.com/assetlens/assetlens/internal/unity/typesource"
)

func typesCommand() cli.Command {
	return cli.Command{
		Name:    "types",
		Args:    "[list|install]",
		Summary: "List or install the class databases that shipped players are read with",
		Details: "The common classes are built in, and the others need a class database.\n" +
			"install downloads one into your configuration folder, where every command finds it.\n" +
			"By default it takes a fixed file from GitHub, and verifies its SHA-256.\n" +
			"Nothing else in this program uses the network.",
		Examples: []string{
			"binary2text types list  # what is set up, and for which versions of Unity",
			"binary2text types install",
			"binary2text types install --newest  # for a game newer than the default database",
		},
		Setup:        setupTypes,
		YieldsToFile: true,
	}
}

func setupTypes(flags *pflag.FlagSet) cli.Run {
	asJSON := flags.Bool("json", false, "list: write one JSON record a source")
	newest := flags.Bool("newest", false, "install: take this week's database from nightly.link, which has no checksum")
	address := flags.String("url", "", "install: take the .tpk file, or a zip of one, from `URL`")
	sum := flags.String("sha256", "", "install: refuse a download whose SHA-256 is not `HEX`")
	return func(c *cli.Context) error {
		action := "list"
		if len(c.Args) > 0 {
			action = c.Args[0]
		}
		switch {
		case action == "list" && (*newest || flags.Changed("url") || flags.Changed("sha256")):
			return cli.Usagef("--newest, --url and --sha256 go with install")
		case action == "list":
			return types.List(c, c.Stdout, typesource.Configured(), *asJSON, c)
		case action != "install":
			return cli.Usagef("%q is neither list nor install", action)
		case *asJSON:
			return cli.Usagef("--json goes with list")
		case *newest && flags.Changed("url"):
			return cli.Usagef("give --newest or --url, not both")
		case flags.Changed("sha256") && *sum == "":
			return cli.Usagef("--sha256 is empty")
		}
		from := types.Pinned()
		if flags.Changed("url") { // an empty one is an error, not the default
			from = types.Source{URL: *address}
		} else if *newest {
			from = types.Newest()
		}
		from.SHA256 = cmp.Or(*sum, from.SHA256)
		return installTypes(c, from)
	}
}

func installTypes(c *cli.Context, from types.Source) error {
	folder := typesource.ConfigFolder()
	if folder == "" {
		return fmt.Errorf("this account has no configuration folder; download a class database yourself, and name it in %s", typesource.Variable)
	}
	return types.Install(c, folder, from, c)
}
