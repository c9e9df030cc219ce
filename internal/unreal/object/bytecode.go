package object

import (
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// This follows UStruct::SerializeExpr of UE1 and UE2, which store the size that
// bytecode has in memory, where a reference takes four bytes. On disk a reference is
// compact, so only decoding finds the end.

// operands spells what follows each token: a digit is that many bytes, e an
// expression, o an object, n a name, p parameters up to the end token, s and w a
// narrow and a wide string, c a case and l a label table. A token that is not
// listed is "?".
func operands(v *wire.Version, token uint8) string {
	const firstCast, firstNative, firstShortNative = 0x39, 0x60, 0x70
	switch {
	case token >= firstShortNative:
		return "p"
	case token >= firstNative:
		return "1p"
	case token >= firstCast && !v.Has(wire.PrimitiveCasts):
		return "e"
	case token == 0x04 && !v.Has(wire.ClassWithin):
		return ""
	case int(token) < len(tokenOperands):
		return tokenOperands[token]
	}
	return "?"
}

var tokenOperands = [...]string{
	"o", "o", "o", "?", "e", "1e", "2", "2e", // variables, return, switch, jumps
	"", "2e", "c", "", "l", "e", "e", "ee", // stop, assert, case, nothing, labels, goto, discard, let
	"ee", "eeee", "e21e", "oe", "ee", "2e", "", "", // element, new, class context, metacast, let bool, line, end, self
	"2e", "e21e", "ee", "np", "op", "4", "4", "s", // skip, context, element, calls, constants
	"o", "n", "444", "444", "1", "", "", "", // constants
	"", "o", "", "1e", "1", "e", "oe", "e2", // false, native parameter, none, resize, byte, bool, cast, iterator
	"", "", "oee", "oee", "w", "44", "oe", "e", // iterator steps, struct comparisons, constants, member, length
	"np", "1e", "", "eee", "eee", "eee", "eee", "", // global call, cast, return, delegate comparisons
	"eee", "eee", "444s", "onp", "n", "ee", "?", "", // insert, remove, debug, delegates, end
}

const endOfParameters = 0x16

type bytecode struct {
	*wire.Archive
	memory int // size so far
}

func skipBytecode(a *wire.Archive, memorySize int) {
	b := bytecode{Archive: a}
	for b.memory < memorySize && b.OK() {
		b.expression(0)
	}
	if b.memory != memorySize {
		b.Failf("bytecode of %d bytes claims %d", b.memory, memorySize)
	}
}

func (b *bytecode) number(size int) (v uint64) {
	b.Uint(&v, size)
	b.memory += size
	return v
}

func (b *bytecode) expression(depth int) (token uint8) {
	if depth > limits.Depth {
		b.Failf("bytecode nests more than %d deep", limits.Depth)
	}
	token = uint8(b.number(1))
	if !b.OK() {
		return endOfParameters
	}
	for _, operand := range operands(&b.Version, token) {
		b.operand(operand, depth+1)
	}
	return token
}

func (b *bytecode) operand(operand rune, depth int) {
	const defaultCase = 0xFFFF
	switch operand {
	case 'e':
		b.expression(depth)
	case 'o':
		b.Index(new(wire.Index))
		b.memory += 4
	case 'n':
		b.name()
	case 'p':
		b.until(func() bool { return b.expression(depth) == endOfParameters })
	case 's':
		b.until(func() bool { return b.number(1) == 0 })
	case 'w':
		b.until(func() bool { return b.number(2) == 0 })
	case 'c':
		if b.number(2) != defaultCase {
			b.expression(depth)
		}
	case 'l':
		b.until(func() bool {
			label := b.name()
			b.number(4)
			return label.IsNone()
		})
	case '?':
		b.Failf("a bytecode token is not known")
	default:
		b.number(int(operand - '0'))
	}
}

func (b *bytecode) name() (n wire.Name) {
	b.Name(&n)
	b.memory += 4
	return n
}

func (b *bytecode) until(last func() bool) {
	for b.OK() {
		if last() {
			return
		}
	}
}
