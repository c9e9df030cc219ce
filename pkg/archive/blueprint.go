package archive

import (
	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unreal/blueprint"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Node is a node of a graph in a package that the editor saved, from UE4 on. Its graph is its export's outer.
type Node struct {
	Title string // much as the editor shows it, such as Branch
	Pins  []Pin  // in stored order
}

// Pin is an input or output of a [Node].
type Pin struct {
	Name     string
	Output   bool
	Category string // such as exec, bool, real or object
	Type     string // such as Array<Actor>

	// A pin keeps its literal in one of these, by its type. It is not used while the pin has links.
	Default, DefaultText string
	DefaultObject        Index

	Hidden   bool
	Orphaned bool // the node has lost the pin, which stays for its link or literal
	Links    []Link
}

// Link is the other end of a wire, as stored: it may be a reroute node.
type Link struct {
	Node Index
	Pin  string
}

// Function is a compiled Blueprint function or event, from UE4 on.
type Function struct {
	Flags              uint32 // the engine's EFunctionFlags
	Parameters, Locals []Variable
	Script             []Statement
}

// Variable is a parameter or a local variable.
type Variable struct {
	Name      string
	Type      string // such as Array<Vector>
	Direction string // of a parameter: in, out or return
}

// Statement is a top-level statement of bytecode.
type Statement struct {
	Offset int    // as jumps count
	Op     string // the engine's token without EX_, such as JumpIfNot
	Text   string // pseudocode, with names and objects resolved; its wording may change
}

// Enumerator is a named value of an enum.
type Enumerator struct {
	Name  string
	Value int64
}

// Node decodes a graph node. It returns nil, and no error, for any other export.
func (e *Export) Node() (node *Node, err error) {
	err = e.withData(func(d *object.Decoder, o *object.Object) {
		n := blueprint.NodeOf(d.File, wire.Index(e.Index), o)
		if n == nil {
			return
		}
		node = &Node{Title: n.Title}
		for _, p := range n.Pins {
			pin := Pin{
				Name: p.Name, Output: p.Output, Category: p.Type.Category, Type: p.Type.Spell(d.File),
				Default: p.Default, DefaultText: p.DefaultText, DefaultObject: Index(p.DefaultObject),
				Hidden: p.Flags&kismet.Hidden != 0, Orphaned: p.Flags&kismet.Orphaned != 0,
			}
			for _, link := range p.Links {
				pin.Links = append(pin.Links, Link{Index(link.Node), d.PinName(link)})
			}
			node.Pins = append(node.Pins, pin)
		}
	})
	return node, err
}

// Function decodes a function. It returns nil, and no error, for any other export.
func (e *Export) Function() (function *Function, err error) {
	err = e.withData(func(d *object.Decoder, o *object.Object) {
		f, ok := object.DataOf[*kismet.Function](o)
		if !ok {
			return
		}
		function = &Function{Flags: f.Flags}
		for _, field := range f.Fields {
			v := Variable{field.Name, field.Spell(d.File), field.Direction()}
			if v.Direction == "" {
				function.Locals = append(function.Locals, v)
			} else {
				function.Parameters = append(function.Parameters, v)
			}
		}
		for _, s := range f.Script {
			function.Script = append(function.Script, Statement{int(s.Offset), s.Token.String(), s.Spell(d.File)})
		}
	})
	return function, err
}

// Enumerators decodes a user-defined enum. The last is the _MAX that the engine adds.
// It returns none, and no error, for any other export.
func (e *Export) Enumerators() (values []Enumerator, err error) {
	err = e.withData(func(_ *object.Decoder, o *object.Object) {
		if enum, ok := object.DataOf[*kismet.Enum](o); ok {
			for _, v := range enum.Values {
				values = append(values, Enumerator(v))
			}
		}
	})
	return values, err
}

// withData calls use if the export has a Blueprint's native data. The decoder is use's until it returns.
func (e *Export) withData(use func(*object.Decoder, *object.Object)) error {
	p := e.pkg
	o := p.decode(int(e.Index - 1))
	p.mu.Lock()
	defer p.mu.Unlock()
	err := o.Err
	if o.IsDescribed() {
		use(p.decoder, o)
		_, _, err = o.Data()
	}
	return cursor.InFile(p.file.Place.Path, err)
}
