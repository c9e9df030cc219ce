package prop

import (
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// native returns the codec of a struct that is stored without tags, or nil.
func (c *Coder) native(structName string) codec {
	move, cached := c.env.natives[structName]
	if cached {
		return move
	}
	families := []func(string) codec{c.scriptStruct}
	if c.Has(wire.Engine4) {
		families = []func(string) codec{
			c.mathStruct, c.shapeStruct, integerStruct, c.coreStruct, c.engineStruct, c.materialStruct, c.sequencerStruct, effectStruct,
			c.toolStruct,
		}
	}
	for _, family := range families {
		move = family(structName)
		if move != nil {
			break
		}
	}
	if c.env.natives == nil {
		c.env.natives = map[string]codec{}
	}
	c.env.natives[structName] = move
	return move
}

// scriptStruct covers UE1 to UE3, where members are stored in declaration order, a struct's own before inherited ones.
func (c *Coder) scriptStruct(structName string) codec {
	vector := fixed(of(f32, "X", "Y", "Z"))
	switch strings.ToLower(structName) {
	case "vector":
		return vector
	case "rotator":
		return fixed(of(i32, "Pitch", "Yaw", "Roll"))
	case "color":
		if c.Has(wire.Engine2) {
			return fixed(of(u8, "B", "G", "R", "A"))
		}
		return fixed(of(u8, "R", "G", "B", "A"))
	}
	switch {
	case c.Has(wire.Engine3):
		return c.immutableStruct(structName, vector)
	case c.Has(wire.TaggedStructs):
		return nil
	}
	return ue1Struct(structName, vector)
}

// ue1Struct covers the structs of UE1's own packages.
func ue1Struct(structName string, vector codec) codec {
	switch strings.ToLower(structName) {
	case "guid":
		return guid
	case "plane", "sphere":
		return fixed(of(f32, "W", "X", "Y", "Z"))
	case "scale":
		return fixed(of(vector, "Scale"), of(f32, "SheerRate"), of(u8, "SheerAxis"))
	case "coords":
		return fixed(of(vector, "Origin", "XAxis", "YAxis", "ZAxis"))
	case "box", "boundingbox":
		return fixed(of(vector, "Min", "Max"), of(u8, "IsValid"))
	case "pointregion":
		return fixed(of(object, "Zone"), of(i32, "iLeaf"), of(u8, "ZoneNumber"))
	case "adrop":
		return fixed(of(u8, "Type", "Depth", "X", "Y", "ByteA", "ByteB", "ByteC", "ByteD"))
	case "spark":
		return fixed(of(u8, "Type", "Heat", "X", "Y", "ByteA", "ByteB", "ByteC", "ByteD"))
	}
	return nil
}

func (c *Coder) immutableStruct(structName string, vector codec) codec {
	switch structName {
	case "Plane":
		return fixed(of(f32, "W", "X", "Y", "Z"))
	case "Matrix":
		return fixed(of(c.native("Plane"), "XPlane", "YPlane", "ZPlane", "WPlane"))
	case "Guid":
		return guid
	case "LinearColor":
		return c.coreStruct(structName)
	case "IntPoint":
		return integerStruct(structName)
	case "Vector2D", "Vector4", "Quat":
		return c.mathStruct(structName)
	case "FontCharacter":
		return c.engineStruct(structName)
	case "Box":
		return fixed(of(vector, "Min", "Max"), of(u8, "IsValid"))
	case "TwoVectors":
		return fixed(of(vector, "v1", "v2"))
	}
	return nil
}

// precision takes the width off a name such as Vector3f. Without one, UE5 stores doubles.
func (c *Coder) precision(structName string) (family, suffix string, scalar codec) {
	if n := len(structName); n > 2 && strings.ContainsAny(structName[n-2:n-1], "234") {
		switch structName[n-1] {
		case 'f':
			return structName[:n-1], "f", f32
		case 'd':
			return structName[:n-1], "d", f64
		}
	}
	if c.Has(wire.LargeWorlds) {
		return structName, "d", f64
	}
	return structName, "f", f32
}

func (c *Coder) mathStruct(structName string) codec {
	family, _, scalar := c.precision(structName)
	switch family {
	case "Vector", "Vector3":
		return fixed(of(scalar, "X", "Y", "Z"))
	case "Vector_NetQuantize", "Vector_NetQuantize10", "Vector_NetQuantize100", "Vector_NetQuantizeNormal":
		if c.Has(wire.Engine5) { // where they no longer inherit Vector's layout, and are lists of properties
			return nil
		}
		return fixed(of(scalar, "X", "Y", "Z"))
	case "Vector2D", "Vector2":
		return fixed(of(scalar, "X", "Y"))
	case "DeprecateSlateVector2D":
		return fixed(of(f32, "X", "Y"))
	case "Vector4", "Quat", "Quat4", "Plane", "Plane4":
		return fixed(of(scalar, "X", "Y", "Z", "W"))
	case "Rotator", "Rotator3":
		return fixed(of(scalar, "Pitch", "Yaw", "Roll"))
	}
	return nil
}

func (c *Coder) shapeStruct(structName string) codec {
	family, width, scalar := c.precision(structName)
	vector := c.mathStruct("Vector3" + width)
	switch family {
	case "Matrix", "Matrix44":
		return fixed(of(c.mathStruct("Plane4"+width), "XPlane", "YPlane", "ZPlane", "WPlane"))
	case "Box", "Box3":
		return fixed(of(vector, "Min", "Max"), of(u8, "IsValid"))
	case "Box2D", "Box2":
		return fixed(of(c.mathStruct("Vector2"+width), "Min", "Max"), of(u8, "bIsValid"))
	case "Sphere", "Sphere3":
		return fixed(of(vector, "Center"), of(scalar, "W"))
	case "TwoVectors":
		return fixed(of(vector, "v1", "v2"))
	case "Transform3":
		return fixed(of(c.mathStruct("Quat4"+width), "Rotation"), of(vector, "Translation", "Scale3D"))
	}
	return nil
}

// integerStruct covers IntPoint, UintVector4, Int64Vector2 and their kin.
func integerStruct(structName string) codec {
	prefixes := []struct {
		text   string
		scalar codec
	}{{"Int64", i64}, {"Uint64", u64}, {"UInt64", u64}, {"Int32", i32}, {"Uint32", u32}, {"Int", i32}, {"Uint", u32}}
	for _, prefix := range prefixes {
		switch shape, ok := strings.CutPrefix(structName, prefix.text); {
		case !ok:
		case shape == "Point" || shape == "Vector2":
			return fixed(of(prefix.scalar, "X", "Y"))
		case shape == "Vector" || shape == "Vector3":
			return fixed(of(prefix.scalar, "X", "Y", "Z"))
		case shape == "Vector4":
			return fixed(of(prefix.scalar, "X", "Y", "Z", "W"))
		}
	}
	return nil
}

func (c *Coder) coreStruct(structName string) codec {
	switch structName {
	case "Guid":
		return guid
	case "Color":
		return fixed(of(u8, "B", "G", "R", "A"))
	case "LinearColor":
		return fixed(of(f32, "R", "G", "B", "A"))
	case "DateTime", "Timespan":
		return fixed(of(i64, "Ticks"))
	case "FrameNumber":
		return fixed(of(i32, "Value"))
	case "SoftObjectPath", "SoftClassPath", "StringAssetReference", "StringClassReference":
		return softPath
	case "InstancedStruct":
		return instancedStruct
	case "PerPlatformBool":
		return perPlatform(bool32)
	case "PerPlatformInt":
		return perPlatform(i32)
	case "PerPlatformFloat":
		return perPlatform(f32)
	case "PerPlatformFrameRate":
		return perPlatform(fixed(of(i32, "Numerator", "Denominator")))
	case "PerQualityLevelInt":
		return perQuality(i32)
	case "PerQualityLevelFloat":
		return perQuality(f32)
	}
	return nil
}

func mapOf(key, value codec) codec { return listOf(fixed(of(key, "key"), of(value, "value"))) }

func perPlatform(value codec) codec {
	overrides := mapOf(name, value)
	return func(c *Coder, v *Value) {
		r := c.record(v, 3)
		cooked := r.flag("bCooked")
		r.member("Default", value)
		if !cooked {
			r.member("PerPlatform", overrides)
		}
		r.end()
	}
}

func perQuality(value codec) codec {
	return fixed(of(bool32, "bCooked"), of(value, "Default"), of(mapOf(i32, value), "PerQuality"))
}

// instancedStruct moves a struct of any type, which it names.
func instancedStruct(c *Coder, v *Value) {
	r := c.record(v, 3)
	if !c.Uses(wire.BareInstancedStructs) {
		if c.Editor() {
			r.member("header", u32)
		}
		r.member("version", u8)
	}
	t := c.structAt(r.member("struct", object).Index())
	r.member("value", func(c *Coder, v *Value) { c.sized(&t, v) })
	r.end()
}

// structAt returns the type of the struct that an object is.
func (c *Coder) structAt(i wire.Index) Type {
	if c.env.ObjectName == nil {
		return StructOf("")
	}
	return StructOf(c.env.ObjectName(i))
}

// lastName returns the name that ends a path such as /Script/Engine.Transform.
func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }
