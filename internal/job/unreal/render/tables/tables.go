// Package tables lays out the tables of a package for a terminal. It is apart
// from render so that the library, which uses render, links no terminal code.
package tables

import (
	"io"

	"github.com/assetlens/assetlens/internal/job/table"
)

// Write is a render.TableWriter.
func Write(w io.Writer, columns []string, rows [][]string) error {
	t := table.New(columns...)
	for _, row := range rows {
		t.Add(row...)
	}
	return t.Write(w)
}
