package check

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/table"
)

const (
	lineWidth    = 96
	indent       = "  "
	objectsShown = 5
	filesShown   = 5
	membersShown = 10
)

// Shown returns the problems to print: with all, the harmless ones too.
func (r *Report) Shown(all bool) []*Problem {
	for i, p := range r.Problems {
		if p.Severity == Harmless && !all {
			return r.Problems[:i]
		}
	}
	return r.Problems
}

// WriteText writes the report for a person: for each problem the cause, the two
// layouts, the objects and the remedy; then one line that sums up.
func (r *Report) WriteText(w io.Writer, all bool, colour textfmt.Colour) {
	t := textWriter{Writer: w, all: all, colour: colour, root: r.root}
	var previous Problem
	for _, p := range r.listed(all) {
		t.problem(p, p.Effect == previous.Effect && p.Remedy == previous.Remedy)
		previous = *p
	}
	fmt.Fprintln(w, textfmt.Safe(r.Summary(all)))
}

// Summary returns the verdict and how much was checked, in one line.
func (r *Report) Summary(all bool) string {
	var counts [Harmless + 1]int
	listed := r.listed(all)
	for _, p := range listed {
		counts[p.Severity]++
	}
	var parts []string
	for severity, outcome := range [...]string{"will fail", "will lose data", "will load anyway"} {
		if counts[severity] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[severity], outcome))
		}
	}
	line := "OK."
	if len(parts) > 0 {
		line = textfmt.Count(len(listed)-counts[Harmless], "problem") + ": " + strings.Join(parts, ", ") + "."
	} else if !r.Alone && r.Layouts[NotCompared] > 0 && r.Layouts[ByField]+r.Layouts[ByHash] == 0 {
		line = "No verdict."
	}
	line += " " + r.coverage()
	if notes := len(r.Problems) - len(r.Shown(all)); notes > 0 {
		line += " --all adds " + textfmt.Count(notes, "note") + "."
	}
	return line
}

func (r *Report) coverage() string {
	objects := textfmt.Count(r.Objects, "object") + " in " + textfmt.Count(r.Files, "file")
	if r.Alone {
		return "Checked " + objects + "; name the player too, to compare layouts with it."
	}
	line := "Compared " + textfmt.Count(r.Layouts[ByField]+r.Layouts[ByHash], "layout")
	if r.Files > 0 {
		line += " for " + objects
	}
	if n := r.Layouts[ByHash]; n > 0 {
		line += fmt.Sprintf(", %d only by hash", n)
	}
	if n := r.Layouts[NotCompared]; n > 0 {
		line += fmt.Sprintf("; could not compare %d", n)
	}
	if len(r.Caveats) > 0 {
		line += " (" + strings.Join(r.Caveats, "; ") + ")"
	}
	return line + "."
}

type textWriter struct {
	io.Writer
	all    bool
	colour textfmt.Colour
	root   string
}

// problem does not repeat the advice of the problem above.
func (t textWriter) problem(p *Problem, asAbove bool) {
	label := [...]string{t.colour.Red("FAILS"), t.colour.Yellow("LOSES DATA"), t.colour.Green("COPES"), t.colour.Dim("HARMLESS")}[p.Severity]
	fmt.Fprintf(t, "%s  %s\n\n", label, t.colour.Bold(textfmt.Safe(p.Cause)))
	if len(p.Changes) > 0 {
		t.layouts(p)
	}
	if !asAbove {
		t.paragraph(p.Effect)
	}
	switch {
	case len(p.members) > 0:
		t.members(p.members)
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
	root := t.root
	if !isFolder(root) {
		root = filepath.Dir(root)
	}
	if relative, err := filepath.Rel(root, file); err == nil {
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

func (t textWriter) layouts(p *Problem) {
	rows := sideBySide(p)
	if len(rows) == 0 {
		return
	}
	rows = append([]row{{mark: ' ', sides: [2]string{p.Sides[0].Label, p.Sides[1].Label}}}, rows...)
	left := 0
	for i := range rows {
		if rows[i] == (row{}) {
			rows[i] = row{mark: ' ', sides: [2]string{"...", "..."}}
		}
		rows[i].sides = [2]string{textfmt.Safe(rows[i].sides[0]), textfmt.Safe(rows[i].sides[1])}
		left = max(left, width(rows[i].sides[0]))
	}
	for _, r := range rows {
		line := strings.TrimRight(fmt.Sprintf("%c %-*s    %s", r.mark, left, r.sides[0], r.sides[1]), " ")
		switch r.mark {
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

func (t textWriter) objects(p *Problem) {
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
			cells = append(cells, v.readText(), fmt.Sprint(v.Expected), v.fieldText())
		}
		rows.Add(cells...)
	}
	t.table(rows, p.Count-len(shown))
}

func (t textWriter) members(members []*Problem) {
	rows := table.New("missing", "needed by")
	shown := members[:min(len(members), membersShown)]
	for _, p := range shown {
		files := make([]string, len(p.Files))
		for i, file := range p.Files {
			files[i] = t.short(file)
		}
		users := listOf(files, 2)
		if p.Count > 0 {
			users = textfmt.Count(p.Count, "object") + " in " + users
		}
		rows.Add(p.missing, users)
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

func (v Victim) readText() string {
	if v.Read < 0 {
		return "past the end"
	}
	return fmt.Sprint(v.Read)
}

func (v Victim) fieldText() string {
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
