package dotnet

import (
	"errors"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// ErrNotManaged is the cause for a file that holds no .NET metadata, such as a
// native plug-in.
var ErrNotManaged = errors.New("not a .NET assembly")

const (
	managedDirectory = 14 // the CLI header's place among the data directories
	sectionSize      = 40
	metadataMagic    = "BSJB"
	maxRootSize      = 4096 // the metadata root: a version string and a few stream headers
)

// span is a run of bytes in the file.
type span struct{ offset, size int64 }

type section struct{ address, size, offset int64 }

// image is a PE file, of which only the way to the metadata matters.
type image struct {
	r        io.ReaderAt
	size     int64
	sections []section
}

func (im *image) load(s span, what string) *cursor.Cursor {
	return cursor.Load(im.r, im.size, s.offset, s.size, what)
}

// metadata finds the metadata through the DOS, PE and CLI headers.
func (im *image) metadata() (span, error) {
	c := im.load(span{0, min(64, im.size)}, "DOS header")
	if string(c.Bytes(min(2, c.Len()))) != "MZ" {
		c.FailAt(0, "%w: no MZ signature", ErrNotManaged)
	}
	c.Bytes(58)
	start := int64(c.U32())
	if !c.OK() {
		return span{}, c.Err()
	}
	header, err := im.managedHeader(start)
	if err != nil {
		return span{}, err
	}
	c = im.load(span{header.offset, 16}, "CLI header")
	c.Bytes(8)
	return im.directory(c, "metadata"), c.Err()
}

func (im *image) managedHeader(start int64) (span, error) {
	c := im.load(span{start, 24}, "PE header")
	if string(c.Bytes(4)) != "PE\x00\x00" {
		c.FailAt(start, "%w: no PE signature", ErrNotManaged)
	}
	c.U16()
	sections := int64(c.U16())
	c.Bytes(12)
	optionalSize := int64(c.U16())
	if !c.OK() {
		return span{}, c.Err()
	}
	c = im.load(span{start + 24, optionalSize + sections*sectionSize}, "section table")
	optional := c.Sub(int(optionalSize))
	for c.Len() > 0 {
		c.Bytes(12)
		im.sections = append(im.sections, section{int64(c.U32()), int64(c.U32()), int64(c.U32())})
		c.Bytes(16)
	}
	const wideMagic, narrowFields, wideFields = 0x20b, 90, 106
	if optional.U16() == wideMagic {
		optional.Bytes(wideFields)
	} else {
		optional.Bytes(narrowFields)
	}
	if optional.U32() <= managedDirectory {
		optional.Failf("%w: no CLI header", ErrNotManaged)
	}
	optional.Bytes(managedDirectory * 8)
	return im.directory(optional, "CLI header"), optional.Err()
}

// directory reads an address in memory and a size, and finds them in the file.
func (im *image) directory(c *cursor.Cursor, what string) span {
	at := c.Offset()
	address, size := int64(c.U32()), int64(c.U32())
	if address == 0 {
		c.FailAt(at, "%w: no %s", ErrNotManaged, what)
	}
	for _, s := range im.sections {
		if address >= s.address && address < s.address+s.size {
			return span{s.offset + address - s.address, size}
		}
	}
	c.FailAt(at, "the %s at address %#x lies in no section", what, address)
	return span{}
}

// streams reads the metadata root and returns its streams by name.
func (im *image) streams(metadata span) (map[string]span, error) {
	c := im.load(span{metadata.offset, min(metadata.size, maxRootSize)}, "metadata")
	if string(c.Bytes(4)) != metadataMagic {
		c.FailAt(metadata.offset, "the metadata has no %s signature; it may be encrypted", metadataMagic)
	}
	c.Bytes(8)
	c.Bytes(c.Count(1))
	c.U16()
	streams := map[string]span{}
	for n := c.U16(); n > 0 && c.OK(); n-- {
		at := c.Offset()
		offset, size := int64(c.U32()), int64(c.U32())
		name := c.CString()
		c.Bytes(cursor.Padding(c.Offset()-at, 4))
		if offset+size > metadata.size {
			c.FailAt(at, "stream %q ends past the %d bytes of metadata", name, metadata.size)
		}
		if name == "#-" { // the same tables, unoptimised
			name = "#~"
		}
		streams[name] = span{metadata.offset + offset, size}
	}
	for _, name := range []string{"#~", "#Strings"} {
		if _, ok := streams[name]; !ok {
			c.FailAt(metadata.offset, "the metadata has no %s stream", name)
		}
	}
	return streams, c.Err()
}
