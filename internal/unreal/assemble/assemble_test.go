package assemble

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(t *testing.T, tables *Tables) *upk.File {
	t.Helper()
	data, _, err := tables.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return must(upk.Read(upk.Source{File: bytes.NewReader(data)}))
}

func TestCheckName(t *testing.T) {
	for name, ok := range map[string]bool{
		"Lamp_2": true, strings.Repeat("é", 63): true,
		"": false, "none": false, "A.B": false, "灯": false, "a\nb": false, strings.Repeat("a", 64): false,
	} {
		if err := CheckName(name); (err == nil) != ok {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestObjectsAreToldApartByClassOuterAndName(t *testing.T) {
	var tables Tables
	texture := must(tables.ImportPath("Engine.Texture", "Rocks.Wall.Moss"))
	if again := must(tables.ImportPath("ENGINE.texture", "rocks.wall.moss")); again != texture {
		t.Errorf("another spelling gave import %d, not %d", again, texture)
	}
	if palette := must(tables.ImportPath("Engine.Palette", "Rocks.Wall.Moss")); palette != texture-1 {
		t.Errorf("another class gave import %d after %d", palette, texture)
	}
	first := must(tables.Export("Engine.Sound", 0, "Horn", Public))
	must(tables.Export("Engine.Music", 0, "Horn", Public))
	must(tables.Export("Engine.Sound", first, "Horn", Public))
	if got, err := tables.Export("Engine.Sound", 0, "HORN", Public); got != first || !errors.Is(err, ErrTaken) {
		t.Errorf("the same export again gave %d, %v", got, err)
	}
	if f := read(t, &tables); f.Reference(texture) != "Texture'Rocks.Wall.Moss'" || len(f.Exports) != 3 {
		t.Errorf("got %s and %d exports", f.Reference(texture), len(f.Exports))
	}
}

type layouts map[string]*prop.Layout

func (l layouts) Layout(name string) *prop.Layout { return l[name] }
func (layouts) Enum(string) []prop.Enumerator     { return nil }

// UE1 tags do not describe structs and arrays, so reading them back proves the declarations.
func TestDeclarationsDescribeTheValues(t *testing.T) {
	flash := &prop.Layout{Name: "Flash", Members: []prop.Member{
		{Name: "Seconds", Count: 1, Type: prop.TypeOf(prop.FloatType)}, {Name: "Lit", Count: 1, Type: prop.TypeOf(prop.BoolType)},
	}}
	pattern := upktest.Array("Pattern", prop.StructOf("Flash"), upktest.Record(upktest.Float("Seconds", 2), upktest.Bool("Lit", true)))
	tables := Tables{Env: prop.Env{Schema: layouts{"Flash": flash}}}
	class := &prop.Layout{Name: "Lamp", Members: []prop.Member{{Name: "Pattern", Count: 1, Type: pattern.Type}}}
	if err := tables.DeclareClass(class, []prop.Property{pattern}); err != nil {
		t.Fatal(err)
	}
	lamp := must(tables.Export("Lamp", 0, "North", Public))
	if err := tables.Fill(lamp, []prop.Property{pattern}, nil); err != nil {
		t.Fatal(err)
	}
	d := object.NewDecoder(read(t, &tables), nil)
	for _, part := range []prop.Value{d.Decode(0).Defaults, d.Decode(int(lamp - 1)).Properties} {
		got := prop.Find(part.Fields, "Pattern")
		if got == nil || got.Type.AnyGuessed() || len(got.Value.Items) != 1 || got.Value.Items[0].Member("Seconds").Float() != 2 {
			t.Errorf("got %+v", got)
		}
	}
}

func TestGUIDFollowsTheContentsUnlessGiven(t *testing.T) {
	guidOf := func(given wire.GUID, name string) wire.GUID {
		tables := Tables{GUID: given}
		must(tables.Export(GroupClass, 0, name, Public))
		return read(t, &tables).Summary.GUID
	}
	var none wire.GUID
	a, again, b := guidOf(none, "A"), guidOf(none, "A"), guidOf(none, "B")
	if given := guidOf(b, "A"); a != again || a == b || given != b {
		t.Errorf("got %v, %v, %v and %v", a, again, b, given)
	}
}

func TestBytesNamesTheExportThatFails(t *testing.T) {
	var tables Tables
	must(tables.Export(GroupClass, 0, "Fine", Public))
	broken := must(tables.Export(GroupClass, 0, "Broken", Public))
	if err := tables.Fill(broken, nil, func(a *wire.Archive) { a.Failf("out of glue") }); err != nil {
		t.Fatal(err)
	}
	if _, failed, err := tables.Bytes(); failed != broken || fmt.Sprint(err) != "out of glue" {
		t.Errorf("got export %d, %v", failed, err)
	}
}
