// Command genproject writes a large Unreal project, for benchmarks:
//
//	go run ./internal/testkit/upktest/genproject -packages 100000 -o Harbour
package main

import (
	"flag"
	"log"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/upktest"
)

// exiter is as much of a test as the writers need.
type exiter struct{ testing.TB }

func (exiter) Helper() {}

func (exiter) Fatalf(format string, args ...any) { log.Fatalf(format, args...) }

func main() {
	packages := flag.Int("packages", 10_000, "how many packages")
	cooked := flag.Bool("cooked", false, "write them cooked, with .uexp and .ubulk files")
	folder := flag.String("o", "Harbour", "the folder to write")
	flag.Parse()
	engine := upktest.UE4
	if *cooked {
		engine = upktest.UE4Cooked
	}
	upktest.WriteFiles(exiter{}, *folder, upktest.ProjectFiles(exiter{}, engine))
	for asset := range upktest.Large(*packages) {
		upktest.WriteFiles(exiter{}, *folder, asset.Files(exiter{}, engine))
	}
}
