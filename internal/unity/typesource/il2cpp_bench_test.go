//go:build unix

package typesource

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/assetlens/assetlens/internal/testkit/il2cpptest"
	"github.com/assetlens/assetlens/internal/testkit/measure"
	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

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
			peak = max(peak, measure.PeakHeap(func() {
				start := measure.CPUTime()
				if code := new(Set).CodeNear(folder); code.Err != nil || !work(code) {
					b.Errorf("%s: %s", folder, outcome(code))
				}
				took[i] += measure.CPUTime() - start
			}))
		}
	}
	b.ReportMetric(took[1].Seconds()/float64(b.N), "cpu-s/larger")
	b.ReportMetric(float64(took[1])/float64(took[0]), "larger/smaller")
	b.ReportMetric(float64(peak)/1e6, "MB-heap")
}
