package main

import (
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/job/unity/blob"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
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
	selection, types := addSelectionFlags(flags), addTypeFlags(flags)
	return func(c *cli.Context) (err error) {
		if *path == "-" {
			return cli.Usagef("standard output takes the report, so the blob needs a file")
		}
		if err := input.RefuseAsset(*path, "a blob", input.Blob); err != nil {
			return err
		}
		options := blob.Options{Reduce: !*noReduce, Input: c.Args[0]}
		if options.Selection, err = selection.parse(); err != nil {
			return err
		}
		var result *blob.Result
		err = readInputs(c, c.Args, types, options.Selection, func(files fileSeq, observer dump.Observer) (err error) {
			result, err = blob.Convert(files, options, observer)
			return err
		})
		if err != nil {
			return err
		}
		if err := writeBlob(c, *path, result); err != nil {
			return err
		}
		if *asJSON {
			return result.WriteJSON(c.Stdout)
		}
		return result.WriteTable(c.Stdout)
	}
}

func writeBlob(c *cli.Context, path string, result *blob.Result) error {
	total, size := result.Total(), int64(len(result.Blob))
	if total.Objects == 0 {
		return fmt.Errorf("%s: no object to store", c.Args[0])
	}
	err := output.Write(path, func(w io.Writer) error {
		_, err := w.Write(result.Blob)
		return err
	})
	if err != nil {
		return err
	}
	c.Notef("wrote %s: %s, of which types and tables take %s", path, textfmt.Size(size), textfmt.Size(size-total.Reduced))
	if result.LeftOut > 0 {
		c.Warnf("left out %s that could not be decoded", textfmt.Count(result.LeftOut, "object"))
	}
	if 2*total.Plain > limits.BlobExpansion(size) { // small values count for up to twice their bytes
		c.Warnf("so much is shared that a dump of this blob may pass its limit; --no-reduce avoids that")
	}
	return nil
}
