package upk

import (
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Origin returns the package that an import, counted from zero, is loaded from,
// and the object's path in it. The path is empty when the import is the package
// itself, or an object that is stored apart from its outers. Both are empty for
// an import that leads to no package.
func (f *File) Origin(i int) (pkg, path string) {
	at := wire.Index(-i - 1)
	if !f.rooted(at) {
		return "", ""
	}
	top := at
	for ; f.Outer(top) != 0; top = f.Outer(top) {
		if apart := f.storedApart(top); apart != "" {
			return apart, ""
		}
	}
	if !strings.EqualFold(f.ClassName(top), "Package") {
		return "", ""
	}
	pkg = f.ObjectName(top)
	return pkg, strings.TrimPrefix(f.Path(at)[len(pkg):], ".")
}

// storedApart returns the package that an import names as its own. Some engines
// write the import's name there when there is none.
func (f *File) storedApart(i wire.Index) string {
	if i > 0 {
		return ""
	}
	m := &f.Imports[-i-1]
	if m.Package.IsNone() || m.Package.Text == m.Name.Text {
		return ""
	}
	return m.Package.Text
}

// Directory finds the exports that other packages import.
type Directory struct {
	exports    map[string][]listing // by lower-case path
	groupBlind bool
}

type listing struct {
	class  string
	export int
}

// Directory indexes the exports. It stays valid when the file is closed.
func (f *File) Directory() *Directory {
	d := &Directory{exports: make(map[string][]listing, len(f.Exports)), groupBlind: !f.Has(wire.Engine3)}
	for i := range f.Exports {
		key := strings.ToLower(f.Path(wire.Index(i + 1)))
		d.exports[key] = append(d.exports[key], listing{f.ClassName(wire.Index(i + 1)), i})
	}
	return d
}

// Find returns the export, counted from zero, that the engine would link an
// import to; an empty class matches any. Otherwise it returns -1, and the class
// of what has that path instead, if anything has.
func (d *Directory) Find(class, path string) (export int, other string) {
	path = strings.ToLower(path)
	candidates := d.exports[path]
	if candidates == nil && d.groupBlind {
		// UE1 and UE2 take an export that is in no group for one of any group.
		candidates = d.exports[path[strings.LastIndexByte(path, '.')+1:]]
	}
	for _, c := range candidates {
		if class == "" || strings.EqualFold(c.class, class) || c.class == "ObjectRedirector" || class == "Mesh" && c.class == "LodMesh" {
			return c.export, ""
		}
		other = c.class
	}
	return -1, other
}
