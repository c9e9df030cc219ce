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
	w := &describer{Decoder: o.decoder}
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
		w.add(EnumeratorsPart, listOf(w, data.Values, func(e *prop.Enumerator) prop.Value {
			return w.word("name", e.Name).number("value", e.Value).record()
		}))
	case *kismet.Metadata:
		w.add(MetadataPart, listOf(w, data.Objects, func(m *kismet.ObjectMetadata) prop.Value {
			entries := w.entries(m.Entries)
			return w.path("object", m.Object).list("metadata", entries).record()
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

// describer builds one Record at a time: calls add its members, and record ends it.
// A list inside a Record must therefore be built before the first member is added.
type describer struct {
	*Decoder
	parts []Part
}

func (w *describer) add(name string, v prop.Value) { w.parts = append(w.parts, Part{name, &v}) }

func (w *describer) node(n *kismet.Node) {
	w.add(PinsPart, listOf(w, n.Pins, w.pin))
	if len(n.UserPins) > 0 {
		w.add(UserPinsPart, listOf(w, n.UserPins, func(p *kismet.UserPin) prop.Value {
			w.word("name", p.Name).direction(p.Output).word("type", p.Type.Spell(w.File))
			return w.flag("reference", p.Type.Reference).flag("const", p.Type.Const).text("default", p.Default).record()
		}))
	}
	if n.Purity != 0 {
		w.add(PurityPart, prop.IntValue(int64(n.Purity-1)))
	}
}

func (w *describer) pin(p *kismet.Pin) prop.Value {
	links := listOf(w, p.Links, func(link *kismet.PinRef) prop.Value {
		name := w.PinName(*link)
		w.member("node", prop.Object).Bits = uint64(link.Node)
		return w.word("pin", name).record()
	})
	t := &p.Type
	w.word("name", p.Name).text("label", p.Label).direction(p.Output)
	w.word("category", t.Category).text("subCategory", t.SubCategory).path("typeObject", t.Object).word("type", t.Spell(w.File))
	w.text("signature", t.Signature).flag("reference", t.Reference).flag("const", t.Const).flag("weak", t.Weak)
	w.text("default", p.Default).path("defaultObject", p.DefaultObject).text("defaultText", p.DefaultText).text("autoDefault", p.AutoDefault)
	w.list("links", links)
	if p.Parent.Node != 0 {
		w.word("parent", w.PinName(p.Parent))
	}
	for bit, name := range [...]string{"hidden", "notConnectable", "defaultReadOnly", "defaultIgnored", "advanced", "orphaned"} {
		w.flag(name, p.Flags&(1<<bit) != 0)
	}
	return w.record()
}

func (w *describer) function(f *kismet.Function) {
	var parameters, locals []*kismet.Field
	for i := range f.Fields {
		if field := &f.Fields[i]; field.Flags&kismet.Parameter != 0 {
			parameters = append(parameters, field)
		} else {
			locals = append(locals, field)
		}
	}
	w.flags(uint64(f.Flags))
	if f.EventGraph != 0 {
		w.path("eventGraph", f.EventGraph).number("eventOffset", int64(f.EventOffset))
	}
	w.add(DeclarationPart, w.record())
	field := func(f **kismet.Field) prop.Value { return w.field(*f) }
	w.add(SignaturePart, listOf(w, parameters, field))
	if len(locals) > 0 {
		w.add(LocalsPart, listOf(w, locals, field))
	}
	w.script(f.Script)
}

func (w *describer) script(statements []kismet.Expression) {
	w.add(ScriptPart, listOf(w, statements, func(e *kismet.Expression) prop.Value {
		return w.number("offset", int64(e.Offset)).word("op", e.Token.String()).word("text", e.Spell(w.File)).record()
	}))
}

func (w *describer) class(c *kismet.Class) {
	interfaces := listOf(w, c.Interfaces, func(i *wire.Index) prop.Value { return prop.StringValue(w.File.Path(*i)) })
	w.flags(uint64(c.Flags)).path("within", c.Within).word("config", c.Config).member("interfaces", prop.List).Items = interfaces.Items
	w.add(DeclarationPart, w.record())
	w.add(FieldsPart, listOf(w, c.Fields, w.field))
	if len(c.Script) > 0 {
		w.script(c.Script)
	}
}

func (w *describer) field(f *kismet.Field) prop.Value {
	metadata := w.entries(f.Metadata)
	w.word("name", f.Name).word("type", f.Spell(w.File)).text("direction", f.Direction()).path("typeObject", f.Object)
	if f.Count != 1 {
		w.number("count", int64(f.Count))
	}
	w.flags(f.Flags)
	if f.Notify != wire.None {
		w.word("notify", f.Notify)
	}
	return w.list("metadata", metadata).record()
}

func (w *describer) entries(list []kismet.Entry) prop.Value {
	return listOf(w, list, func(e *kismet.Entry) prop.Value {
		return w.word(prop.EntryKey, e.Key).word(prop.EntryValue, e.Value).record()
	})
}

// member adds a member, which the caller fills before it adds the next.
func (w *describer) member(label string, kind prop.Kind) *prop.Value {
	w.members = append(w.members, prop.Value{Kind: kind, Label: label})
	return &w.members[len(w.members)-1]
}

func (w *describer) record() prop.Value {
	v := prop.Value{Kind: prop.Record, Items: w.Env.NewItems(len(w.members))}
	copy(v.Items, w.members)
	w.members = w.members[:0]
	return v
}

func (w *describer) word(label, s string) *describer {
	w.member(label, prop.String).Text = s
	return w
}

func (w *describer) number(label string, n int64) *describer {
	w.member(label, prop.Int).Bits = uint64(n)
	return w
}

// flags are a string, since jq and JavaScript would round 64 bits.
func (w *describer) flags(bits uint64) *describer {
	return w.word("flags", "0x"+strconv.FormatUint(bits, 16))
}

func (w *describer) direction(output bool) *describer {
	if output {
		return w.word("direction", "out")
	}
	return w.word("direction", "in")
}

// text, path, flag and list add no member for an empty value.

func (w *describer) text(label, s string) *describer {
	if s == "" {
		return w
	}
	return w.word(label, s)
}

func (w *describer) path(label string, i wire.Index) *describer {
	if i == 0 {
		return w
	}
	if w.paths[i] == "" {
		w.paths[i] = w.File.Path(i)
	}
	return w.word(label, w.paths[i])
}

func (w *describer) flag(label string, set bool) *describer {
	if set {
		w.member(label, prop.Bool).Bits = 1
	}
	return w
}

func (w *describer) list(label string, v prop.Value) *describer {
	if len(v.Items) > 0 {
		w.member(label, prop.List).Items = v.Items
	}
	return w
}

func listOf[T any](w *describer, list []T, describe func(*T) prop.Value) prop.Value {
	items := w.Env.NewItems(len(list))
	for i := range list {
		items[i] = describe(&list[i])
	}
	return prop.Value{Kind: prop.List, Items: items}
}
