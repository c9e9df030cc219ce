package profile

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// fakeClock moves when told to, and by tick at every reading.
type fakeClock struct {
	time atomic.Int64
	tick int64
}

func (c *fakeClock) now() time.Duration { return time.Duration(c.time.Add(c.tick)) }

func (c *fakeClock) spend(p Phase, d int64, inside ...func()) {
	defer Begin(p).End()
	c.time.Add(d)
	for _, f := range inside {
		f()
	}
}

func stop(t *testing.T, r *Recorder) *Report {
	t.Helper()
	report, err := r.Stop()
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestNestedSpansCountOnce(t *testing.T) {
	var c fakeClock
	r := startWith(c.now, false)
	decompress := func() { c.spend(Decompress, 30) }
	c.spend(Open, 10, decompress, decompress, func() { c.spend(Wait, 500) }, func() { c.spend(Open, 5) })
	report := stop(t, r)
	if want := []Row{{Decompress, 60, 2}, {Open, 15, 2}}; !reflect.DeepEqual(report.Rows, want) || report.Total != 75 || report.Wall != 575 {
		t.Errorf("got %+v, want rows %v", report, want)
	}
}

func TestTimerCostIsDeducted(t *testing.T) {
	c := fakeClock{tick: 1}
	r := startWith(c.now, false)
	c.spend(Open, 100, func() { c.spend(Types, 10) })
	report := stop(t, r)
	// Of the seven ticks between the first reading and the last, four are the timer's.
	if report.Overhead != 4 || report.Total != 100+10+3 {
		t.Errorf("got %+v", report)
	}
}

func TestGoroutinesNestSeparately(t *testing.T) {
	var c fakeClock
	r := startWith(c.now, true)
	began, mayEnd := make(chan bool), make(chan bool)
	var other sync.WaitGroup
	open := Begin(Open)
	other.Go(func() { c.spend(Write, 2000, func() { began <- true; <-mayEnd }) })
	<-began
	open.End() // before a span that began later, which one goroutine may not do
	close(mayEnd)
	other.Wait()
	c.spend(Decode, 1000)

	var text bytes.Buffer
	if err := stop(t, r).WriteTrace(&text, "tool"); err != nil {
		t.Fatal(err)
	}
	type event struct {
		Name, Ph string
		Tid      int
		Ts, Dur  float64
	}
	var trace struct{ TraceEvents []event }
	want := []event{{"process_name", "M", 0, 0, 0}, {"open", "X", 1, 0, 2}, {"write", "X", 2, 0, 2}, {"decode", "X", 1, 2, 1}}
	if err := json.Unmarshal(text.Bytes(), &trace); err != nil || !reflect.DeepEqual(trace.TraceEvents, want) {
		t.Errorf("got %v\n%s", err, &text)
	}
}

func TestUnbalancedSpansAreAnError(t *testing.T) {
	for want, misuse := range map[string]func(){
		"open began and never ended": func() { Begin(Open) },
		"types ended twice":          func() { s := Begin(Types); s.End(); s.End() },
		"before one inside it":       func() { outer, inner := Begin(Open), Begin(Types); outer.End(); inner.End() },
	} {
		r := Start(false)
		misuse()
		if _, err := r.Stop(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOffDoesNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(100, func() { defer Begin(Decode).End() }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkSpan(b *testing.B) {
	spans := func(b *testing.B) {
		for b.Loop() {
			Begin(Decode).End()
		}
	}
	b.Run("off", spans)
	r := Start(false)
	b.Run("on", spans)
	if _, err := r.Stop(); err != nil {
		b.Fatal(err)
	}
}
