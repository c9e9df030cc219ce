package serialized

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/treecodec"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Writer collects the contents of a serialized file for [Writer.WriteTo].
// Object data must be in the file's byte order.
type Writer struct {
	file     File // the tables to write, less Objects
	base     *File
	objects  map[int64]*pending // those that were added or changed; nil for one that was removed
	types    map[*Type]int32    // to the typeID of their objects
	separate map[string][]byte
	added    int
	changed  bool
}

// pending is an object to write, from data or else from its place in the base.
type pending struct {
	Object
	data     []byte
	original *Object
	order    int // in the table
}

// NewWriter starts an empty file. A zero Format means 22, which engines since 2020.1 read.
func NewWriter(header Header) (*Writer, error) {
	if header.Format == 0 {
		header.Format = formatLargeFiles
	}
	if strings.ContainsRune(header.UnityVersion, 0) {
		return nil, errors.New("the engine version holds a NUL")
	}
	w := &Writer{file: File{Header: header}, objects: map[int64]*pending{}, types: map[*Type]int32{}, changed: true}
	return w, checkWritable(header.Format)
}

func checkWritable(format int) error {
	if format < formatOldest || format > formatNewestWritten {
		return fmt.Errorf("%w %d: formats %d to %d are written", ErrUnsupportedFormat, format, formatOldest, formatNewestWritten)
	}
	return nil
}

// Edit starts a file with the contents of f, which must stay open until it is
// written. Without changes, it has the same bytes. A damaged file is refused.
// Whatever follows the last object, in the file or after it, is kept: see [File.Trailing].
func (f *File) Edit() (*Writer, error) {
	if err := errors.Join(checkWritable(f.Format), f.Check()); err != nil {
		return nil, err
	}
	w := &Writer{file: *f, base: f, objects: map[int64]*pending{}, types: map[*Type]int32{}, added: len(f.Objects)}
	w.file.Types, w.file.RefTypes = slices.Clip(f.Types), slices.Clip(f.RefTypes)
	w.file.Scripts, w.file.Externals = slices.Clip(f.Scripts), slices.Clone(f.Externals)
	for i, t := range f.Types {
		w.types[t] = w.typeID(t, i)
	}
	for i := range f.Objects {
		o := &f.Objects[i]
		if err := f.extent(o); err != nil {
			return nil, err
		}
		w.types[o.Type] = o.typeID
	}
	return w, nil
}

// find returns nil if no object has the ID.
func (w *Writer) find(id int64) *pending {
	if p, changed := w.objects[id]; changed || w.base == nil {
		return p
	}
	if i, found := w.base.Find(id); found {
		return new(w.base.unchanged(i))
	}
	return nil
}

func (f *File) unchanged(i int) pending {
	return pending{Object: f.Objects[i], original: &f.Objects[i], order: i}
}

// Header returns the header of the file being written.
func (w *Writer) Header() Header { return w.file.Header }

// IsFree reports whether a new object can take the given ID without catching
// pointers meant for another: no object has it, and none had it before an edit.
func (w *Writer) IsFree(id int64) bool {
	if w.base != nil {
		if _, had := w.base.Find(id); had {
			return false
		}
	}
	return id != 0 && w.objects[id] == nil
}

// Add adds an object. Its type may come from [NewType] or from any open file,
// and joins the type table the first time that it is used.
func (w *Writer) Add(id int64, t *Type, data []byte) error {
	switch {
	case w.find(id) != nil:
		return fmt.Errorf("an object with ID %d is in the file already", id)
	case id == 0:
		return errors.New("no object can have ID 0, which means null")
	case w.file.longIDs == 0 && !fitsID(id, w.file.Format):
		return fmt.Errorf("object ID %d does not fit the 32 bits of format %d", id, w.file.Format)
	case w.file.Format < formatTypeIndex && t.Class > math.MaxUint16:
		return fmt.Errorf("class %d does not fit the 16 bits of format %d", t.Class, w.file.Format)
	}
	typeID, err := w.addType(t)
	if err != nil {
		return err
	}
	o := Object{ID: id, Class: t.Class, Stripped: t.Stripped, typeID: typeID, scriptIndex: t.ScriptIndex}
	w.objects[id] = &pending{Object: o, order: w.added}
	w.added++
	return w.Replace(id, data)
}

func fitsID(id int64, format int) bool { return format >= formatLongIDs || id == int64(int32(id)) }

// Replace gives an object new data of the same type. The Writer keeps the slice.
func (w *Writer) Replace(id int64, data []byte) error {
	p := w.find(id)
	if p == nil {
		return fmt.Errorf("no object has ID %d", id)
	}
	if int64(len(data)) > math.MaxUint32 {
		return fmt.Errorf("object %d is larger than the 4 GiB that the format allows", id)
	}
	p.data, p.Size = data, int64(len(data))
	w.objects[id], w.changed = p, true
	if data == nil {
		p.data = []byte{}
	}
	return nil
}

// Remove drops an object. Pointers to it are left dangling.
func (w *Writer) Remove(id int64) error {
	if w.find(id) == nil {
		return fmt.Errorf("no object has ID %d", id)
	}
	w.objects[id], w.changed = nil, true
	return nil
}

// AddExternal lists another file, unless it is listed, and returns the FileID of pointers into it.
func (w *Writer) AddExternal(e External) int32 {
	return int32(addOnce(w, &w.file.Externals, e)) + 1
}

// SetExternal changes the file that a FileID stands for. The FileID after the last adds one.
func (w *Writer) SetExternal(fileID int32, e External) error {
	i := int(fileID) - 1
	if i < 0 || i > len(w.file.Externals) {
		return fmt.Errorf("no external has FileID %d", fileID)
	}
	if i == len(w.file.Externals) {
		w.file.Externals = append(w.file.Externals, e)
	}
	w.file.Externals[i], w.changed = e, true
	return nil
}

// AddScript lists a MonoScript object, unless it is listed, and returns the ScriptIndex of its type.
func (w *Writer) AddScript(script typetree.Pointer) int16 {
	return int16(addOnce(w, &w.file.Scripts, script))
}

func addOnce[T comparable](w *Writer, table *[]T, entry T) int {
	if i := slices.Index(*table, entry); i >= 0 {
		return i
	}
	*table, w.changed = append(*table, entry), true
	return len(*table) - 1
}

// refTypeClass is the class ID that Unity stores for the type of a managed reference.
const refTypeClass = -1

// AddRefType lists the type of a managed reference, named by its Managed field.
// Add these before the objects that hold them.
func (w *Writer) AddRefType(t *Type) error {
	if w.file.Format < formatDependencies {
		return fmt.Errorf("format %d has no managed references", w.file.Format)
	}
	own, err := w.adopt(t)
	if err != nil {
		return err
	}
	own.id = refTypeClass
	w.file.RefTypes, w.changed = append(w.file.RefTypes, own), true
	return nil
}

// SeparateTrees leaves the trees of types added from now on out of a format 23
// file. They collect in the returned map, as the entries of a .typetreedata archive.
func (w *Writer) SeparateTrees() (map[string][]byte, error) {
	if w.file.Format < formatTreeHash || !w.file.TypeTrees {
		return nil, fmt.Errorf("separate type trees need format %d, with TypeTrees set", formatTreeHash)
	}
	if w.separate == nil {
		w.separate = map[string][]byte{}
	}
	return w.separate, nil
}

func (w *Writer) typeID(t *Type, index int) int32 {
	if w.file.Format >= formatTypeIndex {
		return int32(index)
	}
	return t.id
}

func (w *Writer) addType(t *Type) (int32, error) {
	if id, known := w.types[t]; known {
		return id, nil
	}
	own, err := w.adopt(t)
	if err != nil {
		return 0, err
	}
	if w.file.Format < formatTypeIndex {
		if own.id, err = w.earlyTypeID(own); err != nil {
			return 0, err
		}
		if slices.ContainsFunc(w.file.Types, func(t *Type) bool { return t.id == own.id }) {
			return own.id, nil
		}
	}
	w.types[t] = w.typeID(own, len(w.file.Types))
	if w.file.TypeTrees || w.file.Format >= formatHashes {
		w.file.Types = append(w.file.Types, own)
	}
	return w.types[t], nil
}

// earlyTypeID suits the formats that find a type by its class. Each script
// needs a negative one of its own, and any other class has one layout.
func (w *Writer) earlyTypeID(t *Type) (int32, error) {
	lowest := int32(0)
	for _, id := range w.types {
		lowest = min(lowest, id)
	}
	if t.Class == classid.MonoBehaviour {
		return lowest - 1, nil
	}
	for _, other := range w.file.Types {
		if other.id == t.Class && !slices.Equal(other.stored.data, t.stored.data) {
			return 0, fmt.Errorf("format %d cannot hold two layouts of class %d", w.file.Format, t.Class)
		}
	}
	return t.Class, nil
}

// adopt copies a type, with its tree in this file's format and byte order.
func (w *Writer) adopt(t *Type) (*Type, error) {
	own := &Type{
		Class: t.Class, id: t.Class, Stripped: t.Stripped, Managed: t.Managed,
		ScriptIndex: t.ScriptIndex, ScriptID: t.ScriptID, Hash: t.Hash,
	}
	if !w.file.TypeTrees {
		return own, nil
	}
	tree, err := t.Tree()
	if err == nil && tree == nil {
		err = errors.New("the file carries type trees, but this type has none")
	}
	if err == nil {
		err = treecodec.Check(tree, w.file.Format)
	}
	if err == nil {
		_, err = typetree.Compile(tree, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("class %d: %w", t.Class, err)
	}
	encoded := cursor.Writer{BigEndian: w.file.BigEndian}
	treecodec.Write(&encoded, tree, w.file.Format)
	own.stored.data, own.TreeHash = encoded.Data, treeHash(encoded.Data)
	if w.separate != nil {
		w.separate[own.TreeHash.String()], own.stored.data = encoded.Data, nil
	}
	if slices.ContainsFunc(tree.Children, isRegistry) {
		for i := range w.file.RefTypes {
			own.dependencies = append(own.dependencies, int32(i))
		}
	}
	return own, nil
}

// treeHash is XXH3-128 as Unity stores it: the low half and then the high, each little-endian.
func treeHash(tree []byte) (hash typetree.Hash) {
	sum := xxh3.Hash128(tree)
	binary.LittleEndian.PutUint64(hash[:8], sum.Lo)
	binary.LittleEndian.PutUint64(hash[8:], sum.Hi)
	return hash
}

func isRegistry(n *typetree.Node) bool { return n.TypeFlags&typetree.IsManagedReferenceRegistry != 0 }
