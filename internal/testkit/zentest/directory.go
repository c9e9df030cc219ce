package zentest

import (
	"math"
	"path"
	"strings"
	"unicode/utf16"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

const none = math.MaxUint32

type directory struct {
	folders [][4]uint32 // name, first child, next sibling, first file
	files   [][3]uint32 // name, next file, chunk
	byPath  map[string]uint32
	names   []string
}

// directoryIndex returns nil if no chunk has a name. As in the engine, each new row comes first in its list.
func directoryIndex(mount string, chunks []Chunk) []byte {
	d := directory{folders: [][4]uint32{{none, none, none, none}}, byPath: map[string]uint32{"": 0}}
	for i, chunk := range chunks {
		if chunk.Name == "" {
			continue
		}
		dir, name := path.Split(chunk.Name)
		folder := d.folder(dir)
		d.files = append(d.files, [3]uint32{d.name(name), d.folders[folder][3], uint32(i)})
		d.folders[folder][3] = uint32(len(d.files) - 1)
	}
	if len(d.files) == 0 {
		return nil
	}
	var out cursor.Writer
	writeString(&out, mount)
	out.U32(uint32(len(d.folders)))
	for _, row := range d.folders {
		writeWords(&out, row[:]...)
	}
	out.U32(uint32(len(d.files)))
	for _, row := range d.files {
		writeWords(&out, row[:]...)
	}
	out.U32(uint32(len(d.names)))
	for _, name := range d.names {
		writeString(&out, name)
	}
	return out.Data
}

func (d *directory) name(text string) uint32 {
	d.names = append(d.names, text)
	return uint32(len(d.names) - 1)
}

// folder takes a path that is empty or ends in a slash.
func (d *directory) folder(dir string) uint32 {
	if row, ok := d.byPath[dir]; ok {
		return row
	}
	above, name := path.Split(strings.TrimSuffix(dir, "/"))
	parent := d.folder(above)
	d.folders = append(d.folders, [4]uint32{d.name(name), none, d.folders[parent][1], none})
	d.byPath[dir] = uint32(len(d.folders) - 1)
	d.folders[parent][1] = d.byPath[dir]
	return d.byPath[dir]
}

func writeWords[T int | uint32](out *cursor.Writer, words ...T) {
	for _, word := range words {
		out.U32(uint32(word))
	}
}

func isASCII(s string) bool { return len([]rune(s)) == len(s) }

func wide(s string) []byte {
	var out cursor.Writer
	for _, unit := range utf16.Encode([]rune(s)) {
		out.U16(unit)
	}
	return out.Data
}

func writeString(out *cursor.Writer, s string) {
	if isASCII(s) {
		out.U32(uint32(len(s) + 1))
		out.CString(s)
		return
	}
	units := wide(s + "\x00")
	out.I32(-int32(len(units) / 2))
	out.Bytes(units)
}
