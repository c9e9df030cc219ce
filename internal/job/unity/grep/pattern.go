package grep

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// pattern is what to find: always a text, and also a number if the text spells one.
type pattern struct {
	literal []byte
	regexp  *regexp.Regexp // if set, it is used in place of literal
	hex     bool           // the text may be part of a GUID or hash

	isInteger, negative bool
	integer             uint64 // two's complement, if negative
	isFloat             bool
	float               float64
}

// shortestHex keeps short numbers and words from matching most GUIDs by chance.
const shortestHex = 8

func compile(text string, isRegexp, ignoreCase bool) (p *pattern, err error) {
	switch {
	case text == "":
		return nil, errors.New("the pattern is empty")
	case len(text) > limits.MatchLength:
		return nil, fmt.Errorf("the pattern is longer than %d bytes", limits.MatchLength)
	}
	p = &pattern{literal: []byte(text), hex: len(text) >= shortestHex && strings.Trim(text, "0123456789abcdefABCDEF") == ""}
	expression := text
	if !isRegexp {
		p.parseNumber(text)
		expression = regexp.QuoteMeta(text)
	}
	if !isRegexp && !ignoreCase {
		return p, nil
	}
	// It is first compiled as typed, so that an error quotes only that.
	if _, err := regexp.Compile(expression); err != nil {
		return nil, err
	}
	flags := "(?m)"
	if ignoreCase {
		flags = "(?mi)"
	}
	p.regexp, err = regexp.Compile(flags + expression)
	return p, err
}

func (p *pattern) parseNumber(text string) {
	digits, base := text, 10
	if rest, isHex := strings.CutPrefix(strings.ToLower(text), "0x"); isHex {
		digits, base = rest, 16
	}
	if n, err := strconv.ParseInt(digits, base, 64); err == nil {
		p.isInteger, p.integer, p.negative = true, uint64(n), n < 0
	} else if n, err := strconv.ParseUint(digits, base, 64); err == nil {
		p.isInteger, p.integer = true, n
	}
	// Of the words that ParseFloat takes, only those that a dump prints are numbers.
	if strings.Trim(text, "0123456789.eE+-") == "" || text == "NaN" || strings.TrimPrefix(text, "-") == "Infinity" {
		f, err := strconv.ParseFloat(text, 64)
		p.isFloat, p.float = err == nil, f
	}
}

func (p *pattern) isNumber() bool { return p.isInteger || p.isFloat }

// equals reports whether a scalar is the number. A 32-bit float is if it is the nearest to it.
func (p *pattern) equals(kind typetree.Kind, bits uint64) bool {
	switch {
	case kind == typetree.Bool:
		return false
	case !kind.IsFloat():
		return p.isInteger && bits == p.integer && p.negative == (kind.IsSigned() && int64(bits) < 0)
	case !p.isFloat:
		return false
	}
	value, wanted := kind.Float(bits), p.float
	if kind == typetree.Float32 {
		wanted = float64(float32(wanted))
	}
	// Rounding may not turn a number into zero or an infinity.
	sameClass := (wanted == 0) == (p.float == 0) && math.IsInf(wanted, 0) == math.IsInf(p.float, 0)
	return value == wanted && sameClass || math.IsNaN(value) && math.IsNaN(wanted)
}

// find returns the first match in data, or a start of -1.
func (p *pattern) find(data []byte) (start, end int) {
	if p.regexp == nil {
		start = bytes.Index(data, p.literal)
		return start, start + len(p.literal)
	}
	if at := p.regexp.FindIndex(data); at != nil {
		return at[0], at[1]
	}
	return -1, -1
}

// storedNumber is one way in which undecoded bytes may hold the number.
type storedNumber struct {
	bytes []byte
	as    string
}

// stored returns the number as the narrowest integer of 32 bits or more, and as a float.
func (p *pattern) stored(bigEndian bool) (forms []storedNumber) {
	var order binary.AppendByteOrder = binary.LittleEndian
	if bigEndian {
		order = binary.BigEndian
	}
	switch {
	case !p.isInteger:
	case p.integer <= math.MaxUint32 || p.negative && int64(p.integer) >= math.MinInt32:
		forms = append(forms, storedNumber{order.AppendUint32(nil, uint32(p.integer)), "a 32-bit integer"})
	default:
		forms = append(forms, storedNumber{order.AppendUint64(nil, p.integer), "a 64-bit integer"})
	}
	// Zero has the bytes of the integer, and a path ID is no float.
	bits := math.Float32bits(float32(p.float))
	exact := !p.isInteger || float64(float32(p.float)) == p.float && p.float != 0
	if exact && p.equals(typetree.Float32, uint64(bits)) {
		forms = append(forms, storedNumber{order.AppendUint32(nil, bits), "a float"})
	}
	return forms
}
