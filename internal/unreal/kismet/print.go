package kismet

import (
	"cmp"
	"math"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// Spell returns the expression as a line of pseudocode, with its objects resolved.
func (e *Expression) Spell(names Names) string {
	if t := &tokens[e.Token]; t.operands == "" {
		return t.format
	}
	return string(e.append(make([]byte, 0, 128), names))
}

// jumps reports whether the expression's Number is an offset in its function.
func (e *Expression) jumps() bool {
	switch e.Token.String() {
	case "Jump", "JumpIfNot", "PushExecutionFlow", "SkipOffsetConst":
		return true
	}
	return false
}

// isTrace reports whether the statement is only there for the debugger.
func (e *Expression) isTrace() bool {
	return e.Token.String() == "Tracepoint" || e.Token.String() == "WireTracepoint"
}

func (e *Expression) append(dst []byte, names Names) []byte {
	format := tokens[e.Token].format
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			dst = append(dst, format[i])
			continue
		}
		i++
		dst = e.appendVerb(dst, format[i], names)
	}
	return dst
}

func (e *Expression) appendVerb(dst []byte, verb byte, names Names) []byte {
	switch verb {
	case '*':
		return e.appendArgs(dst, 0, len(e.Args), names)
	case '+':
		return e.appendArgs(dst, 1, len(e.Args), names)
	case 't':
		return append(dst, e.Text...)
	case 'q':
		return strconv.AppendQuote(dst, e.Text)
	case 'u':
		return strconv.AppendUint(dst, e.Number, 10)
	case 'i':
		if tokens[e.Token].operands == "4" {
			return strconv.AppendInt(dst, int64(int32(e.Number)), 10)
		}
		return strconv.AppendInt(dst, int64(e.Number), 10)
	case 'f':
		return textfmt.AppendFloat(dst, float64(math.Float32frombits(uint32(e.Number))), 32)
	case 'd':
		return textfmt.AppendFloat(dst, math.Float64frombits(e.Number), 64)
	case 'c':
		return append(dst, conversion(e.Number)...)
	case 'o':
		return append(dst, names.ObjectName(e.Object)...)
	case 'O':
		return append(dst, names.Path(e.Object)...)
	case 'F':
		return append(dst, names.ObjectName(names.Outer(e.Object))+"."+names.ObjectName(e.Object)...)
	}
	arg := int(verb - '0')
	return e.appendArgs(dst, arg, arg+1, names)
}

// conversion names an ECastToken. UE4 numbered them from 0x46, and UE5 from zero.
func conversion(token uint64) string {
	switch token {
	case 0, 0x46:
		return "ToInterface"
	case 1, 2, 0x47, 0x49:
		return "ToBool"
	case 3:
		return "ToFloat"
	case 4:
		return "ToDouble"
	}
	return "Convert" + strconv.FormatUint(token, 10)
}

func (e *Expression) appendArgs(dst []byte, from, to int, names Names) []byte {
	for i := from; i < min(to, len(e.Args)); i++ {
		if i > from {
			dst = append(dst, ", "...)
		}
		dst = e.Args[i].append(dst, names)
	}
	return dst
}

// Statement is a top-level expression as text.
type Statement struct {
	Offset int32
	Text   string

	// Identity is Text with each jump's offset replaced by the statement that it
	// leads to, so that it stays the same when code is inserted elsewhere.
	Identity string
}

// Statements spells a script, without the statements that are only there for the debugger.
func Statements(script []Expression, names Names) (statements []Statement) {
	targets, repeats := map[uint64]uint64{}, map[uint64]uint64{}
	var pending []uint64 // a jump to a trace leads to what follows it
	for i := range script {
		e := &script[i]
		pending = append(pending, uint64(e.Offset))
		if e.isTrace() {
			continue
		}
		blank := e.retargeted(func(uint64) uint64 { return 0 })
		hash := xxh3.HashString(blank.Spell(names))
		repeats[hash]++
		for _, offset := range pending {
			targets[offset] = hash + repeats[hash]
		}
		pending = pending[:0]
	}
	for i := range script {
		if e := &script[i]; !e.isTrace() {
			stable := e.retargeted(func(offset uint64) uint64 { return cmp.Or(targets[offset], offset) })
			statements = append(statements, Statement{e.Offset, e.Spell(names), stable.Spell(names)})
		}
	}
	return statements
}

// retargeted returns a copy in which every jump has another number.
func (e *Expression) retargeted(target func(offset uint64) uint64) Expression {
	moved := *e
	if e.jumps() {
		moved.Number = target(e.Number)
	}
	moved.Args = make([]Expression, len(e.Args))
	for i := range e.Args {
		moved.Args[i] = e.Args[i].retargeted(target)
	}
	return moved
}
