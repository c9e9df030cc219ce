package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/textconv"
	"github.com/assetlens/assetlens/internal/job/unreal/review"
)

func reviewCommand() cli.Command {
	return cli.Command{
		Name:         "review",
		Args:         "OLD [NEW]",
		Summary:      "Say what changed in Blueprints and other assets, in the editor's words",
		YieldsToFile: true,
		Details: `OLD and NEW are packages, folders or containers. Logic comes first: nodes, wires
and literals. Positions, regenerated GUIDs and compiled copies get one line.
The exit code is 1 if a change matters.

With one argument it outlines a package instead: its graphs along their
execution wires, or its bytecode if it is cooked, and then all else it holds.`,
		Examples: []string{
			"pkgdump review old/BP_Door.uasset new/BP_Door.uasset",
			"pkgdump review base/Content Content --markdown  # for a pull request",
			"pkgdump review BP_Door.uasset  # an outline",
			"pkgdump review BP_Door.uasset --textconv  # the same, for git",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			var o review.Options
			flags.BoolVar(&o.Markdown, "markdown", false, "write Markdown, for a pull request")
			flags.BoolVar(&o.All, "all", false, "show every detail of an entry, not just the first few")
			forGit := flags.Bool("textconv", false, textconv.Usage)
			hints := hintFlags(flags)
			return func(c *cli.Context) (err error) {
				if o.Hints, err = hints(); err != nil {
					return err
				}
				o.Jobs, o.Colour = c.Jobs, c.Colour
				switch {
				case *forGit:
					return textconv.Run(c.Stdout, c.Args, func(r status.Reporter) error { return review.Outline(c, c.Stdout, c.Args[0], o, r) })
				case len(c.Args) == 1:
					return review.Outline(c, c.Stdout, c.Args[0], o, c)
				}
				return review.Run(c, c.Stdout, c.Args[0], c.Args[1], o, c)
			}
		},
	}
}
