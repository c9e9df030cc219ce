package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/pack"
)

func packCommand() cli.Command {
	return cli.Command{
		Name:    "pack",
		Args:    "EDITS.jsonl --base INPUT -o OUTPUT",
		Summary: "Apply edited JSON records to a serialized file or bundle",
		Details: "EDITS holds records as --json writes them, or - for standard input. Objects and\n" +
			"fields that it leaves out keep their values, and so do numbers that jq or\n" +
			"JavaScript only rounded. An edit that would leave a pointer or a stream leading\n" +
			"nowhere is refused.",
		Examples: []string{
			"binary2text props.bundle crate.jsonl --json --name Crate  # then edit crate.jsonl",
			"binary2text pack crate.jsonl --base props.bundle -o modded.bundle",
			`echo '{"id":1,"data":{"m_Name":"Barrel"}}' | binary2text pack - --base level0 -o level0`,
		},
		Setup: setupPack,
	}
}

func setupPack(flags *pflag.FlagSet) cli.Run {
	edit := addEditFlags(flags, "the `INPUT` that the records were dumped from")
	return func(c *cli.Context) error {
		return edit(c, func(o pack.Options) error { return pack.Run(c, o, c) })
	}
}

// addEditFlags adds the flags of a subcommand that edits a base, and returns the function that runs its job.
func addEditFlags(flags *pflag.FlagSet, baseUsage string) func(c *cli.Context, job func(pack.Options) error) error {
	base := flags.String("base", "", baseUsage)
	cli.Require(flags, "base")
	path, types := cli.Output(flags, "write the edited file to `OUTPUT`, which may be the base"), addTypeFlags(flags)
	withCatalogs := addCatalogFlag(flags)
	return func(c *cli.Context, job func(pack.Options) error) error {
		options, err := types.options()
		if err != nil {
			return err
		}
		return withCatalogs(c, *base, *path, func() error {
			return job(pack.Options{Edits: c.Args[0], Base: *base, Output: *path, Assets: options, OtherInputs: types.all().Paths})
		})
	}
}
