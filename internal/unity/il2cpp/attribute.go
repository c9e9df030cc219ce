package il2cpp

// This file follows libil2cpp's CustomAttributeDataReader and BlobReader.

import (
	"sort"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unity/dotnet"
)

// attributesOf returns the attributes of a field. Before version 29 their
// arguments exist only as machine code, so they have no text.
func (d *decoder) attributesOf(field, image int) []dotnet.Attribute {
	row := d.rangeOf(field, image)
	if !d.ranges.has(row) {
		return nil
	}
	start := d.ranges.index(row, d.ranges.start)
	if d.version >= v29 {
		return d.readAttributes(d.blobOf(row, start))
	}
	count := d.ranges.index(row, d.ranges.count)
	if !d.attributes.holds(start, count) {
		d.failure.Failf("attribute range %d lies outside the attributes", row)
	}
	var attributes []dotnet.Attribute
	for i := 0; i < count && d.spend(); i++ {
		record := d.types.record(d.attributes.index(start+i, column{width: 4}))
		attributes = append(attributes, dotnet.Attribute{Name: d.name(d.definitionOf(record))})
	}
	return attributes
}

// rangeOf returns the row of a field's attribute range, or none. Tokens repeat
// between images, and the ranges of each image are sorted by them.
func (d *decoder) rangeOf(field, image int) int {
	if d.version <= v24 {
		return d.fields.index(field, d.fields.attributeRange)
	}
	first, count := d.images.index(image, d.images.firstRange), d.images.index(image, d.images.rangeCount)
	token := d.fields.number(field, d.fields.token)
	i := sort.Search(count, func(i int) bool { return d.ranges.number(first+i, d.ranges.token) >= token })
	if i == count || d.ranges.number(first+i, d.ranges.token) != token {
		return none
	}
	return first + i
}

// blobOf returns the bytes of a range, which end where those of the next begin.
func (d *decoder) blobOf(row, start int) *cursor.Cursor {
	end := d.attributes.len()
	if d.ranges.has(row + 1) {
		end = d.ranges.index(row+1, d.ranges.start)
	}
	if end <= start || !d.attributes.holds(start, end-start) {
		d.failure.Failf("attribute range %d lies outside the attributes", row)
		return cursor.New(nil, 0)
	}
	return cursor.New(d.attributes.data[start:end], d.attributes.offset+int64(start))
}

// readAttributes reads a count, that many constructors, and then the arguments of each.
func (d *decoder) readAttributes(c *cursor.Cursor) []dotnet.Attribute {
	var attributes []dotnet.Attribute
	for n := c.Fit(int64(compressed(c)), 4); n > 0 && d.spend(); n-- {
		method := c.U32()
		if d.version >= v104 { // the top three bits are a kind, and the lowest is a flag
			method = method << 3 >> 4
		}
		if !d.methods.has(int(method)) {
			c.Failf("an attribute refers to method %d of %d", method, d.methods.len())
			break
		}
		attributes = append(attributes, dotnet.Attribute{Name: d.name(d.methods.index(int(method), d.methods.definition))})
	}
	d.failure.Adopt(c)
	// No layout depends on an argument, so one that cannot be read only ends the list.
	for i := range attributes {
		attributes[i].Text = d.readArguments(c)
	}
	return attributes
}

// readArguments reads those of one attribute, and returns the first if it is a string.
func (d *decoder) readArguments(c *cursor.Cursor) (first string) {
	positional, named := int64(compressed(c)), int64(compressed(c))+int64(compressed(c))
	for i := int64(0); i < positional+named && c.OK(); i++ {
		if text := d.readValue(c, d.readCode(c), 0); i == 0 && positional > 0 {
			first = string(text[:min(len(text), limits.LayoutName)])
		}
		if i >= positional && compressedSigned(c) < 0 { // the field or property is inherited
			compressed(c)
		}
	}
	return first
}

// The element types that only an attribute's arguments need told apart.
const (
	codeBoolean, codeChar, codeInt8, codeUint8, codeInt16, codeUint16 = 0x02, 0x03, 0x04, 0x05, 0x06, 0x07
	codeInt32, codeUint32, codeInt64, codeUint64                      = 0x08, 0x09, 0x0a, 0x0b
	codeFloat, codeDouble, codeString, codeObject                     = 0x0c, 0x0d, 0x0e, 0x1c

	codeEnum      = 0x55
	codeTypeIndex = 0xff
)

// readCode reads the type of a value. That of an enum is the type of its one instance field.
func (d *decoder) readCode(c *cursor.Cursor) uint8 {
	code := c.U8()
	if code != codeEnum {
		return code
	}
	t := &d.definitions
	enum := d.definitionOf(d.types.record(int(compressedSigned(c))))
	if !t.has(enum) {
		return code
	}
	for i := range int(t.number(enum, t.fieldCount)) {
		field := d.types.record(d.fields.index(t.index(enum, t.firstField)+i, d.fields.fieldType))
		if !d.spend() || dotnet.IsInstanceField(field.fieldFlags) {
			return field.code
		}
	}
	return code
}

// readValue passes over a value, and returns its bytes if it is a string.
func (d *decoder) readValue(c *cursor.Cursor, code uint8, depth int) []byte {
	if !d.spend() || depth > limits.ClassNesting {
		c.Failf("an attribute has too many values")
	}
	switch code {
	case codeBoolean, codeInt8, codeUint8:
		c.U8()
	case codeChar, codeInt16, codeUint16:
		c.U16()
	case codeFloat:
		c.U32()
	case codeInt64, codeUint64, codeDouble:
		c.U64()
	case codeInt32, codeUint32, codeTypeIndex:
		compressed(c)
	case codeString:
		return c.Bytes(max(int(compressedSigned(c)), 0))
	case dotnet.CodeVector:
		d.skipArray(c, depth+1)
	case dotnet.CodeClass, dotnet.CodeGeneric, codeObject: // always null
	default:
		c.Failf("an attribute has a value of type %#x", code)
	}
	return nil
}

func (d *decoder) skipArray(c *cursor.Cursor, depth int) {
	count := compressedSigned(c)
	if count < 0 { // null
		return
	}
	code, mixed := d.readCode(c), c.U8() == 1
	for ; count > 0 && c.OK(); count-- {
		if mixed {
			code = d.readCode(c)
		}
		d.readValue(c, code, depth)
	}
}

// compressed reads the compressed integer of ECMA-335, with three more first bytes for larger ones.
func compressed(c *cursor.Cursor) uint32 {
	switch first := c.U8(); first {
	case 0xf0:
		return c.U32()
	case 0xfe, 0xff:
		return 0xffffff00 | uint32(first)
	default:
		return dotnet.Compressed(c, first)
	}
}

// compressedSigned reads one whose lowest bit is its sign.
func compressedSigned(c *cursor.Cursor) int32 {
	value := compressed(c)
	return int32(value>>1) ^ -int32(value&1)
}
