package paktest

import (
	"math"
	"path"
	"slices"
	"unicode/utf16"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

func (r *record) flags() uint8 { return bit(r.Encrypted) | bit(r.Deleted)<<1 }

// fullRecord returns r with the given offset, which is zero in front of the data.
func (w *writer) fullRecord(r record, offset int64) []byte {
	var out cursor.Writer
	out.I64(offset)
	out.I64(r.storedSize)
	out.I64(int64(len(r.Data)))
	out.Uint(uint64(r.method), 4-3*int(bit(w.NarrowMethods)))
	if w.Version == 1 {
		out.Zeros(8) // the timestamp
	}
	out.Bytes(r.hash)
	if w.Version < 3 {
		return out.Data
	}
	if r.method != 0 {
		out.U32(uint32(len(r.blocks)))
		out.Bytes(w.blockPairs(r))
	}
	out.U8(r.flags())
	out.U32(uint32(w.BlockSize))
	return out.Data
}

func (w *writer) blockPairs(r record) []byte {
	base := int64(57 - 3*int(bit(w.NarrowMethods)) + 16*len(r.blocks))
	if w.Version < 5 {
		base += r.offset
	}
	var out cursor.Writer
	for _, b := range r.blocks {
		out.I64(base + b[0])
		out.I64(base + b[1])
	}
	return out.Data
}

// packedRecord writes the offset in 64 bits and the sizes in 32, to use both forms.
func (w *writer) packedRecord(out *cursor.Writer, r record) {
	units := uint32(0x3F)
	if w.BlockSize%2048 == 0 {
		units = min(units, uint32(w.BlockSize/2048))
	}
	out.U32(units | uint32(len(r.blocks))<<6 | uint32(bit(r.Encrypted))<<22 | r.method<<23 | 1<<29 | 1<<30)
	if units == 0x3F {
		out.U32(uint32(w.BlockSize))
	}
	out.I64(r.offset)
	out.U32(uint32(len(r.Data)))
	if r.method != 0 {
		out.U32(uint32(r.storedSize))
	}
	if len(r.blocks) > 1 || r.Encrypted {
		for _, b := range r.blocks {
			out.U32(uint32(b[1] - b[0]))
		}
	}
}

func wide(s string) []byte {
	var out cursor.Writer
	for _, unit := range utf16.Encode([]rune(s + "\x00")) {
		out.U16(unit)
	}
	return out.Data
}

func writeString(out *cursor.Writer, s string) {
	if len([]rune(s)) == len(s) {
		out.U32(uint32(len(s) + 1))
		out.CString(s)
		return
	}
	out.I32(-int32(len(wide(s)) / 2))
	out.Bytes(wide(s))
}

func (w *writer) flatIndex() []byte {
	var out cursor.Writer
	writeString(&out, w.MountPoint)
	out.U32(uint32(len(w.records)))
	for _, r := range w.records {
		writeString(&out, r.Name)
		out.Bytes(w.fullRecord(r, r.offset))
	}
	return out.Data
}

type folder struct {
	name    string
	records []int
}

func (w *writer) folders() []folder {
	var folders []folder
	for i, r := range w.records {
		name, _ := path.Split(r.Name)
		if name == "" {
			name = "/"
		}
		at := slices.IndexFunc(folders, func(f folder) bool { return f.name == name })
		if at < 0 {
			at, folders = len(folders), append(folders, folder{name: name})
		}
		folders[at].records = append(folders[at].records, i)
	}
	return folders
}

func (w *writer) splitIndex() []byte {
	var packed, full cursor.Writer
	var fullCount int32
	directory := w.directoryIndex(func(r record) int32 {
		if r.Deleted {
			return math.MinInt32
		}
		if w.FullRecords {
			full.Bytes(w.fullRecord(r, r.offset))
			fullCount++
			return -fullCount
		}
		location := int32(packed.Len())
		w.packedRecord(&packed, r)
		return location
	})
	var out cursor.Writer
	writeString(&out, w.MountPoint)
	out.U32(uint32(len(w.records)))
	out.Zeros(8 + 4) // the seed, and no path hashes
	out.U32(1)
	out.Bytes(w.writeSection(directory))
	out.U32(uint32(packed.Len()))
	out.Bytes(packed.Data)
	out.I32(fullCount)
	out.Bytes(full.Data)
	return out.Data
}

func (w *writer) directoryIndex(locate func(record) int32) []byte {
	var out cursor.Writer
	folders := w.folders()
	out.U32(uint32(len(folders)))
	for _, f := range folders {
		writeString(&out, f.name)
		out.U32(uint32(len(f.records)))
		for _, i := range f.records {
			if name := path.Base(w.records[i].Name); w.Version >= 12 {
				out.U32(uint32(len(name)))
				out.Bytes([]byte(name))
			} else {
				writeString(&out, name)
			}
			out.I32(locate(w.records[i]))
		}
	}
	return out.Data
}

// An image is memory with self-relative pointers.
type image struct{ cursor.Writer }

// array appends data, makes the array header at the given place point to it,
// and returns where it starts.
func (m *image) array(at, count int, data []byte) int {
	m.Align(8)
	start := m.Len()
	m.Bytes(data)
	m.PatchUint(at, uint64(start-at)<<1|1, 8)
	m.PatchUint(at+8, uint64(count)<<32|uint64(count), 8)
	return start
}

func (m *image) text(at int, s string) { m.array(at, len(wide(s))/2, wide(s)) }

// pairs makes room for a map whose first slot is a gap, and returns where the second starts.
func (m *image) pairs(at, count, pairSize int) int {
	used := slices.Repeat([]byte{0xFF}, count/8+4)
	used[0] = 0xFE
	m.array(at+16, count+1, used)
	return m.array(at, count+1, make([]byte, (count+1)*pairSize)) + pairSize
}

func (w *writer) frozenIndex() []byte {
	const recordSize, folderSize, fileSize = 80, 80, 32
	var m image
	m.Zeros(16 + 16 + 56)
	m.text(0, w.MountPoint)
	at := m.array(16, len(w.records), make([]byte, recordSize*len(w.records)))
	for _, r := range w.records {
		copy(m.Data[at:], w.fullRecord(r, r.offset)[:24])
		copy(m.Data[at+24:], r.hash)
		m.array(at+48, len(r.blocks), w.blockPairs(r))
		m.PatchUint(at+64, uint64(r.method)<<32|uint64(w.BlockSize), 8)
		m.Data[at+72] = r.flags()
		at += recordSize
	}
	folders := w.folders()
	at = m.pairs(32, len(folders), folderSize)
	for _, f := range folders {
		m.text(at, f.name)
		file := m.pairs(at+16, len(f.records), fileSize)
		for _, i := range f.records {
			m.text(file, path.Base(w.records[i].Name))
			m.PatchUint(file+16, uint64(i), 4)
			file += fileSize
		}
		at += folderSize
	}
	return m.Data
}
