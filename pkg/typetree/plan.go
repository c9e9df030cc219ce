package typetree

import (
	"errors"
	"fmt"
	"sync"

	"github.com/assetlens/assetlens/internal/base/limits"
)

// Plan is a type tree, checked and prepared for reading. It is safe for concurrent use.
type Plan struct {
	Root *Field
	// Explain, if not nil, replaces the cause when bytes do not fit the tree, such
	// as to say where the tree came from. Set it before the first read.
	Explain func(cause error) error

	resolve  Resolver
	managed  sync.Map // ManagedType to managedLayout
	bindings programCache
}

// Field is a compiled [Node], without the levels that only describe an array.
// It must not be changed.
type Field struct {
	Node *Node
	// Name and Type are the node's, safe to print and to quote: control codes,
	// quotes and backslashes are written as %XX. A Name that repeats among its
	// siblings gets #2, #3 and so on.
	Name, Type string

	Kind    Kind
	Role    Role
	Aligned bool     // padding to a multiple of four, counted from the object's start, follows
	Fields  []*Field // of a Struct
	Elem    *Field   // of an Array
	Index   int      // of Node in its tree, in preorder

	minSize int64 // the fewest bytes that it can take
	fixed   bool  // it always takes minSize, so it can be skipped unread
	weight  int64 // the values in it, not counting the elements of arrays
}

// Compile checks a tree and prepares it for reading. The resolver supplies the
// layouts of managed references, and may be nil if there are none.
func Compile(root *Node, resolve Resolver) (*Plan, error) {
	field, err := compile(root, false)
	if err != nil {
		return nil, err
	}
	addOpaqueRegistry(field)
	return &Plan{Root: field, resolve: resolve}, nil
}

func compile(root *Node, referenced bool) (*Field, error) {
	c := compiler{referenced: referenced}
	field := c.stored(root, 0)
	if c.err != nil {
		return nil, fmt.Errorf("type tree of %s: %w", root.Type, c.err)
	}
	return field, nil
}

type compiler struct {
	referenced bool // the tree is that of a managed reference's type
	next       int
	err        error
}

func (c *compiler) fail(n *Node, format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("field %s: %w", n.Name, fmt.Errorf(format, args...))
	}
}

// stored compiles a root or an element, which unlike a struct's field cannot be
// left out. A registry there would let references nest without end.
func (c *compiler) stored(n *Node, depth int) *Field {
	if c.referenced && n.isRegistry() {
		c.fail(n, "%w: a registry inside a managed reference", errors.ErrUnsupported)
	}
	return c.field(n, printable(n.Name), depth)
}

func (c *compiler) field(n *Node, name string, depth int) *Field {
	f := &Field{Node: n, Name: name, Type: printable(n.Type), Aligned: n.aligned(), Index: c.next, weight: 1}
	c.next++
	switch {
	case c.err != nil:
	case depth > limits.Depth:
		c.fail(n, "nested more than %d deep", limits.Depth)
	case n.array() != nil:
		c.array(f, depth)
	case len(n.Children) == 0:
		c.leaf(f)
	default:
		c.structure(f, depth)
	}
	return f
}

func (c *compiler) leaf(f *Field) {
	n := f.Node
	f.Kind = scalarKind(n.Type)
	switch {
	case n.Type == "string":
		f.Kind, f.minSize = String, 4
		return
	case f.Kind == Invalid:
		f.Kind = kindOfSize(n.ByteSize)
	}
	if n.ByteSize > 0 && int(n.ByteSize) != f.Kind.Size() {
		c.fail(n, "type %s cannot take %d bytes", n.Type, n.ByteSize)
	}
	f.minSize, f.fixed = int64(f.Kind.Size()), !f.Aligned
}

// kindOfSize reads a primitive that a later engine added as a plain number. A
// leaf that takes no bytes is a class without fields.
func kindOfSize(size int32) Kind {
	switch size {
	case 1:
		return Uint8
	case 2:
		return Uint16
	case 4:
		return Uint32
	case 8:
		return Uint64
	}
	return Struct
}

func (c *compiler) array(f *Field, depth int) {
	element := f.Node.element()
	if element == nil {
		c.fail(f.Node, "an array needs a count and an element")
		return
	}
	if f.Node.array() != f.Node {
		c.next++
	}
	c.next++ // the count
	f.Kind, f.minSize = Array, 4
	f.Elem = c.stored(element, depth+1)
	if f.Elem.Kind.IsScalar() {
		f.Elem.Aligned, f.Elem.fixed = false, true
	}
	if f.Node.Type == "string" && f.Elem.Kind.Size() == 1 {
		f.Kind, f.Elem = String, nil
	}
}

func (c *compiler) structure(f *Field, depth int) {
	f.Kind, f.fixed = Struct, !f.Aligned
	f.Fields = make([]*Field, 0, len(f.Node.Children))
	for i, key := range f.Node.childKeys() {
		child := c.field(f.Node.Children[i], key, depth+1)
		// A referenced type lists the registry too, but only its owner stores one.
		if c.referenced && child.Node.isRegistry() {
			continue
		}
		f.Fields = append(f.Fields, child)
		f.minSize += child.minSize
		f.weight += child.weight
		f.fixed = f.fixed && child.fixed
	}
	if f.Node.isRegistry() && c.err == nil && !prepareRegistry(f) {
		c.fail(f.Node, "%w", errors.ErrUnsupported)
	}
}
