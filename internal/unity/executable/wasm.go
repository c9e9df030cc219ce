package executable

// This file follows the binary format of the WebAssembly Core Specification,
// and Emscripten's memory initializer file, which is what came before it.

import (
	"bytes"
	"errors"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/input"
)

const (
	wasmMagic = "\x00asm"

	codeSection = 10
	dataSection = 11

	activeSegment, passiveSegment, activeInMemory = 0, 1, 2

	opConstant   = 0x41 // i32.const
	opEnd        = 0x0b
	opMemoryInit = "\xfc\x08"
)

// openWasm keeps the data section, and does not need the module afterwards.
// The size of a compressed module is only a bound.
func openWasm(module io.ReaderAt, size int64) (*Image, error) {
	code, data, err := findSections(module, size)
	if err != nil {
		return nil, err
	}
	c := cursor.Load(module, size, data.Offset, data.Size, "data section")
	content := c.Bytes(c.Len())
	if !c.OK() {
		return nil, c.Err()
	}
	c = cursor.New(content, data.Offset)
	active, passive := readSegments(c)
	if !c.OK() {
		return nil, c.Err()
	}
	if len(passive) > 0 {
		placed, err := placeSegments(module, code, passive)
		if err != nil {
			return nil, err
		}
		active = append(active, placed...)
	}
	return newImage(bytes.NewReader(content), 4, active)
}

func findSections(module io.ReaderAt, size int64) (code, data Segment, err error) {
	const mostSections = 1024
	var header [6]byte
	at := int64(8)
	for range mostSections {
		n, err := module.ReadAt(header[:], at)
		if err != nil && !errors.Is(err, io.EOF) {
			return code, data, err
		}
		if n == 0 {
			break
		}
		c := cursor.New(header[:n], at)
		kind, s := c.U8(), Segment{Size: unsignedLEB(c), Offset: c.Offset()}
		if s.Size > size-s.Offset {
			c.FailAt(at, "a section of %d bytes ends past the end of the module", s.Size)
		} else if kind == dataSection && s.Size > limits.WasmData {
			c.FailAt(at, "the data section has %d bytes, and the limit is %d", s.Size, limits.WasmData)
		}
		if kind == dataSection || !c.OK() {
			return code, s, c.Err()
		}
		if kind == codeSection {
			code = s
		}
		at = s.Offset + s.Size
	}
	return code, data, errors.New("the module has no data section")
}

// readSegments returns the segments that state an address, and by index those that do not.
func readSegments(c *cursor.Cursor) (active []Segment, passive map[int64]Segment) {
	start, count := c.Offset(), c.Fit(unsignedLEB(c), 2)
	if count > limits.Segments {
		c.Failf("the module has %d data segments, and the limit is %d", count, limits.Segments)
	}
	passive = map[int64]Segment{}
	for i := 0; i < count && c.OK(); i++ {
		var s Segment
		kind := unsignedLEB(c)
		if kind == activeInMemory {
			unsignedLEB(c)
		}
		if kind != passiveSegment {
			var ok bool
			if s.Address, ok = constant(c); !ok || c.U8() != opEnd || kind > activeInMemory {
				c.Failf("data segment %d has no constant address", i)
			}
		}
		s.Size, s.Offset = unsignedLEB(c), c.Offset()-start
		c.Bytes(c.Fit(s.Size, 1))
		if kind == passiveSegment {
			passive[int64(i)] = s
		} else {
			active = append(active, s)
		}
	}
	return active, passive
}

// constant reads an i32.const instruction.
func constant(c *cursor.Cursor) (value int64, ok bool) {
	if c.U8() != opConstant {
		return 0, false
	}
	return int64(uint32(signedLEB(c))), c.OK()
}

// placeSegments finds the addresses of passive segments, which a build with
// threads copies into place as it starts. The linker writes that code as three
// constants (address, 0 and size) and a memory.init with the segment's index.
func placeSegments(module io.ReaderAt, code Segment, passive map[int64]Segment) (placed []Segment, err error) {
	const before, after = 14, 7 // the longest that the constants and the instruction can be
	var window [before + after]byte
	newSearch(module, []byte(opMemoryInit)).each(code.Offset, code.Offset+code.Size, func(at int64, failure error) bool {
		if err = failure; err != nil {
			return false
		}
		n, _ := module.ReadAt(window[:], at-before) // a short window matches nothing
		for skip := range min(before, n) {
			c := cursor.New(window[skip:n], 0)
			address, _ := constant(c)
			if window[skip] != opConstant || string(c.Bytes(2)) != "\x41\x00" {
				continue
			}
			size, ok := constant(c)
			if !ok || string(c.Bytes(2)) != opMemoryInit {
				continue
			}
			index := unsignedLEB(c)
			if s, ok := passive[index]; ok && s.Size == size && c.OK() {
				s.Address = address
				placed = append(placed, s)
				delete(passive, index)
			}
		}
		return len(passive) > 0
	})
	return placed, err
}

// OpenMemory reads the memory file of an asm.js build, which may be compressed.
// The file does not say where it is loaded, so there is an image for each
// address that Emscripten has used.
func OpenMemory(file input.Sized) []*Image {
	content := input.Unwrap(codecOf(file), file)
	defer content.Release()
	if size, err := content.Measure(limits.WasmData); err == nil && size > 0 {
		if data, err := cursor.ReadN(content, 0, size); err == nil {
			file = bytes.NewReader(data)
		}
	}
	var images []*Image
	for _, base := range []int64{8, 1024} {
		images = append(images, &Image{WordSize: 4, file: file, segments: []Segment{{Address: base, Size: file.Size()}}})
	}
	return images
}
