package object

import (
	"slices"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// This file joins what Blueprints spread over several exports: pins before 4.13, fields before 4.25, and links.

func readNode(c *prop.Coder, o *Object) Data {
	node := kismet.ReadNode(c, o.class)
	if !c.Uses(wire.InlinePins) {
		node.Pins = o.exportedPins()
	}
	return node
}

func (o *Object) exportedPins() (pins []kismet.Pin) {
	d := o.decoder
	refer := func(pin wire.Index) kismet.PinRef {
		return kismet.PinRef{Node: d.File.Outer(pin), ID: wire.GUID{uint32(pin)}}
	}
	seen := map[wire.Index]bool{}
	for _, item := range o.Properties.Get("Pins").Items {
		// Each export is read once, by its own node, however often a file lists it.
		if i := item.Ref(); i > 0 && d.File.Outer(i) == o.index && !seen[i] {
			seen[i] = true
			pins = append(pins, kismet.PinOfExport(i, &d.Decode(int(i-1)).Properties, refer))
		}
	}
	return pins
}

func (d *Decoder) keepNode(i wire.Index, loaded nativeData) {
	if d.nodes == nil {
		d.nodes, d.pinNames = map[wire.Index]nativeData{}, map[kismet.PinRef]string{}
	}
	d.nodes[i] = loaded
	if node, ok := loaded.data.(*kismet.Node); ok {
		for j := range slices.Backward(node.Pins) {
			d.pinNames[kismet.PinRef{Node: i, ID: node.Pins[j].ID}] = node.Pins[j].Name
		}
	}
}

// PinName returns the name of a pin of any node, or its GUID if there is no such pin.
func (d *Decoder) PinName(ref kismet.PinRef) string {
	// Before 4.13 the node is the pin's outer, which a damaged table can put anywhere.
	isExport := ref.Node > 0 && d.File.Holds(ref.Node)
	if _, known := d.nodes[ref.Node]; isExport && !known && !d.notNodes[ref.Node] {
		_, isNode := d.Decode(int(ref.Node - 1)).Node()
		d.notNodes[ref.Node] = !isNode
	}
	if name, found := d.pinNames[ref]; found {
		return name
	}
	return ref.ID.String()
}

func readFunction(c *prop.Coder, o *Object) Data {
	f := kismet.ReadFunction(c, o.decoder.File)
	o.addExportedFields(&f.Struct)
	return f
}

func readClass(c *prop.Coder, o *Object) Data {
	class := kismet.ReadClass(c, o.decoder.File)
	o.addExportedFields(&class.Struct)
	return class
}

func readEnum(c *prop.Coder, _ *Object) Data { return kismet.ReadEnum(c) }

func readMetadata(c *prop.Coder, _ *Object) Data { return kismet.ReadMetadata(c) }

func readFieldExport(c *prop.Coder, o *Object) Data {
	return kismet.ReadFieldExport(c, o.class, o.decoder.File.ObjectName(o.index))
}

// addExportedFields adds the property exports inside the object, in declared order.
func (o *Object) addExportedFields(s *kismet.Struct) {
	d := o.decoder
	inside := d.propertiesIn(o.index)
	fields := make(map[wire.Index]*kismet.Field, len(inside))
	for _, i := range inside {
		fields[i] = d.exportedField(i, 0)
	}
	for _, i := range slices.Concat(s.Children, inside) {
		for f := fields[i]; f != nil; f = fields[i] {
			delete(fields, i)
			s.Fields, i = append(s.Fields, *f), f.Next
		}
	}
}

func (d *Decoder) exportedField(i wire.Index, depth int) *kismet.Field {
	f, ok := DataOf[*kismet.Field](d.Decode(int(i - 1)))
	if !ok {
		return nil
	}
	for _, inner := range f.ParamExports {
		if depth >= limits.KismetTypeDepth || d.File.Outer(inner) != i || !slices.Contains(d.propertiesIn(i), inner) {
			continue
		}
		if param := d.exportedField(inner, depth+1); param != nil {
			f.Params = append(f.Params, *param)
		}
	}
	return f
}

// rigLinkMembers are the two strings that a RigVMLink stores in place of properties.
var rigLinkMembers = [...]string{"SourcePinPath", "TargetPinPath"}

// isRigLink reports whether the export is a wire of a Control Rig. It follows URigVMLink::Serialize.
func (r *reading) isRigLink() bool {
	return r.class == "RigVMLink" && r.c.Has(wire.Engine4) && !r.export.IsDefaultObject(&r.c.Version)
}

// loadRigLink reports whether the export is just the two strings. In the first releases it had tags.
func (r *reading) loadRigLink() bool {
	start := r.c.Mark()
	var fields []prop.Property
	for _, name := range rigLinkMembers {
		p := prop.New(name, prop.TypeOf(prop.StrType), prop.Value{})
		r.c.Value(&p.Type, &p.Value)
		fields = append(fields, p)
	}
	if !r.c.OK() || r.c.Len() > 0 {
		r.c.Rewind(start)
		return false
	}
	r.Properties, r.rigLink = prop.Value{Kind: prop.Struct, Fields: fields}, true
	r.advance()
	return true
}

func (o *Object) saveRigLink(c *prop.Coder) {
	for _, name := range rigLinkMembers {
		p := prop.Find(o.Properties.Fields, name)
		if p == nil || len(o.Properties.Fields) != len(rigLinkMembers) {
			c.Failf("a RigVMLink has exactly the properties %v", rigLinkMembers)
			return
		}
		text := prop.TypeOf(prop.StrType)
		c.Value(&text, &p.Value)
	}
}

// Node returns the pins of a graph node. Unlike [DataOf], it reads no other class's data.
func (o *Object) Node() (*kismet.Node, bool) {
	if !o.IsDescribed() || !o.nativeClass().node {
		return nil, false
	}
	return DataOf[*kismet.Node](o)
}

// Script returns the bytecode of a function or class.
func (o *Object) Script() []kismet.Expression {
	if !o.IsDescribed() {
		return nil
	}
	if f, ok := DataOf[*kismet.Function](o); ok {
		return f.Script
	}
	if class, ok := DataOf[*kismet.Class](o); ok {
		return class.Script
	}
	return nil
}

// Level is the start of a level's native data. It follows ULevel::Serialize.
type Level struct{ Actors []wire.Index }

func readLevel(c *prop.Coder, _ *Object) Data {
	return &Level{Actors: prop.ReadList(c, 4, (*prop.Coder).ReadIndex)}
}

// Component is the start of an actor component's native data. It follows UActorComponent::Serialize.
type Component struct {
	SetByConstruction []string // the properties that the actor's construction script changed
}

func readComponent(c *prop.Coder, _ *Object) Data {
	if !c.Uses(wire.NativeConstructionChanges) || !c.Editor() {
		return nil
	}
	return &Component{prop.ReadList(c, 28, func(c *prop.Coder) string {
		c.ReadIndex()    // the class that declares it
		defer c.Take(16) // its GUID
		return c.ReadName()
	})}
}
