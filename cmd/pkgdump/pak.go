package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	pakjob "github.com/assetlens/assetlens/internal/job/unreal/pak"
	"github.com/assetlens/assetlens/pkg/pak"
)

func pakCommand() cli.Command {
	return cli.Command{
		Name:         "pak",
		YieldsToFile: true,
		Args:         "DIR -o Mod_P.pak",
		Summary:      "Put the files of a folder into a pak, as a mod",
		Details: `The game sees each file at the mount point followed by its path in DIR.
"pkgdump extract" tells the version and the mount point of a game's own pak.
A pak whose name ends in _P.pak replaces the game's files of the same path.

Versions: 3 up to Unreal 4.15, 4 from 4.16, 5 for 4.20, 7 for 4.21, 8a for 4.22,
8 from 4.23, 9 for 4.25, and 11 from 4.26. An engine also reads older ones.`,
		Examples: []string{
			"pkgdump pak mod -o Mod_P.pak  # mod holds MyGame/Content/...",
			"pkgdump pak mod -o Mod_P.pak --pak-version 9 --mount ../../../MyGame/Content/",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			out := cli.Output(flags, "write the pak to this `FILE`")
			version := flags.String("pak-version", "11", "write this `VERSION`")
			mount := flags.String("mount", "../../../", "mount the files at this `PATH`, as seen from the engine's binaries")
			compression := flags.String("compression", "none", "store the files with this `METHOD`")
			cli.Choices(flags, "pak-version", pakjob.Versions()...)
			cli.Choices(flags, "compression", "none", "zlib")
			return func(c *cli.Context) error {
				o := pak.WriteOptions{MountPoint: *mount, Zlib: *compression == "zlib", Jobs: c.Jobs}
				if err := pakjob.SetVersion(&o, *version); err != nil {
					return err
				}
				return pakjob.Run(c, c.Args[0], *out, o, c)
			}
		},
	}
}
