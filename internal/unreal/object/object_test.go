package object_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

func TestSamplesDecodeWholly(t *testing.T) {
	for _, p := range upktest.Samples(t) {
		f := p.Read(t)
		headerSavesBack(t, f)
		d := object.NewDecoder(f, p.Mappings)
		for i, want := range p.Exports {
			o := savesBack(t, d, i)
			sameName := func(a, b prop.Property) bool { return a.Label() == b.Label() }
			if o.Err != nil || o.Irregular || o.RawBytes() > 0 || !slices.EqualFunc(o.Properties.Fields, want.Properties, sameName) {
				t.Errorf("%s: %s has %d properties and %d raw bytes: %v", p.Name, want.Name.Text, len(o.Properties.Fields), o.RawBytes(), o.Err)
			}
		}
	}
}

// Nothing in a file says what precedes an export's tags.
func TestPrefixesAreFound(t *testing.T) {
	const hasStack = 0x02000000
	licensed := upktest.UE2
	licensed.Version.Licensee = 27
	ones := func(n int) []byte { return slices.Repeat([]byte{0xFF}, n) }
	for _, c := range []struct {
		class  string
		engine upktest.Engine
		flags  uint32
		prefix []byte
	}{
		{"Pawn", upktest.UE1, hasStack, slices.Concat([]byte{0x82, 0x82}, ones(8+4), []byte{0x81})},
		{"Pawn", upktest.UE3, hasStack, slices.Concat(make([]byte, 8), ones(4+2), make([]byte, 4), ones(4))},
		{"SpriteComponent", upktest.UE3, 0, slices.Concat(make([]byte, 4), ones(4))},
		{"ComponentOfAGame", upktest.UE3, 0, slices.Concat(make([]byte, 4), ones(4))},
		{"DominantLightComponent", upktest.UE3, 0, slices.Concat([]byte{3, 0, 0, 0}, ones(6), make([]byte, 4), ones(4))},
		{"Texture", licensed, 0, ones(8)},
		{"AssetImportData", upktest.UE4, 0, []byte("\x03\x00\x00\x00[]\x00")},
	} {
		p := upktest.New("Lamps", c.engine)
		e := p.At(p.Export(c.class, 0, "Lamp", upktest.Int("Watts", 40)))
		e.Flags, e.Prefix = c.flags, c.prefix
		o := savesBack(t, object.NewDecoder(p.Read(t), nil), 0)
		if watts := prop.Find(o.Properties.Fields, "Watts"); watts == nil || watts.Value.Bits != 40 || len(o.Prefix) != len(c.prefix) {
			t.Errorf("%s of UE%d: prefix %x, %v", c.class, c.engine.Version.Generation(), o.Prefix, o.Err)
		}
	}
}

func TestPackageDeclaresItsOwnStructs(t *testing.T) {
	f, err := upk.Open(upk.Place{Path: "../../../fixtures/built/Beacon.u"}, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	d := object.NewDecoder(f, nil)
	for i := range f.Exports {
		if o := savesBack(t, d, i); o.Err != nil || o.RawBytes() > 0 {
			t.Errorf("%s: %d raw bytes, %v", f.Path(wire.Index(i+1)), o.RawBytes(), o.Err)
		}
	}
}

// blueprint adds a class with one integer, which the mappings lack.
func blueprint(p *upktest.Package) wire.Index {
	class := p.Export("BlueprintGeneratedClass", 0, "Beacon_C")
	super := p.Import("Class", "/Script/Engine.Actor")
	p.At(class).Super = super
	p.At(class).Native = func(c *prop.Coder) {
		c.Index(&super)
		c.Count(0, 0) // functions
		c.Count(1, 0)
		c.Name(&wire.Name{Text: prop.IntType})
		c.Name(&wire.Name{Text: "Range"})
		c.Bytes([]byte{0, 0, 0, 0, 1, 0, 0, 0}) // flags, elements
		c.Bytes(make([]byte, 4+8+2+8+1))
	}
	return class
}

func TestBlueprintGivesItsOwnLayout(t *testing.T) {
	mappings := upktest.Sample(t, "Lamps", upktest.UE5Cooked).Mappings
	instance := func(name string, class func(*upktest.Package) wire.Index) *upktest.Package {
		p := upktest.New(name, upktest.UE5Cooked)
		e := p.At(p.Export("Actor", 0, "North"))
		e.Prefix = []byte{0, 5, 12, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0} // both slots, 12, itself, no GUID
		index := class(p)
		p.Exports[0].Class = index
		return p
	}
	folder := t.TempDir()
	user := instance("Bay", func(p *upktest.Package) wire.Index {
		return p.Import("BlueprintGeneratedClass", "/Game/Beacon.Beacon_C")
	})
	decode := func(path string) *object.Object {
		f, err := search.Open(upk.Place{Path: path}, 0)
		if err != nil {
			t.Fatal(err)
		}
		defer f.Close()
		return object.NewDecoder(f, mappings).Decode(0)
	}
	alone := user.Write(t, folder)
	if o := decode(alone); !errors.Is(o.Err, prop.ErrNoLayout) {
		t.Errorf("without the class's package: %v", o.Err)
	}
	for _, path := range []string{instance("Beacon", blueprint).Write(t, folder), alone} {
		o := decode(path)
		if fields := o.Properties.Fields; o.Err != nil || len(fields) != 2 || fields[0].Name.Text != "Range" || fields[0].Value.Bits != 12 || fields[1].Name.Text != "Next" {
			t.Errorf("%s: got %d properties, %v", path, len(fields), o.Err)
		}
	}
}

// A Control Rig's link is two strings, with no tags, and can be edited as two properties.
func TestRigLinks(t *testing.T) {
	f := upktest.Sample(t, "rig", upktest.UE4).Read(t)
	f.Imports[-f.Exports[0].Class-1].Name.Text = "RigVMLink"
	data := []byte("\x02\x00\x00\x00A\x00\x02\x00\x00\x00B\x00")
	f.Data, f.Exports[0].Offset, f.Exports[0].Size = bytes.NewReader(data), 0, int64(len(data))
	d := object.NewDecoder(f, nil)
	o := savesBack(t, d, 0)
	if o.Err != nil || o.Properties.Get("SourcePinPath").Text != "A" {
		t.Fatalf("got %+v, %v", o.Properties, o.Err)
	}
	o.Properties.Get("TargetPinPath").Text = "C"
	c := prop.NewCoder(wire.Save(&f.Context, 0), &d.Env)
	o.Save(c)
	if want := bytes.Replace(data, []byte("B"), []byte("C"), 1); !bytes.Equal(c.Data(), want) {
		t.Errorf("saves as %q, %v", c.Data(), c.Err())
	}
}
