package blobassets

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// unpacker rebuilds the files that a [Packer] stored.
type unpacker struct {
	*expander
	trees map[int]tree // by position, so that a shared subtree is read once
}

type tree struct {
	root  *typetree.Node
	nodes int64
}

func unpack(e *expander, root blobfmt.Value) ([]File, error) {
	if _, err := blobfmt.Compare(root.Type, newCatalog(&blobfmt.Schema{}).root); err != nil {
		return nil, &cursor.Error{Offset: int64(root.At), Err: fmt.Errorf("the root does not list Unity files: %w", err)}
	}
	u := unpacker{e, map[int]tree{}}
	var files []File
	for v := range u.rows(root, "files") {
		name := u.text(v, "name")
		file, err := u.file(v)
		if err != nil {
			u.fail(v, "%w", err)
		}
		if u.spent <= u.limit {
			file.Name, file.Err, u.err = name, u.err, nil // the other files may be sound
			files = append(files, file)
		}
	}
	return files, u.err
}

func (u *unpacker) text(record blobfmt.Value, field string) string {
	if text := record.Named(field); u.spend(text, int64(text.Len())) {
		return string(text.Bytes())
	}
	return ""
}

func (u *unpacker) file(v blobfmt.Value) (File, error) {
	u.BigEndian, u.Data = v.Named("bigEndian").Bits() != 0, nil
	// The default format holds whatever the others can, and the file is only ever read.
	w, err := serialized.NewWriter(serialized.Header{
		UnityVersion: u.text(v, "unityVersion"),
		Platform:     int32(v.Named("platform").Bits()), BigEndian: u.BigEndian, TypeTrees: true,
	})
	if err != nil {
		return File{}, err
	}
	if err := cmp.Or(u.addObjects(w, v), u.err); err != nil {
		return File{}, err
	}
	file, err := serialize(w)
	if err == nil {
		file.Tables.Format = int(int32(v.Named("format").Bits()))
		// The writer would merge equal entries, and so renumber those after them.
		file.Tables.Externals, file.Tables.Scripts = u.links(v)
	}
	return file, err
}

func (u *unpacker) links(file blobfmt.Value) (externals []serialized.External, scripts []typetree.Pointer) {
	for v := range u.rows(file, "externals") {
		external := serialized.External{Path: u.text(v, "path"), Type: int32(v.Named("type").Bits())}
		for i := range min(v.Named("guid").Len(), len(external.GUID)) {
			external.GUID[i] = uint32(v.Named("guid").Index(i).Bits())
		}
		externals = append(externals, external)
	}
	for v := range u.rows(file, "scripts") {
		scripts = append(scripts, typetree.Pointer{FileID: int32(v.Named("fileID").Bits()), PathID: int64(v.Named("pathID").Bits())})
	}
	return externals, scripts
}

// rows yields the records of a list, if the limit allows that many.
func (u *unpacker) rows(record blobfmt.Value, field string) iter.Seq[blobfmt.Value] {
	return func(yield func(blobfmt.Value) bool) {
		for row := range record.Named(field).All() {
			if !u.spend(row, objectCost) || !yield(row) {
				return
			}
		}
	}
}

func (u *unpacker) addObjects(w *serialized.Writer, file blobfmt.Value) error {
	managed := map[typetree.ManagedType]*typetree.Node{}
	for v := range u.rows(file, "managedClasses") {
		class, root := u.class(v)
		managed[class.Managed] = root
		if err := cmp.Or(u.err, w.AddRefType(class)); err != nil {
			return err
		}
	}
	var classes []*serialized.Type
	var plans []*typetree.Plan
	for v := range u.rows(file, "classes") {
		class, root := u.class(v)
		plan, err := typetree.Compile(root, func(name typetree.ManagedType) *typetree.Node { return managed[name] })
		if err != nil {
			return err
		}
		u.spend(v, 4*int64(len(managed))) // the writer lists them for each class
		classes, plans = append(classes, class), append(plans, plan)
	}
	for object := range u.rows(file, "objects") {
		id, class := int64(object.Named("id").Bits()), object.Named("class").Bits()
		if class >= uint64(len(classes)) {
			return fmt.Errorf("object %d has class %d of %d", id, class, len(classes))
		}
		restorer{u.expander, plans[class], 0}.value(plans[class].Root, object.Named("data"))
		if err := w.Add(id, classes[class], u.take()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) class(v blobfmt.Value) (*serialized.Type, *typetree.Node) {
	root := &typetree.Node{}
	if node, ok := v.Named("tree").Target(); !ok {
		u.fail(v, "a class has no type tree")
	} else if read := u.tree(node, 0); u.spend(node, nodeCost*read.nodes) {
		root = read.root
	}
	t := serialized.NewType(int32(v.Named("id").Bits()), root)
	t.ScriptIndex, t.Stripped = int16(v.Named("scriptIndex").Bits()), v.Named("stripped").Bits() != 0
	copy(t.ScriptID[:], v.Named("scriptID").Bytes())
	copy(t.Hash[:], v.Named("hash").Bytes())
	t.Managed = typetree.ManagedType{
		Class: u.text(v, "managedClass"), Namespace: u.text(v, "managedNamespace"), Assembly: u.text(v, "managedAssembly"),
	}
	return t, root
}

func (u *unpacker) tree(v blobfmt.Value, depth int) tree {
	if known, ok := u.trees[v.At]; ok {
		return known
	}
	t := tree{nodes: 1, root: &typetree.Node{
		Type: u.text(v, "type"), Name: u.text(v, "name"),
		ByteSize: int32(v.Named("byteSize").Bits()), Version: int32(v.Named("version").Bits()),
		TypeFlags: typetree.TypeFlags(v.Named("typeFlags").Bits()), MetaFlags: typetree.MetaFlags(v.Named("metaFlags").Bits()),
	}}
	// Some formats repeat the names in every node.
	t.nodes += int64(len(t.root.Type)+len(t.root.Name)) / nodeCost
	if depth > limits.Depth {
		u.fail(v, "a type tree is nested more than %d deep", limits.Depth)
	}
	for child := range v.Named("children").All() {
		if !u.spend(child, nodeCost) {
			return t
		}
		read := u.tree(child, depth+1)
		t.root.Children, t.nodes = append(t.root.Children, read.root), min(t.nodes+read.nodes, u.limit)
	}
	if u.err == nil {
		u.trees[v.At] = t
	}
	return t
}
