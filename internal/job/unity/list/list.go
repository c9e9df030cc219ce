// Package list prints a table of the objects of Unity files. It is apart from
// package dump so that the library need not link the table writer.
package list

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/table"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/internal/job/unity/label"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Run writes a table of the selected objects of each file at paths.
func Run(ctx context.Context, w io.Writer, paths []string, o inputs.Options, r status.Reporter) error {
	o.Linked = true
	run, separator := inputs.Open(ctx, paths, o, r), ""
	err := run.Each(func(file *assets.File) error {
		objects := run.Selected(file)
		if len(objects) == 0 && !o.IsEmpty() {
			return nil
		}
		fmt.Fprintf(w, "%s%s\n%s\n", separator, textfmt.Safe(file.String()), textfmt.Safe(summary(file)))
		separator = "\n"
		return objectTable(objects).Write(w)
	})
	if err != nil {
		return err
	}
	return run.Finish()
}

// A column of the table. An optional one is left out if no object of the file has it.
type column struct {
	title    string
	optional bool
	cell     func(*assets.Object) string
}

func columns() []column {
	return []column{
		{">ID", false, func(o *assets.Object) string { return strconv.FormatInt(o.ID, 10) }},
		{">CLASS", false, func(o *assets.Object) string { return strconv.Itoa(int(o.Class)) }},
		{"TYPE", false, (*assets.Object).TypeName},
		{">SIZE", false, func(o *assets.Object) string { return strconv.FormatInt(o.Size, 10) }},
		{">STREAMED", true, streamed},
		{"NAME", false, (*assets.Object).Name},
		{"GAMEOBJECT", true, label.GameObject},
		{"SCRIPT", true, func(o *assets.Object) string { return label.FullName(label.Script(o)) }},
	}
}

func streamed(o *assets.Object) string {
	if size := label.Streamed(o); size > 0 {
		return strconv.FormatInt(size, 10)
	}
	return ""
}

func objectTable(objects []*assets.Object) *table.Table {
	shown := slices.DeleteFunc(columns(), func(c column) bool {
		return c.optional && !slices.ContainsFunc(objects, func(o *assets.Object) bool { return c.cell(o) != "" })
	})
	cells := make([]string, len(shown))
	for i, c := range shown {
		cells[i] = c.title
	}
	rows := table.New(cells...)
	for _, o := range objects {
		for i, c := range shown {
			cells[i] = c.cell(o)
		}
		rows.Add(cells...)
	}
	return rows
}

func summary(f *assets.File) string {
	text := fmt.Sprintf("%s, format %d", textfmt.Count(len(f.Tables.Objects), "object"), f.Format)
	if version := f.EngineVersion(); version != "" {
		text += ", Unity " + version
	}
	if f.BigEndian {
		text += ", big-endian"
	}
	if !f.TypeTrees {
		text += ", no type trees"
	}
	return text
}
