package assets_test

import (
	"fmt"
	"log"

	"github.com/assetlens/assetlens/pkg/assets"
)

// List every texture in a build with its size. The path may as well be a folder or an .apk.
func Example() {
	build, err := assets.Open("../../fixtures/unity/lighthouse.bundle")
	if err != nil {
		log.Fatal(err)
	}
	defer build.Close()
	for object, err := range build.Objects() {
		if err == nil && object.TypeName() == "Texture2D" {
			width, _ := object.Field("m_Width").Int()
			height, _ := object.Field("m_Height").Int()
			fmt.Printf("%s is %d by %d\n", object.Name(), width, height)
		}
	}
	// Output:
	// Stripes is 4 by 8
	// Gull is 25 by 4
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
