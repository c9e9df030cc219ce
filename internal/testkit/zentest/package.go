package zentest

import (
	"math"
	"slices"
	"strings"

	"github.com/go-faster/city"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// Package describes a Zen package with unversioned properties.
type Package struct {
	Name    string // such as /Game/Props/Lamp
	Release int    // such as 427 or 503

	// UE5Version, if set, is stored. The package then has tagged properties.
	UE5Version int

	Names   []string // those that the exports' data refers to, by index
	Imports []string // dotted paths, such as /Script/Engine.Actor; an empty one is a null slot
	Exports []Export
	Bulk    []Bulk // from 5.2
}

// Export is a public object.
type Export struct {
	Name  string
	Class string // one of the imports
	Outer int    // counted from 1; zero is the package
	Data  []byte
}

// Bulk is a row of the map of bulk data.
type Bulk struct {
	Offset, Size int64
	Flags        uint32
}

const (
	scriptKind  = 1 << 62
	packageKind = 2 << 62
	null        = math.MaxUint64
)

// Hash is the engine's hash of a package's name, or of an object's path.
func Hash(text string) uint64 {
	lower := func(r rune) rune {
		switch {
		case r == '.':
			return '/'
		case 'A' <= r && r <= 'Z':
			return r - 'A' + 'a'
		}
		return r
	}
	return city.Hash64(wide(strings.Map(lower, text)))
}

func pathRef(path string, kind uint64) uint64 { return Hash(path)&(1<<62-1) | kind }

// names is a name table that grows.
type names []string

func (n *names) write(out *cursor.Writer, name string) {
	if !slices.Contains(*n, name) {
		*n = append(*n, name)
	}
	out.U64(uint64(slices.Index(*n, name)))
}

func nameHeader(name string) (header [2]byte, text []byte) {
	length, text := len(name), []byte(name)
	if !isASCII(name) {
		text = wide(name)
		length = 0x8000 | len(text)/2
	}
	return [2]byte{byte(length >> 8), byte(length)}, text
}

func (n names) hashes() []byte {
	out := cursor.Writer{}
	out.U64(0xC1640000)
	out.Zeros(8 * len(n)) // no reader looks at them
	return out.Data
}

func (n names) batch() []byte {
	var out, headers, texts cursor.Writer
	out.U32(uint32(len(n)))
	if len(n) == 0 {
		return out.Data
	}
	for _, name := range n {
		header, text := nameHeader(name)
		headers.Bytes(header[:])
		texts.Bytes(text)
	}
	out.U32(uint32(texts.Len()))
	return slices.Concat(out.Data, n.hashes(), headers.Data, texts.Data)
}

func (n names) batchUE4() []byte {
	var out cursor.Writer
	for _, name := range n {
		header, text := nameHeader(name)
		out.Bytes(header[:])
		if !isASCII(name) {
			out.Align(2)
		}
		out.Bytes(text)
	}
	return out.Data
}

// ImportedPackages returns the names of the packages that are imported, other than native ones.
func (p Package) ImportedPackages() (packages []string) {
	for _, path := range p.Imports {
		name, _, _ := strings.Cut(path, ".")
		if name != "" && !strings.HasPrefix(name, "/Script/") && !slices.Contains(packages, name) {
			packages = append(packages, name)
		}
	}
	return packages
}

// tables are the parts that all releases have.
type tables struct {
	names                                          names
	ownName, hashes, imports, exports, order, data cursor.Writer
}

func (p Package) tables() *tables {
	t := &tables{names: slices.Clone(p.Names)}
	t.names.write(&t.ownName, p.Name)
	refs, packages := map[string]uint64{"": null}, p.ImportedPackages()
	for _, path := range p.Imports {
		pkg, inside, _ := strings.Cut(path, ".")
		switch {
		case path == "":
		case strings.HasPrefix(path, "/Script/"):
			refs[path] = pathRef(path, scriptKind)
		case p.Release < 500:
			refs[path] = pathRef(path, packageKind)
			t.names.write(new(cursor.Writer), pkg) // UE4 keeps the whole table of the cooked original
		default:
			refs[path] = packageKind | uint64(slices.Index(packages, pkg))<<32 | uint64(t.hashes.Len()/8)
			t.hashes.U64(Hash(inside))
		}
		t.imports.U64(refs[path])
	}
	// The bytes are in the reverse of the table's order, which a reader must work out.
	offsets := make([]int, len(p.Exports))
	for i, e := range slices.Backward(p.Exports) {
		offsets[i] = t.data.Len()
		t.data.Bytes(e.Data)
		writeWords(&t.order, i, 0, i, 1)
	}
	for i, e := range p.Exports {
		p.writeExport(t, i, offsets[i], refs[e.Class])
	}
	return t
}

func (p Package) exportPath(i int) string {
	e := p.Exports[i]
	if e.Outer == 0 {
		return e.Name
	}
	return p.exportPath(e.Outer-1) + "." + e.Name
}

func (p Package) writeExport(t *tables, i, offset int, class uint64) {
	const public = 1
	e, hash := p.Exports[i], Hash(p.exportPath(i))
	if p.Release < 503 {
		offset = 12345 // in the cooked original
	}
	if p.Release < 500 {
		hash = pathRef(p.Name+"."+p.exportPath(i), packageKind)
	}
	t.exports.I64(int64(offset))
	t.exports.I64(int64(len(e.Data)))
	t.names.write(&t.exports, e.Name)
	for _, word := range []uint64{uint64(int64(e.Outer - 1)), class, null, null, hash, public} {
		t.exports.U64(word)
	}
}

func (p Package) flags() int64 {
	const cooked, unversionedProperties = 0x80000000, 0x2000
	return cooked | unversionedProperties*int64(bit(p.UE5Version == 0))
}

// Bytes returns the package's chunk.
func (p Package) Bytes() []byte {
	t := p.tables()
	if p.Release < 500 {
		return p.bytesUE4(t)
	}
	out := cursor.Writer{}
	writeWords(&out, bit(p.UE5Version != 0), 0)
	out.Bytes(t.ownName.Data)
	out.I64(p.flags())
	field := out.Len()
	out.Zeros(20 + 8*bit(p.Release >= 503))
	if p.UE5Version != 0 {
		writeWords(&out, 3, 522, p.UE5Version, 0, 1, 0xA, 0xB, 0xC, 0xD, 7) // with one custom version
	}
	cells := out.Len()
	out.Zeros(8 * bit(p.Release >= 506))
	out.Bytes(t.names.batch())
	p.writeBulkMap(&out)
	parts := [][]byte{t.hashes.Data, t.imports.Data, t.exports.Data, t.order.Data, make([]byte, 16)}
	if p.Release >= 503 {
		imported := names(p.ImportedPackages())
		parts = append(parts, nil, append(imported.batch(), make([]byte, 4*len(imported))...))
	}
	for i, part := range parts {
		out.PatchUint(field+4*i, uint64(out.Len()), 4)
		out.Bytes(part)
		if i == 2 && p.Release >= 506 { // one cell import follows the exports
			out.PatchUint(cells, uint64(out.Len())|uint64(out.Len()+8)<<32, 8)
			out.U64(null)
		}
	}
	out.PatchUint(4, uint64(out.Len()), 4)
	return append(out.Data, t.data.Data...)
}

func (p Package) writeBulkMap(out *cursor.Writer) {
	if p.Release < 502 {
		return
	}
	if p.Release >= 504 {
		padding := cursor.Padding(int64(out.Len()), 8)
		out.U64(uint64(padding))
		out.Zeros(padding)
	}
	out.U64(uint64(32 * len(p.Bulk)))
	for _, b := range p.Bulk {
		for _, word := range []int64{b.Offset, -1, b.Size, int64(b.Flags)} {
			out.I64(word)
		}
	}
}

func (p Package) bytesUE4(t *tables) []byte {
	var graph, bundles cursor.Writer
	graph.U32(uint32(len(p.ImportedPackages())))
	for _, name := range p.ImportedPackages() {
		graph.U64(Hash(name))
		writeWords(&graph, 1, 0, 0) // one arc
	}
	writeWords(&bundles, 0, 2*len(p.Exports))
	out := cursor.Writer{Data: slices.Concat(t.ownName.Data, t.ownName.Data)}
	out.I64(p.flags())
	field := out.Len()
	out.Zeros(64 - field)
	for i, part := range [][]byte{t.names.batchUE4(), t.names.hashes(), t.imports.Data, t.exports.Data, append(bundles.Data, t.order.Data...), graph.Data} {
		out.Align(8)
		out.PatchUint(field, uint64(out.Len()), 4)
		field += 4
		if i < 2 || i == 5 { // these have a size too
			out.PatchUint(field, uint64(len(part)), 4)
			field += 4
		}
		out.Bytes(part)
	}
	return append(out.Data, t.data.Data...)
}
