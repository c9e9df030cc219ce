// Package kismet reads what Blueprints store after their properties, from UE4 on:
// the pins of graph nodes, the declarations of classes, functions and enums, and bytecode.
//
// Each reader takes a loading coder, which keeps its first failure.
package kismet

import (
	"cmp"
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Node is the native data of a graph node. It follows UEdGraphNode::Serialize and UEdGraphPin::Serialize.
type Node struct {
	Pins     []Pin
	UserPins []UserPin // the parameters of an event, a function or a tunnel
	Purity   uint8     // of a cast: 1 is pure, 2 impure, and 0 not stored
}

// Pin is an input or output of a node.
type Pin struct {
	ID     wire.GUID // unique only within its node
	Name   string
	Label  string // what the editor shows in place of the name, if anything
	Output bool
	Type   PinType

	// A pin keeps its literal in one of these, by its type. It is not used while the pin is wired.
	Default, DefaultText string
	DefaultObject        wire.Index

	AutoDefault string // what the literal is until someone changes it

	Links  []PinRef
	Parent PinRef // the struct pin that this one was split from
	Flags  PinFlags
}

// Literal returns the pin's own value, whichever field holds it.
func (p *Pin) Literal(names Names) string {
	if p.DefaultObject != 0 {
		return names.Path(p.DefaultObject)
	}
	return cmp.Or(p.DefaultText, p.Default)
}

// PinRef refers to a pin. A Node of zero is null.
type PinRef struct {
	Node wire.Index
	ID   wire.GUID
}

// PinFlags are the states of a pin.
type PinFlags uint32

// The flags, in stored order.
const (
	Hidden PinFlags = 1 << iota
	NotConnectable
	DefaultReadOnly
	DefaultIgnored
	Advanced
	Orphaned // the node has lost the pin, which stays for its wire or value
)

// UserPin is a parameter that the author added to a node.
type UserPin struct {
	Name    string
	Type    PinType
	Output  bool
	Default string
}

// ReadNode reads the pins of a node, and what its class adds after them.
func ReadNode(c *prop.Coder, class string) *Node {
	const nullPinSize, smallestPin = 4, 128
	n := &Node{}
	if c.Uses(wire.InlinePins) {
		count := c.Count(0, nullPinSize)
		n.Pins = make([]Pin, 0, min(count, c.Len()/smallestPin))
		for ; count > 0 && c.OK(); count-- {
			if self := readPinRef(c); self.Node != 0 {
				n.Pins = append(n.Pins, readPin(c))
			}
		}
	}
	switch {
	case !c.OK() || c.Len() == 0:
	case c.Len() == 1 && strings.Contains(class, "Cast"):
		n.Purity = uint8(c.ReadUint(1)) + 1
	default:
		n.UserPins = tryUserPins(c)
	}
	return n
}

func readPinRef(c *prop.Coder) (ref PinRef) {
	if null := c.ReadBool(); !null {
		ref.Node = c.ReadIndex()
		c.GUID(&ref.ID)
	}
	return ref
}

// readPinRefs reads a list, and leaves out its nulls.
func readPinRefs(c *prop.Coder) (refs []PinRef) {
	for count := c.Count(0, 4); count > 0 && c.OK(); count-- {
		if ref := readPinRef(c); ref.Node != 0 {
			refs = append(refs, ref)
		}
	}
	return refs
}

func readPin(c *prop.Coder) (p Pin) {
	c.ReadIndex() // the owner, again
	c.GUID(&p.ID)
	p.Name, p.Label = readPinName(c), c.ReadText()
	if c.Uses(wire.PinSourceIndex) {
		c.Take(4)
	}
	c.SkipString() // the tooltip, which the editor makes anew
	c.Bool(&p.Output, 1)
	p.Type = readPinType(c)
	p.Default, p.AutoDefault = c.ReadString(), c.ReadString()
	p.DefaultObject, p.DefaultText = c.ReadIndex(), c.ReadText()
	p.Links = readPinRefs(c)
	readPinRefs(c) // the pins that have this one as Parent
	p.Parent = readPinRef(c)
	readPinRef(c) // the output that passes this reference on
	if c.Editor() {
		c.Take(16) // the persistent GUID
		p.Flags = PinFlags(c.ReadUint(4))
	}
	return p
}

func readPinName(c *prop.Coder) string {
	if !c.Uses(wire.PinNames) {
		return c.ReadString()
	}
	if name := c.ReadName(); name != wire.None {
		return name
	}
	return ""
}

// tryUserPins reads them if they are exactly what remains. Plugins derive nodes
// from UK2Node_EditablePinBase, so the name of the class cannot tell.
func tryUserPins(c *prop.Coder) []UserPin {
	start := c.Mark()
	pins := prop.ReadList(c, 16, readUserPin)
	if !c.OK() || c.Len() > 0 {
		c.Rewind(start)
		return nil
	}
	return pins
}

func readUserPin(c *prop.Coder) (p UserPin) {
	p.Name = readPinName(c)
	if c.Has(wire.ConstPins) {
		p.Type, p.Output = readPinType(c), c.ReadUint(1) == 1 // 2 is "not set", in pins older than the field
	} else {
		if c.ReadBool() {
			p.Type.Container = Array
		}
		p.Type.Reference = c.ReadBool()
		p.Type.Category, p.Type.SubCategory, p.Type.Object = c.ReadString(), c.ReadString(), c.ReadIndex()
	}
	p.Default = c.ReadString()
	return p
}

// PinOfExport makes a pin of the properties of an EdGraphPin, which is how pins
// were stored before 4.13. Refer gives the reference that stands for such an export.
func PinOfExport(self wire.Index, v *prop.Value, refer func(pin wire.Index) PinRef) Pin {
	p := Pin{
		ID: refer(self).ID, Name: v.Get("PinName").Words(), Label: v.Get("PinFriendlyName").Words(),
		Output: strings.HasSuffix(v.Get("Direction").Words(), "Output"), Type: PinTypeOf(v.Get("PinType")),
		Default: v.Get("DefaultValue").Words(), AutoDefault: v.Get("AutogeneratedDefaultValue").Words(),
		DefaultObject: v.Get("DefaultObject").Ref(), DefaultText: v.Get("DefaultTextValue").Words(),
		Parent: refer(v.Get("ParentPin").Ref()),
	}
	for _, linked := range v.Get("LinkedTo").Items {
		if link := refer(linked.Ref()); link.Node != 0 {
			p.Links = append(p.Links, link)
		}
	}
	for bit, flag := range [...]string{"bHidden", "bNotConnectable", "bDefaultValueIsReadOnly", "bDefaultValueIsIgnored", "bAdvancedView"} {
		if v.Get(flag).Bits != 0 {
			p.Flags |= 1 << bit
		}
	}
	return p
}
