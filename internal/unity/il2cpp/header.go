package il2cpp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
)

// ErrProtected is the cause for metadata that a game has encrypted or
// rearranged. That cannot be told from damage, and is far more common.
var ErrProtected = errors.New("is protected (encrypted or obfuscated)")

func protected(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrProtected, fmt.Sprintf(format, args...))
}

const magic = 0xfab11baf

// version is ten times the stored version, plus the sub-version of 24. The
// file does not state that, and the later ones change nothing that is read here.
type version int

const (
	v21   version = 210 // Unity 5.3
	v23   version = 230 // 5.6
	v24   version = 240 // 2017.1
	v24p1 version = 241 // 2018.3: attributes are found by token
	v24p2 version = 242 // 2019.1: one section fewer
	v27   version = 270 // 2020.2: a generic class points at a type record
	v29   version = 290 // 2021.2: attributes have their arguments
	v31   version = 310 // 2021.3.40 and 2022.3.33: longer methods
	v35   version = 350 // 6000.3: no element type in a definition
	v38   version = 380 // 6000.3: sections have counts, and indices are narrow
	v104  version = 1040
	v105  version = 1050
	v106  version = 1060
	v108  version = 1080 // 6000.6: a shorter registration

	implausible version = 2000
)

func (v version) isKnown() bool {
	return slices.Contains([]version{21, 22, 23, 24, 27, 29, 31, 35, 38, 39, 104, 105, 106, 107, 108}, v/10)
}

// The sections that have the same place in every version.
const (
	stringSection          = 2
	eventSection           = 3
	propertySection        = 4
	methodSection          = 5
	fieldSection           = 11
	parameterSection       = 12 // of generic classes and methods
	containerSection       = 14
	nestedSection          = 15
	interfaceOffsetSection = 18
	definitionSection      = 19

	leastSections = 29
	mostSections  = 64
)

type section struct {
	offset, size int64
	count        int // stored from version 38
}

type header struct {
	version  version
	sections []section
}

func readHeader(file input.Sized) (header, error) {
	c := cursor.Load(file, file.Size(), 0, min(file.Size(), 8+12*mostSections), "header")
	if !c.OK() {
		return header{}, c.Err()
	}
	if found := c.U32(); found != magic {
		if kind := filekind.Identify(file, file.Size()); kind == filekind.Empty || kind == filekind.LFSPointer {
			return header{}, kind.Refusal("IL2CPP metadata")
		}
		return header{}, protected("it starts with %#08x, not %#08x", found, uint32(magic))
	}
	stored, length := int64(c.U32()), int64(c.U32())
	h := header{version: 10 * version(min(stored, int64(implausible)))}
	entrySize := int64(8)
	if h.version >= v38 {
		entrySize = 12
	}
	count := (length - 8) / entrySize
	switch {
	case !c.OK():
		return h, c.Err()
	case h.version >= implausible || stored < 16:
		return h, protected("it states version %d", stored)
	case h.version < v21 || count < leastSections || count > mostSections:
		return h, protected("its header states a length of %d bytes", length)
	case h.version == v24 && count == 32:
		h.version = v24p2
	}
	c.MoveTo(8)
	for range count {
		s := section{offset: int64(c.U32()), size: int64(c.U32())}
		if h.version >= v38 {
			s.count = int(c.I32())
		}
		h.sections = append(h.sections, s)
	}
	return h, cmp.Or(c.Err(), h.checkSections(length, file.Size()))
}

// movingSections returns the place of the images, and of the first of the two attribute sections.
func (h *header) movingSections() (images, attributes int) {
	switch {
	case h.version < v24p2:
		return 21, 27
	case h.version < v27:
		return 20, 26
	case h.version < v104:
		return 20, 24
	}
	return 21, 25
}

// checkSections checks the sections that are read. The others may hold anything.
func (h *header) checkSections(headerSize, fileSize int64) error {
	images, attributes := h.movingSections()
	used := []int{stringSection, methodSection, fieldSection, parameterSection, definitionSection, images, attributes, attributes + 1}
	used = slices.DeleteFunc(used, func(i int) bool { return h.sections[i].size == 0 })
	slices.SortStableFunc(used, func(a, b int) int { return cmp.Compare(h.sections[a].offset, h.sections[b].offset) })
	end := headerSize
	for _, i := range used {
		s := h.sections[i]
		if s.offset < end {
			return protected("section %d, at offset %d, overlaps the one before it", i, s.offset)
		}
		if s.size > limits.MetadataSection {
			return protected("section %d states a size of %d bytes", i, s.size)
		}
		end = s.offset + s.size
	}
	if end > fileSize {
		return fmt.Errorf("is cut short: it has %d bytes, and its sections need %d", fileSize, end)
	}
	return nil
}
