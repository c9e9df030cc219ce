package assets_test

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

type NamedObject struct {
	Name string `asset:"m_Name"`
}

type TextAsset struct {
	NamedObject
	Text string `asset:"m_Script"`
}

// Quest is a class of our own.
type Quest struct {
	NamedObject
	Rewards map[string]int32
	Intro   typetree.PPtr[TextAsset]
	Next    typetree.PPtr[Quest]
}

func questClasses() *assets.Registry {
	return orExit(assets.NewRegistry(
		assets.ClassOf[NamedObject](130), assets.ClassOf[TextAsset](49), assets.ClassOf[Quest](5000),
	))
}

func orExit[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// writeQuests builds a bundle from Go values.
func writeQuests(path string) error {
	intro := &TextAsset{NamedObject{"intro"}, "Once upon a time"}
	first := &Quest{NamedObject: NamedObject{"Rats"}, Rewards: map[string]int32{"gold": 5}, Intro: typetree.PointTo(intro)}
	first.Next = typetree.PointTo(&Quest{NamedObject: NamedObject{"Dragon"}, Next: typetree.PointTo(first)})

	file := orExit(serialized.NewWriter(serialized.Header{UnityVersion: "2022.3.10f1", Platform: 19, TypeTrees: true}))
	if _, err := assets.NewBuilder(file, questClasses()).Add(first); err != nil { // and all that it points to
		return err
	}
	var cab, packed bytes.Buffer
	orExit(file.WriteTo(&cab))
	files := []bundle.File{{Name: "CAB-quests", Content: bytes.NewReader(cab.Bytes())}}
	if err := bundle.Write(&packed, files, bundle.WriteOptions{UnityRevision: "2022.3.10f1"}); err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o644)
}

// Build a bundle from Go values, and read them back.
func ExampleBuilder() {
	folder := orExit(os.MkdirTemp("", "quests"))
	defer func() { _ = os.RemoveAll(folder) }()
	if err := writeQuests(filepath.Join(folder, "quests.bundle")); err != nil {
		fmt.Println(err)
	}

	build := orExit(assets.Open(folder))
	defer build.Close()
	loader := assets.NewLoader(questClasses())
	for object, err := range build.Objects() {
		switch value := orExit(loader.Load(orExit(object, err))).(type) {
		case *Quest:
			fmt.Println(object.ID, value.Name, value.Rewards, "leads to", orExit(value.Next.Get()).Name)
		case *TextAsset:
			fmt.Println(object.ID, value.Name, "says", value.Text)
		}
	}
	// Output:
	// 1 Rats map[gold:5] leads to Dragon
	// 2 intro says Once upon a time
	// 3 Dragon map[] leads to Rats
}

func ExampleObject_Decode() {
	// Structs need only the fields of interest, in any order.
	type Texture2D struct {
		Name   string `asset:"m_Name"`
		Width  int    `asset:"m_Width"`
		Height int    `asset:"m_Height"`
	}
	var beacon struct {
		Paint typetree.PPtr[Texture2D] `asset:"paint"`
		Range float64                  `asset:"rangeInMiles"`
	}
	build := orExit(assets.Open("../../fixtures/unity/lighthouse.bundle"))
	defer build.Close()
	for object, err := range build.Objects() {
		if orExit(object, err).TypeName() == "MonoBehaviour" && object.Decode(&beacon) == nil {
			fmt.Printf("%v miles, %+v\n", beacon.Range, *orExit(beacon.Paint.Get()))
		}
	}
	// Output: 18.5 miles, {Name:Stripes Width:4 Height:8}
}

func ExampleRegistry_IsA() {
	classes := questClasses()
	fmt.Println(classes.IsA(49, 130), classes.IsA(130, 49))

	_, err := assets.NewRegistry(assets.ClassOf[TextAsset](49), assets.ClassOf[Quest](49))
	fmt.Println(err)
	// Output:
	// true false
	// class 49 is claimed by both assets_test.TextAsset and assets_test.Quest
}
