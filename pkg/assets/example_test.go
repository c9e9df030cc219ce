package assets_test

import (
	"fmt"
	"log"

	"github.com/assetlens/assetlens/pkg/assets"
)

// List every texture in a build with its width. The path may as well be a folder or an .apk.
func Example() {
	build, err := assets.Open("../../fixtures/unity/lighthouse.bundle")
	if err != nil {
		log.Fatal(err)
	}
	defer build.Close()
	for object, err := range build.Objects() {
		if err != nil {
			log.Print(err) // One bad file does not hide the rest.
		} else if object.TypeName() == "Texture2D" {
			width, err := object.Field("m_Width").Int()
			if err != nil {
				log.Fatal(err) // The object is damaged, or has no type tree.
			}
			fmt.Printf("%s is %d pixels wide\n", object.Name(), width)
		}
	}
	// Output:
	// Stripes is 4 pixels wide
	// Gull is 25 pixels wide
}

func ExampleObject_Follow() {
	build, err := assets.Open("../../fixtures/unity/lighthouse.bundle")
	if err != nil {
		log.Fatal(err)
	}
	defer build.Close()
	for object, err := range build.Objects() {
		if err != nil || object.TypeName() != "MonoBehaviour" {
			continue
		}
		paint, err := object.Follow("paint")
		if err != nil {
			fmt.Println(err)
			continue
		}
		pixels, err := paint.StreamedBytes()
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Printf("%s streams %d bytes, starting %d\n", paint.Name(), len(pixels), pixels[:3])
	}
	// Output: Stripes streams 96 bytes, starting [200 30 30]
}
