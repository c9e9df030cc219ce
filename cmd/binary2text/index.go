package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/index"
)

func indexCommand() cli.Command {
	return cli.Command{
		Name:    "index",
		Args:    "FOLDER -o build.db",
		Summary: "Write a build's objects and references to a SQLite database",
		Details: `A second run reads only the files that changed. The previous database stays
usable until the new one is complete. docs/unity/index.md has the schema and queries.`,
		Examples: []string{
			"binary2text index Build/ -o build.db  # then: sqlite3 build.db 'SELECT * FROM view_duplicates'",
			"binary2text index Game_Data/ -o build.db --types classes.tpk  # a player without type trees",
		},
		Setup: setupIndex,
	}
}

func setupIndex(flags *pflag.FlagSet) cli.Run {
	path, types := cli.Output(flags, "write or update the database `FILE`"), addTypeFlags(flags)
	return func(c *cli.Context) error {
		options, err := indexOptions(c, types)
		if err != nil {
			return err
		}
		_, err = index.Run(c, c.Args[0], *path, options, c)
		return err
	}
}

func indexOptions(c *cli.Context, types *typeFlags) (index.Options, error) {
	reading, err := scanOptions(c, types)
	return index.Options{
		Options:      reading,
		TypePaths:    types.paths(),
		UnityVersion: types.sources.UnityVersion,
		Remedy:       treesRemedy,
	}, err
}
