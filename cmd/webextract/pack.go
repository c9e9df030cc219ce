package main

import (
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unity/webextract"
	"github.com/assetlens/assetlens/pkg/bundle"
)

func packCommand() cli.Command {
	return cli.Command{
		Name:    "pack",
		Args:    "DIR|BUNDLE -o BUNDLE",
		Summary: "Build a UnityFS bundle from a folder, or recompress one",
		Details: `From a folder, serialized files come first, in the order that Unity needs, and
give the bundle its engine version. Dumps that binary2text left beside them are
not packed.`,
		Examples: []string{
			"webextract pack crate.bundle_data -o crate.bundle",
			"webextract pack crate.bundle -o small.bundle --compression lzma",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			output := cli.Output(flags, "write the bundle to `BUNDLE`")
			compression := flags.String("compression", "lz4", "compress with `CODEC`")
			cli.Choices(flags, "compression", "none", "lz4", "lzma")
			revision := flags.String("unity-version", "", "put `VERSION` in the header, in place of the input's")
			return func(c *cli.Context) error {
				codecs := map[string]bundle.Compression{"none": bundle.Uncompressed, "lz4": bundle.LZ4, "lzma": bundle.LZMA}
				options := bundle.WriteOptions{Compression: codecs[*compression], UnityRevision: *revision}
				return webextract.Pack(c, c.Args[0], *output, options, c)
			}
		},
	}
}
