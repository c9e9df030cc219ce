// Package measure gives benchmarks the processor time and the memory of a run.
package measure

import (
	"runtime"
	"runtime/metrics"
	"time"
)

// PeakHeap returns the most heap that is in use at any millisecond while run runs, garbage included.
func PeakHeap(run func()) (peak uint64) {
	done, sample := make(chan struct{}), []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	runtime.GC()
	go func() {
		defer close(done)
		run()
	}()
	for tick := time.Tick(time.Millisecond); ; {
		metrics.Read(sample)
		peak = max(peak, sample[0].Value.Uint64())
		select {
		case <-done:
			return peak
		case <-tick:
		}
	}
}
