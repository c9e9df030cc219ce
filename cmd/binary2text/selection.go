package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
)

// selectionFlags are --id, --type and --name.
type selectionFlags struct {
	ids          []int64
	types, names []string
}

func addSelectionFlags(flags *pflag.FlagSet) *selectionFlags {
	var s selectionFlags
	flags.Int64SliceVar(&s.ids, "id", nil, "only the object with path ID `N`; repeatable")
	flags.StringSliceVar(&s.types, "type", nil, "only objects of class `T`, a name or a number; repeatable")
	flags.StringArrayVar(&s.names, "name", nil, "only objects whose name matches `GLOB`, in any letter case; repeatable")
	return &s
}

func (s *selectionFlags) parse() (dump.Selection, error) {
	selection := dump.Selection{IDs: s.ids, Types: s.types}
	for _, name := range s.names {
		pattern, err := glob.Compile(name)
		if err != nil {
			return selection, cli.Usagef("--name: %v", err)
		}
		selection.Names = append(selection.Names, pattern)
	}
	return selection, nil
}
