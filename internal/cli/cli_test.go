package cli_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m, map[string]func(){"toy": toy().Main}) }

func TestScripts(t *testing.T) { clitest.Run(t, testscript.Params{}) }

func toy() cli.App {
	return cli.App{
		Name: "toy",
		Default: cli.Command{
			Args: "INPUT [OUTPUT]", Summary: "Echo the command line", Details: "It reads nothing.",
			Examples: []string{"toy a -detailed  # as Unity spells it", "toy a b"},
			Setup:    echo,
		},
		Commands: []cli.Command{
			{Name: "pack", Args: "DIR -o FILE", Summary: "Write a file", Setup: pack},
			{Name: "report", Args: "STEP...", Summary: "Do each step", Setup: steps, YieldsToFile: true},
		},
	}
}

func echo(flags *pflag.FlagSet) cli.Run {
	detailed := flags.Bool("detailed", false, "say more")
	tree := flags.String("typetreefile", "", "read trees from `FILE`, with a description that's long enough to need a [second] line")
	id := flags.Int64("id", 0, "only object `N`")
	cli.OneDash(flags, "detailed", "typetreefile")
	return func(c *cli.Context) error {
		if _, err := os.Stat(c.Args[0]); err != nil {
			return err
		}
		fmt.Fprintf(c.Stdout, "%q detailed=%v tree=%s id=%d jobs=%d\n", c.Args, *detailed, *tree, *id, c.Jobs)
		return nil
	}
}

func pack(flags *pflag.FlagSet) cli.Run {
	path := cli.Output(flags, "write `FILE`")
	codec := flags.String("compression", "lz4", "use `CODEC`")
	cli.Choices(flags, "compression", "none", "lz4", "lzma")
	return func(*cli.Context) error {
		return output.Write(*path, func(w io.Writer) error {
			_, err := fmt.Fprintln(w, *codec)
			return err
		})
	}
}

func steps(*pflag.FlagSet) cli.Run {
	return func(c *cli.Context) error {
		for _, name := range c.Args {
			step(c, name)
		}
		return nil
	}
}

func step(c *cli.Context, name string) {
	switch name {
	case "note":
		c.Notef("a hint")
		c.Warnf("entry %s was renamed", "\x1b[2J\nx")
	case "found":
		c.Found()
	case "problem":
		c.Problem(errors.New("a is damaged"))
	case "fail":
		c.Fail(errors.New("b is unreadable"))
	case "span":
		profile.Begin(profile.Decode).End()
	case "unbalanced":
		profile.Begin(profile.Decode)
	case "colour":
		fmt.Fprintln(c.Stdout, c.Colour.Green("added"))
	case "drafts":
		_, fileErr := output.Create("a.txt")
		if _, err := output.CreateFolder("a_data"); err != nil || fileErr != nil {
			c.Fail(errors.Join(fileErr, err))
		}
	case "shrink":
		readWhileShrinking(os.Getenv("INPUT"))
	case "panic":
		panic("oops")
	case "flood":
		for err := error(nil); err == nil; {
			_, err = fmt.Fprintln(c.Stdout, "y")
		}
	case "stall":
		c.Progress("Stalling", 4).Add(1)
		fmt.Fprintln(c.Stdout, "stalled")
		_ = c.Stdout.Flush()
		time.Sleep(time.Minute)
	}
}

// readWhileShrinking reads just past the new end, where a mapping has zeros and no fault.
func readWhileShrinking(path string) {
	if f, err := input.Open(path); err == nil && os.Truncate(path, 100) == nil {
		_, _ = f.ReadAt(make([]byte, 4), 200)
	}
}
