package pak_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log"

	"github.com/assetlens/assetlens/pkg/pak"
)

func Example() {
	p, err := pak.Open("../../fixtures/pak/sample.pak")
	if err != nil {
		log.Print(err)
		return
	}
	defer p.Close()

	for _, e := range p.Entries() {
		fmt.Printf("%s %d %q\n", e.Name, e.Size, e.Method)
	}
	settings, err := fs.ReadFile(p, "Config/Game.ini")
	fmt.Printf("%q %v\n", settings, err)
	// Output:
	// Config/Game.ini 15 ""
	// Content/Credits.txt 1000 "Zlib"
	// "[Game]\nLives=3\n" <nil>
}

func ExampleWithKey() {
	const path = "../../fixtures/pak/locked.pak"
	_, err := pak.Open(path)
	fmt.Println(errors.Is(err, pak.ErrEncrypted))

	key, err := pak.ParseKey("0x000102030405060708090A0B0C0D0E0F101112131415161718191A1B1C1D1E1F")
	if err != nil {
		log.Print(err)
		return
	}
	p, err := pak.Open(path, pak.WithKey(key))
	if err != nil {
		log.Print(err)
		return
	}
	defer p.Close()
	fmt.Println(fs.Glob(p, "*/*.ini"))
	// Output:
	// true
	// [Config/Game.ini] <nil>
}
