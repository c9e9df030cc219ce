package usmap_test

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/cursor"
	. "github.com/assetlens/assetlens/internal/testkit/usmaptest" //nolint:revive // the builders read as a description
	"github.com/assetlens/assetlens/internal/unreal/usmap"
)

func sample(version usmap.Version) *usmap.Mappings {
	rarity := Type("EnumProperty", "ERarity", Type("ByteProperty", ""))
	m := &usmap.Mappings{
		Version: version,
		Enums:   []usmap.Enum{{Name: "ERarity", Members: []usmap.Member{{Name: "Common"}, {Name: "Rare", Value: 1}}}},
		Structs: []usmap.Struct{
			Struct("Object", ""),
			Struct("Item", "Object",
				usmap.Property{Name: "Costs", ArraySize: 3, Type: Type("IntProperty", "")},
				usmap.Property{Name: "Drops", Type: Type("MapProperty", "", rarity, Type("StructProperty", "Vector"))},
				usmap.Property{Name: "Tags", Type: Type("OptionalProperty", "", Type("SetProperty", "", Type("NameProperty", "")))},
			),
		},
	}
	if version >= usmap.EngineVersions {
		m.Engine = &usmap.Engine{UE4: 522, UE5: 1012, Custom: []usmap.CustomVersion{{GUID: [16]byte{1}, Version: 7}}, Changelist: 99}
	}
	if version >= usmap.LongNames {
		m.Structs = append(m.Structs, Struct(strings.Repeat("Long", 100), "Item"))
	}
	if version >= usmap.ExplicitEnumValues {
		m.Enums[0].Members[1].Value = -1 << 40
	}
	return m
}

func read(data []byte) (*usmap.Mappings, error) {
	return usmap.Read(bytes.NewReader(data), int64(len(data)))
}

func equal(a, b *usmap.Mappings) bool {
	return a.Version == b.Version && reflect.DeepEqual(a.Engine, b.Engine) &&
		reflect.DeepEqual(a.Enums, b.Enums) && reflect.DeepEqual(a.Structs, b.Structs)
}

func TestEveryVersionAndMethod(t *testing.T) {
	for version := range usmap.Latest + 1 {
		for _, method := range []usmap.Method{usmap.None, usmap.Brotli, usmap.Zstd} {
			want := sample(version)
			if got, err := read(Encode(want, method)); err != nil || !equal(got, want) {
				t.Errorf("version %d, method %d: got %+v, %v", version, method, got, err)
			}
		}
	}
}

func TestLookupIgnoresCase(t *testing.T) {
	m, err := read(Encode(sample(usmap.Latest), usmap.None))
	if err != nil {
		t.Fatal(err)
	}
	if s := m.Struct("ITEM"); s == nil || s.Slots != 5 || s.Properties[1].Type.Kind.String() != "MapProperty" {
		t.Errorf("ITEM is %+v", s)
	}
	if m.Enum("erarity") == nil || m.Enum("Item") != nil || m.Struct("Sword") != nil {
		t.Error("a lookup found the wrong thing")
	}
}

func TestRefusals(t *testing.T) {
	changed := func(method usmap.Method, at int, b ...byte) []byte {
		data := Encode(sample(usmap.Initial), method)
		copy(data[at:], b)
		return data
	}
	deep := Type("IntProperty", "")
	for range 40 {
		deep = Type("ArrayProperty", "", deep)
	}
	nested := &usmap.Mappings{Structs: []usmap.Struct{Struct("S", "", usmap.Property{Name: "P", Type: deep})}}
	for cause, data := range map[string][]byte{
		"not a .usmap":       changed(usmap.None, 0, 'P', 'K'),
		"version 9 is newer": changed(usmap.None, 2, 9),
		"cannot be expanded": changed(usmap.Oodle, 0),
		"method 7":           changed(usmap.None, 3, 7),
		"over the limit":     changed(usmap.Zstd, 8, 0, 0, 0, 0xF0),
		"the 1 bytes":        changed(usmap.Brotli, 8, 1, 0),
		"magic number":       changed(usmap.Zstd, 12, 0),
		"does not fit":       changed(usmap.None, 12, 0xFF, 0xFF),
		"nested more than":   Encode(nested, usmap.None),
	} {
		_, err := read(data)
		var format *cursor.Error
		if !errors.As(err, &format) || !strings.Contains(err.Error(), cause) {
			t.Errorf("want a format error about %q, got %v", cause, err)
		}
	}
}

func TestOverstatedSize(t *testing.T) {
	want := sample(usmap.Initial)
	data := Encode(want, usmap.None)
	data[5]++
	data[9]++
	if got, err := read(data); err != nil || !equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEveryTruncationFails(t *testing.T) {
	data := Encode(sample(usmap.Latest), usmap.None)
	for n := range data {
		if _, err := read(data[:n]); err == nil {
			t.Fatalf("%d of %d bytes were accepted", n, len(data))
		}
	}
}

func FuzzRead(f *testing.F) {
	for version := range usmap.Latest + 1 {
		f.Add(Encode(sample(version), usmap.None))
	}
	f.Add(Encode(sample(usmap.Latest), usmap.Brotli))
	f.Add(Encode(sample(usmap.Latest), usmap.Zstd))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := read(data)
		if err != nil {
			return
		}
		if again, err := read(Encode(m, usmap.None)); err != nil || !equal(again, m) {
			t.Errorf("the mappings changed when written again: %v", err)
		}
	})
}
