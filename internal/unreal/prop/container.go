package prop

import (
	"math"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// replacesAll is the Form of a set or map that discards its defaults instead of listing removals.
const replacesAll wire.Form = 1

func (c *Coder) array(element *Type, v *Value) {
	if element.Text == ByteType && !element.Param(0).known() {
		byteArray(c, v)
		return
	}
	c.list(v, c.typed(element))
}

// collection moves a set or a map, as a List of elements or of key and value.
// One that takes entries away from its defaults is a Record of both lists.
func (c *Coder) collection(t *Type, v *Value) {
	key := c.typed(t.Param(0))
	entry := key
	if t.Text == MapType {
		entry = fixed(of(key, "key"), of(c.typed(t.Param(1)), "value"))
	}
	var removals int32
	switch {
	case v.Kind == Record:
		removals = math.MaxInt32
	case !c.Loading():
		removals = -int32(v.Form)
		c.I32(&removals)
	default:
		start := c.Mark()
		c.I32(&removals)
		if removals == -1 {
			v.Form = replacesAll
		} else if removals != 0 {
			c.Rewind(start)
		}
	}
	if removals == 0 || removals == -1 {
		c.list(v, entry)
		return
	}
	fixed(of(listOf(key), "removed"), of(listOf(entry), "entries"))(c, v)
}

func (c *Coder) optional(t *Type, v *Value) {
	present := v.Kind != None
	c.Bool(&present, 4)
	if present {
		c.Value(t, v)
	}
	if present && c.Loading() && v.Kind == None {
		c.Failf("an empty optional inside another cannot be shown")
	}
}

// untagged moves a struct as its members one after another, which takes its declaration.
func (c *Coder) untagged(structName string, v *Value) {
	r := c.record(v, 4)
	for range limits.UnrealOuters {
		layout := c.layout(structName)
		if layout == nil {
			break
		}
		for i := range layout.Members {
			r.declared(&layout.Members[i])
		}
		structName = layout.Super
		if structName == "" {
			r.end()
			return
		}
	}
	c.refuse(v, "the members of struct %s are not known", structName)
}

func (r *record) declared(m *Member) {
	move := r.typed(&m.Type)
	if !r.spend(1) {
		return
	}
	if m.Count == 1 {
		r.member(m.Name, move)
		return
	}
	r.member(m.Name, func(c *Coder, v *Value) { c.exactly(v, m.Count, move) })
}

// exactly moves a list whose length is not stored with it.
func (c *Coder) exactly(v *Value, n int, move codec) {
	if !c.Loading() && len(v.Items) != n {
		c.refuse(v, "want a list of %d", n)
	}
	c.elements(v, n, move)
}

// sized moves a value that is preceded by its size in bytes. One that does not fit it is Raw, and one of no bytes is None.
func (c *Coder) sized(t *Type, v *Value) {
	if !c.Loading() {
		var body []byte
		if v.Kind != None {
			body = c.savedBytes(func() { c.Value(t, v) })
		}
		c.Count(len(body), 1)
		c.Bytes(body)
		return
	}
	after := c.Narrow(c.Count(0, 1))
	if c.Len() > 0 && !c.try(v, func() { c.Value(t, v) }) {
		c.keepRaw(v)
	}
	c.Rewind(after)
}

// savedBytes returns what save writes, and takes it back out of the archive.
func (c *Coder) savedBytes(save func()) []byte {
	start, length := c.Offset(), len(c.Data())
	save()
	body := append([]byte(nil), c.Data()[length:]...)
	c.Truncate(start)
	return body
}

// try reports whether load takes exactly the bytes that remain, in a way that
// saves back the same. If not, it is undone.
func (c *Coder) try(v *Value, load func()) bool {
	start, offset, irregular := c.Mark(), c.Offset(), c.Irregular
	load()
	if c.OK() && c.Len() == 0 && c.Irregular == irregular {
		return true
	}
	c.retryBytes -= c.Offset() - offset
	c.Rewind(start)
	*v = Value{Label: v.Label}
	return false
}

func (c *Coder) keepRaw(v *Value) { v.Kind, v.Text = Raw, string(c.Take(c.Len())) }
