package check

import (
	"slices"

	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// fold is the headline that problems with one cause and one remedy share, such
// as the many scripts of an assembly that is missing. It has their number.
type fold struct{ before, noun, after string }

// leastFolded problems are shown as one.
const leastFolded = 3

// listed returns the problems as the text shows and counts them.
func (r *Report) listed(all bool) []*Problem {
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
		case p.fold == fold{} || len(members) < leastFolded:
			listed = append(listed, p)
		case p == members[0]:
			cause := p.fold.before + textfmt.Count(len(members), p.fold.noun) + p.fold.after
			listed = append(listed, &Problem{Severity: p.Severity, Cause: cause, Effect: p.Effect, Remedy: p.Remedy, members: members})
		}
	}
	if len(converted) == 0 {
		return listed
	}
	// Older content differs in most classes, and none of that needs a decision.
	converted = slices.Compact(slices.Sorted(slices.Values(converted)))
	return append(listed, &Problem{
		Severity: Copes, Cause: "The engine's own classes differ, and the player converts them as it loads",
		Effect: "This concerns " + listOf(converted, len(converted)) + ". --all shows the details.",
	})
}
