package prop_test

import (
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
)

// reread saves a property in a package whose tags leave types out, and decodes it.
func reread(t *testing.T, engine upktest.Engine, property prop.Property) prop.Property {
	t.Helper()
	p := upktest.New("Tuning", engine)
	p.Export("Settings", 0, "Tuning", property)
	o := object.NewDecoder(p.Read(t), nil).Decode(0)
	if o.Err != nil {
		t.Fatal(o.Err)
	}
	return o.Properties.Fields[0]
}

func TestMapsWithoutTypesInventNoKeys(t *testing.T) {
	name := func(text string) prop.Value { return prop.Value{Kind: prop.Name, Text: text} }
	entry := func(key, value prop.Value) prop.Value {
		return upktest.Record(prop.New("key", prop.Type{}, key), prop.New("value", prop.Type{}, value))
	}
	plain, enum := prop.TypeOf(prop.ByteType), prop.TypeOf(prop.ByteType, prop.TypeOf("Enum"))
	for _, c := range []struct {
		key, value prop.Type
		entries    []prop.Value
	}{
		{enum, plain, []prop.Value{entry(name("E::Low"), prop.IntValue(3)), entry(name("E::High"), prop.IntValue(4))}},
		{enum, plain, []prop.Value{entry(name("Low"), prop.IntValue(0)), entry(name("High"), prop.IntValue(0))}},
		{plain, enum, []prop.Value{entry(prop.IntValue(1), name("E::Low")), entry(prop.IntValue(2), name("E::High"))}},
		{prop.TypeOf(prop.NameType), prop.StructOf("GameplayTagContainer"), []prop.Value{
			entry(name("Bow"), upktest.List(name("Quest.Mill"), name("Quest.Ferry"))), entry(name("Sling"), upktest.List(name("Quest.Barn"))),
		}},
	} {
		saved := prop.New("Needs", prop.TypeOf(prop.MapType, c.key, c.value), upktest.List(c.entries...))
		got := reread(t, upktest.UE4, saved)
		if got.Type.String() != saved.Type.String() || !got.Type.AnyGuessed() || got.Value.Items[1].Items[0].Text != c.entries[1].Items[0].Text {
			t.Errorf("%v was read as %v, guessed %t", &saved.Type, &got.Type, got.Type.AnyGuessed())
		}
	}
}

func TestQuantizedVectorsHaveTagsInUE5(t *testing.T) {
	const structName = "Vector_NetQuantize10"
	old := upktest.Vector("At", 1, 2, 3)
	old.Type = prop.StructOf(structName)
	if got := reread(t, upktest.UE4, old); got.Value.Kind != prop.Record {
		t.Errorf("UE4 gave kind %d", got.Value.Kind)
	}
	if got := reread(t, upktest.UE5, upktest.Struct("At", structName, upktest.Float("X", 1))); len(got.Value.Fields) != 1 {
		t.Errorf("UE5 gave kind %d", got.Value.Kind)
	}
}
