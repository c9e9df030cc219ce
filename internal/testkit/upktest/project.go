package upktest

import (
	"fmt"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Asset is a package of a UE4 project.
type Asset struct {
	Name, Class string   // such as /Game/Props/Door and Blueprint
	Hard, Soft  []string // names of packages
	Label       string   // makes it an actor of the map Hard[0]
	Value       int64    // tells its properties from another's
	Bulk        []byte   // for a Texture2D, the pixels of a grey square of [TextureSide]
}

// TextureSide is the width and height of an [Asset] that is a texture.
const TextureSide = 48

// Pixels returns a picture for an [Asset], which differs with the seed.
func Pixels(seed int) []byte {
	pixels := make([]byte, TextureSide*TextureSide)
	for i := range pixels {
		pixels[i] = byte(i%TextureSide*4 + i/TextureSide*seed)
	}
	copy(pixels, fmt.Sprint(seed))
	return pixels
}

// Files returns the asset's files by their paths in a project. Only a cooked one has a .ubulk.
func (s Asset) Files(t testing.TB, engine Engine) map[string][]byte {
	t.Helper()
	if s.Class == "World" {
		engine.Extension = ".umap"
	}
	mount, below, _ := strings.Cut(s.Name[1:], "/")
	p := New("Content/"+below, engine)
	if mount != "Game" {
		p.Name = "Plugins/" + mount + "/" + p.Name
	}
	s.fill(p)
	files := p.Files(t)
	if s.Bulk != nil && engine.Split {
		files[p.Name+".ubulk"] = s.Bulk
	}
	return files
}

func (s Asset) fill(p *Package) {
	properties := []prop.Property{Int("Value", s.Value)}
	var outer wire.Index
	for i, name := range s.Hard {
		imported := p.Import("Object", name+"."+path.Base(name))
		properties = append(properties, Object(fmt.Sprint("Hard", i), imported))
		if i == 0 && s.Label != "" {
			outer, properties = imported, append(properties, Str("ActorLabel", s.Label))
		}
	}
	var soft []table.SoftPackage
	for i, name := range s.Soft {
		properties = append(properties, Textual(fmt.Sprint("Soft", i), "SoftObjectProperty", name+"."+path.Base(name)))
		soft = append(soft, table.SoftPackage{Name: wire.Name{Text: name}})
	}
	if !p.Split {
		p.Sections = func(summary *table.Summary, a *wire.Archive) { summary.SoftPackages = table.SaveRows(a, soft) }
	}
	e := p.At(p.Export(s.Class, outer, path.Base(s.Name), properties...))
	switch {
	case s.Class != "Texture2D":
	case p.Split:
		e.Native = s.saveCookedTexture
	default:
		source := Struct("Source", "TextureSource", Int("SizeX", TextureSide), Int("SizeY", TextureSide), Textual("Format", "NameProperty", "TSF_G8"))
		e.Properties, e.Native = append(e.Properties, source), s.saveSourceTexture
	}
}

func saveWords(c *prop.Coder, words ...int32) {
	for _, word := range words {
		c.I32(&word)
	}
}

func (s Asset) saveSourceTexture(c *prop.Coder) {
	size := int32(len(s.Bulk))
	c.Bytes([]byte{0, 0}) // nothing is stripped
	saveWords(c, bulk.AlwaysInline, size, size, 0, 0)
	c.Bytes(s.Bulk)
}

// saveCookedTexture follows FTexturePlatformData, with one mip in the .ubulk.
func (s Asset) saveCookedTexture(c *prop.Coder) {
	const flags = bulk.AtEndOfFile | bulk.InSeparateFile | bulk.NoOffsetFixUp
	size := int32(len(s.Bulk))
	saveWords(c, 0, 1, 0, 0, 0, 0, TextureSide, TextureSide, 1)
	c.String(&wire.String{Text: "PF_G8"})
	saveWords(c, 0, 1, 1, flags, size, size, 0, 0, TextureSide, TextureSide, 1, 0)
}

// Harbour is a small project with one of everything that an index shows.
func Harbour() []Asset {
	const level = "/Game/Maps/Harbour"
	return []Asset{
		{Name: level, Class: "World", Hard: []string{"/Game/Props/OldDoor", "/Engine/BasicShapes/Cube"}},
		{Name: "/Game/__ExternalActors__/Maps/Harbour/0/A1/7XK2", Class: "Actor", Label: "Crate by the pier", Hard: []string{level, "/Cargo/Crate"}},
		{Name: "/Game/Props/OldDoor", Class: "ObjectRedirector", Hard: []string{"/Game/Props/Door"}},
		{Name: "/Game/Props/Door", Class: "Blueprint", Hard: []string{"/Game/Art/M_Oak"}, Soft: []string{"/Game/Sounds/Creak", "/Game/UI/T_Hint"}},
		{Name: "/Game/Art/M_Oak", Class: "Material", Hard: []string{"/Game/Art/T_Oak"}},
		{Name: "/Game/Art/T_Oak", Class: "Texture2D", Bulk: Pixels(1)},
		{Name: "/Game/Art/Old/T_Wood", Class: "Texture2D", Bulk: Pixels(1)},
		{Name: "/Game/UI/T_Hint", Class: "Texture2D", Bulk: Pixels(2)},
		{Name: "/Game/UI/Menu", Class: "WidgetBlueprint", Hard: []string{"/Game/UI/T_Hint", "/Game/UI/Font"}},
		{Name: "/Cargo/Crate", Class: "StaticMesh", Hard: []string{"/Game/Art/M_Oak"}},
	}
}

// ProjectFiles returns the files of a project by their paths.
func ProjectFiles(t testing.TB, engine Engine, assets ...Asset) map[string][]byte {
	t.Helper()
	files := map[string][]byte{"Harbour.uproject": []byte("{}\n")}
	for _, asset := range assets {
		maps.Copy(files, asset.Files(t, engine))
	}
	return files
}

// WriteFiles writes files below a folder.
func WriteFiles(t testing.TB, folder string, files map[string][]byte) {
	t.Helper()
	for name, data := range files {
		name = filepath.Join(folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatalf("%v", err)
		}
		if err := os.WriteFile(name, data, 0o644); err != nil {
			t.Fatalf("%v", err)
		}
	}
}

// Large yields n assets, in folders of ten whose names repeat. A World Partition map has 100 actors, which
// use half of the props. All materials share one parent, and every tenth texture is a copy.
func Large(n int) iter.Seq[Asset] {
	const perFolder, foldersPerMap = 10, 100
	return func(yield func(Asset) bool) {
		for i := range n / perFolder {
			folder, level := fmt.Sprintf("/Game/Sets/%d/%d/", i/foldersPerMap, i), fmt.Sprint("Maps/Level", i/foldersPerMap)
			value, parent := int64(i), "/Game/Sets/0/0/Material"
			last := Asset{Name: folder + "Unused", Class: "DataTable", Value: value, Soft: []string{folder + "Gone"}}
			if i%foldersPerMap == 0 {
				last = Asset{Name: "/Game/" + level, Class: "World", Value: value, Hard: []string{"/Engine/Sky/Dome"}}
			}
			for _, asset := range []Asset{
				{Name: folder + "Colour", Class: "Texture2D", Bulk: Pixels(2 * i)},
				{Name: folder + "Normal", Class: "Texture2D", Bulk: Pixels(2*i + min(i%5, 1))},
				{Name: folder + "Material", Class: "Material", Hard: []string{folder + "Colour", folder + "Normal", parent, "/Engine/Functions/Blend"}},
				{Name: folder + "Mesh", Class: "StaticMesh", Hard: []string{folder + "Material", parent}},
				{Name: folder + "Sound", Class: "SoundCue", Value: value},
				{Name: folder + "Effect", Class: "NiagaraSystem", Hard: []string{folder + "Material", folder + "Sound"}},
				{Name: folder + "Prop", Class: "Blueprint", Hard: []string{folder + "Mesh", folder + "Sound"}, Soft: []string{folder + "Effect"}},
				{Name: folder + "OldProp", Class: "ObjectRedirector", Hard: []string{folder + "Prop"}},
				{
					Name: fmt.Sprintf("/Game/__ExternalActors__/%s/%d/%d/A%d", level, i%3, i%7, i), Class: "Actor", Label: fmt.Sprint("Prop ", i),
					Hard: []string{"/Game/" + level, fmt.Sprintf("/Game/Sets/%d/%d/Prop", i/foldersPerMap, i&^1)},
				},
				last,
			} {
				if !yield(asset) {
					return
				}
			}
		}
	}
}
