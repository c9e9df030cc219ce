package bulk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Area is a run of payloads outside the exports.
type Area struct {
	Name string // "end of file", "trailer", or a sibling's extension
	Data input.Sized
}

// Areas returns the package's bulk data outside its exports, whichever classes it
// belongs to. An area that is empty or not at hand is left out, and so is one that has an error.
func (r *Reader) Areas() ([]Area, error) {
	siblings, err := r.Siblings()
	return slices.DeleteFunc(append(r.areasInPackage(), siblings...), func(a Area) bool { return a.Data.Size() == 0 }), err
}

func (r *Reader) areasInPackage() (areas []Area) {
	f := r.file
	if !hasEnd(f) {
		return nil
	}
	start, end := exportsEnd(f), f.Data.Size()
	// A trailer that is damaged counts as part of the end; CheckPackage reports it.
	if t, err := r.trailer(); err == nil && t.end > 0 {
		areas = []Area{{"trailer", t.data}, {"after the trailer", io.NewSectionReader(f.Data, t.end, end-t.end)}}
		end = f.Summary.PayloadsOffset
	}
	if endsWithTag(f, end) {
		end -= tagSize
	}
	return append(areas, Area{"end of file", io.NewSectionReader(f.Data, start, max(end-start, 0))})
}

// Siblings returns the files of bulk data that lie beside the package.
func (r *Reader) Siblings() (siblings []Area, err error) {
	if !r.file.Has(wire.Engine4) {
		return nil, nil
	}
	extensions := upk.BulkExtensions()
	rows, _ := r.file.DataResources() // CheckPackage reports a damaged table
	for i := range rows {
		if d := Resource(r.file, &rows[i]); d.Location == InSibling && !slices.Contains(extensions, d.extension) {
			extensions = append(extensions, d.extension)
		}
	}
	for _, extension := range extensions {
		data, failure := r.open(r.file.Place.Sibling(extension))
		if failure == nil {
			siblings = append(siblings, Area{extension, data})
		} else if !errors.Is(failure, ErrNotAtHand) {
			err = errors.Join(err, failure)
		}
	}
	return siblings, err
}

// hasEnd reports whether the package is at hand as far as its end, and the engine closes it with a tag.
func hasEnd(f *upk.File) bool {
	return f.Has(wire.Engine4) && !f.Zen && !f.Foreign && f.Compression == "" && !f.LacksExportData()
}

func exportsEnd(f *upk.File) int64 {
	end := int64(f.Summary.HeaderSize)
	for i := range f.Exports {
		end = max(end, f.Exports[i].Offset+f.Exports[i].Size)
	}
	return max(end, 0)
}

const tagSize = 4

func tag(f *upk.File) []byte {
	w := cursor.Writer{BigEndian: f.BigEndian}
	w.Uint(table.Magic, tagSize)
	return w.Data
}

func endsWithTag(f *upk.File, end int64) bool {
	last, err := f.Range(end-tagSize, tagSize)
	return err == nil && bytes.Equal(last, tag(f))
}

// CheckPackage reports whether a package has lost part of what follows its exports.
// It reads a few bytes of a sound one. Exports that are cut are for [upk.File.CheckExport].
func CheckPackage(f *upk.File) error {
	rows, err := f.DataResources()
	if err != nil || !hasEnd(f) {
		return err
	}
	start, size := exportsEnd(f), f.Data.Size()
	if start > size {
		return nil
	}
	if f.Summary.PayloadsOffset > 0 {
		_, err := readTrailer(f)
		return err
	}
	if size-start >= tagSize && endsWithTag(f, size) {
		return nil
	}
	// Tools that convert from IoStore leave the tag out, and such packages keep nothing at their end.
	atEnd := func(row table.DataResource) bool { return Resource(f, &row).Location == InPackage }
	if size == start && f.Cooked() && !slices.ContainsFunc(rows, atEnd) {
		return nil
	}
	// Some tools leave bytes behind a package, so the tag may come sooner.
	found, err := holdsEndTag(f, start)
	if found || err != nil {
		return err
	}
	return &cursor.Error{Offset: size, Err: fmt.Errorf("the package ends without its closing tag, so it was cut short: %w", io.ErrUnexpectedEOF)}
}

func holdsEndTag(f *upk.File, from int64) (bool, error) {
	const step, overlap = 1 << 20, 16
	for size := f.Data.Size(); from < size; from += step {
		data, err := f.Range(from, min(step+overlap, size-from))
		if err != nil {
			return false, err
		}
		for at := 0; ; at++ {
			i := bytes.Index(data[at:], tag(f))
			at += i
			if i < 0 || at >= step {
				break
			}
			if !startsChunk(data[at:]) {
				return true, nil
			}
		}
	}
	return false, nil
}

// startsChunk tells a compressed chunk, which starts with the same tag, by the size of its blocks.
func startsChunk(data []byte) bool {
	if len(data) < 16 {
		return false
	}
	high, blockSize := binary.LittleEndian.Uint32(data[4:]), binary.LittleEndian.Uint64(data[8:])
	return (high == 0 || high == 0x22222222) && blockSize > 0 && blockSize&(blockSize-1) == 0
}
