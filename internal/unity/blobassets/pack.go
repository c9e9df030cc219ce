package blobassets

import (
	"encoding/binary"
	"slices"

	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Packer stores Unity objects in one blob.
type Packer struct {
	catalog
	// plain only counts, and finds damage before anything of an object is stored.
	plain, stored *objectWriter
	files         [][]cell
	current       *openFile
}

// openFile holds the rows of the file whose objects are being added.
type openFile struct {
	name       string
	tables     *serialized.File
	classIndex map[*serialized.Type]int
	hasManaged map[typetree.ManagedType]bool

	classes, managedClasses, objects [][]cell
}

// cell is one field of a catalog row: a number, or a Ref with its count or type index.
type cell struct {
	bits  uint64
	count int
}

// Sizes counts bytes of data, without types.
type Sizes struct{ Plain, Stored int64 }

// NewPacker starts a blob. With reduce, equal data is stored once, and large
// structs go behind pointers so that they can be shared too.
func NewPacker(reduce bool) *Packer {
	mode := blobfmt.Plain
	if reduce {
		mode = blobfmt.Reduce
	}
	p := &Packer{plain: newObjectWriter(blobfmt.Measure), stored: newObjectWriter(mode)}
	p.catalog = newCatalog(p.stored.schema)
	p.stored.schema.Root = p.root
	return p
}

// StartFile names the file of the objects that follow.
func (p *Packer) StartFile(name string, tables *serialized.File) {
	p.endFile()
	p.current = &openFile{
		name: name, tables: tables,
		classIndex: map[*serialized.Type]int{}, hasManaged: map[typetree.ManagedType]bool{},
	}
}

// Add stores an object and returns the bytes that it added. After any error but
// [blobfmt.ErrTooLarge], other objects can still be added.
func (p *Packer) Add(o *serialized.Object, value typetree.Value) (Sizes, error) {
	if err := value.Err(); err != nil {
		return Sizes{}, err
	}
	plainBefore, _ := p.plain.Sizes()
	if _, err := p.plain.write(value); err != nil {
		return Sizes{}, err
	}
	_, storedBefore := p.stored.Sizes()
	data, err := p.stored.write(value)
	if err != nil {
		return Sizes{}, err
	}
	plain, _ := p.plain.Sizes()
	_, stored := p.stored.Sizes()
	sizes := Sizes{plain - plainBefore, stored - storedBefore}

	f := p.current
	if _, known := f.classIndex[o.Type]; !known {
		f.classIndex[o.Type] = len(f.classes)
		f.classes = append(f.classes, p.classRow(o.Type, o.Class, value.Layout().Node))
	}
	p.addManagedClasses()
	f.objects = append(f.objects, []cell{number(o.ID), number(f.classIndex[o.Type]), data})
	return sizes, nil
}

func (p *Packer) addManagedClasses() {
	f := p.current
	for _, used := range p.stored.managed {
		if f.hasManaged[used.name] {
			continue
		}
		f.hasManaged[used.name] = true
		class := &serialized.Type{ScriptIndex: -1, Managed: used.name}
		if i := slices.IndexFunc(f.tables.RefTypes, func(t *serialized.Type) bool { return t.Managed == used.name }); i >= 0 {
			class = f.tables.RefTypes[i]
		}
		f.managedClasses = append(f.managedClasses, p.classRow(class, class.Class, used.tree))
	}
}

func (p *Packer) classRow(t *serialized.Type, class int32, tree *typetree.Node) []cell {
	return []cell{
		number(class), number(t.ScriptIndex), flag(t.Stripped), p.bytes(t.ScriptID[:]), p.bytes(t.Hash[:]),
		p.text(t.Managed.Class), p.text(t.Managed.Namespace), p.text(t.Managed.Assembly),
		p.nodes([]*typetree.Node{tree}),
	}
}

func (p *Packer) nodes(nodes []*typetree.Node) cell {
	return p.table(p.node, rowsOf(nodes, func(n *typetree.Node) []cell {
		return []cell{
			p.text(n.Type), p.text(n.Name), number(n.ByteSize), number(n.Version),
			number(n.TypeFlags), number(n.MetaFlags), p.nodes(n.Children),
		}
	}))
}

// endFile stores the current file, unless none of its objects was added.
func (p *Packer) endFile() {
	f := p.current
	p.current = nil
	if f == nil || len(f.objects) == 0 {
		return
	}
	externals := rowsOf(f.tables.Externals, func(e serialized.External) []cell {
		guid, _ := binary.Append(nil, binary.NativeEndian, e.GUID) // an array of numbers always encodes
		return []cell{p.text(e.Path), p.values(p.external.Fields[1].Type.Elem, guid), number(e.Type)}
	})
	scripts := rowsOf(f.tables.Scripts, func(s typetree.Pointer) []cell { return []cell{number(s.FileID), number(s.PathID)} })
	p.files = append(p.files, []cell{
		p.text(f.name), p.text(f.tables.UnityVersion), number(f.tables.Format), number(f.tables.Platform),
		flag(f.tables.BigEndian), p.table(p.external, externals), p.table(p.script, scripts),
		p.table(p.class, f.classes), p.table(p.class, f.managedClasses), p.table(p.object, f.objects),
	})
}

// Finish returns the blob.
func (p *Packer) Finish() (*blobfmt.Layout, error) {
	p.endFile()
	root := p.table(p.root, [][]cell{{p.table(p.file, p.files)}})
	return p.stored.Lay(blobfmt.Ref(root.bits), blobfmt.UnityObjects)
}

func rowsOf[T any](items []T, row func(T) []cell) [][]cell {
	rows := make([][]cell, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	return rows
}

// table stores rows as structs of type t.
func (p *Packer) table(t *blobfmt.Type, rows [][]cell) cell {
	data := make([]byte, len(rows)*t.Size)
	for i, row := range rows {
		for j, field := range t.Fields {
			row[j].put(data[i*t.Size+field.Offset:], field.Type)
		}
	}
	return p.values(t, data)
}

func (c cell) put(draft []byte, t *blobfmt.Type) {
	if t.Kind.IsScalar() || t.Kind == blobfmt.Pointer {
		blobfmt.SetScalar(draft, c.bits, t.Size)
		return
	}
	blobfmt.SetSlice(draft, blobfmt.Ref(c.bits), c.count)
}

func (p *Packer) values(t *blobfmt.Type, data []byte) cell {
	return cell{uint64(p.stored.Put(t, len(data)/t.Size, data)), len(data) / t.Size}
}

func (p *Packer) bytes(data []byte) cell { return p.values(p.stored.byteType, data) }

func (p *Packer) text(s string) cell { return p.bytes([]byte(s)) }

func number[T ~int | ~int16 | ~int32 | ~int64 | ~uint32](n T) cell { return cell{bits: uint64(n)} }

func flag(b bool) cell {
	if b {
		return cell{bits: 1}
	}
	return cell{}
}
