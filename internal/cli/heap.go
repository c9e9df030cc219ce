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
)

// collectLess spares small heaps their collections, which are a good part of a
// short run. A large heap is collected as usual, and GOGC overrides all this.
func collectLess() {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
}

// pace sets when the next collection comes, and runs again after it.
func pace(live uint64) {
	debug.SetGCPercent(growthPercent(live))
	runtime.AddCleanup(new(*int), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, struct{}{})
}

func growthPercent(live uint64) int {
	const most = heapFloor / runtimeFloor * defaultPercent
	if live >= heapFloor/2 {
		return defaultPercent
	}
	return int(min((heapFloor-live)*defaultPercent/max(live, 1), most))
}
