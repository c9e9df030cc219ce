// Package usmaptest writes .usmap files for tests and fixtures.
package usmaptest

import (
	"bytes"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
)

// Type returns the type that a tag would call kind, such as "MapProperty", with
// its element types. name is that of the struct or enum, if it is one.
func Type(kind, name string, inner ...usmap.Type) usmap.Type {
	k, ok := usmap.KindNamed(kind)
	if !ok {
		panic("usmaptest: no property kind is called " + kind)
	}
	t := usmap.Type{Kind: k, Name: name}
	if len(inner) > 0 {
		t.Elem = &inner[0]
	}
	if len(inner) > 1 {
		t.Val = &inner[1]
	}
	return t
}

// Struct returns a struct of the properties, with their slots numbered in order.
func Struct(name, super string, properties ...usmap.Property) usmap.Struct {
	s := usmap.Struct{Name: name, Super: super}
	for _, p := range properties {
		p.Slot, p.ArraySize = s.Slots, max(p.ArraySize, 1)
		s.Slots += p.ArraySize
		s.Properties = append(s.Properties, p)
	}
	return s
}

// Encode returns m as a file of m.Version. Oodle only labels the plain body.
func Encode(m *usmap.Mappings, method usmap.Method) []byte {
	var w cursor.Writer
	w.U16(usmap.Magic)
	w.U8(uint8(m.Version))
	if m.Version >= usmap.EngineVersions {
		writeEngine(&w, m.Engine)
	}
	body := encodeBody(m)
	stored := compress(body, method)
	w.U8(uint8(method))
	w.U32(uint32(len(stored)))
	w.U32(uint32(len(body)))
	w.Bytes(stored)
	return w.Data
}

func writeEngine(w *cursor.Writer, e *usmap.Engine) {
	if e == nil {
		w.U32(0)
		return
	}
	w.U32(1)
	w.I32(e.UE4)
	w.I32(e.UE5)
	w.U32(uint32(len(e.Custom)))
	for _, v := range e.Custom {
		w.Bytes(v.GUID[:])
		w.I32(v.Version)
	}
	w.U32(e.Changelist)
}

// compress drops errors: with default options and a buffer to write to, there are none.
func compress(body []byte, method usmap.Method) []byte {
	switch method {
	case usmap.Brotli:
		var out bytes.Buffer
		w := brotli.NewWriter(&out)
		_, _ = w.Write(body)
		_ = w.Close()
		return out.Bytes()
	case usmap.Zstd:
		w, _ := zstd.NewWriter(nil)
		return w.EncodeAll(body, nil)
	}
	return body
}

type encoder struct {
	cursor.Writer
	version usmap.Version
	names   cursor.Writer
	index   map[string]int32
}

func encodeBody(m *usmap.Mappings) []byte {
	e := encoder{version: m.Version, index: map[string]int32{}}
	e.U32(uint32(len(m.Enums)))
	for _, enum := range m.Enums {
		e.enum(enum)
	}
	e.U32(uint32(len(m.Structs)))
	for _, s := range m.Structs {
		e.structure(s)
	}
	var body cursor.Writer
	body.U32(uint32(len(e.index)))
	body.Bytes(e.names.Data)
	body.Bytes(e.Data)
	return body.Data
}

// countSize is the size of a count that grew from one byte to two in the given version.
func (e *encoder) countSize(grew usmap.Version) int {
	if e.version >= grew {
		return 2
	}
	return 1
}

func (e *encoder) name(name string) {
	if name == "" {
		e.I32(-1)
		return
	}
	if _, known := e.index[name]; !known {
		e.index[name] = int32(len(e.index))
		e.names.Uint(uint64(len(name)), e.countSize(usmap.LongNames))
		e.names.Bytes([]byte(name))
	}
	e.I32(e.index[name])
}

func (e *encoder) enum(enum usmap.Enum) {
	e.name(enum.Name)
	e.Uint(uint64(len(enum.Members)), e.countSize(usmap.LargeEnums))
	for _, m := range enum.Members {
		if e.version >= usmap.ExplicitEnumValues {
			e.I64(m.Value)
		}
		e.name(m.Name)
	}
}

func (e *encoder) structure(s usmap.Struct) {
	e.name(s.Name)
	e.name(s.Super)
	e.U16(uint16(s.Slots))
	e.U16(uint16(len(s.Properties)))
	for _, p := range s.Properties {
		e.U16(uint16(p.Slot))
		e.U8(uint8(p.ArraySize))
		e.name(p.Name)
		e.writeType(&p.Type)
	}
}

func (e *encoder) writeType(t *usmap.Type) {
	if t == nil {
		return
	}
	e.U8(uint8(t.Kind))
	e.writeType(t.Elem)
	e.writeType(t.Val)
	if t.Kind == usmap.StructKind || t.Kind == usmap.EnumKind {
		e.name(t.Name)
	}
}
