// Bench times whole commands beside one another, and prints the ratios.
package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/table"
)

func main() { app().Main() }

func app() cli.App {
	return cli.App{Name: "bench", Default: cli.Command{
		Args:    "OURS [PEER...]",
		Summary: "Time command lines in turn, and compare each with the first",
		Details: `Each argument is a command line. No shell runs it, but quotes group words,
{out} stands for a folder that is empty at the start of every run, and a last
"> FILE" keeps standard output, which is otherwise dropped.

The commands take turns, so that a busy machine slows them alike. Figures are
medians, and a ratio is the median over rounds of that command's figure divided
by the first's: above 1, the first is better. Peak memory counts mapped files,
cannot be less than this program's own few megabytes on Linux, and is not
measured on Windows.`,
		Examples: []string{
			"bench 'webextract a.bundle -o {out}' 'UnityDataTool archive extract a.bundle -o {out}'",
			"bench 'binary2text Data {out}/a -j 2' 'binary2text Data {out}/a -j 1'  # what a second core gains",
		},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			var p plan
			flags.IntVarP(&p.rounds, "runs", "n", 15, "time each command `N` times, after one run to warm the caches")
			flags.IntSliceVar(&p.exitCodes, "allow-exit", nil, "accept these exit `CODES` besides 0")
			return func(c *cli.Context) error { return compare(c, p) }
		},
	}}
}

func compare(c *cli.Context, p plan) error {
	if p.rounds < 1 {
		return cli.Usagef("--runs must be at least 1")
	}
	samples, err := p.measure(c.Args, c.Progress("Timing", int64(p.rounds+1)))
	if err != nil {
		return err
	}
	return report(c.Stdout, c.Args, samples)
}

// report takes samples by command, then by round.
func report(w io.Writer, commands []string, samples [][]sample) error {
	rows := table.New("#", ">WALL MS", ">RATIO", "MIDDLE HALF", ">CPU MS", ">RATIO", ">PEAK MB", ">RATIO")
	for i, command := range commands {
		fmt.Fprintf(w, "%d: %s\n", i+1, command)
		row := []string{strconv.Itoa(i + 1)}
		for m := range metrics {
			values, ratios := column(samples[i], samples[0], m)
			row = append(row, quantile(values, 0.5, 1), quantile(ratios, 0.5, 2))
			if m == wall {
				row = append(row, quantile(ratios, 0.25, 2)+" to "+quantile(ratios, 0.75, 2))
			}
		}
		rows.Add(row...)
	}
	fmt.Fprintln(w)
	return rows.Write(w)
}

func column(own, first []sample, m metric) (values, ratios []float64) {
	for round := range own {
		values = append(values, own[round][m])
		if first[round][m] > 0 {
			ratios = append(ratios, own[round][m]/first[round][m])
		}
	}
	return values, ratios
}

func quantile(values []float64, q float64, decimals int) string {
	if len(values) == 0 {
		return "-"
	}
	sorted := slices.Sorted(slices.Values(values))
	at := q * float64(len(sorted)-1)
	below, above := sorted[int(at)], sorted[min(int(at)+1, len(sorted)-1)]
	return strconv.FormatFloat(below+(above-below)*(at-float64(int(at))), 'f', decimals, 64)
}
