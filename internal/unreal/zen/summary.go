package zen

import (
	"io"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// A layout is a form of the header, named after the first release that has it.
// The bytes alone tell which it is, so a loose package needs no container.
type layout int

const (
	layout426 layout = iota
	layout50         // a new summary, and hashes of the imported exports
	layout52         // the map of bulk data
	layout53         // the names of imported packages, and data in the order of the table
	layout54         // padding before the map of bulk data
	layout56         // the offsets of Verse's cells
)

// releases returns those that have the layout, newest first.
func (l layout) releases() []wire.Release {
	return [...][]wire.Release{{427, 426}, {501, 500}, {502}, {503}, {505, 504}, {508, 507, 506}}[l]
}

const (
	summarySizeUE4 = 64

	// longestSummary leaves room for 800 custom versions.
	longestSummary = 16 << 10
)

// summary is FZenPackageSummary, or UE4's FPackageSummary. No table has a count: each ends where the next begins.
type summary struct {
	layout  layout // the oldest that has this summary; the tables may show it to be a later one
	size    int64  // of the whole header
	flags   wire.PackageFlags
	version *wire.Version // nil if none is stored, as in shipped games

	nameAt                    int64 // of the package's own name
	names                     int64
	namesEnd                  int64 // UE4 only
	hashes                    int64 // of imported exports; in UE4, of the names
	imports                   int64
	exports, exportsEnd       int64
	bundleEntries, bundlesEnd int64
	packageNames              int64 // from 5.3
}

// Recognise reports whether r starts as a Zen package does. It may be damaged further on.
func Recognise(r io.ReaderAt, size int64) bool {
	_, err := readSummary(r, size)
	return err == nil
}

func readSummary(r io.ReaderAt, size int64) (summary, error) {
	const shortest = 128
	start := cursor.Load(r, size, 0, min(size, shortest), "the summary")
	data := start.Bytes(start.Len())
	if len(data) == shortest && cursor.Uint(data[:4], false) == 1 { // it may store its version
		start = cursor.Load(r, size, 0, min(size, longestSummary), "the summary")
		data = start.Bytes(start.Len())
	}
	if !start.OK() {
		return summary{}, start.Err()
	}
	for _, l := range [...]layout{layout56, layout53, layout50, layout426} {
		s, c := summary{layout: l}, cursor.New(data, 0)
		if s.read(c) && c.OK() {
			return s, nil
		}
	}
	return summary{}, ErrNotZen
}

// read reports whether the summary makes sense in its layout.
func (s *summary) read(c *cursor.Cursor) bool {
	next := func() int64 { return int64(c.U32()) }
	if s.layout == layout426 {
		return s.readUE4(c)
	}
	hasVersion := c.U32()
	s.size, s.nameAt = next(), c.Offset()
	c.Bytes(8)
	s.flags = wire.PackageFlags(c.U32())
	c.U32() // the size of the cooked original's header
	s.hashes, s.imports, s.exports, s.bundleEntries, s.bundlesEnd = next(), next(), next(), next(), next()
	s.exportsEnd, s.packageNames = s.bundleEntries, s.size
	if s.layout >= layout53 {
		c.U32() // the offset of the dependencies
		s.packageNames = next()
	}
	if hasVersion == 1 {
		s.version = readVersion(c)
	}
	if s.layout >= layout56 {
		s.exportsEnd = next() // where the cell imports start
		c.U32()
	}
	s.names = c.Offset()
	c.Bytes(8) // the count and the size of the names
	return hasVersion <= 1 && c.U64() == hashAlgorithm &&
		slices.IsSorted([]int64{c.Offset(), s.hashes, s.imports, s.exports, s.exportsEnd, s.bundleEntries, s.bundlesEnd, s.packageNames, s.size})
}

func (s *summary) readUE4(c *cursor.Cursor) bool {
	next := func() int64 { return int64(c.U32()) }
	c.Bytes(16) // the package's name and, if it is localised, its source's
	s.flags = wire.PackageFlags(c.U32())
	c.U32() // the size of the cooked original's header
	s.names = next()
	s.namesEnd = s.names + next()
	s.hashes = next()
	hashesEnd := s.hashes + next()
	s.imports, s.exports, s.exportsEnd, s.bundlesEnd = next(), next(), next(), next()
	s.size = s.bundlesEnd + next() // the graph comes last
	return s.names == summarySizeUE4 && s.flags&wire.NoEditorData != 0 &&
		slices.IsSorted([]int64{s.names + 1, s.namesEnd, s.hashes, hashesEnd, s.imports, s.exports, s.exportsEnd, s.bundlesEnd})
}

// readVersion reads FZenPackageVersioningInfo.
func readVersion(c *cursor.Cursor) *wire.Version {
	const customSize = 16 + 4
	c.U32() // the version of the Zen format
	v := &wire.Version{UE4: c.I32(), UE5: c.I32(), Licensee: c.I32()}
	if v.UE4 <= 0 || v.UE4 > 0xFFFF || v.UE5 <= 0 || v.UE5 > 0xFFFF {
		c.Failf("%d and %d are not package versions", v.UE4, v.UE5)
	}
	v.Custom = make([]wire.CustomVersion, c.Count(customSize))
	for i := range v.Custom {
		v.Custom[i] = wire.CustomVersion{Key: wire.GUID{c.U32(), c.U32(), c.U32(), c.U32()}, Version: c.I32()}
	}
	return v
}
