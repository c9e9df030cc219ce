package pak

import (
	"cmp"
	"crypto/sha1"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unreal/mounts"
)

func (w *writer) writeIndex() error {
	var index, rest []byte
	if w.footer.version >= versionSplitIndex {
		index, rest = w.splitIndex()
	} else {
		index = w.flatIndex()
	}
	_, err := w.Write(slices.Concat(index, rest, w.footerFor(index)))
	return err
}

func (w *writer) footerFor(index []byte) []byte {
	var out cursor.Writer
	f := &w.footer
	if f.version >= versionKeyGUID {
		out.Zeros(16)
	}
	if f.version >= versionIndexEncryption {
		out.U8(0)
	}
	out.U32(magic)
	out.I32(int32(f.version))
	appendSection(&out, w.offset, index)
	if f.version == versionFrozenIndex {
		out.U8(0)
	}
	if f.version < versionMethodNames {
		return out.Data
	}
	names := make([]byte, 5*methodNameSize)
	if f.narrowMethod {
		names = names[:4*methodNameSize]
	}
	for i, method := range f.methods {
		copy(names[i*methodNameSize:], method)
	}
	return append(out.Data, names...)
}

const sectionSize = 8 + 8 + sha1.Size

func appendSection(out *cursor.Writer, offset int64, data []byte) {
	hash := sha1.Sum(data)
	out.I64(offset)
	out.I64(int64(len(data)))
	out.Bytes(hash[:])
}

func (w *writer) flatIndex() []byte {
	var out cursor.Writer
	appendString(&out, w.mount)
	out.I32(int32(len(w.entries)))
	for i := range w.entries {
		e := &w.entries[i]
		appendString(&out, e.name)
		w.appendRecord(&out, e, e.record.offset)
	}
	return out.Data
}

// splitIndex returns the index from version 10 on, and the two tables that
// follow it: the path hashes, by which a game finds a file, and the folders.
func (w *writer) splitIndex() (index, rest []byte) {
	records, locations := w.recordTable()
	hashes, folders := w.pathHashes(locations), w.folders(locations)
	var out cursor.Writer
	appendString(&out, w.mount)
	out.I32(int32(len(w.entries)))
	out.U64(0) // the seed of the path hashes
	at := w.offset + int64(out.Len()+2*(4+sectionSize)+len(records))
	for _, table := range [][]byte{hashes, folders} {
		out.U32(1) // it is present
		appendSection(&out, at, table)
		at += int64(len(table))
	}
	return append(out.Data, records...), append(hashes, folders...)
}

// recordTable returns the records, and the location of each as [recordTable.read] takes it.
func (w *writer) recordTable() (table []byte, locations []int32) {
	var packed, full, out cursor.Writer
	var fullCount int32
	for i := range w.entries {
		e := &w.entries[i]
		if len(e.blockSizes) > math.MaxUint16 {
			fullCount++
			locations = append(locations, -fullCount)
			w.appendRecord(&full, e, e.record.offset)
			continue
		}
		locations = append(locations, int32(packed.Len()))
		appendPackedRecord(&packed, e)
	}
	out.I32(int32(packed.Len()))
	out.Bytes(packed.Data)
	out.I32(fullCount)
	return append(out.Data, full.Data...), locations
}

func (w *writer) pathHashes(locations []int32) []byte {
	var out cursor.Writer
	out.I32(int32(len(w.entries)))
	for i := range w.entries {
		out.U64(pathHash(w.entries[i].name, 0, w.footer.version))
		out.I32(locations[i])
	}
	out.I32(0) // the folders that a game keeps listable after it drops the full table
	return out.Data
}

// pathHash is FNV-1a of the lower-case path as UTF-16.
func pathHash(name string, seed uint64, version int) uint64 {
	hash, prime := uint64(0xCBF29CE484222325), uint64(0x100000001B3)
	if version < versionFixedHash {
		hash, prime = prime, hash
	}
	hash += seed
	for _, unit := range utf16.Encode([]rune(mounts.Lower(name))) {
		hash = (hash ^ uint64(unit&0xFF)) * prime
		hash = (hash ^ uint64(unit>>8)) * prime
	}
	return hash
}

// folders lists the files of each folder. The engine also wants the folders that hold only others.
func (w *writer) folders(locations []int32) []byte {
	files := map[string][]int{}
	spelling := map[string]string{} // by lower-case path, as the engine's map would let Maps/ replace maps/
	for i := range w.entries {
		folder, _ := path.Split(w.entries[i].name)
		files[mounts.Lower(folder)] = append(files[mounts.Lower(folder)], i)
		for ; folder != ""; folder, _ = path.Split(folder[:len(folder)-1]) {
			key := mounts.Lower(folder)
			spelling[key] = cmp.Or(spelling[key], folder)
		}
		spelling[""] = "/"
	}
	var out cursor.Writer
	out.I32(int32(len(spelling)))
	for _, key := range slices.Sorted(maps.Keys(spelling)) {
		appendString(&out, spelling[key])
		out.I32(int32(len(files[key])))
		for _, i := range files[key] {
			appendString(&out, path.Base(w.entries[i].name))
			out.I32(locations[i])
		}
	}
	return out.Data
}

// appendRecord is the inverse of [footer.readRecord].
func (w *writer) appendRecord(out *cursor.Writer, e *writtenEntry, offset int64) {
	r := &e.record
	out.I64(offset)
	out.I64(r.storedSize)
	out.I64(r.size)
	if w.footer.narrowMethod {
		out.U8(uint8(r.method))
	} else {
		out.U32(r.method)
	}
	out.Bytes(r.hash[:])
	if r.method != 0 {
		at := w.footer.dataOffset(r)
		if w.footer.version >= versionRelativeBlocks {
			at -= r.offset
		}
		out.I32(int32(len(e.blockSizes)))
		for _, size := range e.blockSizes {
			out.I64(at)
			at += int64(size)
			out.I64(at)
		}
	}
	out.U8(r.flags)
	out.U32(uint32(r.blockSize))
}

// appendPackedRecord is the inverse of [readPackedRecord].
func appendPackedRecord(out *cursor.Writer, e *writtenEntry) {
	r := &e.record
	word := r.method<<23 | uint32(len(e.blockSizes))<<6
	numbers := []int64{r.offset, r.size, r.storedSize}
	for i, n := range numbers {
		if n <= math.MaxUint32 {
			word |= 1 << (31 - i)
		}
	}
	if r.method == 0 {
		numbers = numbers[:2]
	} else {
		// The engine takes a lone block's size from the file's, so this suits a small file too.
		word |= writtenBlockSize >> 11
	}
	out.U32(word)
	for _, n := range numbers {
		if n <= math.MaxUint32 {
			out.U32(uint32(n))
		} else {
			out.I64(n)
		}
	}
	if len(e.blockSizes) > 1 {
		for _, size := range e.blockSizes {
			out.U32(size)
		}
	}
}

// appendString writes an FString: ASCII as it is, and anything else as UTF-16.
func appendString(out *cursor.Writer, s string) {
	if !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII }) {
		out.I32(int32(len(s) + 1))
		out.CString(s)
		return
	}
	units := utf16.Encode([]rune(s + "\x00"))
	out.I32(-int32(len(units)))
	for _, unit := range units {
		out.U16(unit)
	}
}
