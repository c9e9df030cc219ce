package diff

import (
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unreal/blueprint"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// graphs reports the pins and links that differ. Links are as stored, reroute nodes included.
func (c *comparison) graphs() {
	olds, news := c.before.graphs(c.recycle), c.after.graphs(c.recycle)
	nodes := blueprint.Pair(olds, news)
	partners := map[*blueprint.Pin]*blueprint.Pin{} // both ways
	for j, i := range nodes.Old {
		if i >= 0 {
			c.pins(olds.Nodes[i], news.Nodes[j], partners)
		}
	}
	c.links(diff.Removed, c.before, olds, news, partners)
	c.links(diff.Added, c.after, news, olds, partners)
}

func (s *side) graphs(recycle bool) *blueprint.Graphs {
	return blueprint.Load(s.File, func(export int) *object.Object {
		if recycle {
			s.decoder.Env.Recycle()
		}
		return s.decoder.Decode(export) // failures are reported where the export is compared
	})
}

func (c *comparison) pins(before, after *blueprint.Node, partners map[*blueprint.Pin]*blueprint.Pin) {
	pins := blueprint.PairPins(before, after)
	for i, j := range pins.New {
		if j < 0 {
			c.holding(diff.Removed, c.pinSubject(c.before, before.Pins[i]), func() diff.Value { return c.before.pin(before.Pins[i].Pin) })
		}
	}
	for j, i := range pins.Old {
		now := after.Pins[j]
		if i < 0 {
			c.holding(diff.Added, c.pinSubject(c.after, now), func() diff.Value { return c.after.pin(now.Pin) })
			continue
		}
		was := before.Pins[i]
		partners[was], partners[now] = now, was
		c.fields(c.pinSubject(c.after, now), c.before.pin(was.Pin), c.after.pin(now.Pin))
	}
}

// links reports the links of one side that the other lacks.
func (c *comparison) links(op diff.Op, s *side, here, there *blueprint.Graphs, partners map[*blueprint.Pin]*blueprint.Pin) {
	kept := map[[2]*blueprint.Pin]bool{}
	for from := range there.Pins {
		for _, to := range from.Wires {
			kept[[2]*blueprint.Pin{partners[from], partners[to]}] = true
		}
	}
	for from := range here.Pins {
		for _, to := range from.Wires {
			if from.Leads(to) && !kept[[2]*blueprint.Pin{from, to}] {
				c.whole(op, c.linkSubject(s, from, to))
			}
		}
	}
}

func (c *comparison) graphSubject(kind, title string, s *side, n *blueprint.Node, attrs ...diff.Member) diff.Subject {
	subject := diff.Subject{Kind: kind, Title: kind + " " + title}
	if c.file != "" {
		subject.Attrs = []diff.Member{{Name: "file", Value: diff.Text(c.file)}}
	}
	subject.Attrs = append(append(subject.Attrs, diff.Member{Name: "graph", Value: diff.Text(s.ObjectName(n.Graph))}), attrs...)
	return subject
}

func (s *side) pinEnd(p *blueprint.Pin) []diff.Member {
	return []diff.Member{{Name: "node", Value: diff.Text(s.Path(p.Node.Index))}, {Name: "pin", Value: diff.Text(p.Name)}}
}

func (c *comparison) pinSubject(s *side, p *blueprint.Pin) diff.Subject {
	subject := c.graphSubject("pin", s.Path(p.Node.Index)+"."+p.Name, s, p.Node, s.pinEnd(p)...)
	subject.Note = p.Node.Title
	return subject
}

func (c *comparison) linkSubject(s *side, from, to *blueprint.Pin) diff.Subject {
	title := s.Path(from.Node.Index) + "." + from.Name + " -> " + s.ObjectName(to.Node.Index) + "." + to.Name
	subject := c.graphSubject("link", title, s, from.Node,
		diff.Member{Name: "from", Value: diff.Struct(s.pinEnd(from)...)}, diff.Member{Name: "to", Value: diff.Struct(s.pinEnd(to)...)})
	subject.Note = from.Node.Title + " -> " + to.Node.Title
	return subject
}

// pin describes a pin. Every field is always there, so that a literal which is typed into an empty pin is a change.
func (s *side) pin(p *kismet.Pin) diff.Value {
	flag := func(f kismet.PinFlags) diff.Value { return diff.Bool(p.Flags&f != 0) }
	t := &p.Type
	return diff.Struct(
		diff.Member{Name: "default", Value: diff.Text(p.Default)}, diff.Member{Name: "defaultObject", Value: s.reference(p.DefaultObject)},
		diff.Member{Name: "defaultText", Value: diff.Text(p.DefaultText)}, diff.Member{Name: "autoDefault", Value: diff.Text(p.AutoDefault)},
		diff.Member{Name: "label", Value: diff.Text(p.Label)}, diff.Member{Name: "type", Value: diff.Text(t.Spell(s.File))},
		diff.Member{Name: "category", Value: diff.Text(s.spell(t.Category))}, diff.Member{Name: "subCategory", Value: diff.Text(s.spell(t.SubCategory))},
		diff.Member{Name: "typeObject", Value: s.reference(t.Object)}, diff.Member{Name: "signature", Value: diff.Text(t.Signature)},
		diff.Member{Name: "reference", Value: diff.Bool(t.Reference)}, diff.Member{Name: "const", Value: diff.Bool(t.Const)},
		diff.Member{Name: "weak", Value: diff.Bool(t.Weak)}, diff.Member{Name: "hidden", Value: flag(kismet.Hidden)},
		diff.Member{Name: "notConnectable", Value: flag(kismet.NotConnectable)}, diff.Member{Name: "defaultReadOnly", Value: flag(kismet.DefaultReadOnly)},
		diff.Member{Name: "defaultIgnored", Value: flag(kismet.DefaultIgnored)}, diff.Member{Name: "advanced", Value: flag(kismet.Advanced)},
		diff.Member{Name: "orphaned", Value: flag(kismet.Orphaned)},
	)
}

// nativeData describes what a Blueprint's exports store after their properties, except pins, which have their own records.
func (s *side) nativeData(o *object.Object) (members []diff.Member) {
	for _, part := range o.DataParts() {
		var v diff.Value
		switch part.Name {
		case object.PinsPart:
			continue
		case object.ScriptPart:
			v = s.script(o)
		case object.FieldsPart, object.LocalsPart, object.MetadataPart:
			v = s.byFirstMember(part.Value.Items)
		default:
			v = s.value(part.Value)
		}
		members = append(members, diff.Member{Name: "@" + part.Name, Value: v})
	}
	return members
}

// byFirstMember pairs records by the name or path that each starts with.
func (s *side) byFirstMember(items []prop.Value) diff.Value {
	var entries []diff.Entry
	for i := range items {
		if item := &items[i]; len(item.Items) > 0 && item.Items[0].Kind == prop.String {
			entries = append(entries, diff.Entry{Key: diff.Text(s.spell(item.Items[0].Text)), Value: s.value(item)})
		} else {
			entries = append(entries, diff.Entry{Key: diff.Text(""), Value: s.value(item)})
		}
	}
	return diff.Map(entries...)
}

// script gives the statements of cooked code. Where there are graphs to say what changed, it is one value.
func (s *side) script(o *object.Object) diff.Value {
	statements := kismet.Statements(o.Script(), s.File)
	lines := make([]diff.Value, len(statements))
	var whole strings.Builder
	for i, statement := range statements {
		lines[i] = diff.Ref(statement.Identity, statement.Text)
		whole.WriteString(statement.Identity + "\n")
	}
	if s.Editor() {
		return diff.Ref(whole.String(), textfmt.Count(len(statements), "statement"))
	}
	return diff.List(lines...)
}

// contents describes an export that only one side has.
func (s *side) contents(export int) diff.Value {
	o := s.opened.Decode(s.decoder, export)
	var pins []diff.Member
	if node, ok := o.Node(); ok {
		for i := range node.Pins {
			p := &node.Pins[i]
			text := p.Type.Spell(s.File)
			if literal := p.Literal(s.File); literal != "" {
				text += " = " + literal
			}
			pins = append(pins, diff.Member{Name: "@pins[" + p.Name + "]", Value: diff.Ref(text, text)})
		}
	}
	return s.export(export, o, undecoded(o), pins...)
}

// lone reports an import or export that only one side has.
func (c *comparison) lone(op diff.Op, s *side, i wire.Index) {
	if s.Zen && s.ClassName(i) == wire.None {
		return // an unused slot of the import table
	}
	if i < 0 {
		c.whole(op, c.subject(s, i))
		return
	}
	c.holding(op, c.subject(s, i), func() diff.Value { return s.contents(int(i - 1)) })
}

// holding reports something that was added or removed, with its contents if those were asked for.
func (c *comparison) holding(op diff.Op, subject diff.Subject, contents func() diff.Value) {
	d := Difference{Op: op, Subject: subject}
	if c.Contents {
		before, after := diff.Struct(), contents()
		if op == diff.Removed {
			before, after = after, before
		}
		d.Fields = c.changes(before, after)
	}
	c.found(d)
}

// Detail says which fields are reported.
type Detail struct {
	Contents bool           // list the fields of what was added or removed
	Ignore   []glob.Pattern // fields to leave out, with everything inside them
}

func (d *Detail) changes(before, after diff.Value) []diff.Change {
	changes := slices.DeleteFunc(slices.Collect(diff.Compare(before, after)), func(c diff.Change) bool { return d.ignores(c.Field) })
	if len(changes) == 0 {
		return nil
	}
	return changes
}

func (d *Detail) ignores(field string) bool {
	for end := 1; end <= len(field) && len(d.Ignore) > 0; end++ {
		if end < len(field) && field[end] != '.' && field[end] != '[' {
			continue
		}
		if slices.ContainsFunc(d.Ignore, func(p glob.Pattern) bool { return p.Match(field[:end]) }) {
			return true
		}
	}
	return false
}
