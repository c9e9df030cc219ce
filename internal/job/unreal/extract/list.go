package extract

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// List prints the files that [Extract] would write.
func List(ctx context.Context, w io.Writer, name string, o Options, r status.Reporter) error {
	s, err := o.open(name, r)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := ctx.Err(); err != nil {
		return err
	}
	if o.JSON {
		for _, it := range s.items {
			if err := textfmt.WriteRecord(w, newRecord(it.input(name), it)); err != nil {
				return err
			}
		}
		return nil
	}
	const columns = 3
	rows, cells := make([][]string, len(s.items)), make([]string, 0, columns*len(s.items))
	for i, it := range s.items {
		how := cmp.Or(it.Class, it.Method)
		if it.Encrypted {
			how = strings.TrimPrefix(how+", encrypted", ", ")
		}
		cells = append(cells, strconv.FormatInt(it.Size, 10), it.Name, how)
		rows[i] = cells[len(cells)-columns:]
	}
	fmt.Fprintf(w, "%s: %s\n", o.Colour.Bold(textfmt.Safe(name)), textfmt.Safe(s.title))
	return o.WriteTable(w, []string{">Size", "Name", "Stored as"}, rows)
}

type record struct {
	Kind  string `json:"kind"`
	Input string `json:"input"`
	item
	Output string `json:"output,omitempty"`
	Error  string `json:"error,omitempty"`
}

func newRecord(input string, it item) record { return record{Kind: "entry", Input: input, item: it} }

func writeRecords(w io.Writer, records []record) error {
	for _, r := range records {
		if err := textfmt.WriteRecord(w, r); err != nil {
			return err
		}
	}
	return nil
}
