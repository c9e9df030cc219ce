package object

import (
	"maps"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// schema finds declarations in the package itself, then in the mappings, then in
// the Blueprint packages that it imports from.
type schema struct {
	mappings *usmap.Mappings
	home     *Decoder

	// Keys are in lower case.
	exports  map[string]declaration
	imported map[string]string // the package that declares a name

	layouts map[string]*prop.Layout
	enums   map[string][]prop.Enumerator
	depth   int
	opened  int
}

type declaration struct {
	in     *Decoder
	export int
}

func newSchema(mappings *usmap.Mappings) *schema {
	return &schema{
		mappings: mappings, exports: map[string]declaration{}, imported: map[string]string{},
		layouts: map[string]*prop.Layout{}, enums: map[string][]prop.Enumerator{},
	}
}

func declares(class string) bool {
	switch class {
	case "Class", "Struct", "ScriptStruct", "UserDefinedStruct", "UserDefinedEnum":
		return true
	}
	return strings.HasSuffix(class, "GeneratedClass")
}

// add notes what a package declares and imports.
func (s *schema) add(d *Decoder) {
	f := d.File
	if s.home == nil {
		s.home = d
	}
	if f.Has(wire.Engine4) && !f.Uses(wire.FieldProperties) {
		return
	}
	for i := len(f.Exports) - 1; i >= 0; i-- {
		if declares(f.ClassName(wire.Index(i + 1))) {
			s.exports[strings.ToLower(f.Exports[i].Name.Text)] = declaration{d, i}
		}
	}
	for i := range f.Imports {
		if m := &f.Imports[i]; f.Unversioned() && mayDeclare(f, m) {
			s.imported[strings.ToLower(m.Name.Text)] = f.ObjectName(m.Outer)
		}
	}
}

// mayDeclare reports whether an import can be a Blueprint's class, struct or enum. A loose Zen package cannot tell.
func mayDeclare(f *upk.File, m *table.Import) bool {
	class := m.ClassName.Text
	if f.Zen && class == upk.UnknownClass {
		return f.ClassName(m.Outer) == "Package" && !upk.IsNativePackage(f.ObjectName(m.Outer))
	}
	return class != "Class" && class != "ScriptStruct" && declares(class)
}

// lookup fills a cache from the first source that knows the name.
func lookup[T any](s *schema, cache map[string]T, name string, declared func(*reading) (T, bool), mapped func() (T, bool)) T {
	found, ok := cache[name]
	if ok || s.depth > limits.UnrealOuters {
		return found
	}
	cache[name] = found // a declaration may need itself
	s.depth++
	key := strings.ToLower(name)
	if at, here := s.exports[key]; here {
		found, ok = declared(at.in.read(at.export))
	}
	if !ok && s.mappings != nil {
		found, ok = mapped()
	}
	if !ok {
		s.withImported(key, func(r *reading) { found, _ = declared(r) })
	}
	s.depth--
	cache[name] = found
	return found
}

func (s *schema) Layout(name string) *prop.Layout {
	return lookup(s, s.layouts, name, (*reading).layout, func() (*prop.Layout, bool) {
		mapped := s.mappings.Struct(name)
		if mapped == nil {
			return nil, false
		}
		layout := &prop.Layout{Name: mapped.Name, Super: mapped.Super, Slots: mapped.Slots}
		for i := range mapped.Properties {
			p := &mapped.Properties[i]
			layout.Members = append(layout.Members, prop.Member{Name: p.Name, Slot: p.Slot, Count: p.ArraySize, Type: mappedType(&p.Type)})
		}
		slices.SortStableFunc(layout.Members, func(a, b prop.Member) int { return a.Slot - b.Slot })
		return layout, true
	})
}

func (s *schema) Enum(name string) []prop.Enumerator {
	return lookup(s, s.enums, name, (*reading).enumerators, func() (members []prop.Enumerator, ok bool) {
		mapped := s.mappings.Enum(name)
		if mapped == nil {
			return nil, false
		}
		for _, m := range mapped.Members {
			members = append(members, prop.Enumerator(m))
		}
		return members, true
	})
}

func mappedType(m *usmap.Type) prop.Type {
	t := prop.TypeOf(m.Kind.String())
	if m.Name != "" {
		t.Params = append(t.Params, prop.TypeOf(m.Name))
	}
	for _, param := range []*usmap.Type{m.Elem, m.Val} {
		if param != nil {
			t.Params = append(t.Params, mappedType(param))
		}
	}
	return t
}

// withImported opens the package that declares a name, if it can be found, for as long as use runs.
func (s *schema) withImported(key string, use func(*reading)) {
	open := s.home.File.OpenPackage
	pkg, imported := s.imported[key]
	if !imported || open == nil || s.opened >= limits.UnrealNeighbours {
		return
	}
	s.opened++
	f, err := open(pkg)
	if err != nil {
		return // the caller reports the class as unknown
	}
	defer f.Close()
	d := newDecoder(f, s)
	if at := s.exports[key]; at.in == d {
		use(d.read(at.export))
	}
	maps.DeleteFunc(s.exports, func(_ string, at declaration) bool { return at.in == d })
}
