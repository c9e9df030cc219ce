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

// Join pairs old item i with new item j.
func (p Pairing) Join(i, j int) { p.New[i], p.Old[j] = j, i }

// PairBy pairs those items still single that have equal keys, in order where a
// key repeats. An item for which key returns false sits the round out.
func PairBy[T any, K comparable](p Pairing, olds, news []T, key func(T) (K, bool)) {
	if !slices.Contains(p.Old, -1) {
		return
	}
	// The sides take turns, so few items wait as long as the lists are in about the same order.
	before, after := newSingles(olds, p.New, key), newSingles(news, p.Old, key)
	for !before.spent() && !after.spent() && (!before.done() || !after.done()) {
		if i, j := before.step(after); j >= 0 {
			p.Join(i, j)
		}
		if j, i := after.step(before); i >= 0 {
			p.Join(i, j)
		}
	}
}

// singles goes through the items of one side that have no partner.
type singles[T any, K comparable] struct {
	items    []T
	partners []int
	key      func(T) (K, bool)
	next     int
	waiting  map[K]queue
	behind   []int32 // by item, the next in its queue
}

// queue is the items of one key that the other side has not matched yet.
type queue struct{ first, last int32 }

func newSingles[T any, K comparable](items []T, partners []int, key func(T) (K, bool)) *singles[T, K] {
	return &singles[T, K]{items: items, partners: partners, key: key, waiting: map[K]queue{}}
}

func (s *singles[T, K]) done() bool { return s.next == len(s.items) }

func (s *singles[T, K]) spent() bool { return s.done() && len(s.waiting) == 0 }

// step takes the next item that has a key, and returns it with its partner, or -1 if it must wait.
func (s *singles[T, K]) step(other *singles[T, K]) (item, partner int) {
	for !s.done() && !other.spent() {
		item = s.next
		s.next++
		if s.partners[item] >= 0 {
			continue
		}
		k, ok := s.key(s.items[item])
		if !ok {
			continue
		}
		if partner = other.take(k); partner < 0 && !other.done() {
			s.wait(k, int32(item))
		}
		return item, partner
	}
	return -1, -1
}

func (s *singles[T, K]) wait(k K, item int32) {
	q, found := s.waiting[k]
	if !found {
		s.waiting[k] = queue{item, item}
		return
	}
	if s.behind == nil {
		s.behind = make([]int32, len(s.items))
	}
	s.behind[q.last], s.waiting[k] = item, queue{q.first, item}
}

// take returns the first item that waits with a key, or -1.
func (s *singles[T, K]) take(k K) int {
	q, found := s.waiting[k]
	switch {
	case !found:
		return -1
	case q.first == q.last:
		delete(s.waiting, k)
	default:
		s.waiting[k] = queue{s.behind[q.first], q.last}
	}
	return int(q.first)
}
