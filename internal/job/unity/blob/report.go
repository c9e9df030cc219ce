package blob

import (
	"fmt"
	"io"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/table"
)

// WriteJSON writes one record a class.
func (r *Result) WriteJSON(w io.Writer) error {
	for _, class := range r.Classes {
		_, err := fmt.Fprintf(w, `{"kind":"class","type":%s,"objects":%d,"plain":%d,"reduced":%d}`+"\n",
			textfmt.AppendJSONString(nil, class.Type), class.Objects, class.Plain, class.Reduced)
		if err != nil {
			return err
		}
	}
	return nil
}

// WriteTable writes one row a class, and their total if there are several.
func (r *Result) WriteTable(w io.Writer) error {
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
