package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unreal/index"
)

const mappingsRemedy = "name the game's mappings with --usmap, and its release with --engine"

func indexCommand() cli.Command {
	return cli.Command{
		Name:         "index",
		YieldsToFile: true,
		Args:         "INPUT -o project.db",
		Summary:      "Write a project's packages and references to a SQLite database",
		Details: `INPUT is a project, a pak, a .utoc or a game's Paks folder. The views tell what is
large, duplicated or broken, and what no root reaches. The roots are the maps, or
what --root names. A second run reads only the files that changed.
docs/unreal/index.md has the views and queries.`,
		Examples: []string{
			"pkgdump index MyGame -o project.db  # then: sqlite3 project.db 'SELECT * FROM view_unreached'",
			"pkgdump index MyGame -o project.db --root '*.umap' --root /Game/UI",
			"pkgdump index Game/Content/Paks -o game.db --usmap Game.usmap",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			path, readOptions := cli.Output(flags, "write or update the database `FILE`"), indexFlags(flags)
			return func(c *cli.Context) error {
				o, err := readOptions(c)
				if err != nil {
					return err
				}
				_, err = index.Run(c, c.Args[0], *path, o, c)
				return withExtractHint(err)
			}
		},
	}
}

// indexFlags declares the flags that index and report share. Call the result once they are parsed.
func indexFlags(flags *pflag.FlagSet) func(*cli.Context) (index.Options, error) {
	roots := flags.StringArray("root", nil, "start from the packages or folders that fit this `PATTERN`, not from the maps; may be repeated")
	readHints := hintFlags(flags)
	return func(c *cli.Context) (o index.Options, err error) {
		o = index.Options{MappingsPath: flags.Lookup("usmap").Value.String(), Jobs: c.Jobs, Remedy: mappingsRemedy}
		if o.Roots, err = index.CompileRoots(c.Args[0], *roots); err != nil {
			return o, cli.Usagef("--root: %v", err)
		}
		o.Hints, err = readHints()
		return o, err
	}
}
