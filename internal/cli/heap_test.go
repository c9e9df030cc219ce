package cli

import "testing"

func TestOnlySmallHeapsAreCollectedLess(t *testing.T) {
	for live, want := range map[uint64]int{0: 800, 1 << 20: 800, 8 << 20: 300, 16 << 20: 100, 8 << 30: 100} {
		if got := growthPercent(live); got != want {
			t.Errorf("%d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
