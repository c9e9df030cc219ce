package textfmt

import (
	"encoding/csv"
	"io"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Cell is one value of a CSV file.
type Cell struct {
	Text     string
	IsNumber bool // so its minus sign is no formula
}

// WriteCSV writes rows for a spreadsheet: as UTF-8 with a byte-order mark, without
// which Excel assumes a local code page, and with an apostrophe before any text
// that would be taken for a formula.
func WriteCSV(w io.Writer, rows iter.Seq[[]Cell]) error {
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	var record []string
	for row := range rows {
		record = record[:0]
		for _, cell := range row {
			if !cell.IsNumber && startsLikeFormula(cell.Text) {
				cell.Text = "'" + cell.Text
			}
			record = append(record, cell.Text)
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// startsLikeFormula looks past spaces and control characters, which some spreadsheets
// drop. Those of East Asia also take the full-width signs.
func startsLikeFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }))
	return strings.ContainsRune("=+-@＝＋－＠", first) || strings.HasPrefix(text, "\t") || strings.HasPrefix(text, "\r")
}
