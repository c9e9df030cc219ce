package diff

import (
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// header describes what belongs to no import or export: the versions and flags, the extra members and the bulk data.
func (s *side) header(extra []diff.Member) diff.Value {
	stored := &s.Summary.Version
	members := []diff.Member{
		{Name: "version", Value: diff.Int(int64(stored.Number()))},
		{Name: "versionUE5", Value: diff.Int(int64(stored.UE5))},
		{Name: "licensee", Value: diff.Int(int64(stored.Licensee))},
		// How a package is stored is no part of what it holds.
		{Name: "flags", Value: diff.Uint(uint64(s.Summary.Flags &^ wire.StoredCompressed))},
	}
	return diff.Struct(slices.Concat(members, extra, s.bulkData())...)
}

// flags describes an export's flags, and whether clients and servers load it.
func flags(e *table.Export) []diff.Member {
	members := []diff.Member{{Name: "@flags", Value: diff.Uint(uint64(e.Flags))}}
	if e.LowFlags != 0 {
		members = append(members, diff.Member{Name: "@lowFlags", Value: diff.Uint(uint64(e.LowFlags))})
	}
	if e.NotForClient {
		members = append(members, diff.Member{Name: "@notForClient", Value: diff.Bool(true)})
	}
	if e.NotForServer {
		members = append(members, diff.Member{Name: "@notForServer", Value: diff.Bool(true)})
	}
	return members
}

// bulkData describes the payloads outside the exports by their sizes and hashes.
func (s *side) bulkData() (members []diff.Member) {
	payloads := bulk.NewReader(s.File)
	defer payloads.Close()
	areas, err := payloads.Areas()
	s.opened.Damaged(err)
	for _, area := range areas {
		value, err := digest(area.Data)
		s.opened.Damaged(err)
		members = append(members, diff.Member{Name: "@bulk[" + area.Name + "]", Value: value})
	}
	return members
}

// export describes an export with its properties at the top. Names that start with @ are not properties.
func (s *side) export(i int, o *object.Object, undecoded []byte, extra ...diff.Member) diff.Value {
	members := s.properties(o.Properties.Fields)
	add := func(present bool, name string, v func() diff.Value) {
		if present {
			members = append(members, diff.Member{Name: name, Value: v()})
		}
	}
	for _, part := range o.Parts() {
		add(part.Name != object.PropertiesPart && part.Value.Kind != prop.None, part.Name, func() diff.Value { return s.value(part.Value) })
	}
	members = slices.Concat(members, s.nativeData(o), extra)
	e := &s.Exports[i]
	add(e.Super != 0, "@super", func() diff.Value { return s.reference(e.Super) })
	add(e.Template != 0, "@template", func() diff.Value { return s.reference(e.Template) })
	add(len(undecoded) > 0, "@undecoded", func() diff.Value { return diff.Bytes(undecoded) })
	return diff.Struct(members...)
}

func (s *side) properties(list []prop.Property) []diff.Member {
	members := make([]diff.Member, len(list))
	for i := range list {
		p := &list[i]
		members[i].Name = s.spell(p.Label())
		if p.Type.Text == prop.SetType && p.Value.Kind == prop.List {
			members[i].Value = s.set(p.Value.Items)
		} else {
			members[i].Value = s.value(&p.Value)
		}
	}
	return members
}

func (s *side) reference(i wire.Index) diff.Value { return diff.Ref(s.identity(i), s.Reference(i)) }

func (s *side) value(v *prop.Value) diff.Value {
	switch v.Kind {
	case prop.Bool:
		return diff.Bool(v.Bits != 0)
	case prop.Int:
		return diff.Int(int64(v.Bits))
	case prop.Uint:
		return diff.Uint(v.Bits)
	case prop.Float32:
		return diff.Float32Bits(uint32(v.Bits))
	case prop.Float64:
		return diff.Float64Bits(v.Bits)
	case prop.String:
		return diff.Text(v.Text)
	case prop.Name:
		return diff.Ref(strings.ToLower(v.Text), v.Text)
	case prop.Object:
		return s.reference(v.Index())
	case prop.Bytes, prop.Raw:
		return diff.Bytes([]byte(v.Text))
	case prop.List:
		return s.list(v.Items)
	case prop.Record:
		members := make([]diff.Member, len(v.Items))
		for i := range v.Items {
			members[i] = diff.Member{Name: v.Items[i].Label, Value: s.value(&v.Items[i])}
		}
		return diff.Struct(members...)
	case prop.Struct:
		return diff.Struct(s.properties(v.Fields)...)
	}
	return diff.Null()
}

// list pairs the entries of a map and the rows of a table by key, and other elements by position.
func (s *side) list(items []prop.Value) diff.Value {
	if len(items) == 0 || !keyed(&items[0]) {
		return diff.LazyList(len(items), func(i int) diff.Value { return s.value(&items[i]) })
	}
	entries := make([]diff.Entry, 0, len(items))
	for i := range items {
		if entry := &items[i]; keyed(entry) {
			entries = append(entries, diff.Entry{Key: s.key(&entry.Items[0]), Value: s.value(&entry.Items[1])})
		}
	}
	return diff.Map(entries...)
}

func keyed(v *prop.Value) bool {
	if v.Kind != prop.Record || len(v.Items) < 2 {
		return false
	}
	first, second := v.Items[0].Label, v.Items[1].Label
	return first == prop.EntryKey && second == prop.EntryValue || first == prop.RowName && second == prop.RowProperties
}

func (s *side) key(v *prop.Value) diff.Value {
	if v.Kind == prop.Name {
		return diff.Text(s.spell(v.Text))
	}
	return s.value(v)
}

func (s *side) set(items []prop.Value) diff.Value {
	entries := make([]diff.Entry, len(items))
	for i := range items {
		entries[i] = diff.Entry{Key: s.key(&items[i]), Value: diff.Bool(true)}
	}
	return diff.Map(entries...)
}
