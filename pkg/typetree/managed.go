package typetree

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// ManagedType names the C# class of a [SerializeReference] value. All three
// names are empty for a null reference.
type ManagedType struct {
	Class, Namespace, Assembly string
}

// String returns Assembly:Namespace.Class.
func (t ManagedType) String() string {
	return t.Assembly + ":" + joinPath(t.Namespace, t.Class)
}

// Terminus returns the type of the entry that ends a [TerminatedList].
func Terminus() ManagedType { return ManagedType{"Terminus", "UnityEngine.DMAT", "FAKE_ASM"} }

// Resolver returns the tree of a managed reference's type, or nil if it knows none.
type Resolver func(ManagedType) *Node

// ErrUnknownManagedType is the cause when a [Resolver] knows no tree for a type.
var ErrUnknownManagedType = errors.New("no type tree for managed type")

// Role marks the fields of a managed reference registry, whose layout its
// nodes do not fully describe. Versions 1 and 2 of the registry compile to
// {version, RefIds: [{rid, type: {class, ns, asm}, data}]}; version 1 has no rid.
type Role uint8

// The roles.
const (
	Ordinary Role = iota
	// TerminatedList is the RefIds of version 1. It stores no count, and ends
	// with an entry of type [Terminus], which is not one of its elements.
	TerminatedList
	// ManagedEntry is an element of RefIds. Its Fields end with the type. Unless
	// that is null, a last field follows: the one that [Plan.Managed] returns.
	ManagedEntry
	// OpaqueRegistry is a registry of version 3, from Unity 6000.7, whose tables
	// are not public. It compiles to {version, undecoded}, the second being its
	// bytes, and is named references. Its Node is not part of the tree.
	OpaqueRegistry
)

type managedLayout struct {
	field *Field
	err   error
}

// Managed returns the layout of the data of a managed reference, as a field
// named data. It is nil for a null reference.
func (p *Plan) Managed(t ManagedType) (*Field, error) {
	if t.Class == "" {
		return nil, nil
	}
	cached, ok := p.managed.Load(t)
	if !ok {
		field, err := p.compileManaged(t)
		cached, _ = p.managed.LoadOrStore(t, managedLayout{field, err})
	}
	layout := cached.(managedLayout)
	return layout.field, layout.err
}

func (p *Plan) compileManaged(t ManagedType) (*Field, error) {
	var root *Node
	if p.resolve != nil {
		root = p.resolve(t)
	}
	if root == nil {
		return nil, fmt.Errorf("%w %s", ErrUnknownManagedType, t)
	}
	field, err := compile(root, true)
	if err != nil {
		return nil, err
	}
	field.Name = "data"
	return field, nil
}

func (n *Node) isRegistry() bool {
	return n.TypeFlags&IsManagedReferenceRegistry != 0 || n.Type == "ManagedReferencesRegistry"
}

// addOpaqueRegistry puts a field for a registry of version 3 ahead of the first
// that follows one. Its bytes are a version, a length and that many bytes.
func addOpaqueRegistry(root *Field) {
	at := slices.IndexFunc(root.Fields, func(f *Field) bool { return f.Node.TypeFlags&FollowsRegistry != 0 })
	if at < 0 {
		return
	}
	name := "references"
	for n := 2; slices.ContainsFunc(root.Fields, func(f *Field) bool { return f.Name == name }); n++ {
		name = "references#" + strconv.Itoa(n)
	}
	leaf := func(typeName, name string, size int32) *Node {
		return &Node{Type: typeName, Name: name, ByteSize: size, Version: 1}
	}
	array := &Node{
		Type: "Array", Name: "Array", ByteSize: -1, Version: 1, TypeFlags: IsArray,
		Children: []*Node{leaf("int", "size", 4), leaf("UInt8", "data", 1)},
	}
	data := &Node{Type: "vector", Name: "undecoded", ByteSize: -1, Version: 1, Children: []*Node{array}}
	node := &Node{Type: "ManagedReferencesFrame", Name: name, ByteSize: -1, Version: 1, Children: []*Node{leaf("int", "version", 4), data}}
	c := compiler{next: root.Fields[at].Index}
	registry := c.field(node, name, 1)
	registry.Role = OpaqueRegistry
	root.Fields = slices.Insert(root.Fields, at, registry)
	root.minSize, root.weight, root.fixed = root.minSize+registry.minSize, root.weight+registry.weight, false
}

// prepareRegistry gives a registry's fields their roles, and reports whether
// it has one of the two known shapes.
func prepareRegistry(registry *Field) bool {
	if len(registry.Fields) != 2 {
		return false
	}
	list := registry.Fields[1]
	if list.Kind != Array {
		list = &Field{
			Node: &Node{Type: "vector", Name: "RefIds", ByteSize: -1, Version: 1},
			Name: "RefIds", Type: "vector", Kind: Array, Role: TerminatedList, Elem: list, Index: list.Index, weight: 1,
		}
		registry.Fields[1] = list
	}
	entry := list.Elem
	n := len(entry.Fields)
	hasID := n == 3 && entry.Fields[0].Kind.IsScalar() && list.Role != TerminatedList
	if n != 2 && !hasID || !isManagedType(entry.Fields[n-2]) {
		return false
	}
	entry.Role, entry.Fields = ManagedEntry, entry.Fields[:n-1]
	return true
}

func isManagedType(f *Field) bool {
	return len(f.Fields) == 3 && f.Fields[0].Kind == String && f.Fields[1].Kind == String && f.Fields[2].Kind == String
}

// managedType reads the type of the entry that starts here, and stops after it.
func (w *walker) managedType(entry *Field) ManagedType {
	last := len(entry.Fields) - 1
	for _, f := range entry.Fields[:last] {
		w.skip(f)
	}
	var names [3]string
	for i, f := range entry.Fields[last].Fields {
		names[i] = string(w.text())
		w.pad(f)
	}
	w.pad(entry.Fields[last])
	return ManagedType{names[0], names[1], names[2]}
}

// managedData returns the layout of the data of the entry that starts at start,
// and moves to that data. It is nil for a null reference and after a failure.
func (w *walker) managedData(entry *Field, start int64) *Field {
	w.moveTo(start)
	managedType := w.managedType(entry)
	if w.err != nil {
		return nil
	}
	data, err := w.plan.Managed(managedType)
	if err != nil {
		w.fail(w.offset(), err)
	}
	if data == nil || !w.spend(w.offset(), 1, data.weight) {
		return nil
	}
	return data
}

// countTerminated counts the entries ahead of the terminus without moving. A
// damaged entry counts too, so that the walk proper meets and names it.
func (w *walker) countTerminated(entry *Field) int {
	ahead := walker{plan: w.plan, window: w.fork(), budget: w.budget}
	for count := 0; ; count++ {
		start := ahead.offset()
		if ahead.managedType(entry) == Terminus() {
			return count
		}
		ahead.moveTo(start)
		ahead.skip(entry)
		if ahead.err != nil {
			return count + 1
		}
	}
}
