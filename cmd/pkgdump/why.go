package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unreal/index"
)

func whyCommand() cli.Command {
	return cli.Command{
		Name:         "why",
		YieldsToFile: true,
		Args:         "DATABASE NAME",
		Summary:      "Show the references that lead from a map to an asset",
		Details: `DATABASE comes from pkgdump index. NAME is an asset's name, its package, its file,
or a reference copied in the editor; case does not count, and * and ? are
wildcards. Each chain is the shortest from one map, or other root.`,
		Examples: []string{
			"pkgdump why project.db T_Rock_D",
			"pkgdump why project.db /Game/Props/Door",
			"pkgdump why project.db 'T_Rock*' --class Texture2D --json",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			question := index.Question{Remedy: mappingsRemedy + ", then index again"}
			flags.StringVar(&question.Type, "class", "", "only assets of this `CLASS`, such as Texture2D")
			flags.BoolVar(&question.All, "all", false, "show every matching asset and every chain, not the first ten")
			flags.BoolVar(&question.JSON, "json", false, "write one JSON record for each chain; implies --all")
			return func(c *cli.Context) error {
				question.Name, question.Colour = c.Args[1], c.Colour
				return index.Why(c, c.Stdout, c.Args[0], question, c)
			}
		},
	}
}
