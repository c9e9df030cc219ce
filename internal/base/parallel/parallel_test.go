package parallel

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

var errBroken = errors.New("broken")

// forJobs runs f under a fake clock, which also fails it if a worker is left behind.
func forJobs(t *testing.T, f func(t *testing.T, jobs int)) {
	for _, jobs := range []int{1, 2, 8} {
		t.Run(fmt.Sprint("jobs=", jobs), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { f(t, jobs) })
		})
	}
}

// dawdle makes items finish out of order.
func dawdle(i int) { time.Sleep(time.Duration(i * 7919 % 101)) }

func TestMapKeepsOrderWithinItsWindow(t *testing.T) {
	forJobs(t, func(t *testing.T, jobs int) {
		var started atomic.Int32
		seen := 0
		for got, err := range Map(jobs, Count(1000), func(i int) (int, error) {
			started.Add(1)
			dawdle(i)
			if i == 3 {
				return i, errBroken
			}
			return i, nil
		}) {
			synctest.Wait()
			if got != seen || (err != nil) != (seen == 3) || int(started.Load()) > seen+2*jobs {
				t.Fatalf("result %d is %d, %v, with %d started", seen, got, err, started.Load())
			}
			seen++
			if seen == 200 {
				break
			}
		}
		if seen != 200 {
			t.Errorf("%d results", seen)
		}
	})
}

func TestEachReturnsTheEarliestError(t *testing.T) {
	forJobs(t, func(t *testing.T, jobs int) {
		var ran atomic.Int32
		err := Each(jobs, Count(1000), func(i int) error {
			ran.Add(1)
			if i == 5 {
				time.Sleep(time.Hour)
			}
			if i >= 5 {
				return fmt.Errorf("item %d", i)
			}
			return nil
		})
		if fmt.Sprint(err) != "item 5" || ran.Load() > 100 {
			t.Errorf("got %v after %d items", err, ran.Load())
		}
	})
}

func TestStreamWritesInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := make([][]byte, 300)
	for i := range parts {
		size := []int{0, 1, 100, 100, 5000, 5000, chunkSize, 2*chunkSize + 1}[random.IntN(8)]
		parts[i] = bytes.Repeat([]byte{byte(i)}, size)
	}
	forJobs(t, func(t *testing.T, jobs int) {
		const failing = 290
		var got bytes.Buffer
		var order []int
		err := Stream(&got, jobs, Count(len(parts)), func(i int, b *Buffer) error {
			dawdle(i)
			if i%2 == 0 {
				b.B = append(b.B, parts[i]...)
			} else if _, err := b.Write(parts[i]); err != nil {
				return err
			}
			b.After(func() { order = append(order, i) })
			if i >= failing {
				return fmt.Errorf("item %d", i)
			}
			return b.Spill()
		})
		if fmt.Sprint(err) != fmt.Sprint("item ", failing) || !slices.Equal(order, slices.Collect(Count(failing+1))) {
			t.Errorf("got %v, after %v", err, order)
		}
		if !bytes.Equal(got.Bytes(), slices.Concat(parts[:failing+1]...)) {
			t.Error("the bytes differ")
		}
	})
}

// endless produces chunks until it is told to stop.
func endless(b *Buffer, produced *atomic.Int32) error {
	for {
		produced.Add(1)
		b.B = b.B[:chunkSize]
		if err := b.Spill(); err != nil {
			return err
		}
	}
}

type failingWriter struct{ room int }

func (w *failingWriter) Write(p []byte) (int, error) {
	w.room -= len(p)
	if w.room < 0 {
		return 0, errBroken
	}
	return len(p), nil
}

func TestStreamBoundsMemoryAndStopsWithItsWriter(t *testing.T) {
	forJobs(t, func(t *testing.T, jobs int) {
		var produced atomic.Int32
		err := Stream(&failingWriter{room: 500 * chunkSize}, jobs, Count(1<<30), func(i int, b *Buffer) error {
			if i == 0 {
				time.Sleep(time.Hour) // until all the others are stuck
				if n := int(produced.Load()); n > maxHeld+jobs {
					t.Errorf("%d chunks wait", n)
				}
			}
			return endless(b, &produced)
		})
		if !errors.Is(err, errBroken) {
			t.Errorf("got %v", err)
		}
	})
}

type slowWriter struct{}

func (slowWriter) Write(p []byte) (int, error) {
	time.Sleep(time.Second)
	return len(p), nil
}

func TestALoneTaskWorksWhileItsOutputIsWritten(t *testing.T) {
	const pieces = 10
	forJobs(t, func(t *testing.T, jobs int) {
		start := time.Now() // of the test's own clock, which only sleeping moves
		err := Stream(slowWriter{}, jobs, Count(1), func(_ int, b *Buffer) (err error) {
			for i := 0; i < pieces && err == nil; i++ {
				time.Sleep(time.Second)
				b.B = b.B[:chunkSize]
				err = b.Spill()
			}
			return err
		})
		want := (pieces + 1) * time.Second
		if Jobs(jobs) == 1 {
			want = 2 * pieces * time.Second
		}
		if took := time.Since(start); err != nil || took != want {
			t.Errorf("took %v, want %v: %v", took, want, err)
		}
	})
}

func TestPanicsReachTheCaller(t *testing.T) {
	work := func(i int) error { //nolint:unparam // It fails by panicking.
		if i == 0 {
			time.Sleep(time.Hour)
			panic("oops")
		}
		return nil
	}
	forJobs(t, func(t *testing.T, jobs int) {
		for name, run := range map[string]func() error{
			"Each": func() error { return Each(jobs, Count(1000), work) },
			"Stream": func() error {
				return Stream(io.Discard, jobs, Count(1000), func(i int, _ *Buffer) error { return work(i) })
			},
			"After": func() error {
				return Stream(io.Discard, jobs, Count(1), func(i int, b *Buffer) error {
					b.After(func() { _ = work(i) })
					return endless(b, new(atomic.Int32))
				})
			},
			"Map": func() (err error) {
				for _, failed := range Map(jobs, Count(1000), func(i int) (int, error) { return i, work(i) }) {
					err = errors.Join(err, failed)
				}
				return err
			},
		} {
			if got := recovered(run); !strings.HasPrefix(got, "oops") {
				t.Errorf("%s: got %q", name, got)
			}
		}
	})
}

func recovered(run func() error) (text string) {
	defer func() { text += fmt.Sprint(recover()) }()
	return fmt.Sprint("returned ", run())
}

func BenchmarkStream(b *testing.B) {
	const line, tasks, lines = "\t\tm_PathID -4850512016903265157 (SInt64)\n", 150, 2000
	for _, jobs := range []int{1, 2} {
		b.Run(fmt.Sprint("jobs=", jobs), func(b *testing.B) {
			b.SetBytes(int64(len(line) * tasks * lines))
			for b.Loop() {
				if err := Stream(io.Discard, jobs, Count(tasks), func(_ int, out *Buffer) (err error) {
					for i := 0; i < lines && err == nil; i++ {
						out.B = append(out.B, line...)
						err = out.Spill()
					}
					return err
				}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
