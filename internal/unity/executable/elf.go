package executable

// This file follows the System V ABI: Elf_Ehdr, Elf_Phdr and Elf_Dyn. It uses
// only what a loader does, since a shipped library may have no section headers.

import (
	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/input"
)

const (
	elfMagic = "\x7fELF"

	elfLoad       = 1 // PT_LOAD
	elfDynamic    = 2 // PT_DYNAMIC
	elfExecutable = 1 // PF_X
)

type elfHeader struct {
	wordSize                     int
	machine                      uint16
	table, entrySize, entryCount int64 // of the program headers
}

func openELF(file input.Sized) (*Image, error) {
	h, err := readELFHeader(file)
	if err != nil {
		return nil, err
	}
	var segments []Segment
	var dynamic Segment
	c := cursor.Load(file, file.Size(), h.table, h.entrySize*h.entryCount, "program headers")
	for c.Len() > 0 {
		switch kind, s := readProgramHeader(c.Sub(int(h.entrySize)), h.wordSize); kind {
		case elfLoad:
			segments = append(segments, s)
		case elfDynamic:
			dynamic = s
		}
	}
	if !c.OK() {
		return nil, c.Err()
	}
	im, err := newImage(file, h.wordSize, segments)
	if err != nil {
		return nil, err
	}
	tags := map[int64]int64{}
	c = cursor.Load(file, file.Size(), dynamic.Offset, min(dynamic.Size, limits.LoadCommands), "dynamic table")
	for tag := int64(-1); tag != 0 && c.Len() > 0; {
		tag = word(c, h.wordSize)
		tags[tag] = word(c, h.wordSize)
	}
	if !c.OK() {
		return nil, c.Err()
	}
	return im, im.relocate(h.machine, tags)
}

func readELFHeader(file input.Sized) (elfHeader, error) {
	c := cursor.Load(file, file.Size(), 0, 64, "ELF header")
	c.U32()
	class, order := c.U8(), c.U8()
	if class != 1 && class != 2 || order != 1 {
		c.FailAt(4, "only little-endian ELF files of 32 or 64 bits are read")
		return elfHeader{}, c.Err()
	}
	h := elfHeader{wordSize: 4 * int(class)}
	c.Bytes(12)
	h.machine = c.U16()
	c.Bytes(4 + h.wordSize)
	h.table = word(c, h.wordSize)
	c.Bytes(h.wordSize + 6)
	h.entrySize, h.entryCount = int64(c.U16()), int64(c.U16())
	if h.entrySize < int64(8+6*h.wordSize) || h.entrySize*h.entryCount > limits.LoadCommands {
		c.Failf("there are %d program headers of %d bytes", h.entryCount, h.entrySize)
	}
	return h, c.Err()
}

func readProgramHeader(c *cursor.Cursor, wordSize int) (kind uint32, s Segment) {
	kind = c.U32()
	if wordSize == 8 {
		s.Executable = c.U32()&elfExecutable != 0
	}
	s.Offset, s.Address = word(c, wordSize), word(c, wordSize)
	c.Bytes(wordSize)
	s.Size = word(c, wordSize)
	if wordSize == 4 {
		c.U32()
		s.Executable = c.U32()&elfExecutable != 0
	}
	return kind, s
}
