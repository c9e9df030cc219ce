package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/importer"
	"github.com/assetlens/assetlens/internal/job/unity/pack"
)

func importCommand() cli.Command {
	return cli.Command{
		Name:         "import",
		YieldsToFile: true,
		Args:         "FILE --base INPUT -o OUTPUT (--id N | --name GLOB)",
		Summary:      "Put a PNG into a texture, a file into a TextAsset or Font, or raw bytes into any object",
		Details: "A texture gets its new size and mip levels. DXT1 and DXT5 stay compressed, and any\n" +
			"other format becomes RGBA32. Every other byte of the base is kept, as with pack.",
		Examples: []string{
			"binary2text import crate.png --base props.bundle -o modded.bundle --name Crate",
			"binary2text import dialogue.txt --base resources.assets -o resources.assets --id 42",
		},
		Setup: setupImport,
	}
}

func setupImport(flags *pflag.FlagSet) cli.Run {
	var options importer.Options
	edit, selection := addEditFlags(flags, "the serialized file or bundle, `INPUT`, that holds the object"), addSelectionFlags(flags)
	flags.StringVar(&options.File, "file", "", "only objects of the serialized file `NAME` inside the base, as list shows it")
	flags.BoolVar(&options.Raw, "raw", false, "take FILE as the object's stored bytes, whatever its class")
	return func(c *cli.Context) (err error) {
		if options.Selection, err = selection.parse(); err != nil {
			return err
		}
		if options.IsEmpty() {
			return cli.Usagef("name the object with --id or --name")
		}
		return edit(c, func(o pack.Options) error {
			options.Options = o
			return importer.Run(c, options, c)
		})
	}
}
