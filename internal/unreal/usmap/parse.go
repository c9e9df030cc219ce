package usmap

import (
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/codec"
)

// Magic is the first two bytes of a file, as a little-endian number.
const Magic = 0x30C4

// Method says how the body of a file is compressed.
type Method uint8

// The methods, numbered as the file numbers them.
const (
	None Method = iota
	Oodle
	Brotli
	Zstd
)

// Read parses a .usmap file of the given size. Errors are [*cursor.Error].
func Read(r io.ReaderAt, size int64) (*Mappings, error) {
	c := cursor.Load(r, size, 0, min(size, limits.MappingsSize), "mappings")
	m := &Mappings{}
	m.readHeader(c)
	body := readBody(c)
	if !c.OK() {
		return nil, c.Err()
	}
	p := parser{Cursor: body, version: m.Version}
	p.readNames()
	m.Enums = readList(body, body.Count(minEnumSize), p.enum)
	m.Structs = readList(body, body.Count(minStructSize), p.structure)
	// Extensions may follow. None of them changes how a property is stored.
	if !body.OK() {
		return nil, body.Err()
	}
	m.index()
	return m, nil
}

// The fewest bytes that a record takes.
const (
	customVersionSize = 20
	minEnumSize       = 5
	minMemberSize     = 4
	minStructSize     = 12
	minPropertySize   = 8
)

func (m *Mappings) readHeader(c *cursor.Cursor) {
	if c.U16() != Magic {
		c.FailAt(0, "not a .usmap mappings file")
	}
	m.Version = Version(c.U8())
	if m.Version > Latest {
		c.FailAt(2, "mappings version %d is newer than %d, the last that is supported", m.Version, Latest)
	}
	if m.Version < EngineVersions || c.U32() == 0 {
		return
	}
	m.Engine = &Engine{UE4: c.I32(), UE5: c.I32()}
	m.Engine.Custom = readList(c, c.Count(customVersionSize), func(v *CustomVersion) {
		c.Read(v.GUID[:])
		v.Version = c.I32()
	})
	m.Engine.Changelist = c.U32()
}

// readBody returns a cursor over the plain body. Once expanded, its offsets
// are those that the file would have without compression.
func readBody(c *cursor.Cursor) *cursor.Cursor {
	at := c.Offset()
	method, storedSize, size := Method(c.U8()), int64(c.U32()), int64(c.U32())
	if max(size, storedSize) > limits.MappingsSize {
		c.FailAt(at, "mappings of %d bytes are over the limit of %d", max(size, storedSize), limits.MappingsSize)
	}
	start := c.Offset()
	if method == None && size == storedSize {
		// Some dumpers overstate the size. A body that is really cut short fails to parse.
		size = min(size, int64(c.Len()))
		storedSize = size
	}
	body := c.Bytes(c.Fit(storedSize, 1))
	if !c.OK() {
		return nil
	}
	body, err := expand(method, body, size)
	if err != nil {
		c.FailAt(start, "%w", err)
	}
	return cursor.New(body, start)
}

func expand(method Method, stored []byte, size int64) ([]byte, error) {
	methods := [...]codec.Method{None: codec.None, Oodle: codec.Oodle, Brotli: codec.Brotli, Zstd: codec.Zstd}
	if int(method) >= len(methods) {
		return nil, fmt.Errorf("unknown compression method %d", method)
	}
	body, err := methods[method].Expand(stored, size)
	if err != nil {
		return nil, fmt.Errorf("the mappings cannot be expanded to the %d bytes that their header gives: %w", size, err)
	}
	return body, nil
}

func readList[T any](c *cursor.Cursor, n int, read func(*T)) []T {
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := 0; i < n && c.OK(); i++ {
		read(&list[i])
	}
	return list
}

type parser struct {
	*cursor.Cursor
	version Version
	names   []string
}

// shortCount reads a count that grew from one byte to two in the given version.
func (p *parser) shortCount(grew Version, minSize int) int {
	if p.version >= grew {
		return p.Fit(int64(p.U16()), minSize)
	}
	return p.Fit(int64(p.U8()), minSize)
}

func (p *parser) readNames() {
	n := p.Count(1)
	if n > limits.MappingsNames {
		p.Failf("%d names are over the limit of %d", n, limits.MappingsNames)
		return
	}
	p.names = readList(p.Cursor, n, func(name *string) {
		*name = string(p.Bytes(p.shortCount(LongNames, 1)))
	})
}

// name reads an index into the names, where -1 stands for no name.
func (p *parser) name() string {
	at := p.Offset()
	i := int(p.I32())
	if i == -1 {
		return ""
	}
	if i < 0 || i >= len(p.names) {
		p.FailAt(at, "name %d is not among the %d names", i, len(p.names))
		return ""
	}
	return p.names[i]
}

func (p *parser) enum(e *Enum) {
	e.Name = p.name()
	var next int64
	e.Members = readList(p.Cursor, p.shortCount(LargeEnums, minMemberSize), func(m *Member) {
		if p.version >= ExplicitEnumValues {
			next = p.I64()
		}
		*m = Member{Name: p.name(), Value: next}
		next++
	})
}

func (p *parser) structure(s *Struct) {
	s.Name, s.Super, s.Slots = p.name(), p.name(), int(p.U16())
	s.Properties = readList(p.Cursor, p.Fit(int64(p.U16()), minPropertySize), func(prop *Property) {
		prop.Slot, prop.ArraySize, prop.Name = int(p.U16()), int(p.U8()), p.name()
		p.readType(&prop.Type, 0)
	})
}

func (p *parser) readType(t *Type, depth int) *Type {
	if depth > limits.MappingsTypeDepth {
		p.Failf("a property type is nested more than %d deep", limits.MappingsTypeDepth)
	}
	switch t.Kind = Kind(p.U8()); t.Kind {
	case StructKind:
		t.Name = p.name()
	case EnumKind:
		t.Elem = p.readType(new(Type), depth+1)
		t.Name = p.name()
	case ArrayKind, SetKind, OptionalKind:
		t.Elem = p.readType(new(Type), depth+1)
	case MapKind:
		t.Elem = p.readType(new(Type), depth+1)
		t.Val = p.readType(new(Type), depth+1)
	}
	return t
}
