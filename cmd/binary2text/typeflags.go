package main

import (
	"errors"
	"slices"

	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/assets"
)

// typeFlags say where the trees of files that carry none come from.
type typeFlags struct {
	sources   assets.TypeSources
	treeFiles []string
}

func addTypeFlags(flags *pflag.FlagSet) *typeFlags {
	var t typeFlags
	flags.StringArrayVar(&t.sources.Paths, "types", nil, "take missing type trees from `PATH`: a .tpk class database, or files that have them; repeatable")
	flags.StringVar(&t.sources.Managed, "managed", "", "read scripts with the assemblies in `DIR` (default: the player's Managed folder)")
	flags.StringVar(&t.sources.UnityVersion, "unity-version", "", "treat files without type trees as written by Unity `V`, such as 2022.3.10f1")
	flags.StringArrayVar(&t.treeFiles, "typetreefile", nil, "take extracted type trees from the .typetreedata `FILE`")
	cli.OneDash(flags, "typetreefile")
	return &t
}

func (t *typeFlags) all() assets.TypeSources {
	sources := t.sources
	sources.Paths = slices.Concat(t.treeFiles, sources.Paths)
	return sources
}

// options loads the type sources once, for any number of calls of assets.Open.
func (t *typeFlags) options() ([]assets.Option, error) {
	types, err := t.all().Load()
	if err != nil {
		return nil, err
	}
	return []assets.Option{assets.WithTypes(types)}, nil
}

// hint says once how to decode the objects that lack a tree, given the first of them and why.
func (t *typeFlags) hint(c *cli.Context, count int, first *assets.Object, why error) {
	if format, ok := errors.AsType[*assets.FormatError](why); ok {
		why = format.Err
	}
	c.Notef("%s not fully decoded; the first is %s: %s\n%s",
		textfmt.Count(count, "object"), first, cursor.Cause(why), typesource.Remedy(first.Type, why))
}
