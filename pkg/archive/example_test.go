package archive_test

import (
	"bytes"
	"fmt"
	"log"
	"os"

	"github.com/assetlens/assetlens/pkg/archive"
	"github.com/assetlens/assetlens/pkg/pak"
)

func ExampleOpen() {
	p, err := archive.Open("../../fixtures/unreal/ue3.upk")
	if err != nil {
		log.Print(err)
		return
	}
	defer p.Close()
	for _, e := range p.Exports {
		fmt.Println(e.Class, p.Path(e.Index))
	}

	lamp, err := p.Export("Harbour.Lamp_0").Contents()
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(lamp.Properties.Field("Location.Y").Float())
	fmt.Println(lamp.Properties.Field("Spares[1].Label").Text())
	fmt.Println(p.Path(lamp.Properties.Field("Skin").Object()))
	// Output:
	// Package Harbour
	// Light Harbour.Lamp_0
	// Light Harbour.Lamp_1
	// -2
	// Tallow
	// Textures.Brass
}

func ExampleOpenFS() {
	game, err := pak.Open("../../fixtures/pak/packages.pak")
	if err != nil {
		log.Print(err)
		return
	}
	defer game.Close()
	p, err := archive.OpenFS(game, "Content/Lamps.uasset")
	if err != nil {
		log.Print(err)
		return
	}
	defer p.Close()

	table, err := p.Export("Fuels").Contents()
	if err != nil {
		log.Print(err)
		return
	}
	for _, row := range table.Rows {
		fmt.Println(row.Name, row.Properties.Field("Cost").Int())
	}
	// Output:
	// Oil 15
	// Gas 4
}

func ExampleWithMappings() {
	usmap, err := os.ReadFile("../../fixtures/unreal/ue5-cooked.usmap")
	if err != nil {
		log.Print(err)
		return
	}
	mappings, err := archive.ReadMappings(bytes.NewReader(usmap), int64(len(usmap)))
	if err != nil {
		log.Print(err)
		return
	}
	p, err := archive.Open("../../fixtures/unreal/ue5-cooked.uasset", archive.WithEngine("5.3"), archive.WithMappings(mappings))
	if err != nil {
		log.Print(err)
		return
	}
	defer p.Close()

	lamp, err := p.Export("Harbour.Lamp_1").Contents()
	for name, value := range lamp.Properties.All() {
		fmt.Println(name, value.Kind())
	}
	fmt.Println(err)
	// Output:
	// Watts int
	// Next object
	// <nil>
}
