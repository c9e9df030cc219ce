package review

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/job/unreal/render"
	"github.com/assetlens/assetlens/internal/unreal/blueprint"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// describer turns the values of one item into what a reviewer is shown.
type describer struct {
	*revision
	subject *item

	// left is a hash of what was left out, by kind.
	left [noiseKinds]uint64
}

// word is a value that is shown as it is, and compared without case.
func word(text string) diff.Value { return diff.Ref(strings.ToLower(text), text) }

func member(name string, v diff.Value) diff.Member { return diff.Member{Name: name, Value: v} }

func (d *describer) properties(list []prop.Property, top bool) (members []diff.Member) {
	for i := range list {
		p := &list[i]
		v := d.value(&p.Value)
		if p.Type.Text == prop.SetType && p.Value.Kind == prop.List {
			v = d.set(p.Value.Items)
		}
		members = d.keep(members, p.Label(), &p.Value, v, top)
	}
	return members
}

// keep appends a member, unless it is noise.
func (d *describer) keep(members []diff.Member, name string, stored *prop.Value, v diff.Value, top bool) []diff.Member {
	if kind := d.noiseOf(d.subject, name, stored, top); kind != matters {
		d.left[kind] += diff.Struct(member(name, v)).Hash()
		return members
	}
	if top && d.subject.topic == defaults {
		if d.loneVariables[name] {
			return members
		}
		name = d.newName(name)
	}
	return append(members, member(d.spell(blueprint.MemberName(name)), v))
}

func (d *describer) value(v *prop.Value) diff.Value {
	switch v.Kind {
	case prop.Bool:
		return diff.Bool(v.Bits != 0)
	case prop.Int, prop.Uint:
		return word(v.Words())
	case prop.Float32, prop.Float64:
		return word(spellNumber(v.Float()))
	case prop.String:
		return d.text(v.Text)
	case prop.Name:
		return word(unqualified(v.Text))
	case prop.Object:
		return d.reference(v.Index())
	case prop.Bytes, prop.Raw:
		return word(render.Checksum("", []byte(v.Text)))
	case prop.List:
		return d.list(v.Items)
	case prop.Record, prop.Struct:
		return d.structure(v)
	}
	return word("unset")
}

// spellNumber spells a double that was once a float as that float, since UE5 widened many.
func spellNumber(f float64) string {
	bits := 64
	if float64(float32(f)) == f {
		bits = 32
	}
	format := byte('f')
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e15) {
		format = 'g'
	}
	return strconv.FormatFloat(f+0, format, -1, bits) // adding zero drops the sign of negative zero
}

// unqualified drops the enum's name from one of its members. Engines differ in whether they store it.
func unqualified(name string) string {
	if _, short, found := strings.Cut(name, "::"); found {
		return short
	}
	return name
}

// text shows the path of an asset as a reference to it is shown, since properties change from one to the other.
func (d *describer) text(s string) diff.Value {
	if strings.HasPrefix(s, "/") && strings.Contains(s, ".") && !strings.Contains(s, " ") {
		return word(shortPath(s))
	}
	return diff.Text(s)
}

// shortPath spells /Game/Props/Crate.Crate as /Game/Props/Crate, and /Script/Engine.Actor as Actor.
func shortPath(path string) string {
	pkg, object, found := strings.Cut(path, ".")
	asset := pkg[strings.LastIndexByte(pkg, '/')+1:]
	switch {
	case !found:
		return path
	case strings.HasPrefix(pkg, "/Script/"):
		return object
	case asset == kismet.ClassLabel(object):
		return pkg
	}
	return path
}

func (r *revision) reference(i wire.Index) diff.Value {
	it := r.item(i)
	switch {
	case it == nil:
		return word(shortPath(r.Path(i)))
	case isClass(it):
		return diff.Ref("this class", kismet.ClassLabel(it.name))
	case it.role == compiled || it.role == editorOnly || it.role == merged:
		return word(it.name)
	}
	return diff.Ref(r.identity(it), it.title)
}

func (d *describer) structure(v *prop.Value) diff.Value {
	switch {
	case v.IsText():
		d.left[regenerated] += diff.Text(v.Get("namespace").Text + v.Get("key").Text).Hash()
		return diff.Text(v.Words())
	case v.Get("PinCategory").Kind != prop.None:
		t := kismet.PinTypeOf(v)
		return word(t.Spell(d.File))
	case v.Get("Expression").Kind == prop.Object && strings.HasPrefix(d.subject.class, "Material"):
		return d.materialInput(v)
	case v.Get("bIsBound").Bits != 0 && v.Get("PathAsText").Words() != "": // what a pin of an animation node is bound to
		return word(v.Get("PathAsText").Words())
	case v.Kind == prop.Struct && len(v.Fields) == 1 && (v.Fields[0].Name.Text == "TagName" || v.Fields[0].Name.Text == "KeyName"):
		return d.value(&v.Fields[0].Value)
	case v.Kind == prop.Struct:
		return diff.Struct(d.properties(v.Fields, false)...)
	}
	var members []diff.Member
	for i := range v.Items {
		members = d.keep(members, v.Items[i].Label, &v.Items[i], d.value(&v.Items[i]), false)
	}
	return diff.Struct(members...)
}

// materialInput spells a wire of a material: the node that it comes from, and which output or channels of it.
func (d *describer) materialInput(v *prop.Value) diff.Value {
	source := d.item(v.Get("Expression").Ref())
	suffix := ""
	if v.Get("Mask").Bits != 0 {
		suffix = "."
		for _, channel := range []string{"R", "G", "B", "A"} {
			if v.Get("Mask"+channel).Bits != 0 {
				suffix += channel
			}
		}
	}
	if output := v.Get("OutputIndex"); output.Bits != 0 && suffix == "" {
		suffix = ".output " + output.Words()
	}
	switch {
	case source != nil:
		return diff.Ref(d.identity(source)+suffix+v.Get("OutputIndex").Words(), source.title+suffix)
	case v.Get("UseConstant").Bits != 0:
		return d.value(v.Get("Constant"))
	}
	return d.reference(v.Get("Expression").Ref())
}

// list pairs the entries of a map and the variables of a function by key, and other elements by position.
func (d *describer) list(items []prop.Value) diff.Value {
	var entries []diff.Entry
	var elements []diff.Value
	for i := range items {
		switch element := &items[i]; {
		case element.Kind == prop.Record && len(element.Items) == 2 && element.Items[0].Label == prop.EntryKey:
			entries = append(entries, diff.Entry{Key: d.key(&element.Items[0]), Value: d.value(&element.Items[1])})
		case element.Get("VarName").Kind == prop.Name:
			v := d.variable(element)
			entries = append(entries, diff.Entry{Key: word(v.name), Value: diff.Struct(append(v.fields, member("Type", word(v.kind)))...)})
		case entryName(element) != "":
			entries = append(entries, diff.Entry{Key: word(d.spell(entryName(element))), Value: d.entry(element)})
		default:
			elements = append(elements, d.value(element))
		}
	}
	if len(entries) == 0 {
		return diff.List(elements...)
	}
	for i, element := range elements {
		entries = append(entries, diff.Entry{Key: diff.Int(int64(i)), Value: element})
	}
	return diff.Map(entries...)
}

// entryName returns what an element stands for in one of the engine's lists that are really maps, or nothing.
func entryName(v *prop.Value) string {
	if v.Get("Response").Kind != prop.None {
		return v.Get("Channel").Words()
	}
	if v.Get("ParameterValue").Kind != prop.None {
		return cmp.Or(v.Get("ParameterInfo", "Name").Words(), v.Get("ParameterName").Words())
	}
	return ""
}

// entry describes such an element without its name, and as a bare value if that is all it has.
func (d *describer) entry(v *prop.Value) diff.Value {
	members := slices.DeleteFunc(d.properties(v.Fields, false), func(m diff.Member) bool {
		isGlobal := m.Name == "ParameterInfo" && unqualified(v.Get(m.Name, "Association").Text) == "GlobalParameter"
		return isGlobal || m.Name == "Channel" || m.Name == "ParameterName"
	})
	if len(members) == 1 {
		return members[0].Value
	}
	return diff.Struct(members...)
}

func (d *describer) key(v *prop.Value) diff.Value {
	if v.Kind == prop.Name {
		return word(d.spell(unqualified(v.Text)))
	}
	return d.value(v)
}

func (d *describer) set(items []prop.Value) diff.Value {
	entries := make([]diff.Entry, len(items))
	for i := range items {
		entries[i] = diff.Entry{Key: d.key(&items[i]), Value: diff.Bool(true)}
	}
	return diff.Map(entries...)
}
