package upk

import (
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Origin returns the package that an import, counted from zero, is loaded from,
// and the object's path in it. The path is empty when the import is the package
// itself, or an object that is stored apart from its outers. Both are empty for
// an import that leads to no package.
func (f *File) Origin(i int) (pkg, path string) {
	at := wire.Index(-i - 1)
	if f.checkOuters(at) != nil {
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
	exports       map[string][]listing // by lower-case path
	ignoresGroups bool
	classBlind    bool // Zen imports do not name a class
	nativeCode    bool // the package belongs to a library, which may hold classes that it does not list
}

type listing struct {
	class  string
	export int
}

// Directory indexes the exports. It stays valid when the file is closed.
func (f *File) Directory() *Directory {
	d := &Directory{exports: make(map[string][]listing, len(f.Exports)), ignoresGroups: !f.Has(wire.Engine3), classBlind: f.Zen}
	for i := range f.Exports {
		const nativeFlag = 0x04000000
		if e := &f.Exports[i]; e.Class == 0 && e.Flags&nativeFlag != 0 {
			d.nativeCode = true
		}
		key := strings.ToLower(f.Path(wire.Index(i + 1)))
		d.exports[key] = append(d.exports[key], listing{f.ClassName(wire.Index(i + 1)), i})
	}
	for i, hash := range f.PublicHashes {
		if f.Exports[i].PublicHash {
			d.exports[HashName(hash)] = []listing{{export: i}}
		}
	}
	return d
}

// Find returns the export, counted from zero, that the engine would link an
// import to; an empty class matches any. Otherwise it returns -1, and the class
// of what has that path instead, if anything has.
func (d *Directory) Find(class, path string) (export int, other string) {
	path = strings.ToLower(path)
	candidates := d.exports[path]
	if candidates == nil && d.ignoresGroups {
		// In UE1 and UE2 an export that is in no group satisfies an import of any group.
		candidates = d.exports[path[strings.LastIndexByte(path, '.')+1:]]
	}
	for i, c := range candidates {
		if class == "" && i+1 < len(candidates) && (c.class == "Class" || c.class == "Struct") {
			continue // prefer an object to a class or struct of the same name
		}
		if class == "" || d.classBlind || strings.EqualFold(c.class, class) || c.class == "ObjectRedirector" || class == "Mesh" && c.class == "LodMesh" {
			return c.export, ""
		}
		other = c.class
	}
	return -1, other
}

// OwningClass returns the name of the class that an import is, or is part of; else nothing.
func (f *File) OwningClass(i wire.Index) string {
	for n := 0; f.Outer(f.Outer(i)) != 0 && n < limits.UnrealOuters; n++ {
		i = f.Outer(i)
	}
	if f.ClassName(i) == "Class" {
		return f.ObjectName(i)
	}
	if name, ok := strings.CutPrefix(f.ObjectName(i), "Default__"); ok {
		return name
	}
	return ""
}

// IsNativePackage reports whether a UE4 name stands for code or memory, and never for a file.
func IsNativePackage(name string) bool {
	lower := strings.ToLower(name)
	return strings.HasPrefix(lower, "/script/") || lower == "/engine/transient"
}

// IsNativeClass reports whether a class may exist in code alone, before UE4. The
// directory is that of its package, or nil if that is not at hand.
func IsNativeClass(pkg, class string, d *Directory) bool {
	engines := strings.EqualFold(pkg, "Core") || strings.EqualFold(pkg, "Engine")
	if class == "" || d == nil {
		return class != "" && engines
	}
	listed, _ := d.Find("Class", class)
	return listed < 0 && (engines || d.nativeCode)
}
