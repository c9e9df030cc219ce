package rising

import (
	"slices"
	"testing"
)

func TestLongest(t *testing.T) {
	for _, c := range []struct{ places, want []int }{
		{nil, nil},
		{[]int{-1, -1}, nil},
		{[]int{3, 0, 1, 2}, []int{1, 2, 3}},
		{[]int{1, 2, -1, 3, 0}, []int{0, 1, 3}},
		{[]int{0, 1, 1, 2}, []int{0, 2, 3}},
	} {
		if got := Longest(c.places, func(n int) int { return n }); !slices.Equal(got, c.want) {
			t.Errorf("%v: got indices %v, want %v", c.places, got, c.want)
		}
	}
}
