package prop

import (
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// loadTagged gathers a list in a spare slice, and copies it out once its length is known.
func (c *Coder) loadTagged(owner string, v *Value) {
	var list []Property
	if spare := c.env.spareLists; len(spare) > 0 {
		list, c.env.spareLists = spare[len(spare)-1], spare[:len(spare)-1]
	}
	for c.OK() {
		var next wire.Name
		c.Name(&next)
		if next.IsNone() {
			v.Bits = next.Origin
			break
		}
		list = append(list, Property{Name: next})
		c.loadProperty(owner, &list[len(list)-1])
		if !c.OK() {
			list = list[:len(list)-1]
		}
	}
	v.Fields = c.newFields(len(list))
	copy(v.Fields, list)
	c.env.spareLists = append(c.env.spareLists, list[:0])
}

func (c *Coder) loadProperty(owner string, p *Property) {
	// Tags go on past the budget, so that one huge array does not hide what follows it.
	c.budget--
	if c.budget < -limits.UnrealSpareTags {
		c.spend(1)
	}
	p.tag.loaded, c.current = true, p.Name
	if p.Name.Text == "" {
		c.Failf("a property's name is empty")
	}
	p.serializeTag(c)
	if !c.Has(wire.Engine4) && !strings.HasSuffix(p.Type.Text, "Property") {
		c.Failf("%s has the type %s, which is no property class", p.Name.Text, p.Type.Text)
	}
	if p.Type.Text == BoolType {
		p.Value = BoolValue(p.tag.boolValue)
		if c.Has(wire.NamedTagTypes) && p.tag.size != 0 {
			c.Failf("the boolean %s has a size", p.Name.Text)
		}
		return
	}
	after := c.Narrow(int(p.tag.size))
	if c.OK() {
		c.loadValue(owner, p)
	}
	c.Rewind(after)
}

func (c *Coder) saveTagged(v *Value) {
	for _, p := range v.Fields {
		if p.Name.IsNone() || p.Name.Text == "" {
			c.refuse(&p.Value, "a property cannot be called None")
		}
		c.current = p.Name
		var body []byte
		if p.Type.Text == BoolType {
			p.tag.boolValue = c.boolToSave(&p.Value)
		} else {
			c.requireParams(&p)
			body = c.savedBytes(func() { c.taggedValue(&p.Type, &p.Value) })
			p.tag.size = int32(len(body))
		}
		c.Name(&p.Name)
		p.serializeTag(c)
		c.Bytes(body)
	}
	none := c.Names.None(v.Bits)
	c.Name(&none)
}

// requireParams refuses a new property whose tag would not tell the engine how to read it.
func (c *Coder) requireParams(p *Property) {
	if p.Type.Text == "" {
		c.refuse(&p.Value, `a new property needs a "type", such as IntProperty`)
	}
	if !p.tag.loaded && !c.complete(&p.Type, true) {
		c.refuse(&p.Value, "the type %s lacks a parameter, such as the name of a struct or the type of the elements; give it as \"of\"", &p.Type)
	}
}

func (c *Coder) complete(t *Type, named bool) bool {
	switch t.Text {
	case StructType, EnumType:
		return !named || t.Param(0).known()
	case ArrayType, OptionalType:
		return t.Param(0).known() && c.complete(t.Param(0), c.Has(wire.InnerArrayTags))
	case SetType:
		return t.Param(0).known() && c.complete(t.Param(0), c.Has(wire.TypeTrees))
	case MapType:
		return t.Param(1).known() && c.complete(t.Param(0), c.Has(wire.TypeTrees)) && c.complete(t.Param(1), c.Has(wire.TypeTrees))
	}
	return true
}

// taggedValue moves the value that follows a tag.
func (c *Coder) taggedValue(t *Type, v *Value) {
	if v.Kind != Raw && t.Text == ArrayType && t.Param(0).Text == StructType && c.Within(wire.InnerArrayTags, wire.TypeTrees) {
		c.structArray(t.Param(0), v)
		return
	}
	c.Value(t, v)
}

// staleSize is the Form of a struct array whose inner tag does not give the size of its elements.
const staleSize wire.Form = 1

// structArray moves an array that repeats a tag, to name its struct. The tag is kept in Fields.
func (c *Coder) structArray(element *Type, v *Value) {
	n := c.Count(len(v.Items), 1)
	inner := Property{Name: c.current, Type: *element}
	if len(v.Fields) == 1 && v.Kind == List {
		inner = v.Fields[0]
	}
	var body []byte
	if !c.Loading() {
		body = c.savedBytes(func() { c.elements(v, n, c.typed(element)) })
		if v.Form != staleSize {
			inner.tag.size = int32(len(body))
		}
	}
	c.Name(&inner.Name)
	inner.serializeTag(c)
	if !c.Loading() {
		c.Bytes(body)
		return
	}
	if inner.Type.Text != StructType {
		c.Failf("an array of structs holds %s", inner.Type.Text)
	}
	if int(inner.tag.size) != c.Len() {
		v.Form = staleSize
	}
	element.Params, v.Fields = inner.Type.Params, c.newFields(1)
	v.Fields[0] = inner
	c.elements(v, n, c.typed(element))
}
