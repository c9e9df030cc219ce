package diff

// The text leaves out changes that only follow from another, and counts them under
// that one. JSON and --all have everything.

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/pkg/assets"
)

func (o Options) folds() bool { return !o.JSON && !o.All }

// renames is what an input has to do with bundles that were renamed.
type renames struct {
	dependencies both[[]string] // its m_Dependencies, from the first pass
	follows      bool           // those differ only by renames
	followers    []string       // the inputs of which that is true, and that depend on this one
}

// declaredDependencies returns the names, in lower case, of the bundles or serialized files that an input needs.
func declaredDependencies(opened *scan.Opened) (names []string) {
	for _, file := range opened.Files {
		for o := range file.Objects() {
			if o.Class != classid.AssetBundle {
				continue
			}
			for dependency := range o.Field("m_Dependencies").All() {
				name, _ := dependency.Text() // the second pass reports what cannot be read
				names = append(names, strings.ToLower(name))
			}
		}
	}
	return names
}

// rename is a bundle's old and new path, or the old and new name of a file in it.
type rename struct {
	both[string]
	input *inputPair
}

// apply returns the new form of a name that is the end of the old path.
func (r rename) apply(name string) (string, bool) {
	prefix, fits := strings.CutSuffix(r.old, name)
	return strings.TrimPrefix(r.new, prefix), fits
}

func renamesByBase(pairs []*inputPair) map[string][]rename {
	byBase := map[string][]rename{}
	add := func(p *inputPair, before, after string) {
		if r := (rename{both[string]{strings.ToLower(before), strings.ToLower(after)}, p}); r.old != r.new {
			byBase[path.Base(r.old)] = append(byBase[path.Base(r.old)], r)
		}
	}
	for _, p := range pairs {
		if p.old == nil || p.new == nil {
			continue
		}
		add(p, p.old.Rel, p.new.Rel)
		for _, l := range p.fileLinks {
			if l.index.old >= 0 && l.index.new >= 0 {
				add(p, locate.Key(l.location), l.newKey)
			}
		}
	}
	return byBase
}

// traceRenames finds the inputs whose dependencies are the same bundles under new names.
func traceRenames(pairs []*inputPair) {
	byBase := renamesByBase(pairs)
	for _, p := range pairs {
		var causes []*inputPair
		names, now := slices.Clone(p.dependencies.old), slices.Sorted(slices.Values(p.dependencies.new))
		for i, name := range names {
			for _, r := range byBase[path.Base(name)] {
				renamed, fits := r.apply(name)
				if _, isNeeded := slices.BinarySearch(now, renamed); fits && isNeeded {
					names[i], causes = renamed, append(causes, r.input)
					break
				}
			}
		}
		slices.Sort(names)
		p.follows = len(causes) > 0 && slices.Equal(names, now)
		for i := 0; i < len(causes) && p.follows; i++ {
			causes[i].followers = append(causes[i].followers, p.rel())
		}
	}
}

func (c *comparison) remarkOnFollowers() {
	if followers := slices.Compact(c.followers); len(followers) > 0 {
		c.writeRemark("its new name is in m_Dependencies of " + someOf(followers, "bundle") + "; --all shows that")
	}
}

// someOf returns such as "a", or "3 bundles, such as a".
func someOf(names []string, noun string) string {
	if len(names) == 1 {
		return names[0]
	}
	return textfmt.Count(len(names), noun) + ", such as " + names[0]
}

// fields gives the changes of an object, and reports whether it has any.
func (c *objectComparer) fields(o both[*assets.Object], subject diff.Subject, values both[diff.Value]) (out output, differ bool) {
	if !c.folds || o.new.Class != classid.AssetBundle {
		return c.printer.fields(subject, values.old, values.new)
	}
	var shifted, renamed int
	out, differ = c.printer.changes(subject, withoutConsequences(diff.Compare(values.old, values.new), c.followsRename, &shifted, &renamed))
	if shifted > 0 {
		style := c.printer.Style
		style.Indent += 2
		out.text = style.AppendRemark(out.text, "so the preloadIndex of "+textfmt.Count(shifted, "asset")+" moved")
	}
	return out, cmp.Or(differ, renamed > 0)
}

// withoutConsequences filters the changes of an AssetBundle object, and counts what it leaves out.
func withoutConsequences(changes iter.Seq[diff.Change], followsRename bool, shifted, renamed *int) iter.Seq[diff.Change] {
	return func(yield func(diff.Change) bool) {
		preloadsChanged := false
		for change := range changes {
			preloadsChanged = preloadsChanged || strings.HasPrefix(change.Field, "m_PreloadTable[")
			switch {
			case followsRename && strings.HasPrefix(change.Field, "m_Dependencies["):
				*renamed++
			case preloadsChanged && strings.HasSuffix(change.Field, ".preloadIndex"):
				*shifted++
			case !yield(change):
				return
			}
		}
	}
}
