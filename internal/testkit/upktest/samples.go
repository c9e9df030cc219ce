package upktest

import (
	"bytes"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/usmaptest"
	"github.com/assetlens/assetlens/internal/unreal/media"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Samples returns [Sample] in each of the usual ways, named as the files in fixtures/unreal are.
func Samples(t testing.TB) []*Package {
	t.Helper()
	return []*Package{
		Sample(t, "ue1", UE1), Sample(t, "ue2", UE2),
		Sample(t, "ue3", UE3), Sample(t, "ue3-zlib", UE3Zlib), Sample(t, "ue3-console", UE3Console),
		Sample(t, "ue4", UE4), Sample(t, "ue4-cooked", UE4Cooked),
		Sample(t, "ue5", UE5), Sample(t, "ue5-cooked", UE5Cooked),
	}
}

// Sample returns a package whose first exports are the group Harbour, and in it the
// lights Lamp_0 and Lamp_1. A sound and a script follow before UE3, and from UE4
// the data table Fuels and the string table Signs.
func Sample(t testing.TB, name string, engine Engine) *Package {
	t.Helper()
	p := New(name, engine)
	if p.Flags&wire.UnversionedProperties != 0 {
		data := Usmap()
		var err error
		if p.Mappings, err = usmap.Read(bytes.NewReader(data), int64(len(data))); err != nil {
			t.Fatal(err)
		}
	}
	group := p.Export("Package", 0, "Harbour")
	first := p.Export("Light", group, "Lamp_0", p.lamp()...)
	p.Export("Light", group, "Lamp_1", Int("Watts", 60), Object("Next", first))
	switch {
	case !p.Has(wire.Engine3):
		p.Sound(0, "Horn", []byte("OggS and no more"))
		p.Script(0, "Notes", "Trim the wick.\r\n")
	case p.Has(wire.Engine4):
		p.DataTable("Fuels", "Fuel", Row("Oil", Int("Cost", 15), Str("Label", "Whale oil")), Row("Gas", Int("Cost", 4)))
		p.StringTable("Signs", "Harbour", [2]string{"Keep", "Keep out"})
	}
	return p
}

// lamp returns a property of each kind that the engine has.
func (p *Package) lamp() []prop.Property {
	textures := "Textures"
	if p.Has(wire.Engine4) {
		textures = "/Game/Textures"
	}
	second := Int("Beats", 7)
	second.Index = 1
	list := []prop.Property{
		Int("Watts", 40), Float("Radius", 2.5), Bool("bLit", true), Str("Keeper", "Zoë"), Textual("Tag", prop.NameType, "North"),
		Object("Skin", p.Import("Texture", textures+".Brass")), Vector("Location", 1, -2, 0.5), second,
	}
	if p.Has(wire.TaggedStructs) {
		list = append(list,
			Struct("Fuel", "Fuel", Int("Cost", 15)),
			Array("Spares", prop.StructOf("Fuel"), Fields(Int("Cost", 1)), Fields(Str("Label", "Tallow"))),
		)
	}
	if !p.Has(wire.Engine4) {
		return list
	}
	name, number := prop.TypeOf(prop.NameType), prop.TypeOf(prop.IntType)
	return append(list,
		prop.New("Mode", prop.TypeOf(prop.EnumType, prop.TypeOf("EMode")), prop.StringValue("EMode::Flash")),
		prop.New("Hours", prop.TypeOf(prop.SetType, number), List(prop.IntValue(6), prop.IntValue(18))),
		prop.New("Stock", prop.TypeOf(prop.MapType, name, number), List(Record(Str("key", "Wicks"), Int("value", 3)))),
		Textual("Motto", prop.TextType, "Shine on"), Textual("Chart", "SoftObjectProperty", "/Game/Maps/Bay.Bay"),
	)
}

// Usmap returns the mappings of an unversioned [Sample].
func Usmap() []byte {
	simple := func(class string) usmap.Type { return usmaptest.Type(class, "") }
	member := func(name, class, of string, inner ...usmap.Type) usmap.Property {
		return usmap.Property{Name: name, Type: usmaptest.Type(class, of, inner...)}
	}
	beats := member("Beats", prop.IntType, "")
	beats.ArraySize = 2
	return usmaptest.Encode(&usmap.Mappings{
		Version: usmap.Latest,
		Enums:   []usmap.Enum{{Name: "EMode", Members: []usmap.Member{{Name: "EMode::Steady"}, {Name: "EMode::Flash", Value: 1}}}},
		Structs: []usmap.Struct{
			usmaptest.Struct("Package", ""),
			usmaptest.Struct("StringTable", ""),
			usmaptest.Struct("DataTable", "", member("RowStruct", prop.ObjectType, "")),
			usmaptest.Struct("Fuel", "", member("Cost", prop.IntType, ""), member("Label", prop.StrType, "")),
			usmaptest.Struct("Actor", "", member("Next", prop.ObjectType, "")),
			usmaptest.Struct("Light", "Actor",
				member("Watts", prop.IntType, ""), member("Radius", prop.FloatType, ""), member("bLit", prop.BoolType, ""),
				member("Keeper", prop.StrType, ""), member("Tag", prop.NameType, ""), member("Skin", prop.ObjectType, ""),
				member("Location", prop.StructType, "Vector"), beats, member("Fuel", prop.StructType, "Fuel"),
				member("Spares", prop.ArrayType, "", usmaptest.Type(prop.StructType, "Fuel")),
				member("Mode", prop.EnumType, "EMode", simple(prop.ByteType)), member("Hours", prop.SetType, "", simple(prop.IntType)),
				member("Stock", prop.MapType, "", simple(prop.NameType), simple(prop.IntType)),
				member("Motto", prop.TextType, ""), member("Chart", "SoftObjectProperty", ""),
			),
		},
	}, usmap.Zstd)
}

// Sound adds a sound of UE1 or UE2, whose data holds an offset in the file.
func (p *Package) Sound(outer wire.Index, name string, data []byte) wire.Index {
	i := p.Export("Sound", outer, name)
	p.At(i).Native = func(c *prop.Coder) { (&media.Audio{Format: wire.Name{Text: "WAV"}, Data: data}).Serialize(c.Archive) }
	return i
}

// Script adds a text buffer.
func (p *Package) Script(outer wire.Index, name, text string) wire.Index {
	i := p.Export("TextBuffer", outer, name)
	p.At(i).Native = func(c *prop.Coder) { (&media.Text{Text: wire.String{Text: text}}).Serialize(c.Archive) }
	return i
}

// DataTable adds a table whose rows come from [Row].
func (p *Package) DataTable(name, rowStruct string, rows ...prop.Value) wire.Index {
	i := p.Export("DataTable", 0, name, Object("RowStruct", p.Import("ScriptStruct", "/Script/Game."+rowStruct)))
	list := List(rows...)
	p.At(i).Native = func(c *prop.Coder) { c.Rows(&list, func() string { return rowStruct }) }
	return i
}

// StringTable adds a table of keys and texts.
func (p *Package) StringTable(name, namespace string, entries ...[2]string) wire.Index {
	list := List()
	for _, e := range entries {
		list.Items = append(list.Items, Record(Str(prop.EntryKey, e[0]), Str(prop.EntryValue, e[1])))
	}
	i := p.Export("StringTable", 0, name)
	p.At(i).Native = func(c *prop.Coder) {
		c.String(&wire.String{Text: namespace})
		c.Strings(&list)
	}
	return i
}
