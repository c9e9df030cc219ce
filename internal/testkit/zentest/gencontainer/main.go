// Command gencontainer writes a game of one large IoStore container, for benchmarks:
//
//	go run ./internal/testkit/zentest/gencontainer -chunks 1000000 -o Paks
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"

	"github.com/assetlens/assetlens/internal/testkit/zentest"
)

func main() {
	chunks := flag.Int("chunks", 100_000, "how many chunks")
	folder := flag.String("o", "Paks", "the folder to write")
	flag.Parse()
	if err := errors.Join(
		zentest.Many(*chunks).Write(filepath.Join(*folder, "Harbour.utoc")),
		zentest.SampleGlobal(505).Write(filepath.Join(*folder, "global.utoc")),
		os.WriteFile(filepath.Join(*folder, "Harbour.usmap"), zentest.SampleMappings(), 0o644),
	); err != nil {
		log.Fatal(err)
	}
}
