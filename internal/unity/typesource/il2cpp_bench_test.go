//go:build unix

package typesource

import (
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/assetlens/assetlens/internal/testkit/il2cpptest"
	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// cpuTime is steadier than the clock on a busy machine, and counts the collector's threads.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// peakHeap returns the most heap that is in use at any millisecond while run runs, garbage included.
func peakHeap(run func()) (peak uint64) {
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

// BenchmarkIL2CPPScale opens a player of 10,000 classes beside a 20 MB binary, and
// one of ten times both. It lays out one script, or all of them.
func BenchmarkIL2CPPScale(b *testing.B) {
	for _, format := range []il2cpptest.Format{il2cpptest.PE64, il2cpptest.ELF64, il2cpptest.MachOChain, il2cpptest.Wasm} {
		b.Run(string(format), func(b *testing.B) {
			var folders [2]string
			for i, classes := range []int{10_000, 100_000} {
				code := compiled(classes)
				content := files{"G_Data/" + desktopMetadata: code.Metadata, "GameAssembly.dll": code.Binary(format, 2000*classes)}
				folders[i] = filepath.Join(playertest.Write(b, b.TempDir(), content), "G_Data")
			}
			b.Run("one", func(b *testing.B) {
				compareSizes(b, folders, func(code Code) bool {
					_, err := code.Rules(unityver.At(2022, 3, 0)).Script(typetree.ManagedType{Class: "Script7", Namespace: "Game", Assembly: "Assembly-CSharp"})
					return err == nil
				})
			})
			b.Run("all", func(b *testing.B) {
				compareSizes(b, folders, func(code Code) bool { return strings.HasSuffix(outcome(code), "0000 scripts") })
			})
		})
	}
}

func compareSizes(b *testing.B, folders [2]string, work func(Code) bool) {
	var took [2]time.Duration
	var peak uint64
	for b.Loop() {
		for i, folder := range folders {
			peak = max(peak, peakHeap(func() {
				start := cpuTime()
				if code := new(Set).CodeNear(folder); code.Err != nil || !work(code) {
					b.Errorf("%s: %s", folder, outcome(code))
				}
				took[i] += cpuTime() - start
			}))
		}
	}
	b.ReportMetric(took[1].Seconds()/float64(b.N), "cpu-s/larger")
	b.ReportMetric(float64(took[1])/float64(took[0]), "larger/smaller")
	b.ReportMetric(float64(peak)/1e6, "MB-heap")
}
