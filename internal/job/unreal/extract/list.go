package extract

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/table"
)

// List prints the files that [Extract] would write.
func List(c *cli.Context, name string, o Options) error {
	s, err := o.open(name)
	if err != nil {
		return err
	}
	defer s.Close()
	if o.JSON {
		tasks := make([]*task, len(s.items))
		for i := range tasks {
			tasks[i] = &task{item: s.items[i]}
		}
		return writeRecords(c.Stdout, name, "", tasks)
	}
	rows := table.New(">Size", "Name", "Stored as")
	for _, i := range s.items {
		how := cmp.Or(i.Class, i.Method)
		if i.Encrypted {
			how = strings.TrimPrefix(how+", encrypted", ", ")
		}
		rows.Add(strconv.FormatInt(i.Size, 10), i.Name, how)
	}
	fmt.Fprintf(c.Stdout, "%s: %s\n", c.Colour.Bold(textfmt.Safe(name)), textfmt.Safe(s.title))
	return rows.Write(c.Stdout)
}

type record struct {
	Kind  string `json:"kind"`
	Input string `json:"input"`
	item
	Output string `json:"output,omitempty"`
	Error  string `json:"error,omitempty"`
}

func writeRecords(w io.Writer, input, folder string, tasks []*task) error {
	for _, t := range tasks {
		r := record{Kind: "entry", Input: input, item: t.item}
		if t.written {
			r.Output = filepath.Join(folder, filepath.FromSlash(t.place.Path))
		}
		if t.err != nil {
			r.Error = cursor.Cause(t.err).Error()
		}
		if err := textfmt.WriteRecord(w, r); err != nil {
			return err
		}
	}
	return nil
}
