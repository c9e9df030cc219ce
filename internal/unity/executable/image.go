// Package executable reads the initial memory of a program: a WebAssembly
// module, or a PE, ELF or Mach-O file. It maps addresses to bytes and resolves
// stored pointers. It needs no symbols or section names, and runs no code.
//
// The standard library's debug packages are not used because they load symbol
// tables, need section headers for relocations, and disclaim hostile input.
package executable

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"sort"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/codec"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
)

// maxAddress keeps sums of addresses and sizes from overflowing.
const maxAddress = 1 << 60

// Image is the memory of a little-endian program before it runs. It reads its
// file on demand, and is safe for concurrent use.
type Image struct {
	WordSize int // 4 or 8
	// Encrypted is set for an App Store download, whose code segment cannot be read.
	Encrypted bool

	file        input.Sized
	segments    []Segment    // by address
	relocations []relocation // by address
	// With a mask, a stored pointer is a link of a Mach-O fixup chain, and its
	// masked bits count from chainBase.
	chainMask, chainBase int64
}

// Segment is a run of a file's bytes, and the address that it is loaded at.
type Segment struct {
	Address, Size, Offset int64
	Executable            bool
}

func (s Segment) end() int64 { return s.Address + s.Size }

// relocation is a pointer whose value the loader writes.
type relocation struct{ address, value int64 }

// Open reads the headers of a program, which must stay readable while the image
// is used. A WebAssembly module may be compressed with gzip or Brotli.
func Open(file input.Sized) (*Image, error) {
	switch magic := magicOf(file); {
	case magic[:2] == "MZ":
		return openPE(file)
	case magic == elfMagic:
		return openELF(file)
	case magic == machMagic32 || magic == machMagic64:
		return openMachO(file, 0)
	case magic == universalMagic32 || magic == universalMagic64:
		return openUniversal(file)
	case magic == wasmMagic:
		return openWasm(file, file.Size())
	}
	content := input.Unwrap(codecOf(file), file)
	defer content.Release()
	if magicOf(content) == wasmMagic {
		return openWasm(content, limits.Expansion(file.Size()))
	}
	return nil, filekind.Identify(file, file.Size()).Refusal("a WebAssembly, PE, ELF or Mach-O program")
}

// magicOf returns the first four bytes, with zeros for any that cannot be read.
func magicOf(r io.ReaderAt) string {
	var magic [4]byte
	_, _ = r.ReadAt(magic[:], 0)
	return string(magic[:])
}

// codecOf returns the codec of a WebGL file that is compressed. Brotli has no magic number.
func codecOf(file input.Sized) codec.Method {
	if magicOf(file)[:3] == "\x1f\x8b\x08" {
		return codec.Gzip
	}
	return codec.Brotli
}

// newImage checks that the segments lie in the file. Linkers let neighbours
// share a page, but mapping the file many times over would make a search slow.
func newImage(file input.Sized, wordSize int, segments []Segment) (*Image, error) {
	segments = slices.DeleteFunc(segments, func(s Segment) bool { return s.Size == 0 })
	var total int64
	for _, s := range segments {
		total += s.Size
		switch {
		case s.Address < 0 || s.Address > maxAddress:
			return nil, fmt.Errorf("a segment has the address %#x", uint64(s.Address))
		case s.Offset < 0 || s.Size < 0 || s.Size > file.Size()-s.Offset:
			return nil, fmt.Errorf("a segment of %d bytes at offset %d ends past the file's %d bytes", uint64(s.Size), uint64(s.Offset), file.Size())
		case total > 2*file.Size():
			return nil, errors.New("the segments overlap")
		}
	}
	slices.SortStableFunc(segments, func(a, b Segment) int { return cmp.Compare(a.Address, b.Address) })
	for i := 1; i < len(segments); i++ {
		segments[i-1].Size = min(segments[i-1].Size, segments[i].Address-segments[i-1].Address)
	}
	return &Image{WordSize: wordSize, file: file, segments: segments}, nil
}

// ReadAt reads memory at an address. What no segment holds reads as zeros,
// because files leave those out, even from the middle of a record.
func (im *Image) ReadAt(p []byte, address int64) (int, error) {
	if address < 0 || address > 2*maxAddress {
		return 0, fmt.Errorf("%#x is no address", uint64(address))
	}
	clear(p)
	end := address + int64(len(p))
	first := sort.Search(len(im.segments), func(i int) bool { return im.segments[i].end() > address })
	for _, s := range im.segments[first:] {
		if s.Address >= end {
			break
		}
		from, to := max(s.Address, address), min(s.end(), end)
		if err := cursor.ReadFull(im.file, p[from-address:to-address], s.Offset+from-s.Address); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// Find yields each word-aligned address that holds the pattern. Executable
// segments come last, since they are large and seldom hold tables.
func (im *Image) Find(pattern []byte) iter.Seq2[int64, error] {
	return func(yield func(int64, error) bool) {
		s, word := newSearch(im, pattern), int64(im.WordSize)
		aligned := func(address int64, err error) bool { return err == nil && address%word != 0 || yield(address, err) }
		for _, executable := range []bool{false, true} {
			for _, segment := range im.segments {
				if segment.Executable == executable && !s.each(segment.Address&^(word-1), segment.end(), aligned) {
					return
				}
			}
		}
	}
}

// search looks for a pattern through one small buffer.
type search struct {
	r               io.ReaderAt
	pattern, buffer []byte
}

const searchChunk = 64 << 10

func newSearch(r io.ReaderAt, pattern []byte) search {
	return search{r, pattern, make([]byte, searchChunk+len(pattern))}
}

// each yields the matches that start in a range, and reports whether to go on.
func (s search) each(from, to int64, yield func(int64, error) bool) bool {
	for ; from < to; from += searchChunk {
		chunk := s.buffer[:int(min(to-from, searchChunk))+len(s.pattern)-1]
		if err := cursor.ReadFull(s.r, chunk, from); err != nil {
			yield(0, err)
			return false
		}
		for at := 0; ; at++ {
			next := bytes.Index(chunk[at:], s.pattern)
			if next < 0 {
				break
			}
			at += next
			if !yield(from+int64(at), nil) {
				return false
			}
		}
	}
	return true
}
