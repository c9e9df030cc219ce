package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// topic orders the sections of a report.
type topic int

const (
	wholePackage topic = iota
	logic
	variables
	functions
	components
	defaults
	widgets
	materialGraph
	actors
	rows
	settings
	unread
)

func (t topic) String() string {
	return [...]string{
		"Package", "Logic", "Variables", "Functions", "Components", "Class defaults", "Widgets", "Material graph", "Actors", "Rows", "Settings",
		"Data that cannot be read",
	}[t]
}

// report is what is written about one package.
type report struct {
	title    string // empty for a single package
	sections []*section
	byTitle  map[string]*section
	hidden   []string // what was left out, in a few words each
}

type section struct {
	topic topic
	title string
	lines []line
}

type line struct {
	op    diff.Op // empty for a detail, and in an outline
	depth int
	text  string
}

// section returns the section with a title, or else with the topic's name, and starts it if need be.
func (r *report) section(t topic, title string) *section {
	title = cmp.Or(title, t.String())
	if r.byTitle == nil {
		r.byTitle = map[string]*section{}
	}
	if r.byTitle[title] == nil {
		r.byTitle[title] = &section{topic: t, title: title}
		r.sections = append(r.sections, r.byTitle[title])
	}
	return r.byTitle[title]
}

func (s *section) add(op diff.Op, depth int, text string) {
	s.lines = append(s.lines, line{op, depth, text})
}

// entry adds a heading with its details, all on one line if that is short. It keeps at most limit details, unless that is zero.
func (s *section) entry(op diff.Op, heading string, details []string, limit int) {
	const lineWidth = 120
	if joined := heading + ": " + strings.Join(details[:min(len(details), lineWidth)], ", "); op != "" && len(details) > 0 && len(joined) <= lineWidth {
		s.add(op, 0, joined)
		return
	}
	s.add(op, 0, heading)
	if limit > 0 && len(details) > limit+1 {
		details = append(details[:limit:limit], "and "+textfmt.Count(len(details)-limit, "more line")+"; --all shows them")
	}
	for _, detail := range details {
		s.add("", 1, detail)
	}
}

func (r *report) matters() bool {
	return slices.ContainsFunc(r.sections, func(s *section) bool { return len(s.lines) > 0 })
}

func (r *report) isEmpty() bool { return !r.matters() && len(r.hidden) == 0 }

func (r *report) footer() string {
	switch {
	case len(r.hidden) == 0:
		return ""
	case r.matters():
		return "Not shown: " + strings.Join(r.hidden, "; ") + "."
	}
	return "No change that matters: " + strings.Join(r.hidden, "; ") + "."
}

func (o *Options) write(out *parallel.Buffer, r *report) {
	r.sections = slices.DeleteFunc(r.sections, func(s *section) bool { return len(s.lines) == 0 })
	slices.SortStableFunc(r.sections, func(a, b *section) int { return cmp.Compare(a.topic, b.topic) })
	if o.Markdown {
		writeMarkdown(out, r)
	} else {
		writeText(out, r, o.Colour)
	}
}

// put appends a line. The stream keeps a failure to write, and stops the run with it.
func put(out *parallel.Buffer, parts ...string) {
	for _, part := range parts {
		out.B = append(out.B, part...)
	}
	out.B = append(out.B, '\n')
	if out.Spill() != nil {
		out.B = out.B[:0]
	}
}

func writeText(out *parallel.Buffer, r *report, colour textfmt.Colour) {
	indent := ""
	if r.title != "" {
		put(out, colour.Bold(textfmt.Safe(r.title)))
		indent = "  "
		defer put(out)
	}
	for _, s := range r.sections {
		put(out, indent, colour.Bold(textfmt.Safe(s.title)))
		margin := indent + "  "
		for _, l := range s.lines {
			text := textfmt.Safe(l.text)
			switch l.op {
			case diff.Added:
				text = colour.Green("+ " + text)
			case diff.Removed:
				text = colour.Red("- " + text)
			case diff.Changed:
				text = colour.Yellow("~ " + text)
			}
			if l.op != "" {
				margin = indent + "    " // details lie further in than the text after a sign
				put(out, indent, "  ", text)
				continue
			}
			put(out, margin, strings.Repeat("  ", l.depth), text)
		}
	}
	if footer := r.footer(); footer != "" {
		put(out, indent, colour.Dim(textfmt.Safe(footer)))
	}
}

// writeMarkdown puts all text from files in code spans and fenced blocks, where nothing is markup, a link or a mention.
func writeMarkdown(out *parallel.Buffer, r *report) {
	if r.title != "" {
		put(out, "### ", codeSpan(r.title), "\n")
	}
	for _, s := range r.sections {
		title := s.title
		if title != s.topic.String() {
			title = codeSpan(title)
		}
		longest := 2
		for _, l := range s.lines {
			longest = max(longest, longestBackticks(l.text))
		}
		fence := strings.Repeat("`", longest+1)
		put(out, "#### ", title, "\n\n", fence, "diff")
		sign := " "
		for _, l := range s.lines {
			if l.depth == 0 { // details are coloured as their entry is
				sign = cmp.Or(map[diff.Op]string{diff.Added: "+", diff.Removed: "-", diff.Changed: "!"}[l.op], " ")
			}
			put(out, sign, " ", strings.Repeat("  ", l.depth), textfmt.Safe(l.text))
		}
		put(out, fence, "\n")
	}
	if footer := r.footer(); footer != "" {
		put(out, footer, "\n") // our own words and numbers
	}
}

func codeSpan(text string) string {
	ticks := strings.Repeat("`", longestBackticks(text)+1)
	return ticks + " " + textfmt.Safe(text) + " " + ticks
}

func longestBackticks(text string) (longest int) {
	run := 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
