package diff

import "slices"

// Pairing matches the items of an old list with those of a new one, by one key
// after another from the most telling to the least.
type Pairing struct {
	Old []int // for each new item, the index of its old partner, or -1
	New []int // for each old item, the index of its new partner, or -1
}

// NewPairing returns a Pairing in which nothing is paired.
func NewPairing(olds, news int) Pairing {
	return Pairing{Old: slices.Repeat([]int{-1}, news), New: slices.Repeat([]int{-1}, olds)}
}

// PairBy pairs those items still single that have equal keys, in order where a
// key repeats. An item for which key returns false sits the round out.
func PairBy[T any, K comparable](p Pairing, olds, news []T, key func(T) (K, bool)) {
	if !slices.Contains(p.Old, -1) {
		return
	}
	waiting := map[K][]int{}
	for i, item := range olds {
		if p.New[i] >= 0 {
			continue
		}
		if k, ok := key(item); ok {
			waiting[k] = append(waiting[k], i)
		}
	}
	for j := 0; j < len(news) && len(waiting) > 0; j++ {
		if p.Old[j] >= 0 {
			continue
		}
		if k, ok := key(news[j]); ok && len(waiting[k]) > 0 {
			p.Join(waiting[k][0], j)
			waiting[k] = waiting[k][1:]
		}
	}
}

// Join pairs old item i with new item j.
func (p Pairing) Join(i, j int) { p.New[i], p.Old[j] = j, i }
