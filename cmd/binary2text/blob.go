package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/blob"
)

func blobCommand() cli.Command {
	return cli.Command{
		Name:    "blob",
		Args:    "INPUT -o OUTPUT",
		Summary: "Store Unity objects as one relocatable blob, with equal data shared",
		Details: "Prints the bytes of each class without sharing (plain) and with it (reduced).\n" +
			"The blob keeps file names, IDs and type trees, so it can be dumped, listed and\n" +
			"compared like its input. Data streamed from .resS files is not included.\n" +
			"An OUTPUT that ends in .zst is compressed.",
		Examples: []string{
			"binary2text blob effects.bundle -o effects.blob",
			"binary2text blob Bundles/ --type ParticleSystem -o particles.blob.zst --json",
		},
		Setup: setupBlob,
	}
}

func setupBlob(flags *pflag.FlagSet) cli.Run {
	path := cli.Output(flags, "write the blob to `OUTPUT`")
	noReduce := flags.Bool("no-reduce", false, "store equal data as often as it occurs")
	asJSON := flags.Bool("json", false, "write one JSON record a class")
	in := addInputFlags(flags)
	return func(c *cli.Context) (err error) {
		if *path == "-" {
			return cli.Usagef("standard output takes the report, so the blob needs a file")
		}
		options := blob.Options{Output: *path, Reduce: !*noReduce, JSON: *asJSON}
		if options.Options, err = in.options(c); err != nil {
			return err
		}
		return blob.Run(c, c.Stdout, c.Args[0], options, c)
	}
}
