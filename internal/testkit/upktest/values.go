package upktest

import (
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Int returns an IntProperty.
func Int(name string, n int64) prop.Property {
	return prop.New(name, prop.TypeOf(prop.IntType), prop.IntValue(n))
}

// Float returns a FloatProperty.
func Float(name string, f float64) prop.Property {
	return prop.New(name, prop.TypeOf(prop.FloatType), prop.FloatValue(f))
}

// Bool returns a BoolProperty.
func Bool(name string, b bool) prop.Property {
	return prop.New(name, prop.TypeOf(prop.BoolType), prop.BoolValue(b))
}

// Str returns a StrProperty.
func Str(name, text string) prop.Property { return Textual(name, prop.StrType, text) }

// Textual returns a property of a class whose value is given as text, such as a name or a soft path.
func Textual(name, class, text string) prop.Property {
	return prop.New(name, prop.TypeOf(class), prop.StringValue(text))
}

// Object returns an ObjectProperty.
func Object(name string, i wire.Index) prop.Property {
	return prop.New(name, prop.TypeOf(prop.ObjectType), prop.ObjectValue(i))
}

// Struct returns a struct that is stored as properties.
func Struct(name, structName string, fields ...prop.Property) prop.Property {
	return prop.New(name, prop.StructOf(structName), Fields(fields...))
}

// Vector returns a Vector, which has a layout of its own.
func Vector(name string, x, y, z float64) prop.Property {
	return prop.New(name, prop.StructOf("Vector"), Record(Float("X", x), Float("Y", y), Float("Z", z)))
}

// Array returns an ArrayProperty.
func Array(name string, element prop.Type, items ...prop.Value) prop.Property {
	return prop.New(name, prop.TypeOf(prop.ArrayType, element), List(items...))
}

// Fields returns the value of a struct that is stored as properties.
func Fields(fields ...prop.Property) prop.Value { return prop.Value{Kind: prop.Struct, Fields: fields} }

// List returns the value of an array, a set or a map.
func List(items ...prop.Value) prop.Value { return prop.Value{Kind: prop.List, Items: items} }

// Record returns the value of a native struct or of a map's entry. The members' types do not matter.
func Record(members ...prop.Property) prop.Value {
	v := prop.Value{Kind: prop.Record}
	for _, m := range members {
		m.Value.Label = m.Name.Text
		v.Items = append(v.Items, m.Value)
	}
	return v
}

// Row returns a row for [Package.DataTable].
func Row(name string, fields ...prop.Property) prop.Value {
	return Record(Str(prop.RowName, name), Struct(prop.RowProperties, "", fields...))
}
