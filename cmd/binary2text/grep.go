package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/grep"
)

func grepCommand() cli.Command {
	return cli.Command{
		Name:         "grep",
		YieldsToFile: true,
		Args:         "PATTERN INPUT...",
		Summary:      "Find a text or a number in the values of objects",
		Details: "PATTERN is plain text. If it is a number, fields of that value match too. Bytes that\n" +
			"do not decode are searched as well. As for grep, the exit code is 1 if nothing matches.",
		Examples: []string{
			"binary2text grep 'Game Over' Game_Data",
			"binary2text grep 9.81 Game_Data --type MonoBehaviour",
			"binary2text grep -E 'https?://' Build/ --json",
		},
		Setup: setupGrep,
	}
}

func setupGrep(flags *pflag.FlagSet) cli.Run {
	var options grep.Options
	flags.BoolVarP(&options.IgnoreCase, "ignore-case", "i", false, "match text in any letter case")
	flags.BoolVarP(&options.Regexp, "regexp", "E", false, "PATTERN is a regular expression, in Go's syntax")
	flags.BoolVar(&options.JSON, "json", false, "write one JSON record for each match")
	addQuoteFlag(flags, &options.QuoteLargeInts)
	in := addInputFlags(flags)
	return func(c *cli.Context) (err error) {
		if err := checkQuoteFlag(options.QuoteLargeInts, options.JSON); err != nil {
			return err
		}
		if options.Options, err = in.options(c); err != nil {
			return err
		}
		options.Pattern, options.Colour = c.Args[0], c.Colour
		matches, err := grep.Run(c, c.Stdout, c.Args[1:], options, c)
		if err == nil && matches == 0 {
			c.Notef("nothing matches")
			c.Found()
		}
		return err
	}
}
