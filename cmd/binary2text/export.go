package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/export"
)

func exportCommand() cli.Command {
	return cli.Command{
		Name:         "export",
		YieldsToFile: true,
		Args:         "INPUT",
		Summary:      "Write pictures, sounds, meshes, text, fonts, video and script objects as ordinary files",
		Details: "Pictures become PNG, sounds WAV or Ogg, meshes binary glTF, and script objects JSON.\n" +
			"Files go under their asset paths where the build has them,\nand under their type and name otherwise.",
		Examples: []string{
			"binary2text export props.bundle -o props",
			"binary2text export Game_Data -o icons --type Sprite --name 'icon_*'",
			"binary2text export level0 -o objects --raw --id 12  # the stored bytes",
		},
		Setup: setupExport,
	}
}

func setupExport(flags *pflag.FlagSet) cli.Run {
	var options export.Options
	folder := cli.Output(flags, "write the files below `DIR`")
	flags.BoolVar(&options.Raw, "raw", false, "write each object's stored bytes, whatever its class, and convert none")
	flags.BoolVar(&options.JSON, "json", false, "write a JSON record for each object to standard output")
	addQuoteFlag(flags, &options.QuoteLargeInts)
	in := addInputFlags(flags)
	return func(c *cli.Context) (err error) {
		if options.Options, err = in.options(c); err != nil {
			return err
		}
		options.Output = *folder
		return export.Run(c, c.Stdout, c.Args[0], options, c)
	}
}
