package addressables_test

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/assetlens/assetlens/pkg/addressables"
	"github.com/assetlens/assetlens/pkg/bundle"
)

func Example() {
	catalog, err := addressables.Open("../../fixtures/addressables/v1/aa/catalog.bin")
	if err != nil {
		log.Print(err)
		return
	}
	for a := range catalog.Find("ships") {
		fmt.Println(a.Address, a.Type)
		for _, b := range a.Bundles {
			fmt.Println(" ", b.Location)
		}
	}
	// Output:
	// Ferry UnityEngine.GameObject
	//   https://cdn.example.com/harbour/ServerData/ferry.bundle
	//   https://cdn.example.com/harbour/ServerData/paints.bundle
	// Tug UnityEngine.GameObject
	//   https://cdn.example.com/harbour/ServerData/tug.bundle
	//   https://cdn.example.com/harbour/ServerData/paints.bundle
}

// A bundle fits its catalog if their CRCs are equal.
func Example_crc() {
	catalog, err := addressables.Open("../../fixtures/addressables/v1/ServerData/catalog_1.0.json")
	if err != nil {
		log.Print(err)
		return
	}
	for _, release := range []string{"v1", "v2"} {
		listed := catalog.Bundles[2]
		b, err := bundle.Open("../../fixtures/addressables/" + release + "/ServerData/" + listed.Name)
		if err != nil {
			log.Print(err)
			return
		}
		crc, err := b.CRC()
		fmt.Println(release, listed.Name, crc == listed.CRC, errors.Join(err, b.Close()))
	}
	// Output:
	// v1 ferry.bundle true <nil>
	// v2 ferry.bundle false <nil>
}

func ExampleNewCatalog() {
	const settings = `{"m_buildTarget":"WebGL"}`
	_, err := addressables.NewCatalog(strings.NewReader(settings), int64(len(settings)))
	fmt.Println(errors.Is(err, addressables.ErrNotCatalog))
	// Output: true
}
