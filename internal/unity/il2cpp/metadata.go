package il2cpp

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/input"
)

// Metadata is the tables of global-metadata.dat that a serialized layout
// depends on. It does not need its file after [ReadMetadata].
type Metadata struct {
	version     version
	strings     string
	definitions definitionTable
	fields      fieldTable
	images      imageTable
	parameters  parameterTable
	methods     methodTable
	ranges      rangeTable
	// attributes is what a range selects from: type indices, or from 29 a blob.
	attributes table

	imageOf     []int32 // by definition
	highestType int     // of those that definitions and fields refer to
}

// ReadMetadata loads the tables and checks the indices between them.
func ReadMetadata(file input.Sized) (*Metadata, error) {
	h, err := readHeader(file)
	var m *Metadata
	if err == nil {
		m, err = readTables(h, file)
	}
	// A version that we do not know is read like the one before it, and only refused if that fails.
	if errors.Is(err, ErrProtected) && h.version >= 160 && h.version < implausible && !h.version.isKnown() {
		return nil, fmt.Errorf("has metadata version %d, which is not supported", h.version/10)
	}
	return m, err
}

// loader reads sections into tables, and keeps its first failure.
type loader struct {
	header
	file input.Sized
	err  error
}

// load fills a table whose records must have exactly its columns.
func (l *loader) load(t *table, index int, what string) {
	s := l.sections[index]
	counted := l.version >= v38 && t.stride > 1
	switch {
	case l.err != nil:
	case s.size%int64(t.stride) != 0 || counted && int64(s.count)*int64(t.stride) != s.size:
		l.err = protected("its %d bytes of %s do not divide into records of %d", s.size, what, t.stride)
	case s.size > 0:
		t.offset = s.offset
		t.data, l.err = cursor.ReadN(l.file, s.offset, s.size)
	}
}

// loadLonger fills a table whose records may go on after its columns.
func (l *loader) loadLonger(t *table, index int, what string) {
	if s := l.sections[index]; s.count > 0 {
		t.stride = max(t.stride, int(s.size/int64(s.count)))
	}
	l.load(t, index, what)
}

func readTables(h header, file input.Sized) (*Metadata, error) {
	l := &loader{header: h, file: file}
	images, attributes := h.movingSections()
	if h.version == v24 && !l.hasShortImages(images) {
		l.version = v24p1
	}
	m := &Metadata{
		version: l.version, definitions: l.definitionTable(), fields: l.fieldTable(),
		images: l.imageTable(), parameters: l.parameterTable(), methods: l.methodTable(), ranges: l.rangeTable(),
	}
	texts := table{stride: 1}
	l.load(&texts, stringSection, "strings")
	m.strings = string(texts.data)
	if m.version >= v29 {
		l.loadLonger(&m.methods.table, methodSection, "methods")
	}
	l.load(&m.fields.table, fieldSection, "fields")
	l.load(&m.parameters.table, parameterSection, "generic parameters")
	l.load(&m.definitions.table, definitionSection, "type definitions")
	l.loadLonger(&m.images.table, images, "images")
	if m.version >= v29 {
		m.attributes.stride = 1
		l.load(&m.attributes, attributes, "attributes")
		l.load(&m.ranges.table, attributes+1, "attribute ranges")
	} else {
		m.attributes.stride = 4
		l.load(&m.ranges.table, attributes, "attribute ranges")
		l.load(&m.attributes, attributes+1, "attributes")
	}
	if l.err != nil {
		return nil, l.err
	}
	if err := cmp.Or(m.checkImages(), m.checkDefinitions(), m.checkFields()); err != nil {
		return nil, err
	}
	return m, nil
}

// hasShortImages tells version 24.0 from 24.1, by the token of 1 that every image has.
func (l *loader) hasShortImages(index int) bool {
	trial, t := *l, l.imageTable()
	trial.load(&t.table, index, "images")
	for i := range t.len() {
		if t.number(i, t.token) != 1 {
			return false
		}
	}
	return trial.err == nil
}

func (m *Metadata) checkImages() error {
	t := &m.images
	m.imageOf = make([]int32, m.definitions.len())
	defined, readable := 0, false
	for i := range t.len() {
		first, count := t.index(i, t.firstDefinition), t.index(i, t.definitionCount)
		defined += count
		if !m.hasText(t.index(i, t.name)) || !m.definitions.holds(first, count) || defined > len(m.imageOf) ||
			!m.ranges.holds(t.index(i, t.firstRange), int(t.number(i, t.rangeCount))) {
			return protected("image %d refers to entries that do not exist", i)
		}
		for d := range count {
			m.imageOf[first+d] = int32(i)
		}
		readable = readable || strings.HasSuffix(m.text(t.index(i, t.name)), ".dll")
	}
	if !readable || defined == 0 {
		return protected("it names no assembly")
	}
	return nil
}

func (m *Metadata) checkDefinitions() error {
	t, fields := &m.definitions, 0
	for i := range t.len() {
		count := int(t.number(i, t.fieldCount))
		fields += count
		if !m.hasText(t.index(i, t.name)) || !m.hasText(t.index(i, t.namespace)) || t.index(i, t.ownType) < 0 ||
			!m.fields.holds(t.index(i, t.firstField), count) || fields > m.fields.len() {
			return protected("type definition %d refers to entries that do not exist", i)
		}
		m.highestType = max(m.highestType, t.index(i, t.ownType), t.index(i, t.declaringType), t.index(i, t.parentType))
	}
	return nil
}

func (m *Metadata) checkFields() error {
	t := &m.fields
	for i := range t.len() {
		if !m.hasText(t.index(i, t.name)) || t.index(i, t.fieldType) < 0 {
			return protected("field %d refers to entries that do not exist", i)
		}
		m.highestType = max(m.highestType, t.index(i, t.fieldType))
	}
	return nil
}

func (m *Metadata) hasText(offset int) bool { return offset >= 0 && offset < len(m.strings) }

// text returns the string at an offset that has been checked.
func (m *Metadata) text(offset int) string {
	rest := m.strings[offset:]
	s, _, _ := strings.Cut(rest[:min(len(rest), limits.LayoutName)], "\x00")
	return s
}
