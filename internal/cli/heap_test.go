package cli

import "testing"

func TestHeapGrowth(t *testing.T) {
	const mb = 1 << 20
	for _, c := range []struct {
		live, scanned uint64
		want          int
	}{
		{0, 0, 800}, {mb, mb, 800}, {8 * mb, 0, 300}, {16 * mb, 0, 100},
		{16 * mb, 16 * mb, 300}, {64 * mb, 70 * mb, 109},
		{64 * mb, mb, 25}, {64 * mb, 32 * mb, 100}, {256 * mb, 128 * mb, 50}, {8192 * mb, mb, 10},
	} {
		if got := growthPercent(c.live, c.scanned); got != c.want {
			t.Errorf("%d bytes, %d with pointers, may grow by %d%%, want %d%%", c.live, c.scanned, got, c.want)
		}
	}
}
