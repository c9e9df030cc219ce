// Package blobassets converts between blobs and Unity objects. A [Packer] stores
// objects in a blob, and [Files] presents any blob as serialized files, so that
// whatever reads those reads blobs too.
package blobassets

import (
	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// catalog holds the types that lead from the root of a blob of Unity objects to
// each object's data. They are part of the format: see docs/formats/blob.md.
type catalog struct {
	root, file, external, script, class, node, object *blobfmt.Type
}

func newCatalog(s *blobfmt.Schema) catalog {
	field := func(name string, t *blobfmt.Type) blobfmt.Field { return blobfmt.Field{Name: name, Type: t} }
	number := func(name string, kind typetree.Kind) blobfmt.Field { return field(name, s.Of(blobfmt.Kind(kind), nil)) }
	text := func(name string) blobfmt.Field { return field(name, s.Of(blobfmt.String, nil)) }
	list := func(name string, elem *blobfmt.Type) blobfmt.Field { return field(name, s.Of(blobfmt.Slice, elem)) }
	raw := func(name string) blobfmt.Field { return list(name, s.Of(blobfmt.Uint8, nil)) }

	var c catalog
	children := s.Add(&blobfmt.Type{Kind: blobfmt.Slice})
	c.node = s.StructOf("Node",
		text("type"), text("name"), number("byteSize", typetree.Int32), number("version", typetree.Int32),
		number("typeFlags", typetree.Uint32), number("metaFlags", typetree.Uint32), field("children", children))
	children.Elem = c.node
	c.class = s.StructOf("Class",
		number("id", typetree.Int32), number("scriptIndex", typetree.Int16), number("stripped", typetree.Bool),
		raw("scriptID"), raw("hash"), text("managedClass"), text("managedNamespace"), text("managedAssembly"),
		field("tree", s.Of(blobfmt.Pointer, c.node)))
	c.object = s.StructOf("Object",
		number("id", typetree.Int64), number("class", typetree.Uint32), field("data", s.Of(blobfmt.Any, nil)))
	c.external = s.StructOf("External", text("path"), list("guid", s.Of(blobfmt.Kind(typetree.Uint32), nil)), number("type", typetree.Int32))
	c.script = s.StructOf("Script", number("fileID", typetree.Int32), number("pathID", typetree.Int64))
	c.file = s.StructOf("File",
		text("name"), text("unityVersion"), number("format", typetree.Int32), number("platform", typetree.Int32),
		number("bigEndian", typetree.Bool), list("externals", c.external), list("scripts", c.script),
		list("classes", c.class), list("managedClasses", c.class), list("objects", c.object))
	c.root = s.StructOf("Files", list("files", c.file))
	return c
}
