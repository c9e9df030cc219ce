package diff

import "iter"

// similarCells bounds the table that pairs a hunk's elements by likeness.
const similarCells = 1 << 14

// pairs yields the old and new index of each element of the hunk, with -1 for
// the missing side. When a struct is inserted beside one that was edited, the
// edited one is told by the fields that it kept.
func (h hunk) pairs(a, b Value) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		n, m := h.a1-h.a0, h.b1-h.b0
		likeness := h.likeness(a, b)
		score := func(i, j int) int { return likeness[i*(m+1)+j] }
		for i, j := 0, 0; i < n || j < m; {
			before, after := h.a0+i, h.b0+j
			switch {
			case j == m || likeness != nil && n-i > m-j && score(i, j) == score(i+1, j):
				i, after = i+1, -1
			case i == n || likeness != nil && n-i < m-j && score(i, j) == score(i, j+1):
				j, before = j+1, -1
			default:
				i, j = i+1, j+1
			}
			if !yield(before, after) {
				return
			}
		}
	}
}

// likeness returns, for each pair of suffixes of the hunk, how many fields the
// best pairing keeps. It is nil when pairing in order will have to do.
func (h hunk) likeness(a, b Value) []int {
	n, m := h.a1-h.a0, h.b1-h.b0
	if n == m || n == 0 || m == 0 || n > similarCells/m || a.at(h.a0).kind != structure {
		return nil
	}
	olds, news := fieldHashes(a, h.a0, h.a1), fieldHashes(b, h.b0, h.b1)
	table := make([]int, (n+1)*(m+1))
	for i := n - 1; i >= 0; i-- {
		for j := m - 1; j >= 0; j-- {
			cell := i*(m+1) + j
			// Earlier pairs win ties, which keeps unlike elements in order.
			table[cell] = table[cell+m+2] + similarCells*kept(olds[i], news[j]) + max(n-i, m-j)
			if n-i > m-j {
				table[cell] = max(table[cell], table[cell+m+1])
			} else if n-i < m-j {
				table[cell] = max(table[cell], table[cell+1])
			}
		}
	}
	return table
}

func fieldHashes(array Value, from, to int) [][]uint64 {
	hashes := make([][]uint64, to-from)
	for i := range hashes {
		for _, field := range array.at(from + i).members {
			hashes[i] = append(hashes[i], field.Value.Hash())
		}
	}
	return hashes
}

func kept(a, b []uint64) int {
	n := 0
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			n++
		}
	}
	return n
}
