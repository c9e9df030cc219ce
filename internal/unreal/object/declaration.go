package object

import (
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// pastProperties moves to what a class stores after an export's properties.
func (r *reading) pastProperties() bool {
	if r.Err == nil {
		r.loadProperties()
	}
	return r.Err == nil
}

// layout reads what a class or struct export declares.
func (r *reading) layout() (*prop.Layout, bool) {
	if !r.pastProperties() {
		return nil, false
	}
	layout := &prop.Layout{Name: r.export.Name.Text}
	if r.export.Super != 0 {
		layout.Super = r.File.ObjectName(r.export.Super)
	}
	if r.c.Has(wire.Engine4) {
		layout.Members = r.fieldDeclarations()
	} else {
		layout.Members = r.exportedMembers()
	}
	for i := range layout.Members {
		m := &layout.Members[i]
		if m.Count < 1 || m.Count > limits.UnrealStaticArray || layout.Slots > limits.UnrealValues {
			return nil, false
		}
		m.Slot = layout.Slots
		layout.Slots += m.Count
	}
	if !r.c.OK() {
		return nil, false
	}
	return layout, true
}

func (r *reading) enumerators() (members []prop.Enumerator, ok bool) {
	if r.class != "UserDefinedEnum" || !r.pastProperties() {
		return nil, false
	}
	members = kismet.ReadEnum(r.c).Values
	return members, r.c.OK()
}

// fieldDeclarations reads the start of a UE4 class or struct, which lists its properties from 4.25 on.
func (r *reading) fieldDeclarations() (members []prop.Member) {
	for _, f := range kismet.ReadFields(r.c).Fields {
		members = append(members, prop.Member{Name: f.Name, Count: f.Count, Type: f.Type(r.File)})
	}
	return members
}

// exportedMembers reads the properties of a class or struct before UE4, where each is an export inside it.
func (r *reading) exportedMembers() []prop.Member {
	type link struct {
		prop.Member
		next wire.Index
	}
	links, followed := map[wire.Index]link{}, map[wire.Index]bool{}
	inside := r.propertiesIn(r.index)
	for _, i := range inside {
		m, next := r.read(int(i - 1)).exportedProperty(0)
		links[i], followed[next] = link{m, next}, true
	}
	// Each names the next, which gives the declared order. Functions between them break the chain into runs.
	var members []prop.Member
	for _, i := range inside {
		if followed[i] {
			continue
		}
		for l, ok := links[i]; ok; l, ok = links[i] {
			delete(links, i)
			members, i = append(members, l.Member), l.next
		}
	}
	return members
}

// propertiesIn returns the property exports whose outer is i.
func (d *Decoder) propertiesIn(outer wire.Index) []wire.Index {
	if d.declared == nil {
		d.declared = map[wire.Index][]wire.Index{}
		for n := range d.File.Exports {
			if i := wire.Index(n + 1); strings.HasSuffix(d.File.ClassName(i), "Property") {
				d.declared[d.File.Outer(i)] = append(d.declared[d.File.Outer(i)], i)
			}
		}
	}
	return d.declared[outer]
}

// exportedProperty returns a member with a Count of zero if the export cannot be read.
func (r *reading) exportedProperty(depth int) (m prop.Member, next wire.Index) {
	m = prop.Member{Name: r.export.Name.Text, Type: prop.TypeOf(r.class)}
	if r.Err != nil || depth > 1 {
		return m, 0
	}
	// A property has no properties of its own, and looking for some could lead back here.
	r.skipStateAndNetIndex()
	r.skipNames(1)
	next = r.skipObjects(ifNewer(r.c.Has(wire.SuperInStruct), 1, 2))
	var count uint32
	r.c.U32(&count)
	switch r.class {
	case prop.StructType:
		m.Type.Params = []prop.Type{prop.TypeOf(r.File.ObjectName(r.lastReference()))}
	case prop.ByteType:
		if r.c.Has(wire.Engine3) {
			m.Type.Params = []prop.Type{prop.TypeOf(r.File.ObjectName(r.lastReference()))}
		}
	case prop.ArrayType:
		if inner := r.lastReference(); inner > 0 {
			element, _ := r.read(int(inner - 1)).exportedProperty(depth + 1)
			m.Type.Params = []prop.Type{element.Type}
		}
	}
	if r.c.OK() {
		m.Count = int(count & 0xFFFF)
	}
	return m, next
}

// lastReference returns the reference that ends a property's export.
func (r *reading) lastReference() wire.Index {
	const replicated, commented = 0x20, 0x02000000
	c := r.c
	if c.Has(wire.Engine3) {
		c.Take(c.Len() - 4)
		return r.skipObjects(1)
	}
	flags := cursor.Uint(c.Take(4), c.BigEndian)
	r.skipNames(1)
	if flags&replicated != 0 {
		c.Take(2)
	}
	if flags&commented != 0 && c.Has(wire.Engine2) && c.Len() > 5 {
		c.String(new(wire.String))
	}
	return r.skipObjects(1)
}
