// Package parallel spreads work over goroutines and keeps its results in input
// order, with bounded memory, so that the number of threads never shows in output.
//
// Everywhere, jobs is the number of workers: 0 means GOMAXPROCS, which --jobs
// sets, and 1 runs the work inline. The input is ranged over on the caller's
// goroutine, no worker outlives the call, and a worker's panic is raised again
// in the caller.
package parallel

import (
	"fmt"
	"iter"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/profile"
)

// Jobs returns the number of workers that a jobs argument stands for.
func Jobs(jobs int) int {
	if jobs < 1 {
		return runtime.GOMAXPROCS(0)
	}
	return jobs
}

// Count yields 0 to n-1, for work that is named by an index.
func Count(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

// pool runs tasks, starting them in the order given.
type pool struct {
	tasks    chan func()
	spare    int // workers not started yet
	workers  sync.WaitGroup
	stopped  atomic.Bool
	panicked atomic.Pointer[string]
	broken   chan struct{} // closed by the first panic
}

func newPool(jobs, queue int) *pool {
	return &pool{tasks: make(chan func(), queue), spare: jobs, broken: make(chan struct{})}
}

func (p *pool) submit(task func()) {
	if p.spare > 0 {
		p.spare--
		p.workers.Go(p.work)
	}
	select {
	case p.tasks <- task:
	default:
		defer profile.Begin(profile.Wait).End()
		p.tasks <- task
	}
}

func (p *pool) work() {
	for task := range p.tasks {
		if !p.stopped.Load() {
			p.run(task)
		}
	}
}

func (p *pool) run(task func()) {
	defer func() {
		value := recover()
		if value != nil && p.panicked.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\n%s", value, debug.Stack()))) {
			p.stopped.Store(true)
			close(p.broken)
		}
	}()
	task()
}

// wait returns when every task has run, or been skipped after a stop.
func (p *pool) wait() {
	defer profile.Begin(profile.Wait).End()
	close(p.tasks)
	p.workers.Wait()
	if value := p.panicked.Load(); value != nil {
		panic(*value)
	}
}
