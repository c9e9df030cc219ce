package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomArray(r *rand.Rand, n int, alphabet uint64) []uint64 {
	values := make([]uint64, n)
	for i := range values {
		values[i] = mix(0, r.Uint64N(alphabet))
	}
	return values
}

// edited returns a with about n scattered edits, and their number.
func edited(r *rand.Rand, a []uint64, n int, alphabet uint64) (b []uint64, edits int) {
	for _, value := range a {
		if r.IntN(len(a)) >= n {
			b = append(b, value)
			continue
		}
		edits++
		other := mix(0, r.Uint64N(alphabet))
		b = append(b, [][]uint64{nil, {other}, {other, value}}[r.IntN(3)]...)
	}
	return b, edits
}

func checkScript(t *testing.T, s script, a, b []uint64) {
	t.Helper()
	var got []uint64
	done := 0
	for _, h := range s {
		got = append(append(got, a[done:h.a0]...), b[h.b0:h.b1]...)
		done = h.a1
	}
	if !slices.Equal(append(got, a[done:]...), b) {
		t.Fatalf("the script does not turn %d old elements into the %d new ones", len(a), len(b))
	}
}

func editDistance(a, b []uint64) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

func checkShortest(t *testing.T, a, b []uint64) {
	t.Helper()
	s := align(a, b)
	checkScript(t, s, a, b)
	if want := editDistance(a, b); s.edits() != want {
		t.Fatalf("%d edits for %v and %v, but %d would do", s.edits(), a, b, want)
	}
}

func TestAlignIsShortest(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		alphabet := 1 + r.Uint64N(6)
		checkShortest(t, randomArray(r, r.IntN(14), alphabet), randomArray(r, r.IntN(14), alphabet))
	}
}

func TestAlignLongArrays(t *testing.T) {
	for _, alphabet := range []uint64{2, 300, 1 << 60} {
		for _, block := range []int{0, 3000} {
			t.Run(fmt.Sprint(alphabet, "/", block), func(t *testing.T) {
				r := rand.New(rand.NewPCG(alphabet, 3))
				a := randomArray(r, 100_000, alphabet)
				b, edits := edited(r, a, 2000, alphabet)
				b = slices.Insert(b, 40_000, randomArray(r, block, alphabet)...)
				s := align(a, b)
				checkScript(t, s, a, b)
				if made := edits + block; s.edits() > made+made/20 {
					t.Errorf("%d edits reported as %d", made, s.edits())
				}
			})
		}
	}
}

func FuzzAlign(f *testing.F) {
	f.Add([]byte("kitten"), []byte("sitting"))
	f.Fuzz(func(t *testing.T, x, y []byte) {
		widen := func(data []byte) (values []uint64) {
			for _, c := range data[:min(len(data), exactEdits)] {
				values = append(values, uint64(c))
			}
			return values
		}
		checkShortest(t, widen(x), widen(y))
	})
}

func BenchmarkAlign(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		for _, edits := range []int{20, n / 50, n} {
			r := rand.New(rand.NewPCG(4, 5))
			before := randomArray(r, n, 1<<60)
			after, _ := edited(r, before, edits, 1<<60)
			b.Run(fmt.Sprintf("elements=%d/edits=%d", n, edits), func(b *testing.B) {
				for b.Loop() {
					align(before, after)
				}
			})
		}
	}
}
