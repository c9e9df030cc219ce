// Package table lays out rows for people to read.
package table

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"github.com/clipperhouse/displaywidth"
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// manyRows is where tablewriter's 20 microseconds a row start to be felt.
// Longer tables look the same, but are padded here.
const manyRows = 2000

const gap = "  "

// Table is rows for people to read, in columns without borders.
type Table struct {
	rows  [][]string // the first is the header
	right []bool
}

// New returns a table with these column titles. A title that starts with
// ">" marks a column of numbers, which is aligned right.
func New(titles ...string) *Table {
	t := &Table{right: make([]bool, len(titles))}
	header := make([]string, len(titles))
	for i, title := range titles {
		header[i], t.right[i] = strings.CutPrefix(title, ">")
	}
	t.Add(header...)
	return t
}

// Add appends a row. Control codes in it are escaped, and missing cells are empty.
func (t *Table) Add(cells ...string) {
	row := make([]string, len(t.right))
	for i, cell := range cells {
		row[i] = textfmt.Safe(cell)
	}
	t.rows = append(t.rows, row)
}

// Len returns the number of rows added.
func (t *Table) Len() int { return len(t.rows) - 1 }

// Write renders the table.
func (t *Table) Write(w io.Writer) error {
	defer profile.Begin(profile.Format).End()
	out := bufio.NewWriter(w)
	if t.Len() > manyRows {
		t.pad(out)
	} else if err := t.render(out); err != nil {
		return err
	}
	return out.Flush()
}

func (t *Table) render(out *bufio.Writer) error {
	alignment := make(tw.Alignment, len(t.right))
	for i, right := range t.right {
		alignment[i] = tw.AlignLeft
		if right {
			alignment[i] = tw.AlignRight
		}
	}
	var text bytes.Buffer
	table := tablewriter.NewTable(&text,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithPadding(tw.Padding{Right: gap, Overwrite: true}),
		tablewriter.WithAlignment(alignment),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithEastAsian(tw.Off), // The locale must not change output.
	)
	if err := table.Bulk(t.rows); err != nil {
		return err
	}
	if err := table.Render(); err != nil {
		return err
	}
	for line := range bytes.Lines(text.Bytes()) {
		writeTrimmed(out, line)
	}
	return nil
}

func (t *Table) pad(out *bufio.Writer) {
	widths := make([]int, len(t.right))
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], displaywidth.String(cell))
		}
	}
	var line []byte
	for _, row := range t.rows {
		line = line[:0]
		for i, cell := range row {
			first, second := cell, strings.Repeat(" ", widths[i]-displaywidth.String(cell))
			if t.right[i] {
				first, second = second, first
			}
			line = append(append(append(line, first...), second...), gap...)
		}
		writeTrimmed(out, line)
	}
}

// writeTrimmed leaves errors in out, for Flush.
func writeTrimmed(out *bufio.Writer, line []byte) {
	_, _ = out.Write(bytes.TrimRight(line, " \n"))
	_ = out.WriteByte('\n')
}
