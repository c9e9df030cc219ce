package typetree

import (
	"math"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// Kind says how the bytes of a field are laid out.
type Kind uint8

// The kinds. Those up to [Float64] are scalars.
const (
	Invalid Kind = iota
	Bool
	Char
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float32
	Float64
	String // a count and that many bytes
	Array  // a count and that many elements: vectors, sets, maps and TypelessData
	Struct
)

var kindNames = [...]string{
	"invalid", "bool", "char", "int8", "uint8", "int16", "uint16", "int32", "uint32",
	"int64", "uint64", "float32", "float64", "string", "array", "struct",
}

func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		return "Kind(" + strconv.Itoa(int(k)) + ")"
	}
	return kindNames[k]
}

var kindSizes = [16]uint8{
	Bool: 1, Char: 1, Int8: 1, Uint8: 1, Int16: 2, Uint16: 2,
	Int32: 4, Uint32: 4, Int64: 8, Uint64: 8, Float32: 4, Float64: 8,
}

// Size returns the bytes that a scalar takes, and zero for other kinds.
func (k Kind) Size() int { return int(kindSizes[k&15]) }

// IsScalar reports whether k is a number or a boolean.
func (k Kind) IsScalar() bool { return k >= Bool && k <= Float64 }

// IsSigned reports whether k is a signed integer.
func (k Kind) IsSigned() bool { return k == Int8 || k == Int16 || k == Int32 || k == Int64 }

// IsFloat reports whether k is a floating-point number.
func (k Kind) IsFloat() bool { return k == Float32 || k == Float64 }

// scalarKind maps the names that Unity has used for its primitives.
func scalarKind(typeName string) Kind {
	switch typeName {
	case "bool":
		return Bool
	case "char":
		return Char
	case "SInt8":
		return Int8
	case "UInt8":
		return Uint8
	case "SInt16", "short":
		return Int16
	case "UInt16", "unsigned short":
		return Uint16
	case "SInt32", "int":
		return Int32
	case "UInt32", "unsigned int", "Type*":
		return Uint32
	case "SInt64", "long long":
		return Int64
	case "UInt64", "unsigned long long", "FileSize":
		return Uint64
	case "float":
		return Float32
	case "double":
		return Float64
	}
	return Invalid
}

// Bits decodes the little-endian scalar that b starts with, in the form that
// [Visitor.Scalar] receives.
func (k Kind) Bits(b []byte) uint64 { return k.extend(cursor.Uint(b[:k.Size()], false)) }

// extend spreads the sign of a signed integer over all 64 bits.
func (k Kind) extend(bits uint64) uint64 {
	switch k {
	case Int32:
		return uint64(int32(bits))
	case Int16:
		return uint64(int16(bits))
	case Int8:
		return uint64(int8(bits))
	}
	return bits
}

// Float returns the number that the bits of a [Float32] or [Float64] stand for.
func (k Kind) Float(bits uint64) float64 {
	if k == Float32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}
