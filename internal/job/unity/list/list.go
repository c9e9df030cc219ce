// Package list prints a table of the objects of Unity files. It is apart from
// package dump so that the library need not link the table writer.
package list

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/table"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Run writes a table of the selected objects of each file at paths.
func Run(ctx context.Context, w io.Writer, paths []string, o inputs.Options, r status.Reporter) error {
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

func objectTable(objects []*assets.Object) *table.Table {
	rows := table.New(">ID", ">CLASS", "TYPE", ">SIZE", "NAME")
	for _, o := range objects {
		rows.Add(strconv.FormatInt(o.ID, 10), strconv.Itoa(int(o.Class)), o.TypeName(), strconv.FormatInt(o.Size, 10), o.Name())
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
