package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/job/textconv"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
)

func dumpCommand() cli.Command {
	return cli.Command{
		Args:    "INPUT [OUTPUT]",
		Summary: "Dump a Unity serialized file, bundle, app package, blob or folder as text or JSON",
		Details: "OUTPUT defaults to INPUT.txt, or INPUT.jsonl with --json. A name that ends\nin .zst is compressed.",
		Examples: []string{
			"binary2text level0  # writes level0.txt, as Unity's tool does",
			"binary2text props.bundle --stdout --type Material --name 'Crate*'",
			"binary2text Game_Data --stdout --annotate --script 'Player*'",
			"binary2text Build/ --json --stdout | jq 'select(.type == \"Texture2D\") | .name'",
			"binary2text Game_Data/level0 --types classdata.tpk  # a player without type trees",
		},
		Setup: setupDump,
	}
}

func setupDump(flags *pflag.FlagSet) cli.Run {
	var options dump.Options
	flags.BoolVar(&options.Detailed, "detailed", false, "show each field's node index, and each compound's size")
	flags.BoolVar(&options.LargeBinaryHashOnly, "largebinaryhashonly", false, "show a hash in place of each array of 1 KiB or more")
	flags.BoolVar(&options.HexFloat, "hexfloat", false, "show the bits of each float as well")
	flags.BoolVar(&options.TypeInfo, "typeinfo", false, "show the type trees ahead of the objects")
	cli.OneDash(flags, "detailed", "largebinaryhashonly", "hexfloat", "typeinfo")
	flags.BoolVar(&options.Annotate, "annotate", false, "end lines with each object's name, GameObject and script, and with what each pointer points at")
	flags.BoolVar(&options.JSON, "json", false, "write one JSON record a line")
	addQuoteFlag(flags, &options.QuoteLargeInts)
	toStdout := flags.Bool("stdout", false, "write to standard output")
	forGit := flags.Bool("textconv", false, textconv.Usage+"; implies --stdout -largebinaryhashonly")
	in := addInputFlags(flags)

	return func(c *cli.Context) (err error) {
		if options.JSON && options.TextOptions != (dump.TextOptions{}) {
			return cli.Usagef("-detailed, -largebinaryhashonly, -hexfloat, -typeinfo and --annotate shape the text, so they do not go with --json")
		}
		if err := checkQuoteFlag(options.QuoteLargeInts, options.JSON); err != nil {
			return err
		}
		if options.Options, err = in.options(c); err != nil {
			return err
		}
		if *forGit && options.JSON {
			return cli.Usagef("--textconv writes text, so it does not go with --json")
		}
		if *forGit {
			options.LargeBinaryHashOnly = true
			return textconv.Run(c.Stdout, c.Args, func(r status.Reporter) error {
				return errors.Join(dump.Run(c, c.Stdout, c.Args, options, r), dump.StreamChecksums(c.Stdout, c.Args[0], r))
			})
		}
		write := func(w io.Writer) error { return dump.Run(c, w, c.Args[:1], options, c) }
		if !*toStdout {
			return dumpToFile(c, options.JSON, write)
		}
		if len(c.Args) > 1 {
			return cli.Usagef("--stdout does not go with an OUTPUT (%s); to dump several files, name their folder", c.Args[1])
		}
		return write(c.Stdout)
	}
}

func dumpToFile(c *cli.Context, asJSON bool, write func(io.Writer) error) error {
	path := defaultOutput(c.Args[0], asJSON)
	if len(c.Args) > 1 {
		path = c.Args[1]
	}
	// Or `binary2text *.bundle` would write text over the second bundle.
	if err := input.RefuseAsset(path, "the dump of "+c.Args[0]); err != nil {
		return fmt.Errorf("%w; to dump several files, name their folder", err)
	}
	if err := output.Write(path, write); err != nil {
		return err
	}
	if len(c.Args) == 1 {
		c.Notef("wrote %s", path)
	}
	return nil
}

func defaultOutput(in string, asJSON bool) string {
	in = filepath.Clean(in)
	if base := filepath.Base(in); base == "." || base == ".." {
		absolute, _ := filepath.Abs(in)
		in = cmp.Or(absolute, in)
	}
	if asJSON {
		return in + ".jsonl"
	}
	return in + ".txt"
}
