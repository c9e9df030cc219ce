// Api keeps the record of what has been promised: the exported Go API, and the
// subcommands, flags and JSON keys of the programs.
package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/files/output"
)

const recordPath = "api.txt"

func main() {
	cli.App{Name: "api", Default: cli.Command{
		Summary: "Compare pkg/ and cmd/ with " + recordPath,
		Details: `Run it in the repository's top folder. A line that has gone is a break, and a
new line is a promise that is not on record yet. Either makes the exit code 1.`,
		Examples: []string{"go run ./tools/api", "go run ./tools/api --update  # after adding to the API"},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			update := flags.Bool("update", false, "record additions")
			unreleased := flags.Bool("unreleased", false, "with --update, also drop lines, which no release may have had")
			return func(c *cli.Context) error { return check(c, *update, *update && *unreleased) }
		},
	}}.Main()
}

func check(c *cli.Context, mayAdd, mayDrop bool) error {
	current, err := promises()
	if err != nil {
		return err
	}
	text, err := os.ReadFile(recordPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	gone, added := printMissing(c.Stdout, "-", recorded, current), printMissing(c.Stdout, "+", current, recorded)
	switch {
	case gone > 0 && !mayDrop:
		c.Problem(fmt.Errorf("this breaks %s; keep what was there, and add the new beside it", textfmt.Count(gone, "promise")))
	case mayAdd:
		return output.Write(recordPath, func(w io.Writer) error {
			_, err := fmt.Fprintln(w, strings.Join(current, "\n"))
			return err
		})
	case added > 0:
		c.Problem(errors.New(`if the additions are meant to last, run "go run ./tools/api --update"`))
	default:
		c.Notef("%s kept", textfmt.Count(len(current), "promise"))
	}
	return nil
}

func promises() ([]string, error) {
	library, err := libraryPromises()
	if err != nil {
		return nil, err
	}
	programs, err := programPromises()
	all := slices.Concat(library, programs)
	slices.Sort(all)
	return slices.Compact(all), err
}

func printMissing(w io.Writer, mark string, lines, from []string) (count int) {
	for _, line := range lines {
		if !slices.Contains(from, line) {
			fmt.Fprintln(w, mark, line)
			count++
		}
	}
	return count
}
