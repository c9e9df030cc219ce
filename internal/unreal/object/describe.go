package object

import (
	"strconv"

	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// The names of the parts that describe native data.
const (
	PinsPart        = "pins"
	UserPinsPart    = "userPins"
	PurityPart      = "purity"
	SignaturePart   = "signature"
	LocalsPart      = "locals"
	ScriptPart      = "script"
	FieldsPart      = "fields"
	EnumeratorsPart = "enumerators"
	DeclarationPart = "declaration"
	MetadataPart    = "metadata"
)

// DataPartNames lists every name that [Object.DataParts] uses.
func DataPartNames() []string {
	return []string{
		PinsPart, UserPinsPart, PurityPart, SignaturePart, LocalsPart, ScriptPart, FieldsPart, EnumeratorsPart, DeclarationPart, MetadataPart,
	}
}

// DataParts describes the native data of Blueprints as values, for output. Unlike
// [Object.Parts], they are not saved.
func (o *Object) DataParts() []Part {
	if !o.IsDescribed() {
		return nil
	}
	data, _, _ := o.Data() // what cannot be read is left to Rest
	w := describer{Decoder: o.decoder}
	switch data := data.(type) {
	case *kismet.Node:
		w.node(data)
	case *kismet.Function:
		w.function(data)
	case *kismet.Class:
		w.class(data)
	case *kismet.Field:
		w.add(DeclarationPart, w.field(data))
	case *kismet.Enum:
		w.add(EnumeratorsPart, listOf(data.Values, func(e *prop.Enumerator) prop.Value {
			return record(word("name", e.Name), labelled("value", prop.IntValue(e.Value)))
		}))
	case *kismet.Metadata:
		w.add(MetadataPart, listOf(data.Objects, func(m *kismet.ObjectMetadata) prop.Value {
			return record(w.path("object", m.Object), entries(m.Entries))
		}))
	}
	return w.parts
}

// IsDescribed reports whether the object is of a class whose native data [Object.DataParts] describes.
func (o *Object) IsDescribed() bool {
	if o.Err != nil || o.decoder == nil {
		return false
	}
	row := o.nativeClass()
	return row != nil && row.described
}

type describer struct {
	*Decoder
	parts []Part
}

func (w *describer) add(name string, v prop.Value) { w.parts = append(w.parts, Part{name, &v}) }

func (w *describer) node(n *kismet.Node) {
	w.add(PinsPart, listOf(n.Pins, w.pin))
	if len(n.UserPins) > 0 {
		w.add(UserPinsPart, listOf(n.UserPins, func(p *kismet.UserPin) prop.Value {
			return record(word("name", p.Name), direction(p.Output), word("type", p.Type.Spell(w.File)),
				flag("reference", p.Type.Reference), flag("const", p.Type.Const), text("default", p.Default))
		}))
	}
	if n.Purity != 0 {
		w.add(PurityPart, prop.IntValue(int64(n.Purity-1)))
	}
}

func (w *describer) pin(p *kismet.Pin) prop.Value {
	var links, parent prop.Value
	if len(p.Links) > 0 {
		links = labelled("links", listOf(p.Links, func(link *kismet.PinRef) prop.Value {
			return record(labelled("node", prop.ObjectValue(link.Node)), word("pin", w.PinName(*link)))
		}))
	}
	if p.Parent.Node != 0 {
		parent = word("parent", w.PinName(p.Parent))
	}
	t := &p.Type
	return record(
		word("name", p.Name), text("label", p.Label), direction(p.Output),
		word("category", t.Category), text("subCategory", t.SubCategory), w.path("typeObject", t.Object), word("type", t.Spell(w.File)),
		text("signature", t.Signature), flag("reference", t.Reference), flag("const", t.Const), flag("weak", t.Weak),
		text("default", p.Default), w.path("defaultObject", p.DefaultObject), text("defaultText", p.DefaultText), text("autoDefault", p.AutoDefault),
		links, parent, flag("hidden", p.Flags&kismet.Hidden != 0), flag("notConnectable", p.Flags&kismet.NotConnectable != 0),
		flag("defaultReadOnly", p.Flags&kismet.DefaultReadOnly != 0), flag("defaultIgnored", p.Flags&kismet.DefaultIgnored != 0),
		flag("advanced", p.Flags&kismet.Advanced != 0), flag("orphaned", p.Flags&kismet.Orphaned != 0),
	)
}

func (w *describer) function(f *kismet.Function) {
	var parameters, locals []kismet.Field
	for _, field := range f.Fields {
		if field.Flags&kismet.Parameter != 0 {
			parameters = append(parameters, field)
		} else {
			locals = append(locals, field)
		}
	}
	var offset prop.Value
	if f.EventGraph != 0 {
		offset = labelled("eventOffset", prop.IntValue(int64(f.EventOffset)))
	}
	w.add(DeclarationPart, record(flags(uint64(f.Flags)), w.path("eventGraph", f.EventGraph), offset))
	w.add(SignaturePart, listOf(parameters, w.field))
	if len(locals) > 0 {
		w.add(LocalsPart, listOf(locals, w.field))
	}
	w.script(f.Script)
}

func (w *describer) script(statements []kismet.Expression) {
	w.add(ScriptPart, listOf(statements, func(e *kismet.Expression) prop.Value {
		return record(labelled("offset", prop.IntValue(int64(e.Offset))), word("op", e.Token.String()), word("text", e.Spell(w.File)))
	}))
}

func (w *describer) class(c *kismet.Class) {
	interfaces := listOf(c.Interfaces, func(i *wire.Index) prop.Value { return prop.StringValue(w.File.Path(*i)) })
	w.add(DeclarationPart, record(flags(uint64(c.Flags)),
		w.path("within", c.Within), word("config", c.Config), labelled("interfaces", interfaces)))
	w.add(FieldsPart, listOf(c.Fields, w.field))
	if len(c.Script) > 0 {
		w.script(c.Script)
	}
}

func (w *describer) field(f *kismet.Field) prop.Value {
	var count, notify prop.Value
	if f.Count != 1 {
		count = labelled("count", prop.IntValue(int64(f.Count)))
	}
	if f.Notify != wire.None {
		notify = word("notify", f.Notify)
	}
	return record(word("name", f.Name), word("type", f.Spell(w.File)), text("direction", f.Direction()), w.path("typeObject", f.Object),
		count, flags(f.Flags), notify, entries(f.Metadata))
}

func (w *describer) path(label string, i wire.Index) prop.Value {
	if i == 0 {
		return prop.Value{}
	}
	return word(label, w.File.Path(i))
}

func entries(list []kismet.Entry) prop.Value {
	if len(list) == 0 {
		return prop.Value{}
	}
	return labelled("metadata", listOf(list, func(e *kismet.Entry) prop.Value {
		return record(word(prop.EntryKey, e.Key), word(prop.EntryValue, e.Value))
	}))
}

// flags are a string, since jq and JavaScript would round 64 bits.
func flags(bits uint64) prop.Value { return word("flags", "0x"+strconv.FormatUint(bits, 16)) }

func direction(output bool) prop.Value {
	if output {
		return word("direction", "out")
	}
	return word("direction", "in")
}

// record leaves out the members that have no label.
func record(members ...prop.Value) prop.Value {
	n := 0
	for i := range members {
		if members[i].Label != "" {
			members[n] = members[i]
			n++
		}
	}
	return prop.Value{Kind: prop.Record, Items: append([]prop.Value(nil), members[:n]...)}
}

func labelled(label string, v prop.Value) prop.Value {
	v.Label = label
	return v
}

func word(label, s string) prop.Value { return labelled(label, prop.StringValue(s)) }

// text is word for a member that is left out when empty.
func text(label, s string) prop.Value {
	if s == "" {
		return prop.Value{}
	}
	return word(label, s)
}

func flag(label string, set bool) prop.Value {
	if !set {
		return prop.Value{}
	}
	return labelled(label, prop.BoolValue(true))
}

func listOf[T any](list []T, describe func(*T) prop.Value) prop.Value {
	items := make([]prop.Value, len(list))
	for i := range list {
		items[i] = describe(&list[i])
	}
	return prop.Value{Kind: prop.List, Items: items}
}
