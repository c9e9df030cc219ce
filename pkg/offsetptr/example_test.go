package offsetptr_test

import (
	"fmt"
	"log"

	"github.com/assetlens/assetlens/pkg/blob"
	"github.com/assetlens/assetlens/pkg/offsetptr"
)

func ExampleStringMap() {
	type loot = offsetptr.StringMap[offsetptr.Slice[offsetptr.String]]
	data, err := blob.Build[loot](&map[string][]string{"wolf": {"pelt", "fang"}, "bat": {"fang"}})
	if err != nil {
		log.Fatal(err)
	}
	table, err := blob.Load[loot](data)
	if err != nil {
		log.Fatal(err)
	}

	for i, item := range table.Get("wolf").All() {
		fmt.Println(i, item.String())
	}
	fmt.Println(table.Get("dragon") == nil)
	// Output:
	// 0 pelt
	// 1 fang
	// true
}
