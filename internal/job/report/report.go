// Package report writes a build's sizes as one self-contained web page.
//
// Nothing from a file is ever part of the markup: the data travels as
// compressed JSON in base64, and the script shows it through text nodes.
package report

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"encoding/binary"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// MaxRows is how many duplicates, dangling references and problems a page
// lists. Its totals count them all.
const MaxRows = 20_000

// Build is what a page shows. Its strings should have been through textfmt.Safe.
type Build struct {
	Title      string      `json:"title"`
	Notice     string      `json:"notice"` // what the figures leave out; may be empty
	Containers []Container `json:"containers"`
	Types      []string    `json:"types"`
	Objects    Objects     `json:"objects"`
	Duplicates []Duplicate `json:"duplicates"`
	Dangling   []Dangling  `json:"dangling"`
	Problems   []Problem   `json:"problems"`
	Totals     Totals      `json:"totals"`

	Command  string `json:"command"`  // the program whose index has all rows
	Packages bool   `json:"packages"` // the objects are assets in folders, not the contents of bundles
	Sizes    string `json:"sizes"`    // says what sizes count

	Thumbnails   []Thumbnail `json:"thumbnails"`
	NoThumbnails string      `json:"noThumbnails"` // why some are missing; may be empty
	Tables       []Table     `json:"tables"`
}

// Table is a further tab. One without rows is not shown.
type Table struct {
	Title   string     `json:"title"`
	Note    string     `json:"note"`   // stands above the rows
	Figure  bool       `json:"figure"` // the sum of its sizes is among the totals
	Columns []Column   `json:"columns"`
	Rows    [][]string `json:"rows"`
	Count   int64      `json:"count"` // with the rows past MaxRows
	Size    int64      `json:"size"`  // the sum of the Bar column
}

// Column is a column of a [Table].
type Column struct {
	Heading string `json:"heading"`
	Style   Style  `json:"style"`
}

// Style says how the cells of a column look. The zero value is plain text.
type Style string

// The cells of Number, Size and Bar are decimal integers. A Size may be empty. A Bar is a size, and the largest comes first.
const (
	Dim    Style = "dim"
	Number Style = "number"
	Size   Style = "size"
	Bar    Style = "bar"
)

// Add appends a row, or only counts it if the table is full.
func (t *Table) Add(cells []string) {
	t.Count++
	if len(t.Rows) < MaxRows {
		t.Rows = append(t.Rows, cells)
	}
	if bar := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Style == Bar }); bar >= 0 {
		size, _ := strconv.ParseInt(cells[bar], 10, 64) // an empty cell counts as zero
		t.Size += size
	}
}

// Container is a file on disk, or one of the kind "entry" inside another.
type Container struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
	Size int64  `json:"size"`

	Package string `json:"package,omitempty"` // the name of the one that it holds
}

// Objects holds one column for each attribute, largest object first. A browser
// loads a million objects several times faster this way than as records.
type Objects struct {
	Container []int32  `json:"container"` // index into Build.Containers
	Type      []int32  `json:"type"`      // index into Build.Types
	Size      []int64  `json:"size"`
	Name      []string `json:"name"`
	ID        []int64  `json:"-"`
}

// Grow makes room for n more objects.
func (o *Objects) Grow(n int) {
	o.Container, o.Type, o.Name = slices.Grow(o.Container, n), slices.Grow(o.Type, n), slices.Grow(o.Name, n)
	o.Size, o.ID = slices.Grow(o.Size, n), slices.Grow(o.ID, n)
}

// Add appends an object that is no larger than those before.
func (o *Objects) Add(container, typeIndex int32, size, id int64, name string) {
	o.Container, o.Type, o.Name = append(o.Container, container), append(o.Type, typeIndex), append(o.Name, name)
	o.Size, o.ID = append(o.Size, size), append(o.ID, id)
}

// Duplicate is an object that several containers hold.
type Duplicate struct {
	Name       string `json:"name"`
	Type       string `json:"type"`
	Containers string `json:"containers"`
	Copies     int64  `json:"copies"`
	Size       int64  `json:"size"`
	Wasted     int64  `json:"wasted"`
	Thumbnail  int    `json:"thumbnail,omitempty"` // counted from 1
}

// Dangling is a reference to something that the build lacks.
type Dangling struct {
	Name      string `json:"name"`
	Type      string `json:"type"`
	Container string `json:"container"`
	Field     string `json:"field"`
	Target    string `json:"target"`
	Reason    string `json:"reason"`
}

// Problem is something that could not be read.
type Problem struct {
	Container string `json:"container"`
	Message   string `json:"message"`
}

// Totals count the rows that a page may have cut short.
type Totals struct {
	Duplicates int64 `json:"duplicates"`
	Wasted     int64 `json:"wasted"`
	Dangling   int64 `json:"dangling"`
	Problems   int64 `json:"problems"`
	Packages   int64 `json:"packages"`
}

var (
	//go:embed page/page.html
	markup string
	//go:embed page/page.css
	style string
	//go:embed page/model.js
	modelScript string
	//go:embed page/treemap.js
	treemapScript string
	//go:embed page/gallery.js
	galleryScript string
	//go:embed page/page.js
	pageScript string
)

// Title returns the chosen title, or else the last element of the source's path.
func Title(chosen, source string) string {
	if absolute, err := filepath.Abs(source); err == nil {
		source = absolute
	}
	return cmp.Or(chosen, filepath.Base(source))
}

// Write writes the page.
func Write(w io.Writer, build *Build) error {
	defer profile.Begin(profile.Format).End()
	page := strings.NewReplacer("/*style*/", style, "/*script*/", modelScript+treemapScript+galleryScript+pageScript).Replace(markup)
	head, tail, _ := strings.Cut(page, "/*data*/")
	if _, err := io.WriteString(w, head); err != nil {
		return err
	}
	if err := writeData(w, build); err != nil {
		return err
	}
	_, err := io.WriteString(w, tail)
	return err
}

// writeData writes the IDs as 64-bit integers after a line of JSON, whose
// numbers would lose their low bits in a browser.
func writeData(w io.Writer, build *Build) error {
	text := base64.NewEncoder(base64.StdEncoding, w)
	packed := gzip.NewWriter(text)
	if err := textfmt.WriteRecord(packed, build); err != nil {
		return err
	}
	if err := binary.Write(packed, binary.LittleEndian, build.Objects.ID); err != nil {
		return err
	}
	if err := packed.Close(); err != nil {
		return err
	}
	return text.Close()
}
