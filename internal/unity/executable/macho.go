package executable

// This file follows Apple's headers mach-o/loader.h, mach-o/fat.h and
// mach-o/fixup-chains.h.

import (
	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/input"
)

const (
	machMagic32      = "\xce\xfa\xed\xfe"
	machMagic64      = "\xcf\xfa\xed\xfe"
	universalMagic32 = "\xca\xfe\xba\xbe"
	universalMagic64 = "\xca\xfe\xba\xbf"

	machSegment32     = 0x01
	machSegment64     = 0x19
	machEncryption32  = 0x21
	machEncryption64  = 0x2c
	machChainedFixups = 0x80000034
	machExecutable    = 4 // VM_PROT_EXECUTE

	chainedAddress = 2 // DYLD_CHAINED_PTR_64
	chainedOffset  = 6 // DYLD_CHAINED_PTR_64_OFFSET
	chainedTarget  = 1<<36 - 1
)

// openUniversal takes the first slice, as all of them are built from the same classes.
func openUniversal(file input.Sized) (*Image, error) {
	c := cursor.Load(file, file.Size(), 0, 32, "universal header")
	c.BigEndian = true
	width := 4
	if string(c.Bytes(4)) == universalMagic64 {
		width = 8
	}
	c.Bytes(12)
	start := word(c, width)
	if !c.OK() {
		return nil, c.Err()
	}
	return openMachO(file, start)
}

// machFile is what the load commands say.
type machFile struct {
	wordSize  int
	start     int64 // of the slice, from which its offsets count
	base      int64 // the address of the header
	segments  []Segment
	fixups    Segment
	encrypted bool
}

func openMachO(file input.Sized, start int64) (*Image, error) {
	m := machFile{wordSize: 4, start: start}
	c := cursor.Load(file, file.Size(), start, 28, "Mach-O header")
	if magic := string(c.Bytes(4)); magic == machMagic64 {
		m.wordSize = 8
	} else if magic != machMagic32 {
		c.FailAt(start, "no little-endian Mach-O signature")
	}
	c.Bytes(16)
	size := int64(c.U32())
	if !c.OK() {
		return nil, c.Err()
	}
	c = cursor.Load(file, file.Size(), start+24+int64(m.wordSize), min(size, limits.LoadCommands), "load commands")
	for c.Len() > 0 {
		kind := c.U32()
		command := c.Sub(int(c.I32()) - 8)
		m.readCommand(kind, command)
		c.Adopt(command)
	}
	if !c.OK() {
		return nil, c.Err()
	}
	im, err := newImage(file, m.wordSize, m.segments)
	if err != nil {
		return nil, err
	}
	im.Encrypted = m.encrypted
	if m.fixups.Size == 0 {
		return im, nil
	}
	format, err := pointerFormat(file, m.fixups)
	im.chainMask = chainedTarget
	if format == chainedOffset {
		im.chainBase = m.base
	}
	return im, err
}

func (m *machFile) readCommand(kind uint32, c *cursor.Cursor) {
	switch kind {
	case machSegment32, machSegment64:
		c.Bytes(16)
		s := Segment{Address: word(c, m.wordSize)}
		c.Bytes(m.wordSize)
		s.Offset, s.Size = m.start+word(c, m.wordSize), word(c, m.wordSize)
		c.U32()
		s.Executable = c.U32()&machExecutable != 0
		if s.Offset == m.start && s.Size > 0 {
			m.base = s.Address
		}
		m.segments = append(m.segments, s)
	case machEncryption32, machEncryption64:
		c.Bytes(8)
		m.encrypted = c.U32() != 0
	case machChainedFixups:
		m.fixups = Segment{Offset: m.start + int64(c.U32()), Size: int64(c.U32())}
	}
}

// pointerFormat returns the format of the first segment that has chains. A linker uses one for all.
func pointerFormat(file input.Sized, fixups Segment) (uint16, error) {
	c := cursor.Load(file, file.Size(), fixups.Offset, min(fixups.Size, limits.LoadCommands), "chained fixups")
	c.U32()
	starts := fixups.Offset + int64(c.U32())
	c.MoveTo(starts)
	for range c.Count(4) {
		offset := int64(c.U32())
		if offset == 0 {
			continue
		}
		c.MoveTo(starts + offset + 6)
		format := c.U16()
		if format != chainedAddress && format != chainedOffset {
			c.Failf("chained pointers of format %d are not supported", format)
		}
		return format, c.Err()
	}
	return 0, c.Err()
}
