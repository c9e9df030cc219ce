// Command genbuild writes a generated build, for measuring diff, index and report:
//
//	go run ./internal/testkit/gamegen/genbuild -bundles 5000 old
//	go run ./internal/testkit/gamegen/genbuild -bundles 5000 -patched new
package main

import (
	"flag"
	"log"

	"github.com/assetlens/assetlens/internal/testkit/gamegen"
)

func main() {
	var game gamegen.Game
	flag.IntVar(&game.Bundles, "bundles", 5000, "how many bundles, of about 20 objects each")
	flag.IntVar(&game.Scale, "scale", 1, "a factor on the sizes of textures, meshes and sounds")
	flag.BoolVar(&game.Patched, "patched", false, "change one bundle in a hundred")
	flag.BoolVar(&game.Stripped, "stripped", false, "leave out the type trees")
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: genbuild [-bundles N] [-scale N] [-patched] [-stripped] FOLDER")
	}
	if err := game.Write(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}
