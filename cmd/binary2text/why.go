package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/index"
)

func whyCommand() cli.Command {
	return cli.Command{
		Name:    "why",
		Args:    "DATABASE NAME",
		Summary: "Show the references that pull an object into a build",
		Details: `DATABASE comes from binary2text index. NAME is an object's name, asset path or
ID, or an Addressables address, GUID or label; case does not count, and * and ?
are wildcards. Each chain is the shortest from one asset, resource, scene or
player setting. An address or label also gets the bundles that it loads.`,
		Examples: []string{
			"binary2text why build.db wood_albedo",
			"binary2text why build.db 'rock*' --type Mesh --json",
			"binary2text why build.db label:tutorial",
			"binary2text why build.db -4850512016903265157  # an ID, with or without its #",
		},
		Setup: setupWhy,
	}
}

func setupWhy(flags *pflag.FlagSet) cli.Run {
	question := index.Question{Remedy: treesRemedy + ", then index again"}
	flags.StringVar(&question.Type, "type", "", "only objects of class `T`, such as Texture2D")
	flags.BoolVar(&question.All, "all", false, "show every matching object and every chain, not the first ten")
	flags.BoolVar(&question.JSON, "json", false, "write one JSON record for each chain; implies --all")
	return func(c *cli.Context) error {
		question.Name, question.Colour = c.Args[1], c.Colour
		return index.Why(c, c.Stdout, c.Args[0], question, c)
	}
}
