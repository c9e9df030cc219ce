package il2cpp

import "github.com/assetlens/assetlens/internal/base/cursor"

// none is an index that refers to nothing. It is stored as all ones, at any width.
const none = -1

// column is the place of a value in a record.
type column struct{ offset, width int }

// table is a section of packed records.
type table struct {
	data   []byte
	offset int64 // in the file
	stride int
}

// add appends a column to the record.
func (t *table) add(width int) column {
	t.stride += width
	return column{t.stride - width, width}
}

// addIf is add for a column that only some versions have.
func (t *table) addIf(present bool, width int) column {
	if !present {
		return column{}
	}
	return t.add(width)
}

func (t *table) len() int { return len(t.data) / t.stride }

func (t *table) has(row int) bool { return row >= 0 && row < t.len() }

// holds reports whether a run of rows is in the table. An empty run can start anywhere.
func (t *table) holds(first, count int) bool {
	return count == 0 || first >= 0 && count > 0 && count <= t.len()-first
}

// number returns a count or a set of flags.
func (t *table) number(row int, c column) uint32 {
	return uint32(cursor.Uint(t.data[row*t.stride+c.offset:][:c.width], false))
}

// index returns an index or an offset, which is negative if it refers to nothing.
func (t *table) index(row int, c column) int {
	value := t.number(row, c)
	if uint64(value) == 1<<(8*c.width)-1 {
		return none
	}
	return int(int32(value))
}

// definitionTable holds Il2CppTypeDefinition. Its three types index the binary's table.
type definitionTable struct {
	table
	name, namespace, ownType, declaringType, parentType column
	flags, firstField, fieldCount, bits                 column
}

// The bits of a definition.
const (
	isValueType = 1
	isEnum      = 2
)

// fieldTable holds Il2CppFieldDefinition.
type fieldTable struct {
	table
	name, fieldType, attributeRange, token column
}

// imageTable holds Il2CppImageDefinition, one for each assembly.
type imageTable struct {
	table
	name, firstDefinition, definitionCount, token, firstRange, rangeCount column
}

// parameterTable holds Il2CppGenericParameter.
type parameterTable struct {
	table
	position column
}

// methodTable holds Il2CppMethodDefinition, which leads from an attribute's constructor to its class.
type methodTable struct {
	table
	definition column
}

// rangeTable holds Il2CppCustomAttributeTypeRange, or from 29 Il2CppCustomAttributeDataRange.
type rangeTable struct {
	table
	token, start, count column
}

// indexWidth returns the bytes that an index into a section takes, given the version that narrowed it.
func (h *header) indexWidth(section int, narrowFrom version) int {
	switch count := h.sections[section].count; {
	case h.version < narrowFrom || count > 0xffff:
		return 4
	case count > 0xff:
		return 2
	}
	return 1
}

// typeWidth returns the width of an index into the binary's types. Their count
// is not stored, but a field is such an index and two 32-bit numbers.
func (h *header) typeWidth() int {
	if fields := h.sections[fieldSection]; h.version >= v38 && fields.count > 0 {
		if width := fields.size/int64(fields.count) - 8; width == 1 || width == 2 {
			return int(width)
		}
	}
	return 4
}

func (h *header) definitionTable() (t definitionTable) {
	v, typeWidth := h.version, h.typeWidth()
	t.name, t.namespace = t.add(4), t.add(4)
	t.addIf(v <= v24, 4) // attribute range
	t.ownType = t.add(typeWidth)
	t.addIf(v < v27, 4) // by-reference type
	t.declaringType, t.parentType = t.add(typeWidth), t.add(typeWidth)
	t.addIf(v < v35, 4)   // element type
	t.addIf(v < v24p2, 8) // runtime generic context
	t.add(h.indexWidth(containerSection, v38))
	t.addIf(v < v23, 16) // marshalling
	t.flags = t.add(4)
	t.firstField = t.add(h.indexWidth(fieldSection, v106))
	t.add(h.indexWidth(methodSection, v105))
	for _, section := range []int{eventSection, propertySection, nestedSection, interfaceOffsetSection, interfaceOffsetSection} {
		t.add(h.indexWidth(section, v104))
	}
	t.add(4)     // virtual methods, which lie between those last two
	t.add(2 * 2) // counts of methods and properties
	t.fieldCount = t.add(2)
	t.add(5 * 2) // five more counts
	t.bits = t.add(4)
	t.add(4) // token
	return t
}

func (h *header) fieldTable() (t fieldTable) {
	t.name, t.fieldType = t.add(4), t.add(h.typeWidth())
	t.attributeRange = t.addIf(h.version <= v24, 4)
	t.token = t.add(4)
	return t
}

func (h *header) imageTable() (t imageTable) {
	v, definitionWidth := h.version, h.indexWidth(definitionSection, v38)
	t.name = t.add(4)
	t.add(4) // assembly
	t.firstDefinition, t.definitionCount = t.add(definitionWidth), t.add(4)
	t.addIf(v >= v24, definitionWidth+4)     // exported types
	t.add(h.indexWidth(methodSection, v105)) // entry point
	t.token = t.add(4)
	t.firstRange, t.rangeCount = t.addIf(v >= v24p1, 4), t.addIf(v >= v24p1, 4)
	return t
}

func (h *header) parameterTable() (t parameterTable) {
	t.add(h.indexWidth(containerSection, v38) + 4 + 2*2) // owner, name and constraints
	t.position = t.add(2)
	t.add(2) // flags
	return t
}

// methodTable is for version 29 and later. From 38 the header gives the rest of the record.
func (h *header) methodTable() (t methodTable) {
	t.add(4) // name
	t.definition = t.add(h.indexWidth(definitionSection, v38))
	t.addIf(h.version < v38, 24)
	t.addIf(h.version < v38 && h.version >= v31, 4)
	return t
}

func (h *header) rangeTable() (t rangeTable) {
	t.token = t.addIf(h.version >= v24p1, 4)
	t.start = t.add(4)
	t.count = t.addIf(h.version < v29, 4)
	return t
}
