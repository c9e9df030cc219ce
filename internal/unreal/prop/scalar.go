package prop

import (
	"math"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

func i8(c *Coder, v *Value)  { c.integer(v, Int, 1) }
func i16(c *Coder, v *Value) { c.integer(v, Int, 2) }
func i32(c *Coder, v *Value) { c.integer(v, Int, 4) }
func i64(c *Coder, v *Value) { c.integer(v, Int, 8) }
func u8(c *Coder, v *Value)  { c.integer(v, Uint, 1) }
func u16(c *Coder, v *Value) { c.integer(v, Uint, 2) }
func u32(c *Coder, v *Value) { c.integer(v, Uint, 4) }
func u64(c *Coder, v *Value) { c.integer(v, Uint, 8) }
func f32(c *Coder, v *Value) { c.float(v, Float32, 4) }
func f64(c *Coder, v *Value) { c.float(v, Float64, 8) }

func bool8(c *Coder, v *Value)  { c.boolean(v, 1) }
func bool32(c *Coder, v *Value) { c.boolean(v, 4) }

func (c *Coder) integer(v *Value, kind Kind, size int) {
	if !c.Loading() {
		c.resolveInteger(v, kind, size)
		c.Uint(&v.Bits, size)
		return
	}
	v.Kind = kind
	c.Uint(&v.Bits, size)
	v.Bits = extend(v.Bits, kind, size)
}

// extend widens the low size bytes of bits.
func extend(bits uint64, kind Kind, size int) uint64 {
	unused := 64 - 8*size
	if kind == Int {
		return uint64(int64(bits<<unused) >> unused)
	}
	return bits << unused >> unused
}

func (c *Coder) resolveInteger(v *Value, kind Kind, size int) {
	var err error
	switch {
	case v.Kind == Literal && kind == Int:
		var n int64
		n, err = c.source(v).Int(8 * size)
		v.Kind, v.Bits = kind, uint64(n)
	case v.Kind == Literal:
		v.Bits, err = c.source(v).Uint(8 * size)
		v.Kind = kind
	case v.Kind != Int && v.Kind != Uint:
		c.expect(v, kind, "a whole number")
	case extend(v.Bits, kind, size) != v.Bits || v.Kind != kind && int64(v.Bits) < 0:
		c.refuse(v, "the number does not fit in %d bits", 8*size)
	}
	c.check(err)
}

func (c *Coder) float(v *Value, kind Kind, size int) {
	if c.Loading() {
		v.Kind = kind
	}
	if v.Kind == kind {
		c.Uint(&v.Bits, size)
		return
	}
	f := v.Float()
	if v.Kind == Literal {
		var err error
		f, err = c.source(v).Float(8 * size)
		c.check(err)
	} else if v.Kind != Float32 {
		c.expect(v, Float64, "a number")
	}
	bits := math.Float64bits(f)
	if kind == Float32 {
		bits = uint64(math.Float32bits(float32(f)))
	}
	c.Uint(&bits, size)
}

func (c *Coder) boolean(v *Value, size int) {
	b := c.boolToSave(v)
	c.Bool(&b, size)
	if c.Loading() {
		v.Kind, v.Bits = Bool, BoolValue(b).Bits
	}
}

// boolToSave returns the boolean that is to be saved.
func (c *Coder) boolToSave(v *Value) bool {
	if v.Kind == Literal {
		b, err := c.source(v).Bool()
		c.check(err)
		v.Kind, v.Bits = Bool, BoolValue(b).Bits
	}
	return c.expect(v, Bool, "true or false") && v.Bits != 0
}

// textToSave returns the text that is to be saved.
func (c *Coder) textToSave(v *Value) string {
	if v.Kind == Literal {
		var err error
		v.Text, err = c.source(v).Text()
		v.Kind = String
		c.check(err)
	}
	if v.Kind != Name {
		c.expect(v, String, "a string")
	}
	return v.Text
}

func str(c *Coder, v *Value)     { c.counted(v, (*wire.Archive).String) }
func utf8Str(c *Coder, v *Value) { c.counted(v, (*wire.Archive).UTF8) }

func bareStr(c *Coder, v *Value) {
	c.counted(v, func(a *wire.Archive, s *wire.String) { a.BareString(&s.Text) })
}

func (c *Coder) counted(v *Value, move func(*wire.Archive, *wire.String)) {
	s := &c.scratch
	*s = wire.String{Text: c.textToSave(v), Form: v.Form}
	move(c.Archive, s)
	if c.Loading() {
		v.Kind, v.Text, v.Form = String, s.Text, s.Form
	}
}

func name(c *Coder, v *Value) {
	n := wire.Name{Text: c.textToSave(v), Origin: v.Bits}
	c.Name(&n)
	if c.Loading() {
		v.Kind, v.Text, v.Bits = Name, n.Text, n.Origin
	}
}

func object(c *Coder, v *Value) {
	switch v.Kind {
	case Literal:
		c.resolveObject(v)
	case None:
		v.Source = 0 // null is a fine way to write no object
	}
	c.expect(v, Object, "an object's index or path")
	i := v.Index()
	c.Index(&i)
	if c.Loading() {
		v.Kind, v.Bits = Object, uint64(i)
	}
}

func (c *Coder) resolveObject(v *Value) {
	i, err := c.objectIn(c.source(v))
	c.check(err)
	if !c.Holds(i) {
		c.refuse(v, "the package has %d imports and %d exports, so no object %d", c.ImportCount, c.ExportCount, i)
	}
	v.Kind, v.Bits = Object, uint64(i)
}

// objectIn reads a path or an index. It goes by the kind, since even an error that is dropped searches the JSON for its place.
func (c *Coder) objectIn(j Source) (wire.Index, error) {
	if j.Kind() != jsonedit.String || c.env.FindObject == nil {
		n, err := j.Int(32)
		return wire.Index(n), err
	}
	i, err := c.env.FindObject(j.Literal())
	if err != nil {
		return 0, j.Errorf("%w", err)
	}
	return i, nil
}

func guid(c *Coder, v *Value) {
	var g wire.GUID
	if text := c.textToSave(v); text != "" {
		var ok bool
		if g, ok = wire.ParseGUID(text); !ok {
			c.refuse(v, "want a GUID of 32 hexadecimal digits")
			return
		}
	}
	c.GUID(&g)
	if c.Loading() {
		v.Kind, v.Text = String, g.String()
	}
}

func byteArray(c *Coder, v *Value) {
	switch {
	case c.Loading():
		v.Kind, v.Text = Bytes, string(c.Take(c.Count(0, 1)))
		return
	case v.Kind == List:
		c.list(v, u8)
		return
	case v.Kind == Literal:
		b, err := c.source(v).Bytes()
		c.check(err)
		v.Kind, v.Text = Bytes, string(b)
	}
	c.expect(v, Bytes, "bytes in base64")
	c.Count(len(v.Text), 1)
	c.Bytes([]byte(v.Text))
}
