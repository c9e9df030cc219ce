package content

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unreal/prop"
)

// fieldLabel leaves out the number and GUID that follow the name of a Blueprint struct's member.
func fieldLabel(field *prop.Property) string {
	const guidDigits = 32
	name := field.Name.Text
	parts := strings.Split(name, "_")
	if n := len(parts); n > 2 && len(parts[n-1]) == guidDigits && strings.Trim(parts[n-1]+parts[n-2], "0123456789ABCDEF") == "" {
		return strings.Join(parts[:n-2], "_") + strings.TrimPrefix(field.Label(), name)
	}
	return field.Label()
}

func floatCell(v *prop.Value) textfmt.Cell {
	f := v.Float()
	return textfmt.Cell{Text: strconv.FormatFloat(f, 'f', -1, v.FloatBits()), IsNumber: !math.IsInf(f, 0)}
}

// cell spells a value much as the editor's own CSV does: True, (1,2) and (X=1,Label="a").
func (p *Package) cell(v *prop.Value) textfmt.Cell {
	switch {
	case v.Kind == prop.Float32 || v.Kind == prop.Float64:
		return floatCell(v)
	case v.Kind == prop.Int || v.Kind == prop.Uint:
		return textfmt.Cell{Text: v.Words(), IsNumber: true}
	case v.Kind == prop.Name:
		return textfmt.Cell{Text: withoutEnum(v.Text)}
	case v.Kind == prop.String || v.IsText():
		return textfmt.Cell{Text: v.Words()}
	}
	return textfmt.Cell{Text: string(p.appendValue(nil, v))}
}

func (p *Package) appendValue(b []byte, v *prop.Value) []byte {
	switch {
	case v.Kind == prop.None || v.Kind == prop.Literal:
		return b
	case v.Kind == prop.Bool && v.Bits != 0:
		return append(b, "True"...)
	case v.Kind == prop.Bool:
		return append(b, "False"...)
	case v.Kind == prop.Object:
		return append(b, p.file.Reference(v.Index())...)
	case v.Kind == prop.Raw:
		return hex.AppendEncode(append(b, "0x"...), []byte(v.Text))
	case v.Kind == prop.String || v.IsText():
		return strconv.AppendQuote(b, v.Words())
	case v.Kind == prop.Bytes:
		return appendList(b, len(v.Text), func(b []byte, i int) []byte { return strconv.AppendUint(b, uint64(v.Text[i]), 10) })
	case v.Kind == prop.List || v.Kind == prop.Record:
		return appendList(b, len(v.Items), func(b []byte, i int) []byte { return p.appendMember(b, v.Items[i].Label, &v.Items[i]) })
	case v.Kind == prop.Struct:
		return appendList(b, len(v.Fields), func(b []byte, i int) []byte { return p.appendMember(b, fieldLabel(&v.Fields[i]), &v.Fields[i].Value) })
	}
	return append(b, p.cell(v).Text...)
}

func (p *Package) appendMember(b []byte, label string, v *prop.Value) []byte {
	if label != "" {
		b = append(append(b, label...), '=')
	}
	return p.appendValue(b, v)
}

func appendList(b []byte, n int, item func(b []byte, i int) []byte) []byte {
	b = append(b, '(')
	for i := range n {
		if i > 0 {
			b = append(b, ',')
		}
		b = item(b, i)
	}
	return append(b, ')')
}
