package textfmt

import (
	"encoding/base64"
	"strconv"
)

// maxExactInt is the largest integer that jq and JavaScript, which hold every
// number as a double, can tell from its neighbours.
const maxExactInt = 1<<53 - 1

// Encoder appends JSON to a buffer and puts in the commas. Calls chain:
//
//	e.Record("export").Key("id").Int(-42).Key("name").String("Crate").EndRecord()
//
// The caller may write out and empty Buf between any two calls.
type Encoder struct {
	Buf []byte
	// QuoteLargeInts writes integers that a double would round as strings.
	QuoteLargeInts bool

	afterValue bool
}

// Next writes the comma that is due, for a caller that then appends one value to Buf.
func (e *Encoder) Next() {
	if e.afterValue {
		e.Buf = append(e.Buf, ',')
	}
	e.afterValue = true
}

func (e *Encoder) open(bracket byte) *Encoder {
	e.Next()
	e.Buf, e.afterValue = append(e.Buf, bracket), false
	return e
}

func (e *Encoder) close(bracket byte) *Encoder {
	e.Buf, e.afterValue = append(e.Buf, bracket), true
	return e
}

// Record starts a line of output: an object whose first key is "kind".
func (e *Encoder) Record(kind string) *Encoder { return e.Object().Key("kind").String(kind) }

// EndRecord ends the outermost object and its line.
func (e *Encoder) EndRecord() { e.Buf, e.afterValue = append(e.Buf, '}', '\n'), false }

// Object starts an object.
func (e *Encoder) Object() *Encoder { return e.open('{') }

// EndObject ends an object.
func (e *Encoder) EndObject() *Encoder { return e.close('}') }

// Array starts an array.
func (e *Encoder) Array() *Encoder { return e.open('[') }

// EndArray ends an array.
func (e *Encoder) EndArray() *Encoder { return e.close(']') }

// Key starts a member of an object.
func (e *Encoder) Key(name string) *Encoder {
	e.Next()
	e.Buf, e.afterValue = append(AppendJSONString(e.Buf, name), ':'), false
	return e
}

// PlainKey is [Encoder.Key] for a name that is known to need no escaping.
func (e *Encoder) PlainKey(name string) *Encoder {
	e.Next()
	e.Buf, e.afterValue = append(append(append(e.Buf, '"'), name...), '"', ':'), false
	return e
}

// String writes a label; see [AppendJSONString].
func (e *Encoder) String(s string) *Encoder {
	e.Next()
	e.Buf = AppendJSONString(e.Buf, s)
	return e
}

// Strings writes an array of labels.
func (e *Encoder) Strings(list []string) *Encoder {
	e.Array()
	for _, s := range list {
		e.String(s)
	}
	return e.EndArray()
}

// Text writes a string value of a file; see [AppendJSONText].
func (e *Encoder) Text(s []byte) *Encoder {
	e.Next()
	e.Buf = AppendJSONText(e.Buf, s)
	return e
}

// Base64 writes bytes as a string.
func (e *Encoder) Base64(data []byte) *Encoder {
	e.Next()
	e.Buf = append(base64.StdEncoding.AppendEncode(append(e.Buf, '"'), data), '"')
	return e
}

// Int writes a signed integer.
func (e *Encoder) Int(n int64) *Encoder {
	if e.QuoteLargeInts && (n > maxExactInt || n < -maxExactInt) {
		return e.String(strconv.FormatInt(n, 10))
	}
	e.Next()
	e.Buf = strconv.AppendInt(e.Buf, n, 10)
	return e
}

// Uint writes an unsigned integer.
func (e *Encoder) Uint(n uint64) *Encoder {
	if e.QuoteLargeInts && n > maxExactInt {
		return e.String(strconv.FormatUint(n, 10))
	}
	e.Next()
	e.Buf = strconv.AppendUint(e.Buf, n, 10)
	return e
}

// Float writes a number of the given bit size; see [AppendJSONFloat].
func (e *Encoder) Float(f float64, bitSize int) *Encoder {
	e.Next()
	e.Buf = AppendJSONFloat(e.Buf, f, bitSize)
	return e
}

// Bool writes true or false.
func (e *Encoder) Bool(b bool) *Encoder { return e.Raw(strconv.FormatBool(b)) }

// Null writes null.
func (e *Encoder) Null() *Encoder { return e.Raw("null") }

// Raw writes a value that is JSON already.
func (e *Encoder) Raw(value string) *Encoder {
	e.Next()
	e.Buf = append(e.Buf, value...)
	return e
}
