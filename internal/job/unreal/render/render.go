// Package render turns a package into text for people or one JSON record.
package render

import (
	"io"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Sections chooses what is shown.
type Sections struct{ Names, Imports, Exports, Properties bool }

// Package is what there is to show.
type Package struct {
	Label string // the input, as the user would name it
	File  *upk.File

	// Decode returns an export, counted from zero. It is called only for
	// Properties, and the result is not used after the next call.
	Decode func(export int) *object.Object

	// WriteTable is needed for the names, imports and exports as text.
	WriteTable TableWriter

	// QuoteLargeInts makes JSON give integers that a double would round as strings.
	QuoteLargeInts bool
}

// TableWriter lays out rows under column titles. A title that starts with ">" marks a column of numbers.
type TableWriter func(w io.Writer, columns []string, rows [][]string) error

// printer appends to a buffer that it spills between lines.
type printer struct {
	Package
	*parallel.Buffer
	paths []string // by index, from the last import to the last export
	err   error    // of the output
}

func newPrinter(out *parallel.Buffer, p Package) printer {
	return printer{Package: p, Buffer: out, paths: make([]string, len(p.File.Imports)+1+len(p.File.Exports))}
}

func (p *printer) put(s string) { p.B = append(p.B, s...) }

func (p *printer) spill() {
	if err := p.Spill(); err != nil {
		p.B, p.err = p.B[:0], err
	}
}

func (p *printer) path(i wire.Index) string {
	const longestKept = 512
	if !p.File.Holds(i) {
		return p.File.Path(i)
	}
	kept := &p.paths[int(i)+len(p.File.Imports)]
	if *kept != "" {
		return *kept
	}
	path := p.File.Path(i)
	if len(path) <= longestKept {
		*kept = path
	}
	return path
}
