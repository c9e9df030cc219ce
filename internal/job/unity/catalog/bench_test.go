package catalog

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/testkit/catalogtest"
)

// BenchmarkRun shows how time and memory grow with the number of addresses.
// With ASSETLENS_KEEP set to a folder, it leaves the catalogs there.
func BenchmarkRun(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		locations, folder := catalogtest.Large(n), os.Getenv("ASSETLENS_KEEP")
		if folder == "" {
			folder = b.TempDir()
		}
		for format, data := range map[string][]byte{
			"json": catalogtest.JSON(locations, catalogtest.JSONStyle{}),
			"bin":  catalogtest.Binary(locations, catalogtest.BinaryStyle{Version: 2}),
		} {
			path := filepath.Join(folder, fmt.Sprintf("catalog_%d.%s", n, format))
			if err := os.WriteFile(path, data, 0o666); err != nil {
				b.Fatal(err)
			}
			b.Run(fmt.Sprint(format, "/", n), func(b *testing.B) { benchmarkRun(b, path) })
		}
	}
}

func benchmarkRun(b *testing.B, path string) {
	b.ReportAllocs()
	for b.Loop() {
		if err := Run(b.Context(), io.Discard, path, Options{JSON: true}, new(status.Log)); err != nil {
			b.Fatal(err)
		}
	}
}
