package archive_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/assetlens/assetlens/pkg/archive"
)

// Sword needs no code of its own to be saved.
type Sword struct {
	archive.Identity
	Damage  int
	Tags    []archive.Name
	Upgrade *Sword
	Swing   *Sound
}

func (s *Sword) SetDefaults() { s.Damage = 10 }

// Sound is a class of the engine, with its native data.
type Sound struct {
	_ struct{} `asset:"Engine.Sound"`
	archive.Identity

	format  archive.Name
	samples []byte
}

func (s *Sound) Serialize(a *archive.Archive) {
	a.Name(&s.format)
	a.LazyBytes(&s.samples)
}

// Two packages are saved, and loading one object links them.
func ExampleLoad() {
	swish := &Sound{format: "WAV", samples: []byte("RIFF...")}
	swish.Name, swish.Outer = "Swish", archive.NewGroup("Noises")

	blades := archive.NewGroup("Armory.Blades")
	sabre := &Sword{Identity: archive.Identity{Name: "Sabre", Outer: blades}, Damage: 10, Swing: swish}
	sabre.Upgrade = &Sword{Identity: archive.Identity{Name: "Flamberge", Outer: blades}, Damage: 25, Upgrade: sabre}

	disk := fstest.MapFS{}
	for file, root := range map[string]archive.Object{"System/Armory.u": sabre, "Sounds/Noises.uax": swish} {
		var data bytes.Buffer
		if err := archive.Save(&data, root); err != nil {
			log.Print(err)
		}
		disk[file] = &fstest.MapFile{Data: data.Bytes()}
	}

	loader := archive.NewLoader()
	defer loader.Close()
	if err := loader.AddFS(disk, ""); err != nil {
		log.Print(err)
	}
	loaded, err := archive.Load[*Sword](loader, "Armory.Blades.Sabre")
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(loaded.Damage, loaded.Upgrade.Path(), loaded.Upgrade.Upgrade == loaded)
	fmt.Printf("%s %s\n", loaded.Swing.Path(), loaded.Swing.samples)
	// Output:
	// 10 Armory.Blades.Flamberge true
	// Noises.Swish RIFF...
}

// A reference into a package that is not at hand needs only its class and path.
func ExampleSave() {
	type Badge struct {
		archive.Identity
		Icon archive.Ref
	}
	badge := &Badge{Identity: archive.Identity{Name: "Gold", Outer: archive.NewGroup("Badges")}}
	badge.Icon.Object = archive.NewOpaque("Engine.Texture", "Botpack.Icons.Flag")

	var data bytes.Buffer
	if err := archive.Save(&data, badge); err != nil {
		log.Print(err)
		return
	}
	saved, err := archive.NewPackage(bytes.NewReader(data.Bytes()), int64(data.Len()))
	if err != nil {
		log.Print(err)
		return
	}
	for _, m := range saved.Imports {
		if m.Class == "Texture" {
			fmt.Println(m.Name, "from", saved.Path(m.Outer))
		}
	}
	// Output: Flag from Botpack.Icons
}

// Data that was saved from a Sword loads into a later version of the type.
func ExampleLoader_Register() {
	type Weapon struct {
		archive.Identity
		Power   float32 `asset:",was=Damage"`
		Tags    int
		Upgrade archive.Ref
	}
	armory := archive.NewGroup("Armory")
	old := &Sword{Identity: archive.Identity{Name: "Dirk", Outer: armory}, Damage: 4, Tags: []archive.Name{"Short"}}
	old.Upgrade = &Sword{Identity: archive.Identity{Name: "Sabre", Outer: armory}}
	var data bytes.Buffer
	saveErr := archive.Save(&data, old)

	loader := archive.NewLoader()
	defer loader.Close()
	disk := fstest.MapFS{"Armory.u": {Data: data.Bytes()}}
	if err := errors.Join(saveErr, loader.AddFS(disk, ""), loader.Register(&Weapon{}, "Sword")); err != nil {
		log.Print(err)
		return
	}
	dirk, err := archive.Load[*Weapon](loader, "Armory.Dirk")
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(dirk.Power, archive.IdentityOf(dirk.Upgrade.Object).Path())
	for _, mismatch := range loader.Mismatches() {
		if at, ok := errors.AsType[*archive.FormatError](mismatch); ok {
			fmt.Printf("%s: %v\n", at.Path, at.Err)
		}
	}
	// Output:
	// 4 Armory.Sabre
	// Dirk.Tags: a list does not fit in int
}
