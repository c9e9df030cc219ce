package diff

import "slices"

// searcher finds shortest edit scripts in the manner of Ukkonen: for each
// number of edits, how far along each diagonal they can reach.
type searcher struct {
	a, b []uint64
	// reach[d*d+d+k] is how many old elements d edits consume while consuming
	// k more new ones, or unreachable.
	reach []int
}

const unreachable = -1

// between aligns the stretches between anchors.
func (s *searcher) between(anchors []point) script {
	var edits script
	var from point
	for _, to := range append(anchors, point{len(s.a), len(s.b)}) {
		rest := hunk{from.a, to.a, from.b, to.b}
		for rest.a0 < rest.a1 && rest.b0 < rest.b1 && s.a[rest.a1-1] == s.b[rest.b1-1] {
			rest.a1, rest.b1 = rest.a1-1, rest.b1-1
		}
		for rest.a0 < rest.a1 && rest.b0 < rest.b1 {
			edits, rest = s.advance(edits, rest, stepEdits)
		}
		edits, from = edits.with(rest), to
	}
	return edits
}

// advance appends the best use of at most depth edits at the start of h, and
// returns what is left of h.
func (s *searcher) advance(edits script, h hunk, depth int) (script, hunk) {
	a, b := s.a[h.a0:h.a1], s.b[h.b0:h.b1]
	d, k := s.explore(a, b, depth)
	end := s.at(d, k)
	rest := hunk{h.a0 + end, h.a1, h.b0 + end + k, h.b1}

	steps := make([]hunk, 0, d)
	for ; d > 0; d-- {
		i, from := s.step(d, k, len(a), len(b))
		start := s.at(d-1, from)
		steps = append(steps, hunk{h.a0 + start, h.a0 + i, h.b0 + start + from, h.b0 + i + k})
		k = from
	}
	for _, step := range slices.Backward(steps) {
		edits = edits.with(step)
	}
	return edits, rest
}

// explore fills reach until both arrays are consumed or depth is spent, and
// returns the edits and diagonal of the path that got furthest.
func (s *searcher) explore(a, b []uint64, depth int) (d, best int) {
	s.reach = s.reach[:0]
	for ; ; d++ {
		furthest := -1
		for k := -d; k <= d; k++ {
			i := 0
			if d > 0 {
				i, _ = s.step(d, k, len(a), len(b))
			}
			for i != unreachable && i < len(a) && i+k < len(b) && a[i] == b[i+k] {
				i++
			}
			s.reach = append(s.reach, i)
			if i != unreachable && 2*i+k > furthest {
				furthest, best = 2*i+k, k
			}
		}
		if furthest == len(a)+len(b) || d == depth {
			return d, best
		}
	}
}

// step returns where the best d-th edit lands on diagonal k, and the diagonal
// that it comes from.
func (s *searcher) step(d, k, n, m int) (landing, from int) {
	landing = unreachable
	// Replace, delete, insert.
	for _, move := range [...]struct{ from, consumes int }{{k, 1}, {k + 1, 1}, {k - 1, 0}} {
		start := s.at(d-1, move.from)
		if i := start + move.consumes; start != unreachable && i > landing && i <= n && i+k <= m {
			landing, from = i, move.from
		}
	}
	return landing, from
}

func (s *searcher) at(d, k int) int {
	if k < -d || k > d {
		return unreachable
	}
	return s.reach[d*d+d+k]
}
