package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapFloor is the heap below which collecting is not worth its time.
	heapFloor = 32 << 20
	// runtimeFloor is Go's own, which it scales by the collection percentage.
	runtimeFloor   = 4 << 20
	defaultPercent = 100
	leastPercent   = 10
)

// paceCollector spares small heaps their collections, which are a good part of a
// short run, and stops large buffers from doubling the heap. GOGC overrides it.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		pace(0, 0)
	}
}

// pace sets when the next collection comes, and runs again after it.
func pace(live, scanned uint64) {
	debug.SetGCPercent(growthPercent(live, scanned))
	runtime.AddCleanup(new(*int), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64(), sample[1].Value.Uint64())
	}, struct{}{})
}

// growthPercent lets a heap grow with the part that holds pointers, since only
// that part makes a collection slow: threefold while that is cheap in memory.
func growthPercent(live, scanned uint64) int {
	const most = heapFloor / runtimeFloor * defaultPercent
	growth := max(heapFloor-min(live, heapFloor/2), min(3*scanned, 2*heapFloor), scanned)
	return int(min(max(growth*defaultPercent/max(live, 1), leastPercent), most))
}
