package dotnet

import (
	"errors"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unity/executable"
)

// ErrNotManaged is the cause for a file that holds no .NET metadata, such as a
// native plug-in.
var ErrNotManaged = errors.New("not a .NET assembly")

const (
	managedDirectory = 14 // the CLI header's place among the data directories
	metadataMagic    = "BSJB"
	maxRootSize      = 4096 // the metadata root: a version string and a few stream headers
)

// span is a run of bytes in the file.
type span struct{ offset, size int64 }

// image is a PE file. Only the headers that lead to the metadata are read.
type image struct {
	r        io.ReaderAt
	size     int64
	sections []executable.Segment
}

func (im *image) load(s span, what string) *cursor.Cursor {
	return cursor.Load(im.r, im.size, s.offset, s.size, what)
}

// metadata finds the metadata through the PE and CLI headers.
func (im *image) metadata() (span, error) {
	pe, err := executable.ReadPE(im.r, im.size, ErrNotManaged)
	if err != nil {
		return span{}, err
	}
	im.sections = pe.Sections
	c := pe.Directories
	if c.U32() <= managedDirectory {
		c.Failf("%w: no CLI header", ErrNotManaged)
	}
	c.Bytes(managedDirectory * 8)
	header := im.directory(c, "CLI header")
	if !c.OK() {
		return span{}, c.Err()
	}
	c = im.load(span{header.offset, 16}, "CLI header")
	c.Bytes(8)
	return im.directory(c, "metadata"), c.Err()
}

// directory reads an address in memory and a size, and finds them in the file.
func (im *image) directory(c *cursor.Cursor, what string) span {
	at := c.Offset()
	address, size := int64(c.U32()), int64(c.U32())
	if address == 0 {
		c.FailAt(at, "%w: no %s", ErrNotManaged, what)
	}
	for _, s := range im.sections {
		if address >= s.Address && address < s.Address+s.Size {
			return span{s.Offset + address - s.Address, size}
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
