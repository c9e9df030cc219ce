package export_test

import (
	"fmt"
	"log"

	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/export"
)

func ExampleUnityFile() {
	build, err := assets.Open("../../fixtures/unity/lighthouse.bundle")
	if err != nil {
		log.Fatal(err)
	}
	for file, err := range build.Files() {
		if err != nil {
			log.Fatal(err)
		}
		for object, asset := range export.UnityFile(file) {
			if asset.Kind() != export.KindImage {
				continue
			}
			img, err := asset.Image()
			if err != nil {
				log.Fatal(err)
			}
			fmt.Println(object.Name(), img.Bounds().Size(), img.At(0, 7))
		}
	}
	if err := build.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Stripes (4,8) {200 30 30 255}
	// Gull (25,4) {0 0 0 0}
}
