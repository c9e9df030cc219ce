package executable

// This file follows the relocation entries of the System V ABI, and the APS2
// tables that Android's linker packs them into. RELR tables need no reading:
// the pointers that they list are right as stored.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// The tags of the dynamic table. That of a table's size follows that of its address.
const (
	tagSymbols    = 6
	tagRela       = 7
	tagRel        = 17
	tagPackedRel  = 0x6000000f
	tagPackedRela = 0x60000011
)

// relocationKinds returns the two kinds that write a pointer: base plus addend,
// and symbol plus addend.
func relocationKinds(machine uint16) (relative, absolute int64) {
	const arm, arm64 = 40, 183
	switch machine {
	case arm:
		return 23, 2
	case arm64:
		return 1027, 257
	}
	return 8, 1 // x86 and x86-64
}

// relocator collects the relocations of one image.
type relocator struct {
	*Image
	memory             *Reader
	relative, absolute int64
	symbols            int64
	hasAddends         bool
	found              []relocation
}

// relocationEntry is an entry of any of the tables.
type relocationEntry struct{ address, info, addend int64 }

func (im *Image) relocate(machine uint16, tags map[int64]int64) error {
	r := relocator{Image: im, memory: im.NewReader(), symbols: tags[tagSymbols]}
	r.relative, r.absolute = relocationKinds(machine)
	for _, tag := range []int64{tagRel, tagRela, tagPackedRel, tagPackedRela} {
		address, size := tags[tag], tags[tag+1]
		if size < 0 || size > min(im.file.Size(), 24*limits.Relocations) {
			return fmt.Errorf("a table of relocations has %d bytes", uint64(size))
		}
		read := r.readPlain
		if tag >= tagPackedRel {
			read = r.readPacked
		}
		r.hasAddends = tag == tagRela || tag == tagPackedRela
		if err := cmp.Or(read(address, size), r.memory.Err()); err != nil {
			return fmt.Errorf("relocations: %w", err)
		}
	}
	slices.SortFunc(r.found, func(a, b relocation) int { return cmp.Compare(a.address, b.address) })
	im.relocations = r.found
	return nil
}

// readPlain reads a piece at a time, as a large game has millions of entries.
func (r *relocator) readPlain(address, size int64) error {
	entrySize := int64(2 * r.WordSize)
	if r.hasAddends {
		entrySize += int64(r.WordSize)
		r.found = slices.Grow(r.found, int(size/entrySize))
	}
	buffer := make([]byte, min(size, 4096*entrySize))
	for done := int64(0); done < size; done += int64(len(buffer)) {
		piece := buffer[:min(int64(len(buffer)), size-done)]
		if _, err := r.ReadAt(piece, address+done); err != nil {
			return err
		}
		for c := cursor.New(piece, 0); int64(c.Len()) >= entrySize; {
			entry := relocationEntry{address: word(c, r.WordSize), info: word(c, r.WordSize)}
			if r.hasAddends {
				entry.addend = word(c, r.WordSize)
			}
			r.add(entry)
		}
	}
	return nil
}

// readPacked reads groups of entries. A group states once what its entries share.
func (r *relocator) readPacked(address, size int64) error {
	if size == 0 {
		return nil
	}
	c := cursor.Load(r.Image, 2*maxAddress, address, size, "packed table")
	if string(c.Bytes(4)) != "APS2" {
		c.FailAt(address, "the packed table has no APS2 signature")
	}
	left, entry := signedLEB(c), relocationEntry{address: signedLEB(c)}
	if left < 0 || left > min(r.file.Size()/int64(r.WordSize), limits.Relocations) {
		c.Failf("the packed table claims %d entries", left)
	}
	for left > 0 && c.OK() {
		count := signedLEB(c)
		if count <= 0 || count > left {
			c.Failf("a group has %d of the %d entries that are left", count, left)
		}
		r.readGroup(c, count, &entry)
		left -= count
	}
	return c.Err()
}

func (r *relocator) readGroup(c *cursor.Cursor, count int64, entry *relocationEntry) {
	const sameInfo, sameStep, sameAddend, hasAddend = 1, 2, 4, 8
	flags, step := signedLEB(c), int64(0)
	if flags&sameStep != 0 {
		step = signedLEB(c)
	}
	if flags&sameInfo != 0 {
		entry.info = signedLEB(c)
	}
	if flags&hasAddend == 0 {
		entry.addend = 0
	} else if flags&sameAddend != 0 {
		entry.addend += signedLEB(c)
	}
	for ; count > 0 && c.OK(); count-- {
		if flags&sameStep == 0 {
			step = signedLEB(c)
		}
		entry.address += step
		if flags&sameInfo == 0 {
			entry.info = signedLEB(c)
		}
		if flags&(hasAddend|sameAddend) == hasAddend {
			entry.addend += signedLEB(c)
		}
		r.add(*entry)
	}
}

// add keeps an entry that changes a stored pointer. The library is taken to be loaded at zero.
func (r *relocator) add(entry relocationEntry) {
	kind, symbol, symbolSize := entry.info&0xffffffff, entry.info>>32, int64(24)
	if r.WordSize == 4 {
		kind, symbol, symbolSize = entry.info&0xff, entry.info&0xffffffff>>8, 16
		entry.address &= 0xffffffff // a packed step can wrap around
	}
	switch {
	case kind == r.relative && r.hasAddends:
		r.found = append(r.found, relocation{entry.address, entry.addend})
	case kind == r.absolute:
		if !r.hasAddends {
			entry.addend = r.memory.Word(entry.address)
		}
		value := r.memory.Word(r.symbols + symbol*symbolSize + int64(r.WordSize))
		r.found = append(r.found, relocation{entry.address, value + entry.addend})
	}
}
