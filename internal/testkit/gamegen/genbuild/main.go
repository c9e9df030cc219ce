// Command genbuild writes a generated build, for measuring speed and memory:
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
	flag.BoolVar(&game.Patched, "patched", false, "change one bundle in a hundred, or one byte of the array")
	flag.BoolVar(&game.Stripped, "stripped", false, "leave out the type trees of the bundles")
	var scene gamegen.Scene
	flag.IntVar(&scene.Objects, "objects", 0, "write one scene of this many objects, in place of bundles")
	flag.IntVar(&scene.MovedEvery, "move", 0, "move one in so many GameObjects of the scene")
	flag.Int64Var(&scene.Shift, "shift", 0, "insert so many objects at the start of the scene, which shifts every ID")
	array := flag.Int("array", 0, "write one file with an array of this many megabytes, in place of bundles")
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: genbuild [-bundles N [-scale N] [-stripped] | -objects N [-move N] [-shift N] | -array MB] [-patched] FOLDER")
	}
	write := game.Write
	switch {
	case scene.Objects > 0:
		write = scene.File().WriteLoose
	case *array > 0:
		write = gamegen.HugeMesh(*array*1e6, game.Patched).WriteLoose
	}
	if err := write(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}
