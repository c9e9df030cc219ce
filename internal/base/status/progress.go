package status

import "sync/atomic"

// Progress counts work done. A nil one is valid and counts nothing.
type Progress struct{ done, total atomic.Int64 }

// Add records n more units as done.
func (p *Progress) Add(n int64) {
	if p != nil {
		p.done.Add(n)
	}
}

// Grow adds n units to the total, for work that is found on the way.
func (p *Progress) Grow(n int64) {
	if p != nil {
		p.total.Add(n)
	}
}

// Count returns the units done and their total.
func (p *Progress) Count() (done, total int64) { return p.done.Load(), p.total.Load() }
