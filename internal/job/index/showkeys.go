package index

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/suggest"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/report"
)

// writeKeys says what loading each of up to limit keys takes.
func (db *DB) writeKeys(w io.Writer, q Question, keys []*key, limit int) (err error) {
	for i, k := range keys {
		switch {
		case i == limit:
			_, err = fmt.Fprintf(w, "\n... and %d more; --all shows them\n", len(keys)-i)
			return err
		case q.JSON:
			err = textfmt.WriteRecord(w, db.complete(*k))
		default:
			_, err = io.WriteString(w, strings.Repeat("\n", min(i, 1))+db.complete(*k).text(q.Colour, limit))
		}
		if err := cmp.Or(db.err, err); err != nil {
			return err
		}
	}
	return nil
}

func (k key) text(colour textfmt.Colour, limit int) string {
	var text strings.Builder
	about := strings.Join(k.Types, ", ") + labelsText(k.Labels)
	if k.Kind == "label" {
		about = addressesText(k.Addresses)
	}
	fmt.Fprintf(&text, "%s (%s) in %s\n", colour.Bold(fmt.Sprintf("%s %q", k.Kind, k.Address+k.Label)), textfmt.Safe(about), textfmt.Safe(k.Catalog))
	if len(k.Files) == 0 {
		text.WriteString("  is in the player, and loads no bundle\n")
	} else {
		fmt.Fprintf(&text, "  loads %s in %s\n", textfmt.Size(k.Size), textfmt.Count(len(k.Files), "bundle"))
	}
	for i, b := range k.Files {
		if i == limit {
			fmt.Fprintf(&text, "    ... and %d more; --all shows them\n", len(k.Files)-i)
			break
		}
		fmt.Fprintf(&text, "    %-11s %s", textfmt.Size(b.Size), textfmt.Safe(b.Name))
		if !b.Indexed {
			text.WriteString(colour.Dim("  (not in this index)"))
		}
		text.WriteByte('\n')
	}
	if k.Largest == nil {
		return text.String() + "  its objects are not in this index\n"
	}
	fmt.Fprintf(&text, "  uses %s, %s uncompressed; the largest is %s, %s\n",
		textfmt.Count(k.Objects, "object"), textfmt.Size(k.ObjectSize), k.Largest.label(), textfmt.Size(k.Largest.Size))
	return text.String()
}

func addressesText(n int64) string {
	if n == 1 {
		return "1 address"
	}
	return fmt.Sprint(n, " addresses")
}

func labelsText(labels []string) string {
	if len(labels) == 0 {
		return ""
	}
	return "; labelled " + strings.Join(labels, ", ")
}

// keysText is what follows a chain's heading if its root has an address.
func (c Chain) keysText() string {
	if c.Address == "" {
		return ""
	}
	address := "address " + strconv.Quote(c.Address)
	if c.Address == c.Root {
		address = "also its address"
	}
	return " (" + address + labelsText(c.Labels) + ")"
}

// addressCount is what the totals of a run say of catalogs.
func (db *DB) addressCount() string {
	if !db.hasCatalogs() {
		return ""
	}
	return ", " + addressesText(db.number("SELECT count(DISTINCT address) FROM catalog_addresses"))
}

// keyHint suggests an address or label that is spelled nearly as wanted.
func (db *DB) keyHint(wanted string) string {
	if !db.hasCatalogs() {
		return ""
	}
	return suggest.Hint(wanted, db.texts(`SELECT name FROM (SELECT address AS name FROM catalog_addresses UNION SELECT label FROM catalog_labels)
		WHERE abs(length(name) - length(?)) < 3`, wanted))
}

// keyTables returns the page's tabs of addresses and labels.
func (db *DB) keyTables() []report.Table {
	if !db.hasCatalogs() {
		return nil
	}
	all := func(string) bool { return true }
	addresses, _ := db.addresses(all)
	labels, _ := db.labels(all)
	return []report.Table{
		db.keyTable("Addresses", "Address", addresses, []report.Column{{Heading: "Type"}, {Heading: "Labels"}},
			func(k key) []string {
				return []string{strings.Join(k.Types, ", "), strings.Join(k.Labels, ", ")}
			}),
		db.keyTable("Labels", "Label", labels, []report.Column{{Heading: "Addresses", Style: report.Number}},
			func(k key) []string { return []string{fmt.Sprint(k.Addresses)} }),
	}
}

// keyTable has the sizes of each key, where a narrow screen shows them, then the given columns, then what it pulls in.
func (db *DB) keyTable(title, noun string, keys []*key, columns []report.Column, cells func(key) []string) report.Table {
	table := report.Table{
		Title: title, Count: int64(len(keys)),
		Note: "Loads is the stored size of all the bundles that it needs. Uses is the uncompressed size of the objects that it leads to, in the bundles at hand.",
		Columns: slices.Concat([]report.Column{{Heading: noun}, {Heading: "Loads", Style: report.Bar}, {Heading: "Uses", Style: report.Size}},
			columns, []report.Column{{Heading: "Bundles", Style: report.Dim}, {Heading: "Largest object"}}),
	}
	for _, shown := range keys[:min(len(keys), report.MaxRows)] {
		k, largest, uses := db.complete(*shown), "", ""
		if k.Largest != nil {
			largest, uses = k.Largest.Type+" "+k.Largest.Name, fmt.Sprint(k.ObjectSize)
		}
		row := slices.Concat([]string{k.Address + k.Label, fmt.Sprint(k.Size), uses}, cells(k), []string{bundlesText(k.Files), largest})
		for i := range row {
			row[i] = textfmt.Safe(row[i])
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// withoutHash shortens such as ui_HASH.bundle to ui, which a table has room for.
func withoutHash(name string) string {
	const hashLength = 32
	stem := strings.TrimSuffix(name, ".bundle")
	if short := strings.TrimRight(stem, "0123456789abcdef"); len(stem)-len(short) == hashLength && len(short) > 1 {
		return strings.TrimSuffix(short, "_")
	}
	return name
}

func bundlesText(bundles []neededBundle) string {
	const named = 3
	var names []string
	for _, b := range bundles[:min(len(bundles), named)] {
		names = append(names, fmt.Sprintf("%s (%s)", withoutHash(b.Name), textfmt.Size(b.Size)))
	}
	if len(bundles) > named {
		names = append(names, fmt.Sprintf("and %d more", len(bundles)-named))
	}
	return strings.Join(names, ", ")
}
