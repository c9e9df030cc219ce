// Package checktext writes the report of a check for people. It is apart from package
// check so that the library does not link the table writer.
package checktext

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/table"
	"github.com/assetlens/assetlens/internal/job/unity/check"
)

const (
	lineWidth    = 96
	indent       = "  "
	objectsShown = 5
	filesShown   = 5
	membersShown = 10
)

// Write writes the report for a person: for each problem the cause, the two
// layouts, the objects and the remedy; then one line that sums up.
func Write(w io.Writer, r *check.Report, all bool, colour textfmt.Colour) {
	t := textWriter{Writer: w, all: all, colour: colour, root: r.Root}
	if info, err := os.Stat(r.Root); err != nil || !info.IsDir() {
		t.root = filepath.Dir(r.Root)
	}
	var previous check.Problem
	for _, p := range r.Listed(all) {
		t.problem(p, p.Effect == previous.Effect && p.Remedy == previous.Remedy)
		previous = *p
	}
	fmt.Fprintln(w, textfmt.Safe(r.Summary(all)))
}

type textWriter struct {
	io.Writer
	all    bool
	colour textfmt.Colour
	root   string
}

// problem does not repeat the advice of the problem above.
func (t textWriter) problem(p *check.Problem, asAbove bool) {
	label := [...]string{t.colour.Red("FAILS"), t.colour.Yellow("LOSES DATA"), t.colour.Green("COPES"), t.colour.Dim("HARMLESS")}[p.Severity]
	fmt.Fprintf(t, "%s  %s\n\n", label, t.colour.Bold(textfmt.Safe(p.Cause)))
	if len(p.Changes) > 0 {
		t.layouts(p)
	}
	if !asAbove {
		t.paragraph(p.Effect)
	}
	switch {
	case len(p.Members) > 0:
		t.members(p.Members)
	case len(p.Objects) > 0:
		t.objects(p)
	case len(p.Files) > 0:
		t.files(p.Files)
	}
	switch {
	case p.Remedy == "":
	case asAbove:
		t.paragraph("What to do: as above.")
	default:
		t.paragraph("What to do: " + p.Remedy)
	}
}

// short returns a file's path from the folder that was named, or that the named file is in.
func (t textWriter) short(file string) string {
	if relative, err := filepath.Rel(t.root, file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}

// paragraph wraps text. A second line is a command, which stays whole.
func (t textWriter) paragraph(text string) {
	text, command, _ := strings.Cut(text, "\n")
	if text == "" {
		return
	}
	line := ""
	for word := range strings.FieldsSeq(textfmt.Safe(text)) {
		if line != "" && len(indent)+width(line)+1+width(word) > lineWidth {
			fmt.Fprintln(t, indent+line)
			line = ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	fmt.Fprintf(t, "%s%s\n\n", indent, line)
	if command != "" {
		fmt.Fprintf(t, "%s    %s\n\n", indent, textfmt.Safe(command))
	}
}

func width(text string) int { return utf8.RuneCountInString(text) }

func (t textWriter) layouts(p *check.Problem) {
	rows := check.SideBySide(p)
	if len(rows) == 0 {
		return
	}
	rows = append([]check.Row{{Mark: ' ', Sides: [2]string{p.Sides[0].Label, p.Sides[1].Label}}}, rows...)
	left := 0
	for i := range rows {
		if rows[i] == (check.Row{}) {
			rows[i] = check.Row{Mark: ' ', Sides: [2]string{"...", "..."}}
		}
		rows[i].Sides = [2]string{textfmt.Safe(rows[i].Sides[0]), textfmt.Safe(rows[i].Sides[1])}
		left = max(left, width(rows[i].Sides[0]))
	}
	for _, r := range rows {
		line := strings.TrimRight(fmt.Sprintf("%c %-*s    %s", r.Mark, left, r.Sides[0], r.Sides[1]), " ")
		switch r.Mark {
		case '-':
			line = t.colour.Red(line)
		case '+':
			line = t.colour.Green(line)
		case '~', '>':
			line = t.colour.Yellow(line)
		}
		fmt.Fprintln(t, indent+line)
	}
	fmt.Fprintln(t)
}

func (t textWriter) objects(p *check.Problem) {
	shown := p.Objects
	if !t.all && len(shown) > objectsShown {
		shown = shown[:objectsShown]
	}
	rows := table.New("file", ">id", "object")
	if shown[0].Misread {
		rows = table.New("file", ">id", "object", ">read", ">expected", "wrong from")
	}
	for _, v := range shown {
		cells := []string{t.short(v.Place), fmt.Sprint(v.ID), v.Owner}
		if shown[0].Misread && v.Misread {
			cells = append(cells, readText(v), fmt.Sprint(v.Expected), fieldText(v))
		}
		rows.Add(cells...)
	}
	t.table(rows, p.Count-len(shown))
}

func (t textWriter) members(members []*check.Problem) {
	rows := table.New("missing", "needed by")
	if kind := members[0].Kind; kind == check.MissingBundle || kind == check.StaleBundle {
		rows = table.New("bundle", "listed in")
	}
	shown := members[:min(len(members), membersShown)]
	for _, p := range shown {
		files := make([]string, len(p.Files))
		for i, file := range p.Files {
			files[i] = t.short(file)
		}
		users := check.ListOf(files, 2)
		if p.Count > 0 {
			users = textfmt.Count(p.Count, "object") + " in " + users
		}
		rows.Add(p.Missing, users)
	}
	t.table(rows, len(members)-len(shown))
}

func (t textWriter) table(rows *table.Table, leftOut int) {
	var text strings.Builder
	_ = rows.Write(&text) // a Builder cannot fail
	for line := range strings.Lines(text.String()) {
		fmt.Fprint(t, indent+line)
	}
	if leftOut > 0 {
		fmt.Fprintf(t, "%sand %d more\n", indent, leftOut)
	}
	fmt.Fprintln(t)
}

func readText(v check.Object) string {
	if v.Read < 0 {
		return "past the end"
	}
	return fmt.Sprint(v.Read)
}

func fieldText(v check.Object) string {
	switch {
	case v.Field != "":
		return v.Field
	case v.StopsAt != "":
		return v.StopsAt + " or earlier"
	}
	return "(unknown)"
}

func (t textWriter) files(files []string) {
	for i, file := range files {
		if i == filesShown && !t.all {
			fmt.Fprintf(t, "%sand %d more\n", indent, len(files)-i)
			break
		}
		fmt.Fprintln(t, indent+"in "+textfmt.Safe(t.short(file)))
	}
	fmt.Fprintln(t)
}
