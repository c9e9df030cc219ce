package deps

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// A scan is all that the graph needs of a package, so that its file can be closed.
type scan struct {
	needs      []need // by name
	exports    *upk.Directory
	nativeCode bool
	unreadable bool
	err        error
}

type need struct {
	name    string
	soft    bool
	imports []imported
}

type imported struct {
	class, path string
	// owner is the path of the class that the import is, or is part of; else empty.
	owner string
}

func (o *Options) scan(file *search.File, withExports bool) *scan {
	f, err := file.Open(o.Release)
	if err != nil {
		return &scan{err: err, unreadable: true}
	}
	defer f.Close()
	s := &scan{}
	if withExports {
		s.exports, s.nativeCode = f.Directory(), hasNativeCode(f)
	}
	needs := hardNeeds(f)
	if !o.HardOnly {
		var soft []string
		soft, s.err = o.softPaths(f)
		for _, path := range soft {
			name, _, _ := strings.Cut(path, ".")
			if key := strings.ToLower(name); needs[key].name == "" && strings.HasPrefix(name, "/") {
				needs[key] = need{name: name, soft: true}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(needs)) {
		s.needs = append(s.needs, needs[key])
	}
	for i := range f.Imports {
		s.err = cmp.Or(s.err, f.CheckImport(i))
	}
	s.err = file.Blame(s.err)
	return s
}

func (o *Options) softPaths(f *upk.File) ([]string, error) { return f.SoftPackages() }

func hardNeeds(f *upk.File) map[string]need {
	needs := map[string]need{}
	for i := range f.Imports {
		name, path := f.Origin(i)
		if name == "" {
			continue
		}
		n := needs[strings.ToLower(name)]
		n.name = cmp.Or(n.name, name)
		// The engine makes a group when it needs one.
		if class := f.Imports[i].ClassName.Text; path != "" && class != "Package" {
			n.imports = append(n.imports, imported{class, path, owningClass(f, wire.Index(-i-1))})
		}
		needs[strings.ToLower(name)] = n
	}
	return needs
}

// owningClass goes by the import's outermost object below its package.
func owningClass(f *upk.File, i wire.Index) string {
	for f.Outer(f.Outer(i)) != 0 {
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

// hasNativeCode reports whether a UE1 to UE3 package belongs to a library, which
// may hold classes that the package does not list.
func hasNativeCode(f *upk.File) bool {
	const native = 0x04000000
	for _, e := range f.Exports {
		if e.Class == 0 && e.Flags&native != 0 {
			return true
		}
	}
	return false
}

// isNativePackage reports whether a UE4 name stands for code or memory, and never for a file.
func isNativePackage(name string) bool {
	lower := strings.ToLower(name)
	return strings.HasPrefix(lower, "/script/") || lower == "/engine/transient"
}

// whyUnresolved returns why an import from a package would not load, or nothing.
func whyUnresolved(m imported, from *Package) string {
	builtIn := strings.EqualFold(from.Name, "Core") || strings.EqualFold(from.Name, "Engine")
	switch from.Status {
	case Native, Unreadable:
		return ""
	case NotFound:
		if builtIn && m.owner != "" {
			return ""
		}
		return "its package is not on the path"
	}
	export, other := from.scan.exports.Find(m.class, m.path)
	if export >= 0 {
		return ""
	}
	if other != "" {
		return from.File.String() + " has it as class " + other
	}
	if listed, _ := from.scan.exports.Find("", m.owner); m.owner != "" && listed < 0 && (builtIn || from.scan.nativeCode) {
		return ""
	}
	return from.File.String() + " has no such object"
}
