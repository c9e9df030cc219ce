// Package rising finds which items kept their order, so that one item that moved
// is not reported as all the others moving.
package rising

import "sort"

// Longest returns the indices, in order, of a longest strictly rising subsequence
// of the items' places. Items whose place is negative are left out.
func Longest[T any](items []T, place func(T) int) []int {
	var ends []int // for each length, the chain that ends lowest
	previous := make([]int, len(items))
	for i, item := range items {
		at := place(item)
		if at < 0 {
			continue
		}
		n := sort.Search(len(ends), func(k int) bool { return place(items[ends[k]]) >= at })
		if n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	for n := len(ends) - 1; n > 0; n-- {
		ends[n-1] = previous[ends[n]]
	}
	return ends
}
