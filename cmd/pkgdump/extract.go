package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unreal/extract"
	"github.com/assetlens/assetlens/internal/job/unreal/render/tables"
)

func extractCommand() cli.Command {
	return cli.Command{
		Name:    "extract",
		Args:    "FILE -o DIR",
		Summary: "Write out the files of a container, or each export of a package",
		Details: `The files of a .pak or a .utoc go in DIR without their mount point. Those of a
game's Paks folder get their whole path, with patches applied. An export becomes
Group/Name.Class.bin, except that the script text, sounds and music of UE1 and
UE2 become ordinary files: Classes/Name.uc, Name.wav, Name.it and the like.`,
		Examples: []string{
			"pkgdump extract Game.pak -o Game",
			"pkgdump extract Game.pak --list  # sizes and names only",
			"pkgdump extract Game.pak -o Game --key 0x1234... --filter '*.ini'",
			"pkgdump extract Game/Content/Paks -o Game  # every container, as the engine sees them",
			"pkgdump extract Botpack.u -o Botpack --filter '*.uc'  # the source code",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			o := extract.Options{WriteTable: tables.Write}
			flags.StringVarP(&o.Output, "output", "o", "", "extract into `DIR`")
			list := flags.BoolP("list", "l", false, "list the files, and write nothing")
			flags.BoolVar(&o.JSON, "json", false, "print one JSON record a file")
			filters := flags.StringArray("filter", nil, "only what fits `GLOB` by path, file name or object path; may be repeated")
			flags.BoolVar(&o.Raw, "raw", false, "write text, sounds and music as their exports' bytes too")
			readHints := hintFlags(flags)
			return func(c *cli.Context) (err error) {
				if o.Hints, err = readHints(); err != nil {
					return err
				}
				if o.Filters, err = glob.CompileAll(*filters); err != nil {
					return cli.Usagef("--filter: %v", err)
				}
				o.Jobs, o.Colour = c.Jobs, c.Colour
				switch {
				case *list == (o.Output != ""):
					return cli.Usagef("give either -o DIR or --list")
				case *list:
					return extract.List(c, c.Stdout, c.Args[0], o, c)
				}
				return extract.Extract(c, c.Stdout, c.Args[0], o, c)
			}
		},
	}
}
