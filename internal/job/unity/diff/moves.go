package diff

import (
	"cmp"
	"slices"
	"sort"
)

// gone is the new ID of an object that has none. No object has the ID zero.
const gone = 0

// moves gives the new ID of each old one that does not carry over. One insertion
// in a scene shifts all later IDs alike, so they are kept as ascending runs.
type moves []move

// move says that the IDs from first to last became those from to on, or that they are gone.
type move struct{ first, last, to int64 }

// with adds an ID. Call [moves.sorted] after the last.
func (m moves) with(from, to int64) moves {
	if n := len(m) - 1; n >= 0 && from > m[n].last && from-1 == m[n].last && m[n].apply(from) == to {
		m[n].last = from
		return m
	}
	return append(m, move{from, from, to})
}

func (m moves) sorted() moves {
	slices.SortStableFunc(m, func(a, b move) int { return cmp.Compare(a.first, b.first) })
	return m
}

func (m move) apply(id int64) int64 {
	if m.to == gone {
		return gone
	}
	return m.to + (id - m.first)
}

// find returns the ID itself if it did not move.
func (m moves) find(id int64) (to int64, moved bool) {
	i := sort.Search(len(m), func(i int) bool { return m[i].first > id }) - 1
	if i < 0 || id > m[i].last {
		return id, false
	}
	return m[i].apply(id), true
}
