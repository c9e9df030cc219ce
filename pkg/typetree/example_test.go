package typetree_test

import (
	"fmt"
	"log"

	"github.com/assetlens/assetlens/pkg/typetree"
)

// Read single fields of an object, given its tree and its bytes.
func Example() {
	type Route struct {
		Name  string  `asset:"m_Name"`
		Stops []int32 `asset:"m_Stops"`
	}
	tree, data, err := typetree.Encoder{}.Encode(Route{"Ferry", []int32{4, 8, 15}})
	if err != nil {
		log.Fatal(err)
	}

	plan, err := typetree.Compile(tree, nil)
	if err != nil {
		log.Fatal(err)
	}
	route := plan.Open(typetree.Source{Data: data})
	fmt.Println(route.Field("m_Name").Text())
	fmt.Println(route.Field("m_Stops[2]").Int())
	fmt.Println(route.Field("m_Stops[3]").Err())
	// Output:
	// Ferry <nil>
	// 15 <nil>
	// no such field: m_Stops[3] of 3 elements
}

func ExampleCompare() {
	before, err := typetree.TreeOf(struct{ Speed, Range int32 }{})
	if err != nil {
		log.Fatal(err)
	}
	after, err := typetree.TreeOf(struct{ Speed, Mass float32 }{})
	if err != nil {
		log.Fatal(err)
	}
	for _, difference := range typetree.Compare(before, after) {
		fmt.Println(difference)
	}
	// Output:
	// Range removed
	// Speed retyped from int to float
	// Mass added
}
