package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/unreal/blueprint"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// description is an item as a reviewer sees it.
type description struct {
	fields []diff.Member
	parts  []part // which are reported apart from it
	unread []byte
	left   [noiseKinds]uint64
}

// part is a variable or a row: something with a name of its own that is not an export.
type part struct {
	topic           topic
	key, name, kind string
	fields          []diff.Member
}

func (p *part) heading() string {
	if p.kind == "" {
		return p.name
	}
	return p.name + " (" + p.kind + ")"
}

func (r *revision) describe(it *item) description {
	d := describer{revision: r, subject: it}
	out := description{fields: d.attachment(), parts: d.parts(), unread: r.unread(it)}
	out.fields = append(out.fields, d.properties(it.Properties.Fields, true)...)
	for _, p := range it.Parts() {
		if p.Value.Kind != prop.None && p.Name != object.PropertiesPart && p.Name != object.RowsPart {
			out.fields = append(out.fields, member(p.Name, d.value(p.Value)))
		}
	}
	if it.role == node {
		out.fields = append(slices.DeleteFunc(out.fields, it.isInTitle), d.nodeData()...)
	} else {
		out.fields = append(out.fields, d.declaration()...)
	}
	if it.holder != nil {
		out.unread = slices.Concat(r.unread(it.holder), out.unread)
	}
	out.left = d.left
	return out
}

// attachment says where a component or a widget is, and in which order a panel has its children.
func (d *describer) attachment() (members []diff.Member) {
	it := d.subject
	if it.parent != nil {
		members = append(members, member("Parent", d.reference(it.parent.index)))
	}
	if it.holder != nil {
		holder := describer{revision: d.revision, subject: it.holder}
		for _, m := range holder.properties(it.holder.Properties.Fields, true) {
			if it.topic == widgets {
				m.Name = "Slot." + m.Name
			} else if m.Name == "ParentComponentOrVariableName" { // one that is inherited
				m.Name = "Parent"
			}
			members = append(members, m)
		}
		for kind, hash := range holder.left {
			d.left[kind] += hash
		}
	}
	var children []diff.Value
	for _, slot := range it.get("Slots").Items {
		if holder := d.item(slot.Ref()); holder != nil && it.topic == widgets {
			if child := d.item(holder.get("Content").Ref()); child != nil && (it.partner == nil || staysIn(child, it)) {
				children = append(children, d.reference(child.index))
			}
		}
	}
	if len(children) > 1 {
		members = append(members, member("Children", word(diff.List(children...).Show())))
	}
	return members
}

// staysIn reports whether a child has the same parent on both sides. One that does not is reported by itself.
func staysIn(child, parent *item) bool {
	return child.partner != nil && child.partner.parent == parent.partner
}

// parts returns the variables of a Blueprint or a struct, or the rows of a table.
func (d *describer) parts() (parts []part) {
	it := d.subject
	for _, list := range []string{"NewVariables", "VariablesDescriptions"} {
		if d.noiseOf(it, list, it.get(list), true) == matters {
			continue // some other class's property of that name, which is shown as one
		}
		for i := range it.get(list).Items {
			parts = append(parts, d.variable(&it.get(list).Items[i]))
		}
	}
	for i := range it.Rows.Items {
		row := &it.Rows.Items[i]
		parts = append(parts, part{topic: rows, name: row.Get(prop.RowName).Text, fields: d.properties(row.Get(prop.RowProperties).Fields, false)})
	}
	return parts
}

// variable describes an FBPVariableDescription, or the FStructVariableDescription of a user-defined struct.
func (d *describer) variable(v *prop.Value) part {
	t := kismet.PinTypeOf(v.Get("VarType"))
	p := part{topic: variables, key: v.Get("VarGuid").Text, name: blueprint.MemberName(v.Get("VarName").Text), kind: t.Spell(d.File)}
	told := []string{"VarName", "VarType", "FriendlyName", "PropertyFlags", "MetaDataArray", "DefaultValue", "Category"}
	if v.Get("VarType").Kind == prop.None {
		t.Category = v.Get("Category").Words()
		p.name, p.kind = cmp.Or(v.Get("FriendlyName").Words(), p.name), d.memberType(v)
		told = append(told, "ContainerType", "SubCategory", "SubCategoryObject", "PinValueType", "CurrentDefaultValue")
	} else if category := v.Get("Category").Words(); category != "" && category != "Default" {
		p.fields = append(p.fields, member("Category", diff.Text(category)))
	}
	if literal := parseLiteral(&t, v.Get("DefaultValue").Text); !isEmptyLiteral(literal) {
		p.fields = append(p.fields, member("Default", literal))
	}
	if traits := variableTraits(v.Get("PropertyFlags").Bits); traits != "" {
		p.fields = append(p.fields, member("Flags", word(traits)))
	}
	for _, entry := range v.Get("MetaDataArray").Items {
		// The editor marks every variable as multi-line, which only strings and texts can be.
		if key := entry.Get("DataKey").Text; key != "MultiLine" || t.Category == "string" || t.Category == "text" {
			p.fields = append(p.fields, member(key, diff.Text(entry.Get("DataValue").Text)))
		}
	}
	for _, m := range d.properties(v.Fields, false) {
		if !slices.Contains(told, m.Name) && !isEmptyLiteral(m.Value) && m.Value.Show() != "COND_None" {
			p.fields = append(p.fields, m)
		}
	}
	return p
}

// memberType spells the type of a member of a user-defined struct, which names its class by a path.
func (d *describer) memberType(v *prop.Value) string {
	t := kismet.PinTypeOf(v) // for the value of a map
	t.Category, t.Object = v.Get("Category").Words(), v.Get("SubCategoryObject").Ref()
	t.Container = kismet.Container(slices.Index([]string{"Array", "Set", "Map"}, unqualified(v.Get("ContainerType").Text)) + 1)
	path := v.Get("SubCategoryObject").Words()
	t.ObjectName = path[strings.LastIndexByte(path, '.')+1:]
	return t.Spell(d.File)
}

// variableTraits names the flags of a variable as the editor's check boxes do, and gives the rest as a number.
func variableTraits(flags uint64) string {
	const edit, visible, notOnInstances = 0x1, 0x4, 0x10000
	var traits []string
	if flags&(edit|notOnInstances) == edit {
		traits = append(traits, "Instance Editable")
	}
	flags &^= edit | visible | notOnInstances | 0x800 // the last follows from the type
	for _, t := range [...]struct {
		flag uint64
		name string
	}{
		{0x10, "Read Only"}, {0x20, "Replicated"}, {0x2000, "Transient"}, {0x4000, "Config"}, {0x1000000, "Save Game"},
		{0x10000000, "Assignable"}, {0x20000000, "Deprecated"}, {0x100000000, "Rep Notify"}, {0x200000000, "Expose to Cinematics"},
		{0x40000000000, "Advanced Display"}, {0x100000000000, "Callable"}, {0x1000000000000, "Expose on Spawn"},
	} {
		if flags&t.flag != 0 {
			traits, flags = append(traits, t.name), flags&^t.flag
		}
	}
	if flags != 0 {
		traits = append(traits, hex(flags))
	}
	return strings.Join(traits, " + ")
}

// declaration describes a function, class or enum that has no graph to be shown by.
func (d *describer) declaration() (members []diff.Member) {
	for _, p := range d.subject.DataParts() {
		switch p.Name {
		case object.ScriptPart:
			var lines []diff.Value
			for _, s := range kismet.Statements(d.subject.Script(), d.File) {
				lines = append(lines, diff.Ref(s.Identity, s.Text))
			}
			members = append(members, member("Code", diff.List(lines...)))
		case object.LocalsPart: // the code shows them
		case object.SignaturePart:
			members = slices.Insert(members, 0, member("Signature", word(signature(p.Value.Items))))
		case object.EnumeratorsPart:
			for _, e := range p.Value.Items[:max(len(p.Value.Items)-1, 0)] { // without the _MAX
				name := unqualified(e.Get("name").Text)
				members = append(members, member("Values["+name+"]", d.value(e.Get("value"))))
			}
		case object.FieldsPart:
			for i := range p.Value.Items {
				field := &p.Value.Items[i]
				rest := prop.Value{Kind: prop.Record, Items: field.Items[1:]}
				members = append(members, member(p.Name+"."+blueprint.MemberName(field.Get("name").Text), d.value(&rest)))
			}
		default:
			members = append(members, member(p.Name, d.value(p.Value)))
		}
	}
	return members
}

func signature(parameters []prop.Value) string {
	var words []string
	for i := range parameters {
		p := &parameters[i]
		words = append(words, strings.TrimPrefix(p.Get("direction").Text+" ", "in ")+p.Get("name").Text+": "+p.Get("type").Text)
	}
	return "(" + strings.Join(words, ", ") + ")"
}

// unread returns the bytes of an item that nothing is known about.
func (r *revision) unread(it *item) []byte {
	rest := it.Rest()
	switch {
	case it.class == "Level" || strings.HasSuffix(it.class, "Component"):
		if data, after, _ := it.Data(); isObjectList(data) {
			rest = after
		}
	case strings.HasSuffix(it.class, "BodySetup") && it.Err == nil && r.Has(wire.Engine4):
		rest = rest[min(len(rest), 16):] // past a GUID that is regenerated
	}
	switch {
	case it.topic == defaults && r.hasSource && it.Err == nil:
		return nil // data that the compiler keeps apart from the class's instances
	case len(it.Middle) > 0 && (it.class != "UserDefinedStruct" || !r.Editor()):
		return slices.Concat(it.Middle, rest)
	case !slices.ContainsFunc(rest, func(b byte) bool { return b != 0 }) && len(rest) <= 16:
		return nil // empty lists and false flags, which engines add
	}
	return rest
}

// isObjectList reports whether native data only lists actors or properties that are shown for themselves.
func isObjectList(data object.Data) bool {
	switch data.(type) {
	case *object.Level, *object.Component:
		return true
	}
	return false
}
