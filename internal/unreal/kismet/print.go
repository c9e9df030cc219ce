package kismet

import (
	"math"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// Spell returns the expression as a line of pseudocode, with its objects resolved.
func (e *Expression) Spell(names Names) string { return string(e.append(nil, names)) }

// Jumps reports whether the expression's Number is an offset in its function.
func (e *Expression) Jumps() bool {
	switch e.Token.String() {
	case "Jump", "JumpIfNot", "PushExecutionFlow", "SkipOffsetConst":
		return true
	}
	return false
}

// IsTrace reports whether the statement is only there for the debugger.
func (e *Expression) IsTrace() bool {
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

func (e *Expression) appendArgs(dst []byte, from, to int, names Names) []byte {
	for i := from; i < min(to, len(e.Args)); i++ {
		if i > from {
			dst = append(dst, ", "...)
		}
		dst = e.Args[i].append(dst, names)
	}
	return dst
}
