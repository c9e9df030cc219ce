package review

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/job/unreal/diff"
	"github.com/assetlens/assetlens/internal/unreal/blueprint"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// revision is one side of a review, with every export decoded.
type revision struct {
	*upk.File
	items  []*item // by export
	graphs *blueprint.Graphs

	isNew     bool
	hasSource bool              // it holds a Blueprint, so its class is compiled from what the review shows
	spellings map[string]string // shared with the other side, by lower case
	renames   map[string]string // on the old side, from old names to new

	defaults      *item           // the default object of the Blueprint's class
	loneVariables map[string]bool // those that the other side lacks
}

// role is what an export is to a reviewer.
type role uint8

const (
	plain      role = iota // shown by its properties
	graph                  // a section of its own
	node                   // shown with its pins
	merged                 // shown as part of another item
	compiled               // made from other items
	editorOnly             // the editor's own state
)

// item is an export.
type item struct {
	*object.Object
	index   wire.Index
	class   string
	name    string
	outer   *item
	depth   int // of outers
	role    role
	topic   topic
	title   string // unique enough to refer to it by
	key     string // a GUID that outlasts a rename, if it has one
	partner *item  // on the other side

	node   *blueprint.Node
	holder *item // what is merged into it: a component's construction node, a widget's slot, editor-only data or bindings
	parent *item // the component or panel that it is attached to
}

func load(from *diff.Revision, isNew bool, spellings map[string]string) *revision {
	if from == nil {
		from = &diff.Revision{File: &upk.File{}}
	}
	r := &revision{File: from.File, isNew: isNew, spellings: spellings, loneVariables: map[string]bool{}}
	for i := range r.Exports {
		index := wire.Index(i + 1)
		it := &item{Object: from.Decode(i), index: index, class: r.ClassName(index), name: r.ObjectName(index)}
		r.items = append(r.items, it)
		r.hasSource = r.hasSource || r.Editor() && it.get("GeneratedClass").Ref() > 0
	}
	r.graphs = blueprint.Load(r.File, func(export int) *object.Object { return r.items[export].Object })
	r.graphs.SkipReroutes() // if it cannot, they are shown as nodes
	r.linkOuters()
	r.linkHolders()
	for _, it := range r.outermostFirst() {
		r.classify(it)
	}
	r.titleNodes()
	return r
}

func (it *item) get(names ...string) *prop.Value { return it.Properties.Get(names...) }

// item returns the export that a reference names, or nil.
func (r *revision) item(i wire.Index) *item {
	if i <= 0 || int(i) > len(r.items) {
		return nil
	}
	return r.items[i-1]
}

// linkOuters leaves an export whose outers go round in a circle with none.
func (r *revision) linkOuters() {
	for _, it := range r.items {
		for i := r.Outer(it.index); r.item(i) != nil && it.depth <= limits.UnrealOuters; i = r.Outer(i) {
			it.depth++
		}
		if it.depth <= limits.UnrealOuters {
			it.outer = r.item(r.Outer(it.index))
		}
	}
}

func (r *revision) outermostFirst() []*item {
	return slices.SortedStableFunc(slices.Values(r.items), func(a, b *item) int { return cmp.Compare(a.depth, b.depth) })
}

// linkHolders finds the nodes of graphs, and the objects that are only a part of another.
func (r *revision) linkHolders() {
	merge := func(holder, into *item) bool {
		if into == nil || holder == nil || into == holder || into.holder != nil || into.role == merged || holder.role == merged || holder.holder != nil {
			return false
		}
		into.holder, holder.role = holder, merged
		return true
	}
	for _, it := range r.items {
		it.node = r.graphs.Node(it.index)
		if it.node != nil && it.outer != nil {
			it.outer.role = graph
		}
		// Newer engines moved these properties into an object of their own.
		if part := r.item(cmp.Or(it.get("EditorOnlyData").Ref(), it.get("Binding").Ref())); part != nil && part.outer == it {
			merge(part, it)
		}
		if template := r.item(it.get("ComponentTemplate").Ref()); it.class == "SCS_Node" && merge(it, template) {
			r.adopt(template, it.get("ChildNodes").Items)
		}
		if widget := r.item(it.get("Content").Ref()); widget != nil && widget.get("Slot").Ref() == it.index && merge(it, widget) {
			widget.parent = r.item(it.get("Parent").Ref())
		}
	}
}

// adopt makes a component the parent of the components of some construction nodes.
func (r *revision) adopt(parent *item, nodes []prop.Value) {
	for i := range nodes {
		if n := r.item(nodes[i].Ref()); n != nil && r.item(n.get("ComponentTemplate").Ref()) != nil {
			r.item(n.get("ComponentTemplate").Ref()).parent = parent
		}
	}
}

// classify gives an item its role, topic and title. Its outer has them already.
func (r *revision) classify(it *item) {
	it.topic, it.title = settings, it.name
	outer := it.outer
	switch {
	case r.isEditorState(it):
		it.role = editorOnly
	case r.isCompiled(it):
		it.role = compiled
	case it.node != nil:
		it.role, it.topic, it.title, it.key = node, logic, it.node.Title, it.node.GUID
	case it.role == graph || it.get("GraphGuid").Kind != prop.None && it.get("Schema").Ref() != 0:
		it.role, it.topic, it.title, it.key = graph, logic, r.graphTitle(it), it.get("GraphGuid").Text
	case r.Exports[it.index-1].IsDefaultObject(&r.Version) && r.Has(wire.DefaultObjects) && outer == nil:
		r.defaults = it
		it.topic, it.title = defaults, kismet.ClassLabel(strings.TrimPrefix(it.name, "Default__"))
	case outer != nil && outer.class == "WidgetTree":
		it.topic = widgets
	case strings.HasPrefix(it.class, "RigVM") && outer != nil:
		r.classifyRig(it)
	case it.holder != nil && it.holder.class == "SCS_Node":
		it.topic, it.key = components, it.holder.get("VariableGuid").Text
		it.title = cmp.Or(it.holder.get("InternalVariableName").Words(), it.holder.get("VariableName").Words(), it.name)
	default:
		r.classifyByClass(it)
	}
}

func (r *revision) classifyByClass(it *item) {
	outer := it.outer
	kind, isExpression := strings.CutPrefix(it.class, "MaterialExpression")
	switch label := it.get("ActorLabel").Words(); {
	case isExpression:
		it.topic, it.key = materialGraph, it.get("MaterialExpressionGuid").Text
		it.title = "[" + blueprint.Spaced(kind) + " " + cmp.Or(it.get("ParameterName").Words(), "#"+number(it.name)) + "]"
	case label != "":
		it.topic, it.title, it.key = actors, label, it.get("ActorGuid").Text
	case it.class == "Function" || strings.HasSuffix(it.class, "DelegateFunction"):
		it.topic = functions
	case it.class == "WidgetTree":
		it.topic = widgets
	case outer != nil && outer.class == "Level" && it.class != "Model" && it.class != "Polys":
		it.topic = actors
	case outer == nil:
		if it.class == "Material" || it.class == "MaterialFunction" {
			it.topic = materialGraph
		}
	case outer.topic == defaults:
		it.topic = components
	case strings.HasSuffix(it.name, "_GEN_VARIABLE"): // inherited, and overridden here
		it.topic, it.title = components, strings.TrimPrefix(strings.TrimSuffix(it.name, "_GEN_VARIABLE"), "ICH-")
	case outer.role != compiled && outer.outer != nil || outer.topic != settings:
		it.topic, it.title = outer.topic, outer.title+"."+it.name
	}
}

// classifyRig covers the model of a Control Rig, whose nodes, pins and links are all exports.
func (r *revision) classifyRig(it *item) {
	it.topic = logic
	switch {
	case it.class == "RigVMGraph" || it.class == "RigVMFunctionLibrary":
		it.role, it.title = graph, "Rig "+it.name
		if it.outer.topic == logic {
			it.title = "Rig function " + it.outer.name
		}
	case it.class == "RigVMLink":
		it.title = "wire " + it.get("SourcePinPath").Text + " => " + it.get("TargetPinPath").Text
		it.name = it.title // links are numbered anew, so they pair by their ends
	case it.outer.role == graph:
		it.title = "[" + it.name + "]"
	default:
		it.title = it.outer.title + "." + it.name
	}
}

// number returns the digits that end a name such as K2Node_IfThenElse_3.
func number(name string) string { return name[strings.LastIndexByte(name, '_')+1:] }

// graphTitle says what a graph is, and for one inside a node, where that is.
func (r *revision) graphTitle(it *item) string {
	switch owner := it.outer; {
	case owner == nil:
		return it.name
	case owner.node != nil && owner.outer != nil && owner.class == "AnimStateTransitionNode":
		return owner.outer.title + " > " + r.transitionTitle(owner.node)
	case owner.node != nil && owner.outer != nil:
		return owner.outer.title + " > " + it.name
	case owner.role == graph:
		return owner.title + " > " + it.name
	case it.class != "EdGraph":
	case lists(owner.get("FunctionGraphs"), it):
		return "Function " + it.name
	case lists(owner.get("MacroGraphs"), it):
		return "Macro " + it.name
	case lists(owner.get("DelegateSignatureGraphs"), it):
		return "Event dispatcher " + it.name
	}
	return it.name
}

func lists(list *prop.Value, it *item) bool {
	return slices.ContainsFunc(list.Items, func(v prop.Value) bool { return v.Ref() == it.index })
}

func (r *revision) transitionTitle(n *blueprint.Node) string {
	var states []string
	for _, p := range n.Pins {
		if len(p.Wires) > 0 {
			states = append(states, strings.TrimPrefix(p.Wires[0].Node.Title, "State "))
		}
	}
	return strings.TrimSpace("Transition " + strings.Join(states, " to "))
}

// titleNodes puts each node's title in brackets. Nodes of a graph that share
// one are told apart by the numbers of their exports' names, which saves keep.
func (r *revision) titleNodes() {
	type place struct {
		graph *item
		title string
	}
	count := map[place]int{}
	for _, it := range r.items {
		if it.role == node && it.class == "AnimStateTransitionNode" {
			it.title = r.transitionTitle(it.node)
		}
		count[place{it.outer, it.title}]++
	}
	for _, it := range r.items {
		if it.role != node {
			continue
		}
		if count[place{it.outer, it.title}] > 1 && !isGetter(it.node) {
			it.title += " #" + number(it.name)
		}
		it.title = "[" + it.title + "]"
	}
}

// isGetter reports whether a node only stands for a variable or for self, so that any two of the same title are alike.
func isGetter(n *blueprint.Node) bool {
	if n.Class != "K2Node_VariableGet" && n.Class != "K2Node_Self" {
		return false
	}
	return !slices.ContainsFunc(n.Pins, func(p *blueprint.Pin) bool { return p.IsFlow() || !p.Output && len(p.Wires) > 0 })
}

// identity is the same for an item and its partner, and for nothing else.
func (r *revision) identity(it *item) string {
	switch {
	case r.isNew:
		return "#" + strconv.Itoa(int(it.index))
	case it.partner != nil:
		return "#" + strconv.Itoa(int(it.partner.index))
	}
	return "#old" + strconv.Itoa(int(it.index))
}

// spell returns one spelling for all cases of a name, on both sides. The engine compares names without case.
func (r *revision) spell(name string) string {
	key := strings.ToLower(name)
	if _, known := r.spellings[key]; !known {
		r.spellings[key] = name
	}
	return r.spellings[key]
}

// heading is an item's title, with its class unless the title tells it.
func (it *item) heading() string {
	if it.role == graph {
		return "the graph"
	}
	if it.role == node || it.title == it.class || it.class == "RigVMLink" || it.class == "RigVMPin" || it.topic == defaults || it.topic == materialGraph || it.topic == functions {
		return it.title
	}
	return it.title + " (" + kismet.ClassLabel(it.class) + ")"
}

// graph returns the nearest graph around an item, or nil.
func (it *item) graph() *item {
	for at := it; at != nil; at = at.outer {
		if at.role == graph {
			return at
		}
	}
	return nil
}

// section returns where an item is reported. One that both sides have goes by its new place.
func (it *item) section(r *report) *section {
	if g := it.graph(); g != nil {
		return r.section(logic, g.title)
	}
	return r.section(it.topic, "")
}
