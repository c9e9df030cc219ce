package main

import (
	"slices"

	"github.com/spf13/pflag"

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
	flags.StringVar(&t.sources.Managed, "managed", "", "read scripts with the assemblies or IL2CPP player in `DIR` (default: the player's own)")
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

// paths returns every file and folder that trees may come from.
func (t *typeFlags) paths() []string {
	return slices.Concat(t.all().Paths, []string{t.sources.Managed}, typesource.Configured())
}

// options loads the type sources once, for any number of calls of assets.Open.
func (t *typeFlags) options() ([]assets.Option, error) {
	types, err := t.all().Load()
	if err != nil {
		return nil, err
	}
	return []assets.Option{assets.WithTypes(types)}, nil
}
