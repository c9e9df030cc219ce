package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/textfmt"
	"github.com/assetlens/assetlens/pkg/assets"
)

// typeFlags say where the trees of files that carry none come from.
type typeFlags struct {
	treeFiles []string
}

func addTypeFlags(flags *pflag.FlagSet) *typeFlags {
	var t typeFlags
	flags.StringArrayVar(&t.treeFiles, "typetreefile", nil, "take extracted type trees from the .typetreedata `FILE`")
	cli.OneDash(flags, "typetreefile")
	return &t
}

// options loads the type sources once, for any number of calls of assets.Open.
func (t *typeFlags) options() ([]assets.Option, error) {
	types, err := assets.LoadTypes(t.treeFiles...)
	if err != nil {
		return nil, err
	}
	return []assets.Option{assets.WithTypes(types)}, nil
}

// hint says once how to decode the objects that lack a tree, given the first of them and why.
func (t *typeFlags) hint(c *cli.Context, count int, first *assets.Object, _ error) {
	c.Notef("%s: no type tree for %s; pass -typetreefile", first.File, textfmt.Count(count, "object"))
}
