package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// maxTypes is how many types the summary lists by their growth.
const maxTypes = 8

type counts struct{ changed, added, removed, renumbered int }

// totals are what the summary is made from.
type totals struct {
	Result
	inputs, objects   counts
	growth            map[string]int64 // by type
	disk              both[int64]
	storedDifferently bool
	download          *download
}

func (c *counts) count(f finding) {
	switch {
	case f.renumbered:
		c.renumbered++
	case f.op == diff.Changed:
		c.changed++
	case f.op == diff.Added:
		c.added++
	case f.op == diff.Removed:
		c.removed++
	}
}

// itemised returns how many get a line of their own in the summary.
func (c counts) itemised() int { return c.changed + c.added + c.removed }

func (t *totals) count(f finding) {
	t.objects.count(f)
	if f.op != "" {
		t.Differs = true
		t.grow(f.typeName, f.growth)
	}
	if f.withoutTree {
		t.WithoutTrees++
	}
	if f.withoutStream {
		t.WithoutStreams++
	}
}

func (t *totals) grow(typeName string, bytes int64) {
	if t.growth == nil {
		t.growth = map[string]int64{}
	}
	t.growth[typeName] += bytes
	if t.growth[typeName] == 0 {
		delete(t.growth, typeName)
	}
}

func (t *totals) add(other totals) {
	t.Differs = t.Differs || other.Differs
	t.storedDifferently = t.storedDifferently || other.storedDifferently
	t.WithoutTrees += other.WithoutTrees
	t.WithoutStreams += other.WithoutStreams
	t.inputs.add(other.inputs)
	t.objects.add(other.objects)
	for typeName, bytes := range other.growth {
		t.grow(typeName, bytes)
	}
}

func (c *counts) add(other counts) {
	*c = counts{c.changed + other.changed, c.added + other.added, c.removed + other.removed, c.renumbered + other.renumbered}
}

func (c counts) String() string {
	var parts []string
	for i, n := range []int{c.changed, c.added, c.removed, c.renumbered} {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, [...]string{" changed", " added", " removed", " changed in ID only"}[i]))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "none changed")
}

func (t *totals) appendSummary(dst []byte, options Options, clean bool) []byte {
	switch {
	case options.JSON:
		return dst
	case !t.Differs && !clean:
		return append(dst, "No differences in what could be read.\n"...)
	case !t.Differs && t.storedDifferently:
		return append(dst, "\nThe content is the same; only how it is stored differs.\n"...)
	case !t.Differs:
		return append(dst, "No differences.\n"...)
	}
	dst = fmt.Appendf(dst, "\nFiles:    %s\nObjects:  %s\n", t.inputs, t.objects)
	dst = fmt.Appendf(dst, "On disk:  %s\n", cmp.Or(diff.SizeNote(t.disk.old, t.disk.new), textfmt.Size(t.disk.new)+", as before"))
	types := slices.SortedFunc(maps.Keys(t.growth), func(a, b string) int {
		return cmp.Or(cmp.Compare(max(t.growth[b], -t.growth[b]), max(t.growth[a], -t.growth[a])), strings.Compare(a, b))
	})
	if !options.All {
		types = types[:min(len(types), maxTypes)]
	}
	lead := "By type: "
	for _, typeName := range types {
		dst = fmt.Appendf(dst, "%s %-11s %s\n", lead, diff.Growth(t.growth[typeName]), textfmt.Safe(typeName))
		lead = strings.Repeat(" ", len(lead))
	}
	if t.download != nil {
		dst = t.download.appendSummary(dst, options.All)
	}
	return dst
}
