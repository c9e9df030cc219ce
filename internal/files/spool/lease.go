package spool

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// sharedBudget is what all caches of decompressed data may hold together,
// apart from the few that were used last.
const sharedBudget = 32 << 20

// The budget belongs to the process, as memory does: an archive or a folder
// can have thousands of bundles open, each of which was read once.
var leases struct {
	sync.Mutex
	live  []*Lease
	total int64
	clock atomic.Int64
}

// Lease is one cache's share of the memory for decompressed data.
type Lease struct {
	// Evict empties the cache and reports true, or reports false if the cache
	// is busy. It must not wait for long, nor use any lease.
	Evict func() bool

	used atomic.Int64
	cost int64 // guarded by leases; zero when not live
}

// Touch marks the cache as in use.
func (l *Lease) Touch() {
	if now := leases.clock.Load(); l.used.Load() != now {
		l.used.Store(now)
	}
}

// Hold records that the cache now holds cost bytes, and evicts idle ones if
// the budget is spent.
func (l *Lease) Hold(cost int64) {
	l.used.Store(leases.clock.Add(1))
	leases.Lock()
	defer leases.Unlock()
	if l.cost == 0 {
		leases.live = append(leases.live, l)
	}
	cost = max(cost, 1)
	leases.total += cost - l.cost
	l.cost = cost
	if leases.total > sharedBudget {
		evictIdle()
	}
}

// End records that the cache holds nothing.
func (l *Lease) End() {
	leases.Lock()
	defer leases.Unlock()
	l.remove()
}

func (l *Lease) remove() {
	leases.live = slices.DeleteFunc(leases.live, func(other *Lease) bool { return other == l })
	leases.total -= l.cost
	l.cost = 0
}

func evictIdle() {
	// Each thread may be reading one stream, and have two more decoded ahead or around it.
	idle := len(leases.live) - max(4, 3*runtime.GOMAXPROCS(0))
	if idle <= 0 {
		return
	}
	type aged struct {
		lease *Lease
		used  int64
	}
	order := make([]aged, len(leases.live))
	for i, l := range leases.live {
		order[i] = aged{l, l.used.Load()}
	}
	slices.SortFunc(order, func(a, b aged) int { return cmp.Compare(a.used, b.used) })
	for _, old := range order[:idle] {
		// Going well below the budget keeps this sort rare.
		if leases.total > sharedBudget*3/4 && old.lease.Evict() {
			old.lease.remove()
		}
	}
}
