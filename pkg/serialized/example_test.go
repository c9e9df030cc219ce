package serialized_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func ExampleOpen() {
	file, err := serialized.Open("../../fixtures/unity/loose/level0")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	fmt.Println("format", file.Format, "from Unity", file.UnityVersion)
	for _, object := range file.Objects[:2] {
		fmt.Println("object", object.ID, "of class", object.Class, "takes", object.Size, "bytes")
	}
	// Output:
	// format 22 from Unity 2022.3.10f1
	// object 1 of class 142 takes 108 bytes
	// object 2 of class 1 takes 33 bytes
}

func ExampleFile_Edit() {
	file, err := serialized.Open("../../fixtures/unity/loose/level0")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()

	type TextAsset struct {
		Name string `asset:"m_Name"`
		Text string `asset:"m_Script"`
	}
	_, data, err := typetree.Encoder{}.Encode(&TextAsset{"Logbook", "All quiet."})
	if err != nil {
		fmt.Println(err)
		return
	}
	w, err := file.Edit()
	if err != nil {
		fmt.Println(err)
		return
	}
	if err := w.Replace(10, data); err != nil {
		fmt.Println(err)
		return
	}
	var edited bytes.Buffer
	if _, err := w.WriteTo(&edited); err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(bytes.Contains(edited.Bytes(), []byte("All quiet.")))
	// Output: true
}

func ExampleNewWriter() {
	type TextAsset struct {
		Name string `asset:"m_Name"`
		Text string `asset:"m_Script"`
	}
	tree, data, err := typetree.Encoder{}.Encode(TextAsset{"Logbook", "All quiet."})
	if err != nil {
		log.Fatal(err)
	}
	w, err := serialized.NewWriter(serialized.Header{UnityVersion: "2022.3.10f1", TypeTrees: true})
	if err != nil {
		log.Fatal(err)
	}
	if err := w.Add(1, serialized.NewType(49, tree), data); err != nil {
		log.Fatal(err)
	}
	var out bytes.Buffer
	if _, err := w.WriteTo(&out); err != nil {
		log.Fatal(err)
	}

	file, err := serialized.NewFile(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("format", file.Format, "with an object of", file.Objects[0].Size, "bytes")
	// Output: format 22 with an object of 28 bytes
}
