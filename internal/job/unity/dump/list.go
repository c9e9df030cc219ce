package dump

import (
	"fmt"
	"io"
	"iter"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/table"
	"github.com/assetlens/assetlens/pkg/assets"
)

// List writes a table of the selected objects of each file.
func List(w io.Writer, files iter.Seq2[*assets.File, error], selection Selection, observer Observer) error {
	separator := ""
	for file, err := range files {
		if err != nil {
			observer.Unreadable(err)
			continue
		}
		if err := file.Check(); err != nil {
			observer.Damaged(err)
		}
		rows := objectTable(file, selection)
		observer.Wrote(rows.Len())
		if rows.Len() == 0 && !selection.IsEmpty() {
			continue
		}
		fmt.Fprintf(w, "%s%s\n%s\n", separator, textfmt.Safe(file.String()), textfmt.Safe(summary(file)))
		if err := rows.Write(w); err != nil {
			return err
		}
		separator = "\n"
	}
	return nil
}

func objectTable(f *assets.File, selection Selection) *table.Table {
	rows := table.New(">ID", ">CLASS", "TYPE", ">SIZE", "NAME")
	for o := range f.Objects() {
		if selection.Has(o) {
			rows.Add(strconv.FormatInt(o.ID, 10), strconv.Itoa(int(o.Class)), o.TypeName(), strconv.FormatInt(o.Size, 10), o.Name())
		}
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
