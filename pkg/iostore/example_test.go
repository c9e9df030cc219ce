package iostore_test

import (
	"fmt"
	"log"

	"github.com/assetlens/assetlens/pkg/archive"
	"github.com/assetlens/assetlens/pkg/iostore"
)

func Example() {
	c, err := iostore.Open("../../fixtures/iostore/Paks/Quay.utoc")
	if err != nil {
		log.Print(err)
		return
	}
	defer c.Close()
	for _, e := range c.Entries() {
		fmt.Println(c.MountPoint + e.Name)
	}

	// The imports are named from global.utoc and Pier.utoc, which lie beside the container.
	p, err := archive.OpenFS(c, "Quay/Lantern.uasset")
	if err != nil {
		log.Print(err)
		return
	}
	defer p.Close()
	fmt.Println(p.Exports[0].Class, p.Path(-3))
	// Output:
	// ../../../Harbour/Content/Quay/Lantern.uasset
	// ../../../Harbour/Content/Quay/Torch.uasset
	// Lamp /Game/Pier/Beacon.Beacon.Spare
}
