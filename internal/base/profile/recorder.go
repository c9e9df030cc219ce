package profile

import (
	"bytes"
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"
)

// Recorder collects the spans of all goroutines between [Start] and [Recorder.Stop].
type Recorder struct {
	now   func() time.Duration
	trace bool

	mu         sync.Mutex
	innermost  map[goroutine]*frame
	rows       [Wait + 1]Row
	overhead   time.Duration
	events     []event
	lanes      []bool // which rows of the trace hold an open span
	unbalanced error
}

// goroutine is the start of a stack dump's first line, which holds its number.
type goroutine [32]byte

type frame struct {
	recorder  *Recorder
	outer     *frame
	goroutine goroutine
	phase     Phase
	lane      int
	entered   time.Duration // before Begin's own work
	started   time.Duration // after it
	inner     time.Duration // spent in nested spans, their timers included
}

// Row is the time charged to one phase, summed over goroutines.
type Row struct {
	Phase Phase
	Time  time.Duration
	Calls int
}

// Report is what a [Recorder] saw.
type Report struct {
	Rows     []Row         // the phases that ran, longest first
	Total    time.Duration // of the rows; above Wall when threads work at once
	Wall     time.Duration
	Overhead time.Duration // the timer's own cost, which no row includes
	events   []event
}

// Start begins recording. With trace, each span is kept for [Report.WriteTrace].
func Start(trace bool) *Recorder {
	epoch := time.Now()
	return startWith(func() time.Duration { return time.Since(epoch) }, trace)
}

func startWith(clock func() time.Duration, trace bool) *Recorder {
	r := &Recorder{now: clock, trace: trace, innermost: map[goroutine]*frame{}}
	active.Store(r)
	return r
}

// Stop ends recording. It fails if spans were not ended once each and in order,
// because the figures would then be wrong.
func (r *Recorder) Stop() (*Report, error) {
	active.CompareAndSwap(r, nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unbalanced != nil {
		return nil, r.unbalanced
	}
	for _, f := range r.innermost {
		return nil, fmt.Errorf("profile: a span of %s began and never ended", f.phase)
	}
	report := &Report{Wall: r.now(), Overhead: r.overhead, events: r.events}
	for _, row := range r.rows[:Wait] {
		if row.Calls > 0 {
			report.Rows = append(report.Rows, row)
			report.Total += row.Time
		}
	}
	slices.SortStableFunc(report.Rows, func(a, b Row) int { return cmp.Compare(b.Time, a.Time) })
	return report, nil
}

func begin(p Phase) *frame {
	r := active.Load()
	if r == nil {
		return nil
	}
	entered := r.now()
	f := &frame{recorder: r, phase: p, entered: entered, goroutine: currentGoroutine()}
	r.mu.Lock()
	defer r.mu.Unlock()
	f.outer = r.innermost[f.goroutine]
	if f.outer != nil {
		f.lane = f.outer.lane
	} else {
		f.lane = r.takeLane()
	}
	r.innermost[f.goroutine] = f
	f.started = r.now()
	return f
}

func (f *frame) end() {
	r := f.recorder
	stopped := r.now()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.innermost[f.goroutine] != f {
		r.unbalanced = fmt.Errorf("profile: a span of %s ended twice, or before one inside it", f.phase)
		return
	}
	row := &r.rows[f.phase]
	*row = Row{f.phase, row.Time + stopped - f.started - f.inner, row.Calls + 1}
	if r.trace && len(r.events) < maxEvents {
		r.events = append(r.events, event{f.phase, f.lane, f.started, stopped - f.started})
	}
	left := r.now()
	r.overhead += f.started - f.entered + left - stopped
	if f.outer == nil {
		delete(r.innermost, f.goroutine)
		r.lanes[f.lane] = false
		return
	}
	f.outer.inner += left - f.entered
	r.innermost[f.goroutine] = f.outer
}

// takeLane reuses lanes, so that a trace has a row for each busy thread rather
// than for each of thousands of short goroutines.
func (r *Recorder) takeLane() int {
	lane := slices.Index(r.lanes, false)
	if lane < 0 {
		lane, r.lanes = len(r.lanes), append(r.lanes, false)
	}
	r.lanes[lane] = true
	return lane
}

// currentGoroutine is slow, but spares every parser from passing a context down.
func currentGoroutine() goroutine {
	var line goroutine
	runtime.Stack(line[:], false)
	const prefix = len("goroutine ")
	if digits := bytes.IndexByte(line[prefix:], ' '); digits >= 0 {
		clear(line[prefix+digits:])
	}
	return line
}
