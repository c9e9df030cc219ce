package prop

import (
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// absent is what Get returns for anything missing. Nothing may change it.
var absent Value

// Get follows names through Records and Structs alike. What is missing has the
// kind None, so that calls can be chained, and must not be changed.
func (v *Value) Get(names ...string) *Value {
	for _, name := range names {
		var next *Value
		if v.Kind == Record {
			next = v.Member(name)
		} else if p := Find(v.Fields, name); p != nil && v.Kind == Struct {
			next = &p.Value
		}
		if next == nil {
			return &absent
		}
		v = next
	}
	return v
}

// Ref returns the reference in an Object, and null for any other kind.
func (v *Value) Ref() wire.Index {
	if v.Kind != Object {
		return 0
	}
	return v.Index()
}

// IsText reports whether the value is a localizable text.
func (v *Value) IsText() bool {
	return v.Kind == Record && v.Member("flags") != nil && (v.Member("history") != nil || v.Member(TextSource) != nil)
}

// Words returns what a string, a name, a number or a localizable text says. The name None says nothing.
func (v *Value) Words() string {
	switch v.Kind {
	case String:
		return v.Text
	case Name:
		if v.Text == wire.None {
			return ""
		}
		return v.Text
	case Int:
		return strconv.FormatInt(int64(v.Bits), 10)
	case Uint:
		return strconv.FormatUint(v.Bits, 10)
	case Float32, Float64:
		return strconv.FormatFloat(v.Float(), 'g', -1, v.FloatBits())
	case Record:
		return v.textWords()
	}
	return ""
}

func (v *Value) textWords() string {
	switch int64(v.Get("history").Bits) {
	case namedFormat, orderedFormat, argumentFormat:
		return v.formatted()
	case asNumber, asPercent, asCurrency:
		return v.Get("number", "value").Words()
	case asDate, asTime, asDateTime:
		return v.Get("ticks").Words()
	case transformed:
		return v.Get("text").Words()
	case tableEntry:
		return v.Get("table").Words() + ":" + v.Get("key").Words()
	case generated:
		return v.Get("generator").Words()
	}
	return v.Get(TextSource).Words()
}

// formatted puts each argument in the first place that names it, so the result cannot multiply.
func (v *Value) formatted() string {
	words, arguments := v.Get("format").Words(), v.Get("arguments").Items
	for i := range arguments[:min(len(arguments), limits.Depth)] {
		name := arguments[i].Get("name").Words()
		if name == "" {
			name = strconv.Itoa(i)
		}
		words = strings.Replace(words, "{"+name+"}", arguments[i].Get("value").Words(), 1)
	}
	return words
}

// ReadText loads a localizable text, and returns its words.
func (c *Coder) ReadText() string {
	v := &c.newItems(1)[0]
	text(c, v)
	return v.Words()
}

// ReadPinType loads an FEdGraphPinType.
func (c *Coder) ReadPinType() *Value {
	v := &c.newItems(1)[0]
	pinType(c, v)
	return v
}

// SkipString passes over a counted string.
func (c *Coder) SkipString() {
	var n int32
	c.I32(&n)
	if n < 0 {
		c.Take(2 * c.Fit(-n, 2))
	} else {
		c.Take(c.Fit(n, 1))
	}
}

// ReadString loads a counted string.
func (c *Coder) ReadString() string {
	c.String(&c.scratch)
	return c.scratch.Text
}

// ReadName loads a name.
func (c *Coder) ReadName() string {
	var n wire.Name
	c.Name(&n)
	return n.Text
}

// ReadIndex loads a reference.
func (c *Coder) ReadIndex() (i wire.Index) {
	c.Index(&i)
	return i
}

// ReadBool loads a boolean of four bytes.
func (c *Coder) ReadBool() (b bool) {
	c.Bool(&b, 4)
	return b
}

// ReadUint loads an unsigned integer of 1, 2, 4 or 8 bytes.
func (c *Coder) ReadUint(size int) (n uint64) {
	c.Uint(&n, size)
	return n
}

// ReadList loads a count and that many elements, each of at least minSize bytes.
func ReadList[T any](c *Coder, minSize int, read func(*Coder) T) (list []T) {
	wire.Slice(c.Archive, &list, minSize, func(_ *wire.Archive, element *T) { *element = read(c) })
	return list
}
