package blueprint

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/upk"
)

// titler builds what the editor would call a node. Packages do not store that.
type titler struct {
	file       *upk.File
	node       *Node
	properties *prop.Value
}

func title(f *upk.File, n *Node, properties *prop.Value) string {
	t := titler{f, n, properties}
	kind := n.Class
	for _, family := range [...]string{"K2Node_", "GraphNode_"} {
		if _, rest, found := strings.Cut(kind, family); found {
			kind = rest
		}
	}
	return strings.TrimSpace(cmp.Or(t.event(kind), t.member(kind), t.builtin(kind), t.other(kind)))
}

// word returns a name or a string that the node has, or the name of an object that it refers to.
func (t titler) word(path ...string) string {
	v := t.properties.Get(path...)
	if v.Ref() != 0 {
		return kismet.ClassLabel(t.file.ObjectName(v.Ref()))
	}
	return v.Words()
}

func (t titler) event(kind string) string {
	switch {
	case strings.HasSuffix(kind, "BoundEvent"):
		return Spaced(t.word("DelegatePropertyName")) + " (" + cmp.Or(t.word("ComponentPropertyName"), t.word("EventOwner")) + ")"
	case kind == "CustomEvent":
		return "Event " + t.word("CustomFunctionName")
	case kind == "Event":
		name := cmp.Or(t.word("EventReference", "MemberName"), t.word("EventSignatureName"), t.word("CustomFunctionName"))
		return "Event " + strings.TrimPrefix(strings.TrimPrefix(name, "K2_"), "Receive")
	case strings.Contains(kind, "Input"):
		if input := cmp.Or(t.word("InputAction"), t.word("InputActionName"), t.word("InputAxisName"),
			t.word("InputKey", "KeyName"), t.word("AxisKey", "KeyName")); input != "" {
			return Spaced(strings.TrimSuffix(kind, "Event")) + " " + input
		}
	}
	return ""
}

// member covers the nodes that use a function, a variable or a delegate.
func (t titler) member(kind string) string {
	function := cmp.Or(t.word("FunctionReference", "MemberName"), t.word("ProxyFactoryFunctionName"))
	variable, delegate := t.word("VariableReference", "MemberName"), t.word("DelegateReference", "MemberName")
	switch {
	case kind == "FunctionEntry":
		return "Function " + t.file.ObjectName(t.node.Graph)
	case kind == "FunctionResult":
		return "Return"
	case kind == "CallParentFunction":
		return "Parent: " + functionTitle(strings.TrimPrefix(function, "Receive"))
	case kind == "Message":
		return functionTitle(function) + " (Message)"
	case function != "" && !strings.Contains(t.node.Class, "GraphNode"):
		return functionTitle(function)
	case variable != "" && strings.Contains(kind, "Set"):
		return "Set " + variable
	case variable != "" && t.node.HasFlow:
		return "Get " + variable + " (validated)"
	case variable != "":
		return "Get " + variable
	case delegate != "":
		verbs := map[string]string{
			"AddDelegate": "Bind Event to", "AssignDelegate": "Bind Event to", "RemoveDelegate": "Unbind Event from",
			"ClearDelegate": "Unbind All Events from", "CallDelegate": "Call",
		}
		return cmp.Or(verbs[kind], Spaced(kind)) + " " + delegate
	}
	return ""
}

func (t titler) builtin(kind string) string {
	switch kind {
	case "IfThenElse":
		return "Branch"
	case "ExecutionSequence":
		return "Sequence"
	case "Knot":
		return "Reroute"
	case "MacroInstance":
		return Spaced(cmp.Or(t.word("MacroGraphReference", "MacroGraph"), t.word("MacroGraph"), "Macro"))
	case "DynamicCast":
		return "Cast To " + t.word("TargetType")
	case "ClassDynamicCast":
		return "Cast To " + t.word("TargetType") + " Class"
	case "MakeStruct", "BreakStruct":
		return strings.TrimSuffix(kind, "Struct") + " " + t.word("StructType")
	case "SetFieldsInStruct":
		return "Set members in " + t.word("StructType")
	case "SwitchEnum":
		return "Switch on " + t.word("Enum")
	case "SwitchInteger", "SwitchName", "SwitchString":
		return "Switch on " + strings.TrimPrefix(kind, "Switch")
	case "SwitchGameplayTag", "SwitchGameplayTagContainer":
		return "Switch on " + Spaced(strings.TrimPrefix(kind, "Switch"))
	case "CreateDelegate":
		return "Create Event " + t.word("SelectedFunctionName")
	case "Comment":
		return "Comment " + strconv.Quote(t.word("NodeComment"))
	case "Tunnel":
		return tunnelTitle(t.properties)
	case "PropertyAccess":
		return "Property Access " + t.word("TextPath")
	case "Root", "StateResult":
		if strings.HasPrefix(t.node.Class, "Anim") {
			return "Output Pose"
		}
	}
	return ""
}

func tunnelTitle(properties *prop.Value) string {
	if properties.Get("bCanHaveOutputs").Bits != 0 {
		return "Inputs"
	}
	return "Outputs"
}

// other gives the node's class, and the first thing that it is about.
func (t titler) other(kind string) string {
	switch kind {
	case "AnimStateNode":
		kind = "State"
	case "AnimStateEntryNode":
		kind = "Entry"
	case "AnimStateTransitionNode":
		return "Transition"
	case "AnimStateConduitNode":
		kind = "Conduit"
	case "Composite":
		kind = "Collapsed"
	}
	if instance := cmp.Or(t.properties.Get("NodeInstance").Ref(), t.properties.Get("SoundNode").Ref()); instance != 0 {
		return Spaced(kismet.ClassLabel(t.file.ClassName(instance)))
	}
	return Spaced(strings.TrimPrefix(kind, "NiagaraNode")) + " " + cmp.Or(
		t.word("BoundGraph"), t.word("EditorStateMachineGraph"), t.word("TimelineName"), t.word("CacheName"), t.word("NameOfCache"),
		t.word("Node", "Sequence"), t.word("Node", "BlendSpace"), t.word("Node", "SlotName"), t.word("Node", "Layer"),
		t.word("StateAliasName"), t.word("FunctionDisplayName"), t.word("OpName"), t.word("Enum"), t.word("CustomClass"),
	)
}

// functionTitle spells K2_SetActorLocation as Set Actor Location, and Add_IntInt as Int + Int.
func functionTitle(name string) string {
	operation, types, _ := strings.Cut(name, "_")
	operands := strings.Fields(Spaced(strings.ReplaceAll(types, "Double", "Float"))) // UE5 shows both as Float
	signs := map[string]string{
		"Add": "+", "Subtract": "-", "Multiply": "*", "Divide": "/", "Percent": "%",
		"Less": "<", "LessEqual": "<=", "Greater": ">", "GreaterEqual": ">=", "EqualEqual": "==", "NotEqual": "!=",
	}
	switch {
	case signs[operation] != "" && len(operands) == 2:
		return operands[0] + " " + signs[operation] + " " + operands[1]
	case operation == "Conv":
		return strings.Join(operands, " ")
	case name == "Not_PreBool":
		return "NOT"
	case name == "BooleanAND" || name == "BooleanOR":
		return strings.TrimPrefix(name, "Boolean")
	}
	return Spaced(strings.TrimPrefix(strings.TrimPrefix(name, "K2_"), "BP_"))
}

// Title returns what the editor calls the pin. The main execution pins of a node have no title.
func (p *Pin) Title() string {
	switch {
	case p.Node.Class == "K2Node_IfThenElse" && p.Output && p.Name == "then":
		return "True"
	case p.Node.Class == "K2Node_IfThenElse" && p.Output:
		return "False"
	case p.Label != "":
		return strings.Join(strings.Fields(p.Label), " ")
	case p.IsFlow() && (strings.EqualFold(p.Name, "execute") || strings.EqualFold(p.Name, "exec") || p.Name == "then" || p.Name == "In" || p.Name == "Out"):
		return ""
	case strings.Contains(p.Name, ".") || strings.Contains(p.Node.Class, "Switch") && p.Output:
		return p.Name // a case is data
	case p.Name == "self":
		return "Target"
	case p.Name == "Output_Get":
		return "Value"
	}
	name := MemberName(p.Name)
	if len(name) > 1 && name[0] == 'b' && unicode.IsUpper(rune(name[1])) {
		name = name[1:]
	}
	if index, isThen := strings.CutPrefix(name, "then_"); isThen {
		return "Then " + index
	}
	return Spaced(name)
}

// Spaced parts the words of a name: SetActorHiddenInHUD becomes Set Actor Hidden In HUD.
func Spaced(name string) string {
	var words strings.Builder
	runes := []rune(strings.ReplaceAll(name, "_", " "))
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) {
			startsWord := i+1 < len(runes) && unicode.IsLower(runes[i+1])
			if previous := runes[i-1]; unicode.IsLower(previous) || startsWord && previous != ' ' && previous != '(' {
				words.WriteByte(' ')
			}
		}
		words.WriteRune(r)
	}
	return words.String()
}

// MemberName drops what the editor adds to the members of a user-defined struct: Speed_4_<32 hexadecimal digits> becomes Speed.
func MemberName(name string) string {
	const guidDigits = 32
	cut := len(name) - guidDigits - 1
	if cut < 1 || name[cut] != '_' || strings.Trim(name[cut+1:], "0123456789ABCDEF") != "" {
		return name
	}
	return strings.TrimSuffix(strings.TrimRight(name[:cut], "0123456789"), "_")
}
