package bundle_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"log"
	"strings"

	"github.com/assetlens/assetlens/pkg/bundle"
)

func Example() {
	b, err := bundle.Open("../../fixtures/unity/lighthouse.bundle")
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()
	fmt.Println(b.Signature, b.Version, b.UnityRevision, b.Compression())
	for _, e := range b.Entries() {
		fmt.Println(e.Name(), e.Flags()&bundle.FlagSerialized != 0)
	}
	// Output:
	// UnityFS 8 2022.3.10f1 lz4hc
	// CAB-lighthouse true
	// CAB-lighthouse.resS false
}

// pack returns a bundle of one file.
func pack(name string, content bundle.Content) *bytes.Reader {
	var out bytes.Buffer
	if err := bundle.Write(&out, []bundle.File{{Name: name, Content: content}}, bundle.WriteOptions{}); err != nil {
		log.Fatal(err)
	}
	return bytes.NewReader(out.Bytes())
}

func open(data *bytes.Reader) *bundle.Bundle {
	b, err := bundle.NewBundle(data, data.Size())
	if err != nil {
		log.Fatal(err)
	}
	return b
}

func ExampleWrite() {
	var out bytes.Buffer
	files := []bundle.File{{Name: "notes/keeper.txt", Content: strings.NewReader("Trim the wick.")}}
	if err := bundle.Write(&out, files, bundle.WriteOptions{Compression: bundle.LZMA}); err != nil {
		log.Fatal(err)
	}
	text, err := fs.ReadFile(open(bytes.NewReader(out.Bytes())), "notes/keeper.txt")
	fmt.Println(string(text), err)
	// Output: Trim the wick. <nil>
}

func ExampleBundle_Leaves() {
	b := open(pack("inner.bundle", pack("keeper.txt", strings.NewReader("Trim the wick."))))
	for e, err := range b.Leaves() {
		fmt.Println(e.Path(), e.Size(), err)
	}
	// Output: inner.bundle/keeper.txt 14 <nil>
}

func ExampleBundle_Rewrite() {
	b := open(pack("keeper.txt", strings.NewReader("Trim the wick.")))
	var out bytes.Buffer
	if err := b.Rewrite(&out, map[string]bundle.Content{"keeper.txt": strings.NewReader("Wind the clock.")}); err != nil {
		log.Fatal(err)
	}
	text, err := fs.ReadFile(open(bytes.NewReader(out.Bytes())), "keeper.txt")
	fmt.Println(string(text), err)
	// Output: Wind the clock. <nil>
}
