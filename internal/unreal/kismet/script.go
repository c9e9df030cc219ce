package kismet

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Expression is a token of bytecode with its operands. It follows UStruct::SerializeExpr.
type Expression struct {
	Token  Token
	Offset int32      // in memory, which is how jumps count
	Object wire.Index // a function, class or constant, or the owner of a property
	Number uint64     // a constant's bits, or where a jump leads
	Text   string     // a property, name or string
	Args   []Expression
}

// In memory, a reference and a property are pointers.
const pointerSize = 8

type scriptReader struct {
	*prop.Coder
	names    Names
	nameSize int // in memory
	memory   int // the size so far
	left     int // expressions
}

// readScript reads the size of bytecode in memory, its stored size, and its statements.
func readScript(c *prop.Coder, names Names) (statements []Expression) {
	memorySize := int(int32(c.ReadUint(4)))
	after := c.Narrow(c.Count(0, 1))
	start := c.Mark()
	// Names grew a display index in an early release, with no new version number.
	for _, nameSize := range [...]int{12, 8} {
		c.Rewind(start)
		r := scriptReader{Coder: c, names: names, nameSize: nameSize, left: limits.KismetExpressions}
		statements = nil
		for c.Len() > 0 && c.OK() {
			statements = append(statements, r.expression(0))
		}
		if !c.OK() {
			return nil
		}
		if r.memory == memorySize {
			c.Rewind(after)
			return statements
		}
	}
	c.Failf("the bytecode does not add up to its size in memory, %d", memorySize)
	return nil
}

func (r *scriptReader) number(size int) uint64 {
	r.memory += size
	return r.ReadUint(size)
}

func (r *scriptReader) expression(depth int) Expression {
	e := Expression{Offset: int32(r.memory)}
	e.Token = Token(r.number(1))
	r.left--
	switch {
	case depth > limits.Depth:
		r.Failf("bytecode nests more than %d deep", limits.Depth)
	case r.left < 0:
		r.Failf("a function has more than %d expressions", limits.KismetExpressions)
	case e.Token.String() == "":
		r.Failf("the bytecode token 0x%02X is not known", uint8(e.Token))
	}
	r.operands(&e, tokens[e.Token].operands, depth+1)
	return e
}

func (r *scriptReader) operands(e *Expression, operands string, depth int) {
	for i := 0; i < len(operands) && r.OK(); i++ {
		switch kind := operands[i]; kind {
		case 'e':
			e.Args = append(e.Args, r.expression(depth))
		case '*':
			for arg := r.expression(depth); r.OK() && !arg.Token.ends(); arg = r.expression(depth) {
				e.Args = append(e.Args, arg)
			}
		case 't':
			r.text(e, depth)
		case 'c':
			r.cases(e, depth)
		default:
			r.scalar(e, kind)
		}
	}
}

func (r *scriptReader) scalar(e *Expression, kind byte) {
	switch kind {
	case 'o':
		e.Object = r.object()
	case 'p':
		r.property(e)
	case 'L':
		if r.Has(wire.TypedLet) {
			r.property(e)
		}
	case 'C':
		r.property(e)
		if !r.Has(wire.TypedLet) {
			r.number(1)
		}
	case 'n':
		e.Text = r.ReadName()
		r.memory += r.nameSize
	case 's':
		e.Text = r.terminated(1)
	case 'w':
		e.Text = r.terminated(2)
	case 'f', 'v':
		token, size := tokenFloat, 4
		if kind == 'v' && r.Has(wire.LargeWorlds) {
			token, size = tokenDouble, 8
		}
		e.Args = append(e.Args, Expression{Token: token, Number: r.number(size)})
	default:
		e.Number = r.number(int(kind - '0'))
	}
}

func (r *scriptReader) object() wire.Index {
	r.memory += pointerSize
	return r.ReadIndex()
}

func (r *scriptReader) property(e *Expression) {
	if !r.Uses(wire.FieldProperties) {
		property := r.object()
		e.Text, e.Object = r.names.ObjectName(property), r.names.Outer(property)
		return
	}
	r.memory += pointerSize
	path := prop.ReadList(r.Coder, 8, (*prop.Coder).ReadName)
	if r.Uses(wire.FieldPathOwners) || r.Uses(wire.BranchFieldPathOwners) {
		e.Object = r.ReadIndex()
	} else if len(path) > 1 {
		path = path[:1] // the rest is the owner's path
	}
	slices.Reverse(path)
	e.Text = strings.Join(path, ".")
}

// terminated reads Latin-1 or UTF-16 up to a zero.
func (r *scriptReader) terminated(unit int) string {
	var units []uint16
	for u := r.number(unit); u != 0; u = r.number(unit) {
		units = append(units, uint16(u))
	}
	return string(utf16.Decode(units))
}

// text reads the parts of a text literal, as EBlueprintTextLiteralType orders them.
func (r *scriptReader) text(e *Expression, depth int) {
	if !r.Has(wire.TextLiteralKind) {
		r.operands(e, "eee", depth)
		return
	}
	layouts := []string{"", "eee", "e", "e", "oee"}
	if r.Uses(wire.TextNotes) {
		layouts = slices.Insert(layouts, 2, "eeee")
	}
	e.Number = r.number(1)
	if e.Number >= uint64(len(layouts)) {
		r.Failf("a text literal of kind %d is not known", e.Number)
		return
	}
	r.operands(e, layouts[e.Number], depth)
}

// cases reads the index of a switch, each case and its result, and the default.
func (r *scriptReader) cases(e *Expression, depth int) {
	count := r.number(2)
	r.operands(e, "4e", depth)
	for ; count > 0 && r.OK(); count-- {
		r.operands(e, "e4e", depth)
	}
	r.operands(e, "e", depth)
}
