package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/tally"
)

// fold is the headline that problems with one cause and one remedy share, such
// as the many scripts of an assembly that is missing. It has their number.
type fold struct{ before, noun, after string }

// fewestFolded problems are shown as one.
const fewestFolded = 3

// Shown returns the problems to print: with all, the harmless ones too.
func (r *Report) Shown(all bool) []*Problem {
	for i, p := range r.Problems {
		if p.Severity == Harmless && !all {
			return r.Problems[:i]
		}
	}
	return r.Problems
}

// Tell gives a reporter the outcome: what was not read, and whether there is a
// problem that is at least as bad as failOn.
func (r *Report) Tell(reporter status.Reporter, failOn Severity) {
	if len(r.Problems) > 0 && r.Problems[0].Severity <= failOn {
		reporter.Found()
	}
	troubles := tally.New(reporter)
	for _, err := range r.Unread {
		troubles.Damaged(r.Root, err)
	}
	_ = troubles.Finish(nil) // it fails only for an input that was unreadable
}

// Listed returns the problems as the text shows and counts them. Unless all is set,
// those that differ only in what is missing are folded into one.
func (r *Report) Listed(all bool) []*Problem {
	shown := r.Shown(all)
	if all {
		return shown
	}
	alike := map[fold][]*Problem{}
	for _, p := range shown {
		alike[p.fold] = append(alike[p.fold], p)
	}
	var listed []*Problem
	var converted []string
	for _, p := range shown {
		switch members := alike[p.fold]; {
		case p.Severity == Copes && p.Class != monoBehaviour:
			converted = append(converted, p.String())
		case p.fold == fold{} || len(members) < fewestFolded:
			listed = append(listed, p)
		case p == members[0]:
			cause := p.fold.before + textfmt.Count(len(members), p.fold.noun) + p.fold.after
			listed = append(listed, &Problem{Severity: p.Severity, Cause: cause, Effect: p.Effect, Remedy: p.Remedy, Members: members})
		}
	}
	if len(converted) == 0 {
		return listed
	}
	// Older content differs in most classes, and none of that needs a decision.
	converted = slices.Compact(slices.Sorted(slices.Values(converted)))
	return append(listed, &Problem{
		Severity: Copes, Cause: "The engine's own classes differ, and the player converts them as it loads",
		Effect: "This concerns " + ListOf(converted, len(converted)) + ". --all shows the details.",
	})
}

// Summary returns the verdict and how much was checked, in one line.
func (r *Report) Summary(all bool) string {
	var counts [Harmless + 1]int
	listed := r.Listed(all)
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
	} else if len(r.Unread) > 0 || !r.Alone && r.Layouts[NotCompared] > 0 && r.Layouts[ByField]+r.Layouts[ByHash] == 0 {
		line = "No verdict."
	}
	line += " " + r.coverage()
	if len(r.Unread) > 0 {
		line += " Some of the content could not be read."
	}
	if notes := len(r.Problems) - len(r.Shown(all)); notes > 0 {
		line += " --all adds " + textfmt.Count(notes, "note") + "."
	}
	return line
}

func (r *Report) coverage() string {
	objects := textfmt.Count(r.Objects, "object") + " in " + textfmt.Count(r.Files, "file")
	if r.Alone {
		return "Checked " + objects + r.caveats() + "; name the player too, to compare layouts with it."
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
	return line + r.caveats() + "."
}

func (r *Report) caveats() string {
	if len(r.Caveats) == 0 {
		return ""
	}
	return " (" + strings.Join(r.Caveats, "; ") + ")"
}
