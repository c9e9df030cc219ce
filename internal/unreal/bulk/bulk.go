// Package bulk reads the payloads that the engine keeps apart from an object's
// values: mips, samples, vertices and the editor's source data.
//
// An export holds a header for each. [Load] reads one that follows FByteBulkData
// (UE3 to UE5), and [LoadEditor] one that follows FEditorBulkData (UE5). A [Reader]
// then fetches the payload from wherever it lies: in the export, at the end of the
// package, in its trailer, or in a .ubulk, .uptnl or .tfc file.
package bulk

import (
	"fmt"

	"github.com/assetlens/assetlens/internal/codec"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// The flags of UE4 and UE5, from EBulkDataFlags.
const (
	AtEndOfFile    = 0x1
	CompressedZlib = 0x2
	CompressedLZO  = 0x10 // in UE3; UE4 stored with it what its platform's codec gave
	Unused         = 0x20
	AlwaysInline   = 0x40
	InSeparateFile = 0x100
	NeverInline    = 0x400
	Optional       = 0x800
	MemoryMapped   = 0x1000
	WideSizes      = 0x2000
	HasDuplicate   = 0x4000
	HasPadding     = 0x8000 // BULKDATA_BadDataVersion: two bytes follow the header
	NoOffsetFixUp  = 0x10000
	KnownFlags     = 1<<20 - 1
)

// The flags of UE3 that differ.
const (
	inCacheFile3   = 0x1
	compressedLZX3 = 0x80
)

// Location says where a payload lies.
type Location uint8

// The locations.
const (
	Absent      Location = iota // it is empty, or was left out
	Inline                      // in the export, after its header
	InPackage                   // at an offset in the package, after the exports
	InSibling                   // at an offset in a file of the package's name, such as its .ubulk
	InCache                     // at an offset in a UE3 texture file cache
	InTrailer                   // in the package's trailer, under its ID
	Virtualized                 // on the project's server, and in no file
)

// Data is the header of one payload.
type Data struct {
	Location Location

	// Count is the number of elements once decompressed, which are bytes for all but a few classes.
	Count int64

	// Cache names the file of a payload that is InCache, without ".tfc". The
	// caller sets it from the texture's TextureFileCacheName.
	Cache string

	offset, storedSize int64
	extension          string       // of the sibling
	method             codec.Method // of a payload that is stored as a compressed chunk
	inline             []byte
	buffer             bool // stored as an FCompressedBuffer, which gives its own size
	id                 [20]byte
}

// Load reads a header from an export of f, and moves past an inline payload. The archive keeps a failure.
func Load(a *wire.Archive, f *upk.File) Data {
	if !a.Has(wire.Engine4) {
		return loadUE3(a)
	}
	resources, err := f.DataResources()
	if err != nil {
		a.Failf("%w", err)
	}
	var row table.DataResource
	if len(resources) == 0 {
		row = loadHeader(a)
	} else {
		var i int32
		a.I32(&i)
		if i < 0 || int(i) >= len(resources) {
			a.Failf("data resource %d is not in a table of %d", i, len(resources))
			return Data{}
		}
		row = resources[i]
	}
	d := Resource(f, &row)
	if row.BulkFlags&^KnownFlags != 0 || row.Size < 0 || row.StoredSize < 0 {
		a.Failf("flags %#x and sizes %d and %d are no header of bulk data", row.BulkFlags, row.Size, row.StoredSize)
	}
	if d.Location == Inline {
		d.takeInline(a)
	}
	return d
}

func (d *Data) takeInline(a *wire.Archive) {
	if d.storedSize < 0 || d.storedSize > int64(a.Len()) {
		a.Failf("bulk data of %d bytes does not fit in the %d that are left", d.storedSize, a.Len())
		return
	}
	d.inline = a.Take(int(d.storedSize))
}

func loadSize(a *wire.Archive, wide bool) (size int64) {
	if wide {
		a.I64(&size)
		return size
	}
	var narrow int32
	a.I32(&narrow)
	return int64(narrow)
}

func loadHeader(a *wire.Archive) (row table.DataResource) {
	a.U32(&row.BulkFlags)
	wide := row.BulkFlags&WideSizes != 0
	row.Size, row.StoredSize, row.Offset = loadSize(a, wide), loadSize(a, wide), loadSize(a, true)
	if row.BulkFlags&HasPadding != 0 {
		a.Take(2)
	}
	if row.BulkFlags&HasDuplicate != 0 { // the flags, size and offset of a second copy
		a.Take(4)
		loadSize(a, wide)
		row.DuplicateOffset = loadSize(a, true)
	}
	return row
}

// Resource returns the header that a row of f's table of data resources stands for.
// An inline payload can only be read through [Load].
func Resource(f *upk.File, row *table.DataResource) Data {
	flags := row.BulkFlags
	d := Data{Count: row.Size, offset: row.Offset, storedSize: row.StoredSize}
	if flags&(CompressedZlib|CompressedLZO) != 0 {
		d.method = codec.Zlib
	}
	switch {
	case flags&Unused != 0 || row.StoredSize == 0:
		return Data{}
	case flags&InSeparateFile != 0:
		d.Location, d.extension = InSibling, siblingExtension(flags, row.CookedIndex)
	case flags&AtEndOfFile != 0:
		d.Location = InPackage
	default:
		d.Location = Inline
	}
	// From UE4.16 on, offsets count from the summary's bulk start even in a .ubulk, where they are then negative.
	if flags&NoOffsetFixUp == 0 && (d.Location == InPackage || d.offset < 0 || f.Has(wire.WideExportSizes)) {
		d.offset += f.Summary.BulkOffset
	}
	return d
}

func siblingExtension(flags uint32, cookedIndex uint8) string {
	extension := ".ubulk"
	switch {
	case flags&Optional != 0:
		extension = ".uptnl"
	case flags&MemoryMapped != 0:
		extension = ".m.ubulk"
	}
	if cookedIndex == 0 {
		return extension
	}
	return fmt.Sprintf(".%03d%s", cookedIndex, extension)
}

func loadUE3(a *wire.Archive) Data {
	var flags uint32
	a.U32(&flags)
	d := Data{Count: loadSize(a, false), storedSize: loadSize(a, false), offset: loadSize(a, false)}
	switch {
	case flags&CompressedZlib != 0:
		d.method = codec.Zlib
	case flags&CompressedLZO != 0:
		d.method = codec.LZO
	case flags&compressedLZX3 != 0:
		d.method = "LZX"
	}
	switch {
	case flags&Unused != 0 || d.storedSize <= 0:
		return Data{}
	case flags&inCacheFile3 != 0:
		d.Location, d.offset = InCache, int64(uint32(d.offset)) // a cache may pass 2 GiB
	default:
		d.Location = Inline
		d.takeInline(a)
	}
	return d
}

// LoadEditor reads the header of an editor's source data. The archive keeps a failure.
func LoadEditor(a *wire.Archive) Data {
	const virtualized, inSidecar, inTrailer = 0x1, 0x2, 0x200
	var flags uint32
	d := Data{buffer: true}
	a.U32(&flags)
	a.GUID(new(wire.GUID))
	a.Bytes(d.id[:])
	a.I64(&d.Count)
	switch {
	case flags&inTrailer != 0:
		d.Location = InTrailer
	case flags&virtualized != 0:
		d.Location = Virtualized
	case flags&inSidecar != 0:
		d.Location, d.extension = InSibling, ".upayload"
	default:
		d.Location = InPackage
		a.I64(&d.offset)
	}
	if d.Count < 0 {
		a.Failf("source data cannot have %d bytes", d.Count)
	}
	if d.Count <= 0 {
		return Data{}
	}
	return d
}

// Of returns the header of a payload that is at hand, as those of UE1 and UE2 are.
func Of(payload []byte) Data {
	if len(payload) == 0 {
		return Data{}
	}
	return Data{Location: Inline, Count: int64(len(payload)), inline: payload}
}
