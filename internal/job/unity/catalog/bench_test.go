//go:build unix

package catalog

import (
	"fmt"
	"io"
	"path/filepath"
	"testing"
	"time"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unity/check"
	"github.com/assetlens/assetlens/internal/job/unity/diff"
	"github.com/assetlens/assetlens/internal/job/unity/index"
	"github.com/assetlens/assetlens/internal/testkit/catalogtest"
	"github.com/assetlens/assetlens/internal/testkit/measure"
)

// A job runs on a folder that has the releases old and new of a game.
type job struct {
	name string
	run  func(b *testing.B, in func(name string) string) error
}

var jobs = []job{
	{"catalog", func(b *testing.B, in func(string) string) error {
		return Run(b.Context(), io.Discard, in("new/catalog"), Options{JSON: true}, new(status.Log))
	}},
	{"table", func(b *testing.B, in func(string) string) error {
		return Run(b.Context(), io.Discard, in("new/catalog"), Options{}, new(status.Log))
	}},
	{"check", func(b *testing.B, in func(string) string) error {
		_, err := check.Run(b.Context(), check.Options{Content: in("new")}, new(status.Log))
		return err
	}},
	{"diff", func(b *testing.B, in func(string) string) error {
		_, err := diff.Run(b.Context(), io.Discard, in("old"), in("new"), diff.Options{}, new(status.Log))
		return err
	}},
	{"index and why", func(b *testing.B, in func(string) string) error {
		db := filepath.Join(b.TempDir(), "a.db")
		if _, err := index.Run(b.Context(), in("new"), db, index.Options{}, new(status.Log)); err != nil {
			return err
		}
		return index.Why(b.Context(), io.Discard, db, index.Question{Name: "level7"}, new(status.Log))
	}},
	{"report", func(b *testing.B, in func(string) string) error {
		return index.Report(b.Context(), in("new"), in("a.html"), "", index.Options{}, new(status.Log))
	}},
}

// smallRuns evens out the noise in the times of the smaller game.
const smallRuns = 5

// BenchmarkScale runs each job on games of 10,000 and 100,000 addresses, with a bundle for every ten.
// It gives the ratio of their processor times, and the larger one's time and peak heap.
func BenchmarkScale(b *testing.B) {
	b.Run("json", func(b *testing.B) {
		benchmarkScale(b, func(l []catalogtest.Location) []byte { return catalogtest.JSON(l, catalogtest.JSONStyle{}) })
	})
	b.Run("binary", func(b *testing.B) {
		benchmarkScale(b, func(l []catalogtest.Location) []byte {
			return catalogtest.Binary(l, catalogtest.BinaryStyle{Version: 2})
		})
	})
}

func benchmarkScale(b *testing.B, format func([]catalogtest.Location) []byte) {
	small, large := writeReleases(b, 10_000, format), writeReleases(b, 100_000, format)
	for _, j := range jobs {
		b.Run(j.name, func(b *testing.B) {
			var smallTime, largeTime time.Duration
			var peak uint64
			for b.Loop() {
				for range smallRuns {
					took, _ := j.measure(b, small)
					smallTime += took / smallRuns
				}
				took, heap := j.measure(b, large)
				largeTime, peak = largeTime+took, max(peak, heap)
			}
			b.ReportMetric(float64(largeTime)/float64(smallTime), "growth")
			b.ReportMetric(largeTime.Seconds()/float64(b.N), "cpu-s")
			b.ReportMetric(float64(peak)/1e6, "MB-heap")
		})
	}
}

func writeReleases(b *testing.B, addresses int, format func([]catalogtest.Location) []byte) (folder string) {
	folder = filepath.Join(b.TempDir(), fmt.Sprint(addresses))
	for release, name := range []string{"old", "new"} {
		if err := catalogtest.WriteLarge(filepath.Join(folder, name), addresses, release, format); err != nil {
			b.Fatal(err)
		}
	}
	return folder
}

func (j job) measure(b *testing.B, folder string) (took time.Duration, heap uint64) {
	var err error
	heap = measure.PeakHeap(func() {
		start := measure.CPUTime()
		err = j.run(b, func(name string) string { return filepath.Join(folder, name) })
		took = measure.CPUTime() - start
	})
	if err != nil {
		b.Fatal(err)
	}
	return took, heap
}
