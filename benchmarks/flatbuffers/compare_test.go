package flatbuffers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/assetlens/assetlens/pkg/blob"
	"github.com/assetlens/assetlens/pkg/offsetptr"
)

const (
	cachedStates = 200
	largeStates  = 10_000
)

var (
	totalSink total
	sumSink   float32
)

// alternate runs each contender once a round and returns their median times,
// which a busy machine disturbs least.
func alternate(b *testing.B, contenders ...func()) []float64 {
	times := make([][]time.Duration, len(contenders))
	for b.Loop() {
		for i, run := range contenders {
			start := time.Now()
			run()
			times[i] = append(times[i], time.Since(start))
		}
	}
	medians := make([]float64, len(times))
	for i := range times {
		slices.Sort(times[i])
		medians[i] = float64(times[i][len(times[i])/2])
	}
	return medians
}

func writeBlob[View, Source any](tb testing.TB, source *Source, options ...blob.Option) string {
	data, err := blob.Build[View](source, options...)
	if err != nil {
		tb.Fatal(err)
	}
	path := filepath.Join(tb.TempDir(), "data.blob")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func contenders(tb testing.TB, states int) (*machine, *machineView, *flat) {
	native := newMachine(states)
	file, err := blob.Open[machineView](writeBlob[machineView](tb, native))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = file.Close() })
	return native, file.Root(), flatRoot(buildFlat(native))
}

func TestContendersAgree(t *testing.T) {
	native, view, table := contenders(t, cachedStates)
	if want := native.traverse(); view.traverse() != want || view.iterate() != want || table.traverse() != want {
		t.Errorf("traversals give %v, %v and %v", want, view.traverse(), table.traverse())
	}
	picks := newPicks(cachedStates)
	if want := native.sample(picks); view.sample(picks) != want || table.sample(picks) != want {
		t.Errorf("samples give %v, %v and %v", want, view.sample(picks), table.sample(picks))
	}
}

func reportReads(b *testing.B, native, view, table func()) {
	times := alternate(b, native, view, table)
	b.ReportMetric(times[1], "ns/op")
	b.ReportMetric(times[1]/times[0], "blob/native")
	b.ReportMetric(times[2]/times[1], "flatbuffers/blob")
	b.ReportMetric(testing.AllocsPerRun(1, view), "blob-allocs")
}

func BenchmarkRead(b *testing.B) {
	for _, states := range []int{largeStates, cachedStates} {
		native, view, table := contenders(b, states)
		picks := newPicks(states)
		b.Run(fmt.Sprint("traverse/", states), func(b *testing.B) {
			reportReads(b,
				func() { totalSink = native.traverse() },
				func() { totalSink = view.traverse() },
				func() { totalSink = table.traverse() })
		})
		b.Run(fmt.Sprint("nested-iterators/", states), func(b *testing.B) {
			reportReads(b,
				func() { totalSink = native.traverse() },
				func() { totalSink = view.iterate() },
				func() { totalSink = table.traverse() })
		})
		b.Run(fmt.Sprint("random/", states), func(b *testing.B) {
			reportReads(b,
				func() { sumSink = native.sample(picks) },
				func() { sumSink = view.sample(picks) },
				func() { sumSink = table.sample(picks) })
		})
	}
}

func BenchmarkBuild(b *testing.B) {
	source := newMachine(largeStates)
	var sizes [3]int
	build := func(size *int, options ...blob.Option) {
		data, err := blob.Build[machineView](source, options...)
		if err != nil {
			b.Fatal(err)
		}
		*size = len(data)
	}
	times := alternate(b,
		func() { sizes[0] = len(buildFlat(source)) },
		func() { build(&sizes[1]) },
		func() { build(&sizes[2], blob.WithoutReduce()) })
	b.ReportMetric(times[1], "ns/op")
	b.ReportMetric(times[1]/times[0], "reduced/flatbuffers")
	b.ReportMetric(times[2]/times[0], "plain/flatbuffers")
	for i, name := range []string{"flatbuffers", "reduced", "plain"} {
		b.ReportMetric(float64(sizes[i])/1e6, name+"-MB")
	}
}

func BenchmarkValidate(b *testing.B) {
	for _, states := range []int{largeStates / 10, largeStates} {
		native := newMachine(states)
		data, err := blob.Build[machineView](native)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(states), func(b *testing.B) {
			times := alternate(b, func() { totalSink = native.traverse() }, func() {
				if _, err := blob.Load[machineView](data); err != nil {
					b.Fatal(err)
				}
			})
			b.ReportMetric(times[1], "ns/op")
			b.ReportMetric(times[1]/times[0], "validate/native-traversal")
		})
	}
}

// BenchmarkOpenUnchecked needs 2 GB of memory and 1 GB of disk.
func BenchmarkOpenUnchecked(b *testing.B) {
	opener := func(size int) func() {
		source := make([]byte, size)
		path := writeBlob[offsetptr.Slice[byte]](b, &source)
		return func() {
			file, err := blob.OpenUnchecked[offsetptr.Slice[byte]](path)
			if err != nil || !file.Mapped() || file.Root().Len() != size || file.Close() != nil {
				b.Fatalf("%s did not open in place: %v", path, err)
			}
		}
	}
	times := alternate(b, opener(1<<20), opener(1<<30))
	b.ReportMetric(times[1], "ns/op")
	b.ReportMetric(times[1]/times[0], "1GB/1MB")
}
