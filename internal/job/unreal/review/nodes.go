package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/unreal/blueprint"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
)

// isInTitle reports whether a property of a node says nothing that its title and pins do not.
func (it *item) isInTitle(m diff.Member) bool {
	switch m.Name {
	case "FunctionReference", "VariableReference", "EventReference", "DelegateReference", "MacroGraphReference", "ProxyFactoryFunctionName",
		"ProxyFactoryClass", "ProxyClass", "CustomFunctionName", "DelegatePropertyName", "DelegateOwnerClass", "ComponentPropertyName",
		"ExtraFlags", "FunctionFlags", "bIsPureCast", "SignatureName", "SignatureClass":
		return strings.HasPrefix(it.class, "K2Node_") || strings.Contains(it.class, "LinkedAnim") // see origin, and nodeData
	case "NodeComment":
		return strings.HasSuffix(it.class, "Node_Comment")
	case "TargetType", "StructType", "Enum", "InputAction", "InputActionName", "InputAxisName", "TimelineName", "CacheName", "NameOfCache", "SelectedFunctionName":
		shown := strings.Trim(m.Value.Show(), `"`)
		return strings.Contains(it.node.Title, shown[strings.LastIndexByte(shown, '/')+1:])
	}
	return false
}

// origin returns the classes and assets that declare what a node uses. Two functions can share a title.
func (r *revision) origin(it *item) string {
	var owners []string
	for _, path := range [][]string{
		{"FunctionReference", "MemberParent"}, {"VariableReference", "MemberParent"}, {"DelegateReference", "MemberParent"},
		{"MacroGraphReference", "GraphBlueprint"}, {"ProxyFactoryClass"}, {"TargetType"}, {"StructType"}, {"Enum"}, {"InputAction"},
	} {
		if owner := it.get(path...).Ref(); owner < 0 {
			owners = append(owners, shortPath(r.Path(owner)))
		}
	}
	if scope := it.get("VariableReference", "MemberScope").Words(); scope != "" {
		owners = append(owners, "local")
	}
	return cmp.Or(strings.Join(owners, ", "), "self")
}

// nodeData describes what a node keeps outside its pins and ordinary properties.
func (d *describer) nodeData() (members []diff.Member) {
	it := d.subject
	if traits := kismet.FunctionTraits(uint32(it.get("ExtraFlags").Bits | it.get("FunctionFlags").Bits)); len(traits) > 0 {
		members = append(members, member("Flags", word(strings.Join(traits, " + "))))
	}
	for _, p := range it.node.Stored.UserPins {
		if p.Type.Reference {
			members = append(members, member(p.Name+" by reference", diff.Bool(true)))
		}
	}
	return members
}

// isDeclaredElsewhere reports whether a node only copies its pins from a function, a variable or a struct.
func isDeclaredElsewhere(n *blueprint.Node) bool {
	if len(n.Stored.UserPins) > 0 {
		return false
	}
	return slices.ContainsFunc([]string{"Call", "Variable", "Event", "Operator", "MacroInstance", "BreakStruct", "Cast", "Message", "Task", "Async", "Spawn", "Create", "Delegate", "Self", "Input"},
		func(family string) bool {
			return strings.HasPrefix(n.Class, "K2Node_") && strings.Contains(n.Class, family)
		})
}

// isOwnPin reports whether a pin is one that the author adds: a parameter, a case or an element.
func isOwnPin(p *blueprint.Pin) bool {
	return slices.ContainsFunc(p.Node.Stored.UserPins, func(u kismet.UserPin) bool { return u.Name == p.Name })
}

// end spells one end of a wire. The main execution pins of a node need no name, nor does the result of a pure one.
func (r *revision) end(p *blueprint.Pin) string {
	title, name := r.item(p.Node.Index).title, p.Title()
	isResult := slices.Contains([]string{"ReturnValue", "Pose", "ComponentPose", "Output", "Value", "Array", "self"}, p.Name) ||
		p.Node.Class == "K2Node_VariableGet" && p.Parent.Node == 0 || p.Node.Class == "K2Node_MakeStruct"
	if name == "" || p.Output && isResult && !p.Node.HasFlow {
		return title
	}
	return title + "." + name
}

// input is what an input pin gets: the outputs that are wired to it, or else its literal.
// Identify names a pin so that it is equal on both sides.
func (r *revision) input(p *blueprint.Pin, identify func(*blueprint.Pin) string) diff.Value {
	if len(p.Wires) == 0 || p.Output {
		return r.literal(p.Pin)
	}
	var identities, ends []string
	for _, from := range p.Wires {
		identities, ends = append(identities, identify(from)), append(ends, r.end(from))
	}
	slices.Sort(identities)
	slices.Sort(ends)
	return diff.Ref(strings.Join(identities, ","), strings.Join(ends, " and "))
}

// isUntouched reports whether a pin has no wire, and the literal that it came with.
func (r *revision) isUntouched(p *blueprint.Pin) bool {
	if len(p.Wires) > 0 && !p.Output {
		return false
	}
	isHiddenSelf := p.Flags&kismet.Hidden != 0 && (p.Name == "self" || p.Name == "LatentInfo")
	literal := r.literal(p.Pin)
	return isHiddenSelf || literal.Hash() == parseLiteral(&p.Type, p.AutoDefault).Hash() || p.AutoDefault == "" && isEmptyLiteral(literal)
}

// pinDetail spells a pin of a node that is shown whole, or returns nothing if it is not worth a word.
func (r *revision) pinDetail(p *blueprint.Pin) (details []string) {
	name := cmp.Or(p.Title(), "In")
	if p.Flags&kismet.Orphaned != 0 {
		name += " (orphaned)"
	}
	if isOwnPin(p) {
		name += ": " + p.Type.Spell(r.File)
	}
	value := r.input(p, func(*blueprint.Pin) string { return "" })
	isPlain := p.Flags&(kismet.Hidden|kismet.Advanced) != 0 || isEmptyLiteral(value) || p.Output || strings.EqualFold(p.Type.Category, "struct")
	// False is worth saying where it is the whole point of the node.
	isSet := p.Node.Class == "K2Node_VariableSet" && !p.Output && p.Name != "self" || p.Node.Class == "K2Node_FunctionResult"
	switch {
	case p.IsFlow() || p.Output && !isOwnPin(p) || r.isUntouched(p) && isPlain && !isSet:
		if isOwnPin(p) {
			return []string{name}
		}
		return nil
	case len(p.Wires) > 0 && !p.Output:
		return []string{name + " = " + value.Show()}
	}
	// Member by member, since engines add empty ones.
	for path, text := range value.Fields(name, 0) {
		if path == name || !isEmptyText(text) {
			details = append(details, path+" = "+text)
		}
	}
	if details == nil {
		return []string{name + " = (empty)"}
	}
	return details
}

// nodeDetails spells the inputs and settings of a node that is shown whole.
func (r *revision) nodeDetails(it *item) (details []string) {
	for _, p := range it.node.Pins {
		details = append(details, r.pinDetail(p)...)
	}
	return append(details, contents(r.describe(it).fields)...)
}

// isImplied reports whether the wires say all that there is to say about a node.
func isImplied(n *blueprint.Node) bool {
	wired := slices.ContainsFunc(n.Pins, func(p *blueprint.Pin) bool { return len(p.Wires) > 0 })
	return n.IsReroute() && !wired || isGetter(n) && wired
}

// nodesByGraph returns the nodes of each graph, in the order in which an outline has them.
func (r *revision) nodesByGraph() map[*item][]*item {
	nodes := map[*item][]*item{}
	for _, it := range r.items {
		if it.role == node {
			nodes[it.graph()] = append(nodes[it.graph()], it)
		}
	}
	for g, list := range nodes {
		nodes[g] = r.walk(list, nil)
	}
	return nodes
}
