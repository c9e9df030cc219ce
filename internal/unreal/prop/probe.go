package prop

import (
	"math"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// loadValue loads all that remains as the value of p. Old tags leave out much of
// the type, so it tries what a declaration says and then what the bytes could be.
func (c *Coder) loadValue(owner string, p *Property) {
	if scalar := c.scalarCodec(p.Type.Text); scalar != nil {
		if !c.try(&p.Value, func() { c.Value(&p.Type, &p.Value) }) {
			c.keepRaw(&p.Value)
		}
		return
	}
	stored, loaded := p.Type, false
	c.candidates(owner, p, func(t Type) bool {
		p.Type, c.current = t, p.Name
		loaded = c.try(&p.Value, func() { c.loadAs(p) })
		if !loaded {
			p.Type = stored
		}
		return !loaded && c.retryBytes >= 0
	})
	if !loaded {
		c.keepRaw(&p.Value)
	}
}

func (c *Coder) loadAs(p *Property) {
	c.taggedValue(&p.Type, &p.Value)
	if p.Type.AnyGuessed() && c.OK() && !plausible(p.Type.Param(0), &p.Value) {
		c.Failf("the guess is not plausible")
	}
	if p.Type.Text == MapType && !c.Has(wire.TypeTrees) && c.OK() && !c.plausibleMap(&p.Type, &p.Value) {
		c.Failf("the map's types do not suit its entries")
	}
}

// candidates yields the types that a property may have, until yield returns false.
func (c *Coder) candidates(owner string, p *Property, yield func(Type) bool) {
	switch t := p.Type; t.Text {
	case ByteType:
		yield(c.byteOrName(t))
	case StructType:
		c.structCandidates(t, yield)
	case ArrayType, SetType, MapType, OptionalType:
		c.containerCandidates(c.declaredType(owner, p), p, yield)
	default:
		yield(t)
	}
}

// byteOrName settles how an enum's byte is stored, by its size: one byte is a number, and more is a name.
func (c *Coder) byteOrName(t Type) Type {
	t.Binary, t.Tagged = c.Len() == 1, c.Len() != 1
	return t
}

const anyEnum = "Enum"

func (c *Coder) structCandidates(t Type, yield func(Type) bool) {
	tagged := t
	tagged.Tagged = true
	switch structName := t.Param(0).Text; {
	case c.native(structName) != nil && c.Has(wire.TaggedStructs):
		_ = yield(t) && yield(tagged)
	case c.Within(wire.Engine3, wire.Engine4) && c.layout(structName) != nil:
		binary := t
		binary.Binary = true
		_ = yield(t) && yield(binary)
	default:
		yield(t)
	}
}

// declaredType returns the type that a schema gives a property, or nil.
func (c *Coder) declaredType(owner string, p *Property) *Type {
	if c.Has(wire.TypeTrees) {
		return nil
	}
	for range limits.UnrealOuters {
		layout := c.layout(owner)
		if layout == nil {
			break
		}
		for i := range layout.Members {
			if m := &layout.Members[i]; m.Type.Text == p.Type.Text && strings.EqualFold(m.Name, p.Name.Text) {
				return &m.Type
			}
		}
		owner = layout.Super
	}
	return engineContainer(owner, p.Name.Text)
}

func (c *Coder) containerCandidates(declared *Type, p *Property, yield func(Type) bool) {
	if declared == nil {
		declared = &unknownType
	}
	t, params := p.Type, 1
	values := []Type{{}}
	if t.Text == MapType {
		values, params = c.elementTypes(p, 1, declared.Param(1)), 2
	}
	if c.Has(wire.TypeTrees) && len(t.Params) != params {
		return
	}
	for _, key := range c.elementTypes(p, 0, declared.Param(0)) {
		for _, value := range values {
			t.Params = c.newTypes(params)
			copy(t.Params, []Type{key, value})
			markMixedBytes(t.Params, declared)
			if !yield(t) {
				return
			}
		}
	}
}

// elementTypes returns what a container's parameter may be, most likely first.
func (c *Coder) elementTypes(p *Property, param int, declared *Type) []Type {
	stored := *p.Type.Param(param)
	var types []Type
	if declared.known() && (stored.Text == "" || stored.Text == declared.Text) {
		t := *declared
		t.Origin = stored.Origin
		types = append(types, t)
	}
	switch {
	case stored.Text == "":
		// Try no type first, so that an empty array is not given a guessed one.
		return append(append(types, stored), c.untypedElements(p.Name.Text)...)
	case stored.Text == StructType && (c.Has(wire.TypeTrees) || p.Type.Text == ArrayType && c.Has(wire.InnerArrayTags)):
		tagged := stored
		tagged.Tagged = true
		return []Type{stored, tagged}
	case stored.Text == StructType:
		return append(append(types, stored), guessStructs(stored, c.commonStructs(p.Name.Text))...)
	case stored.Text == ByteType && !c.Has(wire.TypeTrees):
		named := stored
		named.Params = []Type{TypeOf(anyEnum)}
		return append(types, stored, named)
	}
	return []Type{stored}
}

// commonStructs returns the native structs that containers most often hold. Between
// two of the same size, [plausible] decides.
func (c *Coder) commonStructs(property string) []string {
	if strings.Contains(property, "Guid") {
		return []string{"Guid"}
	}
	if c.Has(wire.Engine4) {
		return []string{"SoftObjectPath", tagContainer, "Vector", "LinearColor", "Guid", "IntVector", "Vector2D", "IntPoint", "FrameNumber", "EdGraphPinType"}
	}
	return []string{"Vector", "Plane", "Guid", "Vector2D", "FontCharacter"}
}

func guessStructs(t Type, names []string) []Type {
	types := make([]Type, len(names))
	for i, structName := range names {
		t.Params, t.Guessed = []Type{TypeOf(structName)}, true
		types[i] = t
	}
	return types
}

// untypedElements guesses at an array whose tag says nothing of its elements.
func (c *Coder) untypedElements(property string) []Type {
	classes := []string{StructType, StrType, NameType, FloatType, ObjectType, IntType, ByteType}
	switch {
	case !c.Has(wire.Engine3) && holdsObjects(property):
		classes = []string{ObjectType, StructType}
	case !c.Has(wire.Engine3):
		// Any bytes make compact indices, so they come last.
		classes = []string{StructType, StrType, FloatType, IntType, ByteType, ObjectType}
	case holdsNumbers(property):
		classes = slices.DeleteFunc(classes, func(class string) bool { return class == ObjectType })
	}
	var types []Type
	for _, class := range classes {
		t := TypeOf(class)
		t.Guessed, t.Tagged = true, class == StructType
		if class != StructType || c.Has(wire.TaggedStructs) {
			types = append(types, t)
		}
	}
	return append(types, guessStructs(TypeOf(StructType), c.commonStructs(property))...)
}

func holdsObjects(property string) bool {
	return hasSuffix(property, "Skins", "Emitters", "Materials", "Sounds", "Meshes", "Textures", "List", "Actors", "Actions", "Controls", "Paths", "Touching")
}

func holdsNumbers(property string) bool {
	return hasSuffix(property, "Indices", "Indexes", "Index", "Ids", "IDs", "Data", "Counts", "Sizes", "Table", "Map", "Offsets")
}

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// plausible rejects a guess that gives extremely large or small floats.
func plausible(guess *Type, v *Value) bool {
	if guess.Param(0).Text == tagContainer {
		return plausibleTags(v)
	}
	ok, allZero := true, true
	v.Walk(func(v *Value) bool {
		if size := math.Abs(v.Float()); (v.Kind == Float32 || v.Kind == Float64) && size != 0 {
			ok, allZero = ok && size > 1e-12 && size < 1e9, false
		}
		return ok && v.Kind != Struct
	})
	// Zeros are as likely to be null references.
	return ok && (!allZero || guess.Text != FloatType)
}
