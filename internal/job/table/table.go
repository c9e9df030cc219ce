// Package table lays out rows for people to read.
package table

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/textfmt"
)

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
		_, _ = out.Write(append(bytes.TrimRight(line, " "), '\n')) // Flush returns the error.
	}
	return out.Flush()
}
