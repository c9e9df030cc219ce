// Package blueprint joins the nodes of a package into graphs, and names them as the editor does.
//
// It covers every graph that the editor saves with pins: Blueprints, animation
// graphs, behaviour trees, sound cues and Niagara. Cooked packages have none.
package blueprint

import (
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Graphs is the nodes of one package. It keeps none of the decoder's values.
type Graphs struct {
	File  *upk.File
	Nodes []*Node // in export order

	byIndex map[wire.Index]*Node
}

// Node is a node of a graph. Its graph is its outer.
type Node struct {
	Index, Graph wire.Index
	Class        string
	GUID         string // may repeat, and may be missing
	Title        string
	Pins         []*Pin
	HasFlow      bool // it has a pin that carries control, so it does more than compute a value
	Stored       *kismet.Node
}

// Pin is a pin with its links resolved.
type Pin struct {
	*kismet.Pin
	Node *Node

	// Wires are the pins at the other ends, whichever end stores the link.
	Wires []*Pin
}

// Load finds the nodes. Decode returns an export, counted from zero, and its result is not kept.
func Load(f *upk.File, decode func(export int) *object.Object) *Graphs {
	g := &Graphs{File: f, byIndex: map[wire.Index]*Node{}}
	if !mayHaveGraphs(f) {
		return g
	}
	for i := range f.Exports {
		if f.Exports[i].Outer == 0 {
			continue
		}
		if n := NodeOf(f, wire.Index(i+1), decode(i)); n != nil {
			g.Nodes, g.byIndex[n.Index] = append(g.Nodes, n), n
		}
	}
	g.connect()
	return g
}

// NodeOf returns the node that a decoded export is, with no Wires, or nil.
func NodeOf(f *upk.File, index wire.Index, o *object.Object) *Node {
	stored, ok := o.Node()
	if !ok {
		return nil
	}
	n := &Node{Index: index, Graph: f.Outer(index), Class: f.ClassName(index), GUID: o.Properties.Get("NodeGuid").Text, Stored: stored}
	for i := range stored.Pins {
		n.Pins = append(n.Pins, &Pin{Pin: &stored.Pins[i], Node: n})
	}
	n.HasFlow = slices.ContainsFunc(n.Pins, (*Pin).IsFlow)
	n.Title = title(f, n, &o.Properties)
	return n
}

// mayHaveGraphs spares the decoding of packages that do not name what every graph has.
func mayHaveGraphs(f *upk.File) bool {
	return f.Has(wire.Engine4) && slices.ContainsFunc(f.Names.Entries, func(e wire.NameEntry) bool {
		return strings.EqualFold(e.Text, "NodeGuid") || strings.Contains(e.Text, "EdGraph") || strings.HasPrefix(e.Text, "K2Node_")
	})
}

// Node returns the node that an export is, or nil.
func (g *Graphs) Node(i wire.Index) *Node { return g.byIndex[i] }

// Pins yields the pins of every node.
func (g *Graphs) Pins(yield func(*Pin) bool) {
	for _, n := range g.Nodes {
		for _, p := range n.Pins {
			if !yield(p) {
				return
			}
		}
	}
}

// connect resolves links by node and GUID, since an orphaned pin can share its name with a live one.
func (g *Graphs) connect() {
	pins := map[kismet.PinRef]*Pin{}
	for p := range g.Pins {
		if ref := (kismet.PinRef{Node: p.Node.Index, ID: p.ID}); pins[ref] == nil {
			pins[ref] = p
		}
	}
	joined := map[[2]*Pin]bool{}
	for p := range g.Pins {
		for _, link := range p.Links {
			other := pins[link]
			if other == nil || other == p || joined[[2]*Pin{p, other}] {
				continue
			}
			joined[[2]*Pin{p, other}], joined[[2]*Pin{other, p}] = true, true
			p.Wires, other.Wires = append(p.Wires, other), append(other.Wires, p)
		}
	}
}

// Leads reports whether the wire between p and other is seen from its output. Exactly one end of each wire does.
func (p *Pin) Leads(other *Pin) bool {
	if p.Output != other.Output {
		return p.Output
	}
	// The editor makes no such wire.
	return p.Node.Index < other.Node.Index || p.Node == other.Node && p.ID.String() <= other.ID.String()
}

// IsFlow reports whether the pin carries control: execution, a transition or a branch of a behaviour tree.
func (p *Pin) IsFlow() bool {
	switch p.Type.Category {
	case "Transition", "MultipleNodes", "SingleComposite", "SingleTask", "SingleNode":
		return true
	}
	return p.Type.IsExec()
}

// Pair pairs the nodes of two revisions: by GUID and path, then by a GUID that is
// unique on both sides, then by path. The editor repeats GUIDs, makes them anew, and reuses names.
func Pair(before, after *Graphs) diff.Pairing {
	type key struct{ guid, path string }
	keys := func(g *Graphs) (all []key, count map[string]int) {
		count = map[string]int{}
		for _, n := range g.Nodes {
			all = append(all, key{n.GUID, strings.ToLower(g.File.Reference(n.Index))})
			count[n.GUID]++
		}
		return all, count
	}
	olds, oldCount := keys(before)
	news, newCount := keys(after)
	p := diff.NewPairing(len(olds), len(news))
	diff.PairBy(p, olds, news, func(k key) (key, bool) { return k, true })
	diff.PairBy(p, olds, news, func(k key) (string, bool) {
		return k.guid, k.guid != "" && oldCount[k.guid] == 1 && newCount[k.guid] == 1
	})
	diff.PairBy(p, olds, news, func(k key) (string, bool) { return k.path, true })
	return p
}

// PairPins pairs the pins of two revisions of a node by name and direction, live pins with live ones first.
func PairPins(before, after *Node) diff.Pairing {
	type key struct {
		name             string
		output, orphaned bool
	}
	p := diff.NewPairing(len(before.Pins), len(after.Pins))
	for _, strict := range [...]bool{true, false} {
		diff.PairBy(p, before.Pins, after.Pins, func(pin *Pin) (key, bool) {
			return key{strings.ToLower(pin.Name), pin.Output, strict && pin.Flags&kismet.Orphaned != 0}, true
		})
	}
	return p
}
