package dotnet

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("../../../fixtures/players", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func read(data []byte) (*Assembly, error) { return Read(bytes.NewReader(data), int64(len(data))) }

func class(t *testing.T, name string) *Class {
	t.Helper()
	a, err := read(fixture(t, "zoo/Zoo.dll"))
	if err != nil {
		t.Fatal(err)
	}
	c, err := a.Class("Zoo", name)
	if c == nil {
		t.Fatalf("class %s: %v", name, err)
	}
	return c
}

func spell(t *Type) string {
	switch t.Form {
	case Vector:
		return spell(t.Args[0]) + "[]"
	case Parameter:
		return "!" + strconv.Itoa(t.Index)
	case Other:
		return "?"
	}
	text := t.Name.Name
	for _, arg := range t.Args {
		text += "<" + spell(arg) + ">"
	}
	return text
}

func TestFieldTypes(t *testing.T) {
	for name, want := range map[string]string{
		"Numbers":       "Boolean SByte UInt16 Char UInt32 Int64 Double String Mood Small DayOfWeek Huge Decimal DateTime Nullable`1<Int32> ? Action Object ?",
		"Lists":         "Boolean[] List`1<String> Vector3[] List`1<Material> Meal[] Cells Dictionary`2<String><Meal> Int32[][] List`1<Int32[]> ? Snack Dish[]",
		"Box`1":         "!0 List`1<!0>",
		"Circus/Juggle": "Int32",
		"Small":         "Byte",
	} {
		var got []string
		for _, f := range class(t, name).Fields {
			got = append(got, spell(f.Type))
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestClassesAndMarks(t *testing.T) {
	if c := class(t, "Cat"); spell(c.Base) != "Animal`1<Meal>" || c.Abstract || c.Serializable {
		t.Errorf("Cat: %+v", c)
	}
	if c := class(t, "Dish"); !c.Abstract || !c.Serializable {
		t.Errorf("Dish: %+v", c)
	}
	marks := class(t, "Marks")
	if want := (Name{"UnityEngine.CoreModule", "UnityEngine", "MonoBehaviour"}); marks.Base.Name != want {
		t.Errorf("base is %v", marks.Base.Name)
	}
	fields := map[string]*Field{}
	for i, f := range marks.Fields {
		fields[f.Name] = &marks.Fields[i]
	}
	for what, holds := range map[string]bool{
		"public":          fields["shown"].Public && !fields["forced"].Public,
		"attribute":       fields["forced"].Has("UnityEngine", "SerializeField") && !fields["no1"].Has("UnityEngine", "SerializeField"),
		"backing field":   fields["<Backed>k__BackingField"].Has("UnityEngine", "SerializeField"),
		"volatile":        spell(fields["changing"].Type) == "Int32",
		"argument":        fields["after"].Attributes[0].Text == "before",
		"non-serialized":  fields["no2"].NonSerialized,
		"static or const": fields["no3"] == nil && fields["no4"] == nil,
		"read-only":       fields["no5"].ReadOnly,
	} {
		if !holds {
			t.Errorf("%s is misread", what)
		}
	}
}

func TestNamesAndForwarders(t *testing.T) {
	zoo, _ := read(fixture(t, "zoo/Zoo.dll"))
	if names := slices.Collect(zoo.Names()); !slices.Contains(names, Name{"Zoo", "Zoo", "Circus/Juggle"}) {
		t.Errorf("names: %v", names)
	}
	for _, name := range []string{"Juggle", "Cat/Juggle", "Dog"} {
		if c, err := zoo.Class("Zoo", name); c != nil || err != nil {
			t.Errorf("found %s: %v, %v", name, c, err)
		}
	}
	facade, _ := read(fixture(t, "zoo/UnityEngine.dll"))
	if got := facade.ForwardedTo("UnityEngine", "Material/Inner"); got != "UnityEngine.CoreModule" {
		t.Errorf("forwarded to %q", got)
	}
}

func TestDamageIsNamed(t *testing.T) {
	intact := fixture(t, "zoo/Zoo.dll")
	a, _ := read(intact)
	root := bytes.Index(intact, []byte(metadataMagic))
	firstRowCount := int(a.tables[module].offset) - 4
	for _, c := range []struct {
		at         int
		with, want string
	}{
		{0, "XX", "not a .NET assembly: no MZ"},
		{bytes.Index(intact, []byte("PE\x00\x00")), "XX", "no PE signature"},
		{root, "XX", "it may be encrypted"},
		{bytes.Index(intact, []byte("#~")), "#X", "no #~ stream"},
		{bytes.Index(intact, []byte("#~")) - 2, "\xff", "ends past"},
		{firstRowCount, "\xff\xff\xff\xff", "claims 4294967295 rows"},
		{int(a.tables[module].offset) - 24, "\xff\xff", "the tables need"},
		{int(a.tables[field].offset) + 2, "\xff\xff", "row 1 of the Field table"},
	} {
		data := bytes.Clone(intact)
		copy(data[c.at:], c.with)
		_, err := read(data)
		if _, ok := errors.AsType[*cursor.Error](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if _, err := read(intact[:root+200]); err == nil {
		t.Error("a cut file is read")
	}
}

// readAll decodes every class, and demands that each error has an offset.
func readAll(t *testing.T, data []byte) {
	a, err := read(data)
	errs := []error{err}
	if err == nil {
		for name := range a.Names() {
			_, err := a.Class(name.Namespace, name.Name)
			errs = append(errs, err)
		}
	}
	for _, err := range errs {
		if _, ok := errors.AsType[*cursor.Error](err); err != nil && !ok {
			t.Fatalf("an error without an offset: %v", err)
		}
	}
}

func TestAnyChangedByte(t *testing.T) {
	data := fixture(t, "Game_Data/Managed/Assembly-CSharp.dll")
	for at := range data {
		data[at] ^= 0x85
		readAll(t, data)
		data[at] ^= 0x85
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"zoo/Zoo.dll", "zoo/UnityEngine.dll", "ScriptAssemblies/Assembly-CSharp.dll"} {
		f.Add(fixture(f, name))
	}
	f.Fuzz(readAll)
}

func TestTextOfAnAttributeIsBounded(t *testing.T) {
	a, _ := read(fixture(t, "zoo/Zoo.dll"))
	first, text := token{customAttribute, 1}, strings.Repeat("x", 0x3000)
	a.blobs = append(a.blobs[:a.number(first, attributeValue)], "\xb0\x04\x01\x00\xb0\x00"+text...)
	if got := a.attribute(cursor.New(nil, 0), first).Text; got != text[:limits.LayoutName] {
		t.Errorf("kept %d bytes", len(got))
	}
}

func TestNameOfANestedClassIsBounded(t *testing.T) {
	a, _ := read(fixture(t, "zoo/Zoo.dll"))
	a.texts = strings.Repeat("x", len(a.texts)+limits.LayoutName)
	a.enclosing = map[uint32]uint32{2: 1}
	c := cursor.New(nil, 0)
	if name := a.name(c, token{typeDef, 2}); c.OK() {
		t.Errorf("a name of %d bytes passes", len(name.Name))
	}
}
