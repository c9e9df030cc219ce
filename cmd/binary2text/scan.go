package main

import (
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/assets"
)

const treesRemedy = "run '" + typesource.InstallCommand + "' for the engine's classes, and for scripts pass --managed"

// scanOptions says how the commands that go over whole builds read them.
func scanOptions(c *cli.Context, types *typeFlags) (scan.Options, error) {
	options, err := types.options()
	return scan.Options{Open: func(path string) (*assets.Build, error) { return assets.Open(path, options...) }, Jobs: c.Jobs}, err
}
