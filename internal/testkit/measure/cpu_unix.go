//go:build unix

package measure

import (
	"syscall"
	"time"
)

// CPUTime is steadier than the clock on a busy machine, and counts the collector's threads.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
