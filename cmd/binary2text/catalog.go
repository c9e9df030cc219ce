package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/catalog"
)

func catalogCommand() cli.Command {
	return cli.Command{
		Name:         "catalog",
		YieldsToFile: true,
		Args:         "INPUT",
		Summary:      "Show the addresses, labels and bundles of Addressables catalogs",
		Details: `INPUT is a catalog in JSON, in binary or in a bundle, an AssetBundleManifest, or
a folder or app package to look for them in. LOADS is the size of all the
bundles that an address or label needs.`,
		Examples: []string{
			"binary2text catalog StreamingAssets/aa/catalog.bin",
			"binary2text catalog ServerData/ --key 'level*'  # what these addresses or labels need",
			"binary2text catalog game.apk --json",
		},
		Setup: setupCatalog,
	}
}

// addCatalogFlag is for the commands that write a new version of a bundle. The result runs such a command.
func addCatalogFlag(flags *pflag.FlagSet) func(c *cli.Context, base, output string, write func() error) error {
	update := flags.Bool("update-catalog", false, "also rewrite the bundle's CRC, size and hash in the catalogs that list OUTPUT")
	return func(c *cli.Context, base, output string, write func() error) error {
		return catalog.Edit{Base: base, Output: output, Update: *update}.Run(c, c, write)
	}
}

func setupCatalog(flags *pflag.FlagSet) cli.Run {
	var options catalog.Options
	flags.BoolVar(&options.JSON, "json", false, "write one JSON record for each catalog, bundle, address and label")
	keys := flags.StringArray("key", nil, "only addresses whose name, GUID or label matches `GLOB`, and their bundles; may be repeated")
	return func(c *cli.Context) (err error) {
		if options.Keys, err = glob.CompileAll(*keys); err != nil {
			return cli.Usagef("--key: %w", err)
		}
		return catalog.Run(c, c.Stdout, c.Args[0], options, c)
	}
}
