package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/check"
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
		},
		Setup: setupCheck,
	}
}

func setupCheck(flags *pflag.FlagSet) cli.Run {
	asJSON := flags.Bool("json", false, "write one JSON record a line")
	all := flags.Bool("all", false, "also show harmless differences, and every misread object")
	types := addTypeFlags(flags)
	return func(c *cli.Context) error {
		progress := c.Progress("files", 0)
		options := check.Options{Content: c.Args[0], Sources: types.all(), Jobs: c.Jobs, FileDone: func() { progress.Add(1) }}
		if len(c.Args) > 1 {
			options.Player = c.Args[1]
		}
		report, err := check.Check(options)
		if err != nil {
			return err
		}
		if len(report.Shown(false)) > 0 {
			c.Found()
		} else if looksSwapped(options.Content, options.Player) {
			c.Notef("the editor's code was taken as the player; to check the player %s, name it last", options.Content)
		}
		if *asJSON {
			c.Notef("%s", report.Summary(*all))
			return report.WriteJSON(c.Stdout, *all)
		}
		report.WriteText(c.Stdout, *all, c.Colour)
		return nil
	}
}

// looksSwapped spots a player's data checked against the code that wrote it, which always fits.
func looksSwapped(content, player string) bool {
	if player == "" || !strings.HasSuffix(filepath.Base(content), "_Data") {
		return false
	}
	_, err := os.Stat(filepath.Join(player, "Library", "ScriptAssemblies"))
	return err == nil || filepath.Base(player) == "ScriptAssemblies"
}
