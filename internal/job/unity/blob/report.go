package blob

import (
	"fmt"
	"io"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/table"
)

// writeJSON writes one record a class.
func (r *Result) writeJSON(w io.Writer) error {
	var e textfmt.Encoder
	for _, class := range r.Classes {
		e.Record("class").Key("type").String(class.Type).Key("objects").Int(int64(class.Objects))
		e.Key("plain").Int(class.Plain).Key("reduced").Int(class.Reduced).EndRecord()
	}
	_, err := w.Write(e.Buf)
	return err
}

// writeTable writes one row a class, and their total if there are several.
func (r *Result) writeTable(w io.Writer) error {
	rows := table.New("Class", ">Objects", ">Plain", ">Reduced", ">Saved")
	for _, class := range r.Classes {
		rows.Add(class.cells()...)
	}
	if len(r.Classes) > 1 {
		rows.Add(r.Total().cells()...)
	}
	return rows.Write(w)
}

func (c Class) cells() []string {
	saved := 100 * (c.Plain - c.Reduced) / c.Plain // every object takes some bytes
	return []string{c.Type, strconv.Itoa(c.Objects), fmt.Sprint(c.Plain), fmt.Sprint(c.Reduced), fmt.Sprint(saved, "%")}
}
