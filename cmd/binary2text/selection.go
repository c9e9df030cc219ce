package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
)

// selectionFlags are --id, --type, --name and --script.
type selectionFlags struct {
	ids                   []int64
	types, names, scripts []string
}

func addSelectionFlags(flags *pflag.FlagSet) *selectionFlags {
	var s selectionFlags
	flags.Int64SliceVar(&s.ids, "id", nil, "only the object with path ID `N`; repeatable")
	flags.StringSliceVar(&s.types, "type", nil, "only objects of class `T`, a name or a number; repeatable")
	flags.StringArrayVar(&s.names, "name", nil, "only objects whose name matches `GLOB`, in any letter case; repeatable")
	flags.StringArrayVar(&s.scripts, "script", nil, "only objects of a script whose class matches `GLOB`, with or without its namespace; repeatable")
	return &s
}

func (s *selectionFlags) parse() (selection inputs.Selection, err error) {
	selection.IDs, selection.Types = s.ids, s.types
	if selection.Names, err = glob.CompileAll(s.names); err != nil {
		return selection, cli.Usagef("--name: %v", err)
	}
	if selection.Scripts, err = glob.CompileAll(s.scripts); err != nil {
		return selection, cli.Usagef("--script: %v", err)
	}
	return selection, nil
}

// inputFlags are the flags of every subcommand that goes through objects.
type inputFlags struct {
	selection *selectionFlags
	types     *typeFlags
}

func addInputFlags(flags *pflag.FlagSet) inputFlags {
	return inputFlags{addSelectionFlags(flags), addTypeFlags(flags)}
}

func (f inputFlags) options(c *cli.Context) (o inputs.Options, err error) {
	o.Jobs = c.Jobs
	if o.Selection, err = f.selection.parse(); err != nil {
		return o, err
	}
	o.Assets, err = f.types.options()
	return o, err
}

// addQuoteFlag adds the flag that keeps 64-bit integers whole in tools whose numbers are doubles.
func addQuoteFlag(flags *pflag.FlagSet, quote *bool) {
	flags.BoolVar(quote, "quote-large-ints", false, "with --json, write integers beyond 2^53 as strings, which jq and JavaScript cannot round")
}

func checkQuoteFlag(quote, asJSON bool) error {
	if quote && !asJSON {
		return cli.Usagef("--quote-large-ints needs --json")
	}
	return nil
}
