package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/check"
	"github.com/assetlens/assetlens/internal/job/unity/check/checktext"
)

func checkCommand() cli.Command {
	return cli.Command{
		Name:    "check",
		Args:    "CONTENT [PLAYER]",
		Summary: "Find why a player will not load some content, and name the field",
		Details: `Each side is a file, a bundle, a build's folder, or a folder of assemblies such
as the editor's Library/ScriptAssemblies, for which its project may stand. With
one argument, a build is checked against itself. Problems come worst first: what
fails, what loses data, and what the player copes with. A healthy build prints
one line and exits 0.`,
		Examples: []string{
			"binary2text check Game_Data  # does the player's data fit its code?",
			"binary2text check Library/ScriptAssemblies Game_Data  # \"Read 64 bytes but expected 52\": which field?",
			"binary2text check ServerData/ Game_Data  # will the shipped player load these bundles?",
			"binary2text check ServerData/ Game_Data --fail-on loses-data  # in a pipeline",
		},
		Setup: setupCheck,
	}
}

func setupCheck(flags *pflag.FlagSet) cli.Run {
	var options checktext.Options
	flags.BoolVar(&options.JSON, "json", false, "write one JSON record a line")
	flags.BoolVar(&options.All, "all", false, "also show harmless differences, and every misread object")
	failOn := flags.String("fail-on", check.Copes.String(), "exit 1 only for a problem of this `SEVERITY` or worse")
	cli.Choices(flags, "fail-on", check.Fails.String(), check.LosesData.String(), check.Copes.String(), check.Harmless.String())
	types := addTypeFlags(flags)
	return func(c *cli.Context) error {
		options.Options = check.Options{Content: c.Args[0], Sources: types.all(), Jobs: c.Jobs}
		if len(c.Args) > 1 {
			options.Player = c.Args[1]
		}
		options.Colour = c.Colour
		options.FailOn, _ = check.ParseSeverity(*failOn) // the choices are all valid
		// A run must show what it fails for.
		options.All = options.All || options.FailOn == check.Harmless
		return checktext.Run(c, c.Stdout, options, c)
	}
}
