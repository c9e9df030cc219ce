package archive

import (
	"fmt"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// String returns the value on one line, as in {X: 1, Y: -2, Tags: [North, "Zoë"]}. Names
// are bare and strings quoted. A reference shows as #3 or #-1, and bytes by their count.
func (v Value) String() string { return string(v.appendText(nil)) }

func (v Value) appendText(dst []byte) []byte {
	switch v.Kind() {
	case KindBool:
		return strconv.AppendBool(dst, v.Bool())
	case KindInt:
		return strconv.AppendInt(dst, v.Int(), 10)
	case KindUint:
		return strconv.AppendUint(dst, v.Uint(), 10)
	case KindFloat:
		return textfmt.AppendFloat(dst, v.Float(), v.v.FloatBits())
	case KindString:
		return strconv.AppendQuote(dst, v.Text())
	case KindName:
		return append(dst, textfmt.Safe(v.Text())...)
	case KindObject:
		return fmt.Appendf(dst, "#%d", v.Object())
	case KindBytes:
		return fmt.Appendf(dst, "<%s>", textfmt.Count(len(v.v.Text), "byte"))
	case KindRaw:
		return fmt.Appendf(dst, "<%s not decoded>", textfmt.Count(len(v.v.Text), "byte"))
	case KindList:
		return append(v.appendMembers(append(dst, '[')), ']')
	case KindRecord, KindStruct:
		return append(v.appendMembers(append(dst, '{')), '}')
	}
	return append(dst, "none"...)
}

func (v Value) appendMembers(dst []byte) []byte {
	separator := ""
	for label, member := range v.All() {
		dst = append(dst, separator...)
		if v.Kind() != KindList {
			dst = append(append(dst, textfmt.Safe(label)...), ": "...)
		}
		dst, separator = member.appendText(dst), ", "
	}
	return dst
}

// MarshalJSON writes a struct or a record as an object, in stored order, and a list as an
// array. A reference is its [Index], bytes are base64, and a value that was not decoded is
// {"raw": base64}. A float that JSON has no number for is a string, and None is null.
func (v Value) MarshalJSON() ([]byte, error) {
	var e textfmt.Encoder
	v.encode(&e)
	return e.Buf, nil
}

func (v Value) encode(e *textfmt.Encoder) {
	switch v.Kind() {
	case KindBool:
		e.Bool(v.Bool())
	case KindInt:
		e.Int(v.Int())
	case KindUint:
		e.Uint(v.Uint())
	case KindFloat:
		e.Float(v.Float(), v.v.FloatBits())
	case KindString, KindName:
		e.String(v.Text())
	case KindObject:
		e.Int(int64(v.Object()))
	case KindBytes:
		e.Base64(v.Bytes())
	case KindRaw:
		e.Object().Key("raw").Base64(v.Bytes()).EndObject()
	case KindList:
		e.Array()
		for _, element := range v.All() {
			element.encode(e)
		}
		e.EndArray()
	case KindRecord, KindStruct:
		e.Object()
		for label, member := range v.All() {
			member.encode(e.Key(label))
		}
		e.EndObject()
	default:
		e.Null()
	}
}
