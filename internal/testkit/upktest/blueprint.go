package upktest

import (
	"strconv"

	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Editor returns the way in which the editor of a release saves, with the custom versions that Blueprints depend on.
func Editor(release wire.Release) Engine {
	e := Engine{Extension: ".uasset", Version: wire.Version{Legacy: -7, UE3: 864}}
	e.Version.Assume(release)
	e.Version.Assumed = 0
	if release >= 500 {
		e.Version.Legacy = -8
	}
	// Each subsystem's versions, by the release that brought them.
	for _, system := range []struct {
		key   wire.GUID
		steps map[wire.Release]int32
	}{
		{wire.GUID{0xB0D832E4, 0x1F894F0D, 0xACCF7EB7, 0x36FD4AA2}, map[wire.Release]int32{413: 4, 414: 6}},
		{wire.GUID{0xCFFC743F, 0x43B04480, 0x939114DF, 0x171D2073}, map[wire.Release]int32{417: 26, 418: 29, 419: 33}},
		{wire.GUID{0x375EC13C, 0x06E448FB, 0xB50084F0, 0x262A717E}, map[wire.Release]int32{415: 2, 425: 4}},
		{wire.GUID{0x9C54D522, 0xA8264FBE, 0x94210746, 0x61B482D0}, map[wire.Release]int32{421: 21, 425: 30, 426: 32}},
		{wire.GUID{0x697DD581, 0xE64F41AB, 0xAA4A51EC, 0xBEB7B628}, map[wire.Release]int32{500: 50}},
		{wire.GUID{0xD89B5E42, 0x24BD4D46, 0x8412ACA8, 0xDF641779}, map[wire.Release]int32{500: 36}},
	} {
		custom := wire.CustomVersion{Key: system.key}
		for since, version := range system.steps {
			if release >= since {
				custom.Version = max(custom.Version, version)
			}
		}
		e.Version.Custom = append(e.Version.Custom, custom)
	}
	return e
}

// Blueprint is a package with graphs.
type Blueprint struct {
	*Package
	Asset, Class, Defaults, EventGraph wire.Index

	// Seed is a part of every GUID that is given out from now on.
	Seed uint32

	guids  uint32
	counts map[string]int
}

// NewBlueprint returns an actor Blueprint with an empty event graph.
func NewBlueprint(name string, engine Engine) *Blueprint {
	const isDefaultObject = 0x10
	b := &Blueprint{Package: New(name, engine), Seed: 1, counts: map[string]int{}}
	b.Asset = b.Export("Blueprint", 0, name, Array("NewVariables", prop.StructOf("BPVariableDescription")))
	b.Class = b.Export("BlueprintGeneratedClass", 0, name+"_C")
	b.Defaults = b.Export("Actor", 0, "Default__"+name+"_C")
	b.At(b.Defaults).Class, b.At(b.Defaults).Flags = b.Class, isDefaultObject
	b.Set(b.Asset, Object("ParentClass", b.Import("Class", "/Script/Engine.Actor")), Object("GeneratedClass", b.Class))
	b.EventGraph = b.Export("EdGraph", b.Asset, "EventGraph", b.GUID("GraphGuid"))
	return b
}

// Set gives an export properties, in place of any of the same names.
func (p *Package) Set(i wire.Index, properties ...prop.Property) {
	e := p.At(i)
	for _, given := range properties {
		if old := prop.Find(e.Properties, given.Name.Text); old != nil {
			*old = given
		} else {
			e.Properties = append(e.Properties, given)
		}
	}
}

func (b *Blueprint) newGUID() wire.GUID {
	b.guids++
	return wire.GUID{b.Seed, 0, 0, b.guids}
}

// GUID returns a property with a new GUID.
func (b *Blueprint) GUID(name string) prop.Property {
	return prop.New(name, prop.StructOf("Guid"), prop.StringValue(b.newGUID().String()))
}

func nameProperty(name, text string) prop.Property { return Textual(name, prop.NameType, text) }

func pinType(name, category string) prop.Property {
	return prop.New(name, prop.StructOf("EdGraphPinType"), Record(Str("PinCategory", category)))
}

// Variable declares a variable, whose name and default are those of value.
func (b *Blueprint) Variable(category string, value prop.Property) {
	list := &prop.Find(b.At(b.Asset).Properties, "NewVariables").Value
	list.Items = append(list.Items, Fields(nameProperty("VarName", value.Name.Text), b.GUID("VarGuid"), pinType("VarType", category)))
	b.Set(b.Defaults, value)
}

// Node is a node of the event graph.
type Node struct {
	Index wire.Index
	Pins  []*Pin

	in *Blueprint
}

// Pin is a pin of a [Node].
type Pin struct {
	Name, Category, Default string
	Output                  bool
	Flags                   uint32

	node   *Node
	id     wire.GUID
	links  []*Pin
	export wire.Index // before 4.13
}

// Node adds a node of a class such as K2Node_IfThenElse.
func (b *Blueprint) Node(class string, properties ...prop.Property) *Node {
	n := &Node{in: b}
	n.Index = b.Export(class, b.EventGraph, class+"_"+strconv.Itoa(b.counts[class]), append(properties, b.GUID("NodeGuid"))...)
	b.counts[class]++
	if b.Version.Uses(wire.InlinePins) {
		b.At(n.Index).Native = n.savePins
	}
	return n
}

func reference(name, member string) prop.Property {
	return Struct(name, "MemberReference", nameProperty("MemberName", member))
}

// Event adds an event, with the output "then".
func (b *Blueprint) Event(name string) *Node {
	return b.Node("K2Node_Event", reference("EventReference", name)).Out("then", "exec")
}

// Call adds a call, with the pins "execute" and "then".
func (b *Blueprint) Call(function string) *Node {
	return b.Pure(function).In("execute", "exec", "").Out("then", "exec")
}

// Pure adds a call with no pins yet.
func (b *Blueprint) Pure(function string) *Node {
	return b.Node("K2Node_CallFunction", reference("FunctionReference", function))
}

// Get adds a node that reads a variable, whose name its pin has too.
func (b *Blueprint) Get(variable, category string) *Node {
	return b.Node("K2Node_VariableGet", reference("VariableReference", variable)).Out(variable, category)
}

// Branch adds a branch, with the pins "execute", "Condition", "then" and "else".
func (b *Blueprint) Branch() *Node {
	return b.Node("K2Node_IfThenElse").In("execute", "exec", "").In("Condition", "bool", "true").Out("then", "exec").Out("else", "exec")
}

// Reroute adds a reroute node, with the pins "InputPin" and "OutputPin".
func (b *Blueprint) Reroute(category string) *Node {
	return b.Node("K2Node_Knot").In("InputPin", category, "").Out("OutputPin", category)
}

// In adds an input with a literal.
func (n *Node) In(name, category, literal string) *Node {
	return n.add(&Pin{Name: name, Category: category, Default: literal})
}

// Out adds an output.
func (n *Node) Out(name, category string) *Node {
	return n.add(&Pin{Name: name, Category: category, Output: true})
}

func (n *Node) add(p *Pin) *Node {
	b := n.in
	p.node, p.id, n.Pins = n, b.newGUID(), append(n.Pins, p)
	if b.Version.Uses(wire.InlinePins) {
		return n
	}
	p.export = b.Export("EdGraphPin", n.Index, "EdGraphPin_"+strconv.Itoa(int(b.guids)), Str("PinName", p.Name), pinType("PinType", p.Category), Str("DefaultValue", p.Default))
	if p.Output {
		direction := prop.TypeOf(prop.ByteType, prop.TypeOf("EEdGraphPinDirection"))
		b.Set(p.export, prop.New("Direction", direction, prop.StringValue("EGPD_Output")))
	}
	b.Set(n.Index, pinExports("Pins", n.Pins))
	return n
}

func pinExports(name string, pins []*Pin) prop.Property {
	var exports []prop.Value
	for _, p := range pins {
		exports = append(exports, prop.ObjectValue(p.export))
	}
	return Array(name, prop.TypeOf(prop.ObjectType), exports...)
}

// Pin returns the last pin of a name.
func (n *Node) Pin(name string) (found *Pin) {
	for _, p := range n.Pins {
		if p.Name == name {
			found = p
		}
	}
	return found
}

// Wire joins an output of the node to an input of another, and returns that node.
func (n *Node) Wire(output string, to *Node, input string) *Node {
	a, b := n.Pin(output), to.Pin(input)
	a.links, b.links = append(a.links, b), append(b.links, a)
	if a.export != 0 {
		n.in.Set(a.export, pinExports("LinkedTo", a.links))
		n.in.Set(b.export, pinExports("LinkedTo", b.links))
	}
	return to
}

// Then makes next run after the node, and returns next.
func (n *Node) Then(next *Node) *Node { return n.Wire("then", next, "execute") }

func (n *Node) savePins(c *prop.Coder) {
	c.Count(len(n.Pins), 0)
	for _, p := range n.Pins {
		p.saveReference(c)
		p.save(c)
	}
}

func (p *Pin) saveReference(c *prop.Coder) {
	null := p == nil
	c.Bool(&null, 4)
	if !null {
		c.Index(&p.node.Index)
		c.GUID(&p.id)
	}
}

func (p *Pin) save(c *prop.Coder) {
	emptyText := func() {
		c.Bytes([]byte{0, 0, 0, 0, 0xFF}) // no flags, and no history
		if c.Uses(wire.InvariantText) {
			c.Bool(new(bool), 4)
		}
	}
	c.Index(&p.node.Index)
	c.GUID(&p.id)
	if c.Uses(wire.PinNames) {
		c.Name(&wire.Name{Text: p.Name})
	} else {
		c.String(&wire.String{Text: p.Name})
	}
	emptyText()
	if c.Uses(wire.PinSourceIndex) {
		c.I32(new(int32))
	}
	c.String(new(wire.String)) // the tooltip
	c.Bool(&p.Output, 1)
	t := pinType("", p.Category)
	c.PinType(&t.Value)
	c.String(&wire.String{Text: p.Default})
	c.Bytes(make([]byte, 8)) // no automatic default, and no object
	emptyText()
	c.Count(len(p.links), 0)
	for _, link := range p.links {
		link.saveReference(c)
	}
	c.Count(0, 0) // no pins split from it
	(*Pin)(nil).saveReference(c)
	(*Pin)(nil).saveReference(c)
	c.GUID(new(wire.GUID))
	c.U32(&p.Flags)
}

// Door returns the sample Blueprint, as it is before or after a change: a lock is checked, and the door opens further.
func Door(name string, engine Engine, changed bool) *Blueprint {
	b := NewBlueprint(name, engine)
	b.Variable("real", Float("Speed", 2))
	yaw := map[bool]string{false: "90.0", true: "110.000000"}[changed]
	overlap, open := b.Event("ReceiveActorBeginOverlap"), b.Call("SwingDoor").In("Yaw", "real", yaw).In("Rate", "real", "")
	speed := b.Get("Speed", "real")
	open.Then(b.Call("PlaySound2D").In("VolumeMultiplier", "real", map[bool]string{false: "0.5", true: "0.500000"}[changed]))
	if !changed {
		overlap.Then(open)
		speed.Wire("Speed", open, "Rate")
		return b
	}
	b.Variable("bool", Bool("bLocked", true))
	b.Set(open.Index, Int("NodePosX", 480))
	speed.Wire("Speed", b.Reroute("real"), "InputPin").Wire("OutputPin", open, "Rate")
	branch := overlap.Then(b.Branch())
	b.Get("bLocked", "bool").Wire("bLocked", branch, "Condition")
	branch.Then(b.Call("PrintString").In("InString", "string", "Locked"))
	branch.Wire("else", open, "execute")
	return b
}
