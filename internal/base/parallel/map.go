package parallel

import (
	"iter"
	"sync"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/profile"
)

// Map yields work's result for each item, in input order. At most 2*jobs results
// exist at once. An error does not end the sequence; breaking out of the loop does.
func Map[In, Out any](jobs int, items iter.Seq[In], work func(In) (Out, error)) iter.Seq2[Out, error] {
	return func(yield func(Out, error) bool) {
		if jobs := Jobs(jobs); jobs > 1 {
			mapOnPool(jobs, items, work, yield)
			return
		}
		for item := range items {
			if !yield(work(item)) {
				return
			}
		}
	}
}

type result[T any] struct {
	value T
	err   error
	ready chan struct{}
}

func mapOnPool[In, Out any](jobs int, items iter.Seq[In], work func(In) (Out, error), yield func(Out, error) bool) {
	window := make(chan *result[Out], 2*jobs)
	p := newPool(jobs, cap(window))
	defer p.wait()
	defer p.stopped.Store(true)
	yieldOldest := func() bool {
		r := <-window
		return p.await(r.ready) && yield(r.value, r.err)
	}
	for item := range items {
		r := &result[Out]{ready: make(chan struct{})}
		window <- r
		p.submit(func() {
			r.value, r.err = work(item)
			close(r.ready)
		})
		if len(window) == cap(window) && !yieldOldest() {
			return
		}
	}
	for len(window) > 0 {
		if !yieldOldest() {
			return
		}
	}
}

// await reports false if a panic means that ready may never be closed.
func (p *pool) await(ready chan struct{}) bool {
	select {
	case <-ready:
		return true
	default:
	}
	defer profile.Begin(profile.Wait).End()
	select {
	case <-ready:
		return true
	case <-p.broken:
		return false
	}
}

// Each calls work for each item, and returns the first error in input order.
// After an error, later items may be skipped. Unlike with [Map], a slow item
// holds up no other.
func Each[In any](jobs int, items iter.Seq[In], work func(In) error) error {
	jobs = Jobs(jobs)
	if jobs > 1 {
		var first firstError
		eachOnPool(jobs, items, work, &first)
		return first.err
	}
	for item := range items {
		if err := work(item); err != nil {
			return err
		}
	}
	return nil
}

func eachOnPool[In any](jobs int, items iter.Seq[In], work func(In) error, first *firstError) {
	p := newPool(jobs, jobs)
	defer p.wait()
	var count int64
	for item := range items {
		if first.position.Load() != 0 || p.stopped.Load() {
			return
		}
		count++
		position := count
		p.submit(func() {
			if first.precedes(position) {
				return
			}
			if err := work(item); err != nil {
				first.offer(position, err)
			}
		})
	}
}

// firstError keeps the error of the earliest item, whichever failed soonest.
type firstError struct {
	mu       sync.Mutex
	position atomic.Int64 // from 1; 0 while nothing has failed
	err      error
}

func (f *firstError) precedes(position int64) bool {
	failed := f.position.Load()
	return failed != 0 && failed < position
}

func (f *firstError) offer(position int64, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.precedes(position) {
		f.position.Store(position)
		f.err = err
	}
}
