package pack

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// An offsetField is a number in an export's undecoded bytes that depends on where things are in the file.
type offsetField struct {
	at      int64 // in the base file
	size    int
	value   int64
	follows anchor
}

// anchor is what an offsetField's number moves with.
type anchor uint8

const (
	sameExport       anchor = iota // it points ahead in the same export
	sameExportInUexp               // the same, counted from the start of the .uexp
	bulkArea                       // it points into the bulk data after the exports
	siblingFile                    // it points into a .ubulk, and the engine adds the bulk area's offset to it
)

// scanner finds offsetFields by their shape, since the classes that hold them are not decoded.
type scanner struct {
	*upk.File
	class      string
	data       []byte
	start, end int64
	fields     []offsetField
	err        error // a number may be an offset, and fits no known shape

	// payloadEnds holds where the payloads found so far end, counted from the start of their area or file.
	payloadEnds map[int64]bool
}

func newScanner(f *upk.File) *scanner { return &scanner{File: f, payloadEnds: map[int64]bool{0: true}} }

// find scans the undecoded bytes of an export, which start at offset start. Scan the
// exports in order. It fails on something that looks like an offset and fits no known shape.
func (s *scanner) find(export int, data []byte, start int64) ([]offsetField, error) {
	f, index := s.File, wire.Index(export+1)
	*s = scanner{File: f, class: f.ClassName(index), data: data, start: start, end: start + int64(len(data)), payloadEnds: s.payloadEnds}
	step := s.modern
	switch {
	case s.class == "ShaderCache":
		return nil, fmt.Errorf("%s would have to move, and its shaders hold offsets that are not decoded", f.Reference(index))
	case !f.Has(wire.LazyArrayOffsets) || s.holdsNoOffsets() || f.Cooked() && f.Summary.DataResourcesOffset > 0:
		return nil, nil
	case s.findTriangles():
		return s.fields, nil
	case !f.Has(wire.BulkData):
		step = s.lazyArray
	case !f.Has(wire.Engine4):
		step = s.bulkData3
	}
	for at := start; at+4 <= s.end && s.err == nil; {
		at = max(step(at), at+1)
	}
	if s.err != nil {
		return nil, fmt.Errorf("%s would have to move, and %w", f.Reference(index), s.err)
	}
	return s.fields, nil
}

func (s *scanner) holdsNoOffsets() bool {
	switch s.class {
	case "Model":
		return s.Generation() != 2 // where it holds the light maps
	case "Font":
		return s.Has(wire.CountedNames) // the first fonts were textures
	}
	return strings.HasSuffix(s.class, "Property") || strings.HasSuffix(s.class, "GeneratedClass") || slices.Contains([]string{
		"Class", "State", "Function", "Struct", "ScriptStruct", "Enum", "Const", "TextBuffer",
		"Palette", "Polys", "Level", "MetaData", "StaticMeshInstance",
	}, s.class)
}

// number returns the signed integer at an offset, or -1 outside the bytes.
func (s *scanner) number(at int64, size int) int64 {
	if at < s.start || at+int64(size) > s.end {
		return -1
	}
	n := cursor.Uint(s.data[at-s.start:][:size], s.BigEndian)
	if size == 4 {
		return int64(int32(n))
	}
	return int64(n)
}

func (s *scanner) add(at int64, size int, follows anchor) {
	s.fields = append(s.fields, offsetField{at, size, s.number(at, size), follows})
}

func (s *scanner) failAt(at int64) int64 {
	s.err = fmt.Errorf("the number at %d may be an offset into the file", at)
	return 0
}

// Each step looks at one offset, and returns where to go on if that is past more than a byte.

// lazyArray knows the offset of an array's end, followed by a count. Geometry is full of numbers
// that divide evenly, so only arrays whose elements can be checked are accepted: bytes and triangles.
func (s *scanner) lazyArray(at int64) int64 {
	a, count := s.lazyElements(at)
	switch {
	case a == nil:
		return 0
	case a.OK() && a.Len() == count:
		s.add(at, 4, sameExport)
		return s.number(at, 4)
	case s.class == "Model", len(s.fields) > 0 && (strings.HasSuffix(s.class, "Texture") || s.class == "Sound" || s.class == "Music"):
		return 0 // their arrays hold bytes, and the first shows that the game has not changed how
	}
	return s.failAt(at)
}

// lazyElements returns the elements of what may be a lazy array, or nil.
func (s *scanner) lazyElements(at int64) (a *wire.Archive, count int) {
	end := s.number(at, 4)
	if end <= at+4 || end > s.end {
		return nil, 0
	}
	a = wire.Load(&s.Context, s.data[at+4-s.start:end-s.start], at+4)
	return a, a.Count(0, 1)
}

// findTriangles looks for the only lazy array of a static mesh of late UE2, which ends within a few bytes of the export.
func (s *scanner) findTriangles() bool {
	const (
		collisionTrees wire.Gate = 126

		corners, uvSet, colorsAndMaterial = 36, 24, 20
		longestEnding, mostTries          = 16, 16
	)
	if s.class != "StaticMesh" || !s.Within(collisionTrees, wire.Engine3) {
		return false
	}
	for at, tries := s.start, 0; at < s.end && tries < mostTries; at++ {
		if s.number(at, 4) < s.end-longestEnding {
			continue
		}
		a, count := s.lazyElements(at)
		if a == nil {
			continue
		}
		for ; count > 0 && a.OK(); count-- {
			var sets int32
			a.Take(corners)
			a.I32(&sets)
			a.Take(uvSet*a.Fit(sets, uvSet) + colorsAndMaterial)
		}
		tries++
		if a.OK() && a.Len() == 0 {
			s.add(at, 4, sameExport)
			return true
		}
	}
	return false
}

// bulkData3 knows flags, count, size and the offset of the payload, which follows at once.
func (s *scanner) bulkData3(at int64) int64 {
	size := s.number(at-4, 4)
	if s.number(at, 4) != at+4 || size < 0 || size > s.end-at-4 || s.number(at-8, 4) < 0 {
		return 0
	}
	s.add(at, 4, sameExport)
	return at + 4 + size
}

func (s *scanner) modern(at int64) int64 {
	for _, width := range [...]int64{4, 8} {
		flags, count, size := s.number(at-2*width-4, 4), s.number(at-2*width, int(width)), s.number(at-width, int(width))
		if flags&^bulk.KnownFlags != 0 || (flags&bulk.WideSizes != 0) != (width == 8) || count < 0 || size < 0 || at+8 > s.end {
			continue
		}
		if next := s.bulkData4(at, flags, count, size); next != 0 {
			return next
		}
	}
	if next := s.skipOffset(at); next != 0 {
		return next
	}
	return s.editorPayload(at)
}

// bulkData4 knows the offset after flags, count and size.
func (s *scanner) bulkData4(at, flags, count, size int64) int64 {
	offset, bulkStart, header := s.number(at, 8), s.Summary.BulkOffset, int64(s.Summary.HeaderSize)
	inline := flags&(bulk.AtEndOfFile|bulk.InSeparateFile) == 0 && size <= s.end-at-8
	switch {
	case inline && offset == at+8:
		s.add(at, 8, sameExport)
		return at + 8 + size
	case inline && s.Split() && offset == at+8-header && (count == 0) == (size == 0) && size >= count:
		s.add(at, 8, sameExportInUexp)
		return at + 8 + size
	case flags&bulk.AtEndOfFile == 0 || count == 0 || size == 0 || size%count != 0 && flags&(bulk.CompressedZlib|bulk.CompressedLZO) == 0:
		return 0
	case flags&(bulk.InSeparateFile|bulk.NoOffsetFixUp) == bulk.InSeparateFile && s.Cooked():
		return s.separatePayload(at, flags, size, offset+bulkStart)
	case flags&(bulk.InSeparateFile|bulk.NoOffsetFixUp) == bulk.NoOffsetFixUp && size <= s.Data.Size()-offset && s.continues(offset-bulkStart, size):
		s.add(at, 8, bulkArea)
		return at + 8
	}
	return 0
}

// continues reports whether a payload starts where another ends. Three plausible
// numbers are too weak a sign, but payloads are written one after another.
func (s *scanner) continues(start, size int64) bool {
	const mappedAlignment = 16 << 10
	ok := s.payloadEnds[start]
	if ok {
		s.payloadEnds[start+size], s.payloadEnds[start+size+int64(cursor.Padding(start+size, mappedAlignment))] = true, true
	}
	return ok
}

func (s *scanner) separatePayload(at, flags, size, start int64) int64 {
	if !s.continues(start, size) {
		// Before UE4.16 the engine adds nothing, so these offsets are not negative and none is found.
		adjusted := len(s.payloadEnds) > 1 || s.number(at, 8) < -1
		if adjusted && flags&(bulk.NeverInline|bulk.AlwaysInline) == bulk.NeverInline && start > 0 && start < 1<<31 && size == s.number(at-8, 4) {
			return s.failAt(at)
		}
		return 0
	}
	s.add(at, 8, siblingFile)
	if flags&bulk.HasDuplicate == 0 {
		return at + 8
	}
	// A second copy follows: flags, size and offset.
	if flags&bulk.WideSizes != 0 || !s.continues(s.number(at+16, 8)+s.Summary.BulkOffset, s.number(at+12, 4)) {
		return s.failAt(at + 16)
	}
	s.add(at+16, 8, siblingFile)
	return at + 24
}

// skipOffset knows the name of a pixel format followed by where its data ends, which UE5 made relative.
// Shaders start the same way, but hold more offsets inside.
func (s *scanner) skipOffset(at int64) int64 {
	slot := s.number(at-8, 4)
	if !s.Cooked() || s.Has(wire.Engine5) || slot < 0 || slot >= int64(len(s.Names.Entries)) || s.number(at-4, 4) != 0 {
		return 0
	}
	end, name := s.number(at, 4), s.Names.Entries[slot].Text
	switch {
	case end <= at || end > s.end:
	case strings.HasPrefix(name, "PF_"):
		size := 4
		if s.number(at, 8) == end {
			size = 8
		}
		s.add(at, size, sameExport)
		return at + int64(size)
	case strings.HasPrefix(s.class, "Material") && len(name) > 4 && (name[0] == 'F' || name[0] == 'T'):
		s.err = errors.New("its compiled shaders hold offsets that are not decoded")
	}
	return 0
}

// editorPayload knows the source data of UE5.0's editor: the offset of a compressed buffer
// in the bulk area. Later it lies in a trailer, which counts from its own start.
func (s *scanner) editorPayload(at int64) int64 {
	offset, summary, end := s.number(at, 8), &s.Summary, s.Data.Size()
	if summary.PayloadsOffset > 0 {
		end = summary.PayloadsOffset
	}
	isUE5 := s.Has(wire.Engine5) || summary.SavedBy.Major == 5 // its previews have UE4's version
	if !isUE5 || !s.Editor() || summary.BulkOffset <= 0 || offset < summary.BulkOffset || offset >= end-4 {
		return 0
	}
	if start, _ := s.Range(offset, 4); string(start) == bulk.BufferMagic {
		s.add(at, 8, bulkArea)
		return at + 8
	}
	if offset == summary.BulkOffset {
		return s.failAt(at)
	}
	return 0
}
