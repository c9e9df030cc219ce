package executable

// This file follows Microsoft's "PE Format": IMAGE_DOS_HEADER, IMAGE_NT_HEADERS
// and IMAGE_SECTION_HEADER.

import (
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
)

const (
	peSectionSize       = 40
	peWideMagic         = 0x20b
	peSectionExecutable = 0x20000000
)

// PE is the headers of a Windows program or library.
type PE struct {
	WordSize int
	Base     int64
	// Sections have addresses that count from Base.
	Sections []Segment
	// Directories stands at the count of the data directories, which follow it.
	Directories *cursor.Cursor
}

// ReadPE reads the headers. A file without their signatures fails with notPE as its cause.
func ReadPE(r io.ReaderAt, size int64, notPE error) (*PE, error) {
	c := cursor.Load(r, size, 0, min(64, size), "DOS header")
	if string(c.Bytes(min(2, c.Len()))) != "MZ" {
		c.FailAt(0, "%w: no MZ signature", notPE)
	}
	c.Bytes(58)
	start := int64(c.U32())
	if !c.OK() {
		return nil, c.Err()
	}
	c = cursor.Load(r, size, start, 24, "PE header")
	if string(c.Bytes(4)) != "PE\x00\x00" {
		c.FailAt(start, "%w: no PE signature", notPE)
	}
	c.U16()
	sections := int64(c.U16())
	c.Bytes(12)
	optionalSize := int64(c.U16())
	if !c.OK() {
		return nil, c.Err()
	}
	c = cursor.Load(r, size, start+24, optionalSize+sections*peSectionSize, "section table")
	pe := readOptionalHeader(c.Sub(int(optionalSize)))
	for c.Len() > 0 {
		c.Bytes(12)
		s := Segment{Address: int64(c.U32()), Size: int64(c.U32()), Offset: int64(c.U32())}
		c.Bytes(12)
		s.Executable = c.U32()&peSectionExecutable != 0
		pe.Sections = append(pe.Sections, s)
	}
	return pe, pe.Directories.Err()
}

func readOptionalHeader(c *cursor.Cursor) *PE {
	pe := &PE{WordSize: 4, Directories: c}
	if c.U16() == peWideMagic {
		pe.WordSize = 8
	}
	c.Bytes(30 - pe.WordSize)
	pe.Base = word(c, pe.WordSize)
	c.Bytes(44 + 4*pe.WordSize)
	return pe
}

// openPE applies no relocations, since pointers are stored as if the file were loaded at its base.
func openPE(file input.Sized) (*Image, error) {
	pe, err := ReadPE(file, file.Size(), filekind.ErrWrongKind)
	if err != nil {
		return nil, err
	}
	for i := range pe.Sections {
		pe.Sections[i].Address += pe.Base
	}
	return newImage(file, pe.WordSize, pe.Sections)
}
