// Package format26 writes serialized files of formats 24 to 26, which the
// product only reads. It shares no code with the reader.
package format26

import (
	"crypto/sha256"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const (
	headerSize = 48
	isSubtree  = 0x20
)

// Options say what to write.
type Options struct {
	Format      int
	TreeVersion uint32 // 32 if zero
	// Archive, if not nil, receives the trees that Extract chooses, in place of the file.
	Archive map[string][]byte
	Extract func(subtree bool) bool
}

type writer struct {
	Options
	bigEndian bool
	subtrees  []blob
}

type blob struct {
	hash typetree.Hash
	data []byte
}

// Convert returns a file of format 17 or later in a newer format. In format 26,
// every struct below a root becomes a shared subtree.
func Convert(f *serialized.File, o Options) []byte {
	w := writer{Options: o, bigEndian: f.BigEndian}
	if w.TreeVersion == 0 {
		w.TreeVersion = 32
	}
	var data cursor.Writer
	m := cursor.Writer{BigEndian: f.BigEndian}
	m.CString("6000.7.0b2")
	m.I32(f.Platform)
	m.U8(flag(f.TypeTrees))
	w.types(&m, f, f.Types, false)
	objects(&m, &data, f)
	links(&m, f)
	w.types(&m, f, f.RefTypes, true)
	if o.Format >= 26 {
		m.I32(int32(len(w.subtrees)))
		for _, b := range w.subtrees {
			w.store(&m, b, true)
		}
	}
	m.CString("")

	dataOffset := int64(headerSize+m.Len()+15) &^ 15
	out := cursor.Writer{BigEndian: true}
	out.Zeros(8)
	out.U32(uint32(o.Format))
	out.Zeros(4)
	out.I64(int64(m.Len()))
	out.I64(dataOffset + int64(data.Len()))
	out.I64(dataOffset)
	out.U8(flag(f.BigEndian))
	out.Zeros(7)
	out.Bytes(m.Data)
	out.Align(16)
	return append(out.Data, data.Data...)
}

func flag(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

func objects(m, data *cursor.Writer, f *serialized.File) {
	m.I32(int32(len(f.Objects)))
	for _, o := range f.Objects {
		data.Align(16)
		m.Align(4)
		m.I64(o.ID)
		m.I64(int64(data.Len()))
		m.U32(uint32(o.Size))
		m.I32(int32(slices.Index(f.Types, o.Type)))
		data.Bytes(must(cursor.ReadN(must(f.Data(&o)), 0, o.Size)))
	}
}

func links(m *cursor.Writer, f *serialized.File) {
	m.I32(int32(len(f.Scripts)))
	for _, script := range f.Scripts {
		m.I32(script.FileID)
		m.Align(4)
		m.I64(script.PathID)
	}
	m.I32(int32(len(f.Externals)))
	for _, e := range f.Externals {
		m.CString("")
		for _, word := range e.GUID {
			m.U32(word)
		}
		m.I32(e.Type)
		m.CString(e.Path)
	}
}

func (w *writer) types(m *cursor.Writer, f *serialized.File, types []*serialized.Type, managed bool) {
	m.I32(int32(len(types)))
	for _, t := range types {
		m.I32(t.Class)
		m.U8(flag(t.Stripped))
		m.U16(uint16(t.ScriptIndex))
		if t.Class == 114 || t.ScriptIndex >= 0 {
			m.Bytes(t.ScriptID[:])
		}
		m.Bytes(t.Hash[:])
		if !f.TypeTrees {
			continue
		}
		w.store(m, w.blob(must(t.Tree())), false)
		if !managed {
			m.I32(0) // dependencies
			continue
		}
		for _, name := range []string{t.Managed.Class, t.Managed.Namespace, t.Managed.Assembly} {
			m.CString(name)
		}
	}
}

func (w *writer) store(m *cursor.Writer, b blob, subtree bool) {
	m.Bytes(b.hash[:])
	if w.Archive != nil && w.Extract(subtree) {
		w.Archive[b.hash.String()], b.data = b.data, nil
	}
	m.U32(uint32(len(b.data)))
	m.Bytes(b.data)
}

// blob names a tree by a hash that is not Unity's, as the reader treats it as a mere key.
func (w *writer) blob(root *typetree.Node) blob {
	t := tree{writer: w, records: cursor.Writer{BigEndian: w.bigEndian}}
	t.node(root, 0)
	out := cursor.Writer{BigEndian: w.bigEndian}
	out.U32(0x7474686d)
	out.U32(w.TreeVersion)
	out.I32(int32(t.records.Len() / 32))
	out.I32(int32(t.names.Len()))
	out.Bytes(t.records.Data)
	out.Bytes(t.names.Data)
	if w.Format >= 26 {
		out.I32(int32(len(t.uses)))
		for _, hash := range t.uses {
			out.Bytes(hash[:])
		}
	}
	sum := sha256.Sum256(out.Data)
	return blob{typetree.Hash(sum[:16]), out.Data}
}

type tree struct {
	*writer
	records, names cursor.Writer
	uses           []typetree.Hash
}

func (t *tree) node(n *typetree.Node, level int) {
	flags, children, link := n.TypeFlags, n.Children, 0
	if t.Format >= 26 && level > 0 && len(children) > 0 {
		flags, children, link = flags&0x10|isSubtree, nil, t.share(*n)
	}
	r := &t.records
	index := r.Len() / 32
	r.U16(uint16(n.Version))
	r.U8(uint8(level))
	r.U8(uint8(flags))
	for _, name := range []string{n.Type, n.Name} {
		r.U32(uint32(t.names.Len()))
		t.names.CString(name)
	}
	r.I32(n.ByteSize)
	r.I32(int32(index))
	r.U32(uint32(n.MetaFlags))
	r.U64(uint64(link))
	for _, child := range children {
		t.node(child, level+1)
	}
}

// share stores what a field has in common with others of its type, and returns its index in uses.
func (t *tree) share(root typetree.Node) int {
	root.Name, root.MetaFlags, root.TypeFlags = "Base", 0, root.TypeFlags&^0x10
	b := t.blob(&root)
	if !slices.ContainsFunc(t.subtrees, func(other blob) bool { return other.hash == b.hash }) {
		t.subtrees = append(t.subtrees, b)
	}
	if !slices.Contains(t.uses, b.hash) {
		t.uses = append(t.uses, b.hash)
	}
	return slices.Index(t.uses, b.hash)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
