package deps

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// A scan is all that the graph needs of a package, so that its file can be closed.
type scan struct {
	needs      []need // by name
	exports    *upk.Directory
	unreadable bool
	partial    bool  // some properties were not decoded, and may hold soft references
	unnamed    error // why some imports are only hashes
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

func (o *Options) scan(file search.Input) *scan {
	f, err := file.Open(o.Release)
	if err != nil {
		return &scan{err: err, unreadable: true}
	}
	defer f.Close()
	s := &scan{unnamed: f.Unnamed}
	if o.checks() {
		s.exports = f.Directory()
	}
	o.findNeeds(f, s)
	for i := range f.Imports {
		s.err = cmp.Or(s.err, f.CheckImport(i))
	}
	for i := range f.Exports {
		s.err = cmp.Or(s.err, f.CheckExport(i))
	}
	if !o.HardOnly && f.LacksExportData() && !f.Editor() {
		s.err, s.partial = cmp.Or(s.err, upk.ErrNoExportData), false
	}
	s.err = cmp.Or(s.err, bulk.CheckPackage(f))
	s.err = cmp.Or(file.Verify(o.siblingsRead()...), file.Wrap(s.err))
	return s
}

func (o *Options) findNeeds(f *upk.File, s *scan) {
	needs := hardNeeds(f)
	if !o.HardOnly {
		for _, path := range o.softPaths(f, s) {
			name, _, _ := strings.Cut(path, ".")
			if key := strings.ToLower(name); needs[key].name == "" && strings.HasPrefix(name, "/") {
				needs[key] = need{name: name, soft: true}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(needs)) {
		s.needs = append(s.needs, needs[key])
	}
}

// Reference is one package's need of another.
type Reference struct {
	Package string
	Soft    bool
	Class   string // of the first object imported, if any
}

// References returns the packages that f refers to, by name. If partial is set, some properties
// could not be decoded, and may hold more. Damage is for [outcome.Open] to find.
func References(f *upk.File, hints sources.Hints) (references []Reference, partial bool) {
	var s scan
	(&Options{Hints: hints}).findNeeds(f, &s)
	for _, n := range s.needs {
		r := Reference{Package: n.name, Soft: n.soft}
		if len(n.imports) > 0 {
			r.Class = n.imports[0].class
		}
		references = append(references, r)
	}
	return references, s.partial
}

// siblingsRead returns the extensions of the files that a scan reads with a package.
func (o *Options) siblingsRead() []string {
	if o.HardOnly {
		return nil
	}
	return []string{".uexp"}
}

// softPaths reads the editor's table. Cooking empties it, which leaves only the properties to go by.
func (o *Options) softPaths(f *upk.File, s *scan) (paths []string) {
	paths, s.err = f.SoftPackages()
	if !f.Has(wire.Engine4) || f.Editor() {
		return paths
	}
	d := object.NewDecoder(f, o.Mappings)
	for i := range f.Exports {
		decoded := d.Decode(i)
		s.partial = s.partial || decoded.Err != nil
		decoded.Walk(func(v *prop.Value) bool {
			if v.Kind == prop.String && len(v.Items) > 0 { // only a soft path keeps its parts
				paths = append(paths, v.Text)
			}
			return true
		})
	}
	for _, v := range d.Env.SoftPaths {
		paths = append(paths, v.Text)
	}
	return paths
}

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
			n.imports = append(n.imports, imported{class, path, f.OwningClass(wire.Index(-i - 1))})
		}
		needs[strings.ToLower(name)] = n
	}
	return needs
}

// whyUnresolved returns why an import from a package would not load, or nothing.
func whyUnresolved(m imported, from *Package) string {
	switch from.Status {
	case Native, Unreadable:
		return ""
	case NotFound:
		if from.Unchecked || upk.IsNativeClass(from.Name, m.owner, nil) {
			return ""
		}
		return "its package is not on the path"
	}
	switch export, other := from.scan.exports.Find(m.class, m.path); {
	case export >= 0 || upk.IsNativeClass(from.Name, m.owner, from.scan.exports):
		return ""
	case other != "":
		return from.File.String() + " has it as class " + other
	}
	return from.File.String() + " has no such object"
}
