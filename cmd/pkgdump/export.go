package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unreal/export"
)

func exportCommand() cli.Command {
	return cli.Command{
		Name:         "export",
		YieldsToFile: true,
		Args:         "FILE...",
		Summary:      "Write textures, thumbnails, sounds, script text and tables as ordinary files",
		Details: `A FILE is anything that a dump takes, or a .locres. Textures and thumbnails become
PNG, sounds WAV or Ogg, and data, curve and string tables and translations CSV.
Files go under the paths of their packages. Only tables need --usmap.`,
		Examples: []string{
			"pkgdump export Game/Content/Paks -o Game",
			"pkgdump export Game.pak -o icons --filter 'T_Icon*' --class Texture2D",
			"pkgdump export Content -o tables --class '*Table' --class LocRes",
			"pkgdump export Botpack.u -o Botpack --json",
		},
		Setup: setupExport,
	}
}

func setupExport(flags *pflag.FlagSet) cli.Run {
	var o export.Options
	folder := cli.Output(flags, "write the files below `DIR`")
	flags.BoolVar(&o.JSON, "json", false, "write a JSON record for each object to standard output")
	filters := flags.StringArray("filter", nil, "only the packages that fit `GLOB` by path or file name; may be repeated")
	classes := flags.StringArray("class", nil, "only objects whose class fits `GLOB`, such as SoundWave, Thumbnail or LocRes; may be repeated")
	hints := hintFlags(flags)
	return func(c *cli.Context) (err error) {
		if o.Hints, err = hints(); err != nil {
			return err
		}
		if o.Filters, err = glob.CompileAll(*filters); err != nil {
			return cli.Usagef("--filter: %v", err)
		}
		if o.Classes, err = glob.CompileAll(*classes); err != nil {
			return cli.Usagef("--class: %v", err)
		}
		o.Output, o.Jobs = *folder, c.Jobs
		return withExtractHint(export.Run(c, c.Stdout, c.Args, o, c))
	}
}
