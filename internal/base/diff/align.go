package diff

import (
	"slices"

	"github.com/assetlens/assetlens/internal/base/rising"
)

// A search of depth d costs d squared, so arrays with more edits than
// exactEdits are cut at anchors and searched stepEdits at a time.
const (
	exactEdits = 512
	stepEdits  = 32
)

// hunk says that old[a0:a1] became new[b0:b1].
type hunk struct{ a0, a1, b0, b1 int }

// script lists the hunks between runs of equal elements, in order.
type script []hunk

func (s script) edits() int {
	n := 0
	for _, h := range s {
		n += max(h.a1-h.a0, h.b1-h.b0)
	}
	return n
}

func (s script) with(h hunk) script {
	if h.a0 == h.a1 && h.b0 == h.b1 {
		return s
	}
	if last := len(s) - 1; last >= 0 && s[last].a1 == h.a0 && s[last].b1 == h.b0 {
		s[last].a1, s[last].b1 = h.a1, h.b1
		return s
	}
	return append(s, h)
}

// align returns a short way to turn a into b by inserting, deleting and
// replacing elements: the shortest, if that has at most exactEdits steps.
func align(a, b []uint64) script {
	whole := hunk{0, len(a), 0, len(b)}
	// Edits in place are the likeliest story, so they win ties.
	best := inPlace(a, b)
	if best.edits() <= max(1, len(a)-len(b), len(b)-len(a)) {
		return best
	}
	consider := func(s script) {
		if s.edits() < best.edits() {
			best = s
		}
	}
	search := searcher{a: a, b: b}
	if s, rest := search.advance(nil, whole, exactEdits); rest.a0 == rest.a1 && rest.b0 == rest.b1 {
		consider(s)
		return best
	}
	// Single elements anchor arrays of distinct values, and longer windows
	// those, like index buffers, whose values repeat.
	for _, window := range []int{1, 24} {
		consider(search.between(anchors(a, b, window)))
	}
	return best
}

func inPlace(a, b []uint64) script {
	var s script
	common := min(len(a), len(b))
	for i := range common {
		if a[i] != b[i] {
			s = s.with(hunk{i, i + 1, i, i + 1})
		}
	}
	return s.with(hunk{common, len(a), common, len(b)})
}

// point is a position in both arrays.
type point struct{ a, b int }

// anchors returns the longest ascending chain of places where a window of
// elements occurs once in each array.
func anchors(a, b []uint64, window int) []point {
	every := uint64(min(1+len(a)>>14, 16))
	inA, inB := uniqueWindows(a, window, every), uniqueWindows(b, window, every)
	var shared []point
	for hash, i := range inA {
		if j, ok := inB[hash]; ok && i >= 0 && j >= 0 {
			shared = append(shared, point{i, j})
		}
	}
	slices.SortFunc(shared, func(p, q point) int { return p.a - q.a })
	return ascending(shared)
}

// uniqueWindows maps the hash of a window to its start, or to -1 if it repeats.
// It samples one in every by hash, which picks the same windows on both sides.
func uniqueWindows(values []uint64, window int, every uint64) map[uint64]int {
	const base = 0x9e3779b97f4a7c15
	starts := map[uint64]int{}
	hash, oldest := uint64(0), uint64(1)
	for i, value := range values {
		hash = hash*base + value
		if i < window {
			oldest *= base
		} else {
			hash -= values[i-window] * oldest
		}
		if i+1 < window || hash>>32%every != 0 {
			continue
		}
		if _, seen := starts[hash]; seen {
			starts[hash] = -1
		} else {
			starts[hash] = i + 1 - window
		}
	}
	return starts
}

// ascending returns the longest subsequence of points that rises in b.
func ascending(points []point) (chain []point) {
	for _, i := range rising.Longest(points, func(p point) int { return p.b }) {
		chain = append(chain, points[i])
	}
	return chain
}
