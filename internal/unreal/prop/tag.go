package prop

import (
	"math"
	"slices"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// tag is the rest of an FPropertyTag, beyond its name, type and index.
type tag struct {
	loaded    bool
	boolValue bool  // a boolean's value, which has no bytes of its own
	masked    bool  // unversioned: the zero mask stands for the value
	flags     uint8 // the info byte before UE3, the flag byte from UE5.4
	size      int32
	slot      int32 // unversioned: the property's number; in a boolean's tag: what stood for true
	extras    *tagExtras
}

// tagExtras holds the parts that most tags lack.
type tagExtras struct {
	structGUID, guid wire.GUID
	hasGUID          bool
	extensions       uint8
	operation        uint8
	overridable      uint32
	external         uint32
}

// The flags of a tag from UE5.4.
const (
	hasIndex = 1 << iota
	hasGUID
	hasExtensions
	isNative
	isTrue
)

// serializeTag moves the property's tag, after its name. The caller moves the value, whose size the tag holds.
func (p *Property) serializeTag(c *Coder) {
	if !c.Has(wire.NamedTagTypes) {
		p.serializePackedTag(c)
		return
	}
	var extra tagExtras
	if p.tag.extras != nil {
		extra = *p.tag.extras
	}
	if c.Has(wire.TypeTrees) {
		p.serializeTreeTag(c, &extra)
	} else {
		p.serializeNamedTag(c, &extra)
	}
	if c.Loading() && extra != (tagExtras{}) {
		kept := extra
		p.tag.extras = &kept
	}
	if p.Index < 0 {
		c.Failf("%s has the array index %d", p.Name.Text, p.Index)
	}
}

func (p *Property) serializeNamedTag(c *Coder, extra *tagExtras) {
	c.Name(&p.Type.Name)
	c.I32(&p.tag.size)
	c.I32(&p.Index)
	switch class := p.Type.Text; {
	case class == StructType:
		c.typeParams(&p.Type, 1)
		if c.Has(wire.StructTagGUIDs) {
			c.GUID(&extra.structGUID)
		}
	case class == BoolType && c.Has(wire.ByteBools):
		p.serializeBool(c, 1)
	case class == BoolType:
		p.serializeBool(c, 4)
	case class == EnumType, class == OptionalType,
		class == ByteType && c.Has(wire.ByteTagEnums),
		class == ArrayType && c.Has(wire.ArrayTagTypes),
		class == SetType && c.Has(wire.MapTagTypes):
		c.typeParams(&p.Type, 1)
	case class == MapType && c.Has(wire.MapTagTypes):
		c.typeParams(&p.Type, 2)
	}
	if c.Has(wire.TagGUIDs) {
		c.Bool(&extra.hasGUID, 1)
		if extra.hasGUID {
			c.GUID(&extra.guid)
		}
	}
	if c.Has(wire.TagExtensions) {
		extra.serializeExtensions(c)
	}
}

// serializeBool keeps the stored number, since old engines wrote a bit field's whole mask.
func (p *Property) serializeBool(c *Coder, size int) {
	stored := uint64(uint32(p.tag.slot))
	if p.tag.boolValue != (stored != 0) {
		stored = BoolValue(p.tag.boolValue).Bits
	}
	c.Uint(&stored, size)
	p.tag.boolValue, p.tag.slot = stored != 0, int32(stored)
}

// typeParams moves the names of a type's first n parameters.
func (c *Coder) typeParams(t *Type, n int) {
	if c.Loading() {
		t.Params = c.newTypes(n)
	}
	for i := range n {
		c.Name(&t.Param(i).Name)
	}
}

func (p *Property) serializeTreeTag(c *Coder, extra *tagExtras) {
	c.typeTree(&p.Type, 0)
	c.I32(&p.tag.size)
	flags := p.tag.flags &^ isTrue
	if p.Index != 0 {
		flags |= hasIndex
	}
	if p.tag.boolValue {
		flags |= isTrue
	}
	if !p.tag.loaded && p.Type.Text == StructType && c.native(p.Type.Param(0).Text) != nil {
		flags |= isNative
	}
	c.U8(&flags)
	p.tag.flags, p.tag.boolValue = flags, flags&isTrue != 0
	if flags&hasIndex != 0 {
		c.I32(&p.Index)
	}
	if flags&hasGUID != 0 {
		c.GUID(&extra.guid)
	}
	if flags&hasExtensions != 0 {
		extra.serializeExtensions(c)
	}
}

func (c *Coder) typeTree(t *Type, depth int) {
	c.Name(&t.Name)
	n := c.Count(len(t.Params), 12)
	if n > maxTypeParams || depth > limits.UnrealOuters {
		c.Failf("a property's type is too large")
		return
	}
	if c.Loading() && n > 0 {
		t.Params = c.newTypes(n)
	}
	for i := 0; i < n && c.OK(); i++ {
		c.typeTree(&t.Params[i], depth+1)
	}
}

const maxTypeParams = 16

func (t *tagExtras) serializeExtensions(c *Coder) {
	const overridable, hasExternalObjects = 2, 4
	c.U8(&t.extensions)
	if t.extensions&overridable != 0 {
		c.U8(&t.operation)
		c.U32(&t.overridable)
	}
	if t.extensions&hasExternalObjects != 0 {
		c.U32(&t.external)
	}
}

// Before UE3 a tag packs its type and size into one byte.
var (
	packedTypes = [16]string{
		1: ByteType, IntType, BoolType, FloatType, ObjectType, NameType, "StringProperty", "ClassProperty",
		ArrayType, StructType, "VectorProperty", "RotatorProperty", StrType, MapType, "FixedArrayProperty",
	}
	packedSizes = [...]int32{1, 2, 4, 12, 16}
)

const (
	packedTypeMask = 0x0F
	packedString   = 7 // a delegate from UE2 on
	packedLastBit  = 0x80
)

func (p *Property) serializePackedTag(c *Coder) {
	info := p.packedInfo(c)
	c.U8(&info)
	if c.Loading() {
		p.tag.flags, p.Type.Text = info, packedTypeName(c, info&packedTypeMask)
	}
	if p.Type.Text == "" {
		c.Failf("%s has no type", p.Name.Text)
	}
	if p.Type.Text == StructType {
		c.typeParams(&p.Type, 1)
	}
	if code := int(info >> 4 & 7); code < len(packedSizes) {
		p.tag.size = packedSizes[code]
	} else {
		size := uint64(p.tag.size)
		c.Uint(&size, 1<<(code-len(packedSizes)))
		p.tag.size = int32(size)
	}
	if p.Type.Text == BoolType {
		p.tag.boolValue = info&packedLastBit != 0
	} else if info&packedLastBit != 0 {
		c.packedIndex(&p.Index)
	}
}

func packedTypeName(c *Coder, number uint8) string {
	if number == packedString && c.Has(wire.Engine2) {
		return "DelegateProperty"
	}
	return packedTypes[number]
}

// packedInfo returns the info byte to save. It keeps the loaded way to give the size, if that still can.
func (p *Property) packedInfo(c *Coder) uint8 {
	if c.Loading() {
		return 0
	}
	var info uint8
	for packedTypeName(c, info) != p.Type.Text {
		info++
		if info > packedTypeMask {
			c.refuse(&p.Value, "this engine version has no %s", p.Type.Text)
			return 0
		}
	}
	if p.Type.Text == BoolType && p.Index != 0 {
		c.refuse(&p.Value, "this engine version has no arrays of booleans")
	}
	if p.tag.boolValue || p.Index != 0 {
		info |= packedLastBit
	}
	if code := p.tag.flags >> 4 & 7; p.tag.loaded && holdsSize(code, p.tag.size) {
		return info | code<<4
	}
	code := uint8(0)
	for !holdsSize(code, p.tag.size) {
		code++
	}
	return info | code<<4
}

func holdsSize(code uint8, size int32) bool {
	if int(code) < len(packedSizes) {
		return slices.Index(packedSizes[:], size) == int(code)
	}
	return size <= [...]int32{math.MaxUint8, math.MaxUint16, math.MaxInt32}[int(code)-len(packedSizes)]
}

// packedIndex moves an array index: big-endian, in 1, 2 or 4 bytes that start with the bits 0, 10 or 11.
func (c *Coder) packedIndex(index *int32) {
	b := packIndex(uint32(*index))
	if !c.Loading() {
		c.Bytes(b)
		return
	}
	var first uint8
	c.U8(&first)
	n, more := uint32(first), 0
	if first >= 0x80 {
		n, more = n&0x3F, 1+2*int(first>>6&1)
	}
	for _, next := range c.Take(more) {
		n = n<<8 | uint32(next)
	}
	*index = int32(n)
	if n == 0 || len(packIndex(n)) != 1+more {
		c.Irregular++
	}
}

func packIndex(n uint32) []byte {
	switch {
	case n < 0x80:
		return []byte{uint8(n)}
	case n < 0x4000:
		return []byte{uint8(n>>8) | 0x80, uint8(n)}
	}
	return []byte{uint8(n>>24) | 0xC0, uint8(n >> 16), uint8(n >> 8), uint8(n)}
}
