package blob_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/assetlens/assetlens/pkg/blob"
	"github.com/assetlens/assetlens/pkg/offsetptr"
)

type Weapon struct {
	Name    string
	Falloff []float32
}

type WeaponView struct {
	Name    offsetptr.String
	Falloff offsetptr.Slice[float32]
}

type Armoury = offsetptr.Slice[WeaponView]

func Example() {
	weapons := []Weapon{{"bow", []float32{1, 0.5, 0.1}}, {"sling", []float32{1, 0.5, 0.1}}}
	var stats blob.Stats
	data, err := blob.Build[Armoury](&weapons, blob.WithStats(&stats))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("saved", stats.Saved(), "bytes")

	armoury, err := blob.Load[Armoury](data)
	if err != nil {
		log.Fatal(err)
	}
	for _, weapon := range armoury.All() {
		fmt.Println(weapon.Name.String(), weapon.Falloff.Get())
	}
	// Output:
	// saved 12 bytes
	// bow [1 0.5 0.1]
	// sling [1 0.5 0.1]
}

func ExampleOpen() {
	data, err := blob.Build[Armoury](&[]Weapon{{Name: "bow"}})
	if err != nil {
		log.Fatal(err)
	}
	folder, err := os.MkdirTemp("", "armoury")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "weapons.blob")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		fmt.Println(err)
		return
	}

	file, err := blob.Open[Armoury](path)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer file.Close()
	fmt.Println(file.Root().At(0).Name.String(), file.Mapped())
	// Output: bow true
}

func ExampleLoad_wrongType() {
	data, err := blob.Build[WeaponView](&Weapon{Name: "bow"})
	if err != nil {
		log.Fatal(err)
	}
	type NewWeapon struct {
		Name    offsetptr.String
		Falloff offsetptr.Slice[float64]
	}
	_, err = blob.Load[NewWeapon](data)
	fmt.Println(err)
	// Output: wrong type: NewWeapon.Falloff[] is float32 in the blob and float64 in the Go type
}
