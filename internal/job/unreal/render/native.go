package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
)

// dataPart writes the native data of a Blueprint, with a line for each pin, link, field and statement.
func (p *textPrinter) dataPart(part object.Part) {
	items := part.Value.Items
	switch part.Name {
	case object.PinsPart:
		// The editor stores them in another order from one save to the next.
		slices.SortStableFunc(items, func(a, b prop.Value) int {
			return cmp.Or(strings.Compare(a.Get("direction").Text, b.Get("direction").Text), strings.Compare(a.Get("name").Text, b.Get("name").Text))
		})
		p.declarations("pin", items)
	case object.UserPinsPart:
		p.declarations("user pin", items)
	case object.SignaturePart:
		p.declarations("parameter", items)
	case object.LocalsPart:
		p.declarations("local", items)
	case object.FieldsPart:
		p.declarations("field", items)
	case object.ScriptPart:
		for i := range items {
			p.B = fmt.Appendf(p.B, "  %5d  %s\n", items[i].Get("offset").Bits, textfmt.Safe(items[i].Get("text").Text))
			p.spill()
		}
	default:
		p.line(1, part.Name, part.Value)
	}
}

// declarations writes lines such as: pin in Radius: Float, default "200.0", advanced.
func (p *textPrinter) declarations(noun string, items []prop.Value) {
	for i := range items {
		item := &items[i]
		words := strings.TrimSpace(noun + " " + item.Get("direction").Text)
		p.put(textfmt.Safe("  " + words + " " + item.Get("name").Text + ": " + item.Get("type").Text))
		for j := range item.Items {
			p.trait(&item.Items[j])
		}
		p.put("\n")
		for _, link := range item.Get("links").Items {
			p.put(textfmt.Safe("    linked to "+p.path(link.Get("node").Ref())+"."+link.Get("pin").Text) + "\n")
			p.spill()
		}
		p.spill()
	}
}

func (p *textPrinter) trait(v *prop.Value) {
	switch v.Label {
	case "name", "direction", "type", "category", "links":
		return
	}
	p.put(", " + v.Label)
	if v.Kind != prop.Bool {
		p.put(" ")
		p.inline(v)
	}
}
