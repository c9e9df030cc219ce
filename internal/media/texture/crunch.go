package texture

import (
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/limits"
)

// Crunch (.crn) packs DXT or ETC blocks further: palettes of endpoints and of
// selectors, and Huffman-coded indexes into them. It has no specification; the
// reference is crn_decomp.h, in BinomialLLC/crunch and in Unity's fork of it.

// A Crunch is one of two bitstreams, which share a header that does not tell them apart.
type Crunch uint8

const (
	// CrunchOriginal is Binomial's. It holds BC1 or BC3.
	CrunchOriginal Crunch = iota + 1
	// CrunchFork is the fork of 2017, which also holds ETC1 or ETC2RGBA8.
	CrunchFork
)

// Offsets in the header, whose numbers are big-endian.
const (
	crunchSizeAt     = 6
	crunchWidthAt    = 12
	crunchHeightAt   = 14
	crunchLevelsAt   = 16
	crunchFacesAt    = 17
	crunchFormatAt   = 18
	crunchPalettesAt = 33 // four, each an offset, a size and a count
	crunchTablesAt   = 65 // a size and an offset
	crunchOffsetsAt  = 70 // of each mip level
)

// A crunchPart is the colour or the alpha of the blocks.
type crunchPart struct {
	endpoints                  []uint32
	selectors                  []uint64 // for ETC, two each: as for an unflipped and a flipped block
	endpointCode, selectorCode *huffman
}

type crunchFile struct {
	data          []byte
	stream        Crunch
	format        Format
	width, height int
	faces         int
	layoutCode    *huffman // for how blocks share endpoints
	colour, alpha crunchPart
}

// Unpack returns the top mip level of each face of a crunch file.
func (c Crunch) Unpack(data []byte) ([]Surface, error) {
	faces, err := c.unpack(data)
	if err != nil {
		return nil, fmt.Errorf("crunch data: %w", err)
	}
	return faces, nil
}

func (c Crunch) unpack(data []byte) ([]Surface, error) {
	f := &crunchFile{data: data, stream: c}
	if err := f.readHeader(); err != nil {
		return nil, err
	}
	level, err := f.topLevel()
	if err != nil {
		return nil, err
	}
	if err := f.readCodes(); err != nil {
		return nil, err
	}
	if err := f.readPalettes(); err != nil {
		return nil, err
	}
	size := int(f.format.Size(f.width, f.height))
	u := newCrunchUnpacker(f, level)
	faces := make([]Surface, f.faces)
	for i := range faces {
		faces[i] = Surface{Format: f.format, Width: f.width, Height: f.height, Data: make([]byte, size)}
		u.unpackFace(faces[i].Data)
	}
	return faces, level.check("the blocks")
}

func (f *crunchFile) readHeader() error {
	if len(f.data) < crunchOffsetsAt+4 || string(f.data[:2]) != "Hx" {
		return errors.New("the header is missing")
	}
	size := be.Uint32(f.data[crunchSizeAt:])
	if int64(size) > int64(len(f.data)) || size < crunchOffsetsAt+8 {
		return fmt.Errorf("the header claims %d bytes, and there are %d", size, len(f.data))
	}
	f.data = f.data[:size]
	f.width, f.height = int(be.Uint16(f.data[crunchWidthAt:])), int(be.Uint16(f.data[crunchHeightAt:]))
	f.faces = int(f.data[crunchFacesAt])
	switch number := f.data[crunchFormatAt]; {
	case number == 0:
		f.format = BC1
	case number == 2:
		f.format = BC3
	case (number == 10 || number == 11) && f.stream == CrunchFork:
		f.format = ETC1
	case number == 12 && f.stream == CrunchFork:
		f.format = ETC2RGBA8
	default:
		return fmt.Errorf("block format %d: %w", number, errors.ErrUnsupported)
	}
	if f.faces != 1 && f.faces != 6 {
		return fmt.Errorf("a texture cannot have %d faces", f.faces)
	}
	if err := CheckSize(f.width, f.height); err != nil {
		return err
	}
	if f.width*f.height > limits.TexturePixels/f.faces {
		return fmt.Errorf("%d faces of %d by %d pixels are over the limit of %d in all", f.faces, f.width, f.height, limits.TexturePixels)
	}
	return nil
}

func (f *crunchFile) isETC() bool    { return f.format == ETC1 || f.format == ETC2RGBA8 }
func (f *crunchFile) hasAlpha() bool { return layouts[f.format].channels == withAlpha }

func (f *crunchFile) uint24(at int) int64 { return int64(be.Uint32(f.data[at-1:]) & 0xffffff) }

func (f *crunchFile) section(what string, offset, size int64) (*bitReader, error) {
	if size < 0 || offset+size > int64(len(f.data)) {
		return nil, fmt.Errorf("%s at offset %d lie outside its %d bytes", what, offset, len(f.data))
	}
	return &bitReader{data: f.data[offset : offset+size]}, nil
}

// topLevel returns the stream of the first mip level, if it can hold that many blocks.
func (f *crunchFile) topLevel() (*bitReader, error) {
	start, end := int64(be.Uint32(f.data[crunchOffsetsAt:])), int64(len(f.data))
	if f.data[crunchLevelsAt] > 1 {
		end = int64(be.Uint32(f.data[crunchOffsetsAt+4:]))
	}
	// Each block takes a bit at least.
	across, down := layouts[f.format].blocks(f.width, f.height)
	if end >= start && int64(across*down*f.faces) > 8*(end-start) {
		return nil, fmt.Errorf("%d by %d pixels cannot fit in %d bytes", f.width, f.height, end-start)
	}
	return f.section("the blocks", start, end-start)
}

func (f *crunchFile) readCodes() error {
	r, err := f.section("the codes", f.uint24(crunchTablesAt+2), int64(be.Uint16(f.data[crunchTablesAt:])))
	if err != nil {
		return err
	}
	f.layoutCode = r.readCode()
	f.colour.endpointCode, f.colour.selectorCode = r.readCode(), r.readCode()
	if f.hasAlpha() {
		f.alpha.endpointCode, f.alpha.selectorCode = r.readCode(), r.readCode()
	}
	return r.check("the codes")
}

func (f *crunchFile) readPalettes() error {
	readers := []func(*bitReader, int){f.readColourEndpoints, f.readColourSelectors, f.readAlphaEndpoints, f.readAlphaSelectors}
	if !f.hasAlpha() {
		readers = readers[:2]
	}
	for i, read := range readers {
		at := crunchPalettesAt + 8*i
		r, err := f.section("the palettes", f.uint24(at), f.uint24(at+3))
		if err != nil {
			return err
		}
		count := int(be.Uint16(f.data[at+6:]))
		if count == 0 {
			return errors.New("a palette is empty")
		}
		read(r, count)
		if err := r.check("the palettes"); err != nil {
			return err
		}
	}
	return nil
}
