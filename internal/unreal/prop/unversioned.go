package prop

import (
	"errors"
	"slices"
	"sort"
	"strings"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// ErrNoLayout is the cause when unversioned properties belong to a class or struct that no schema knows.
var ErrNoLayout = errors.New("no mappings give the layout")

// slotTable numbers the members of a class: its own first, then those of each class above it.
type slotTable struct {
	layouts []*Layout
	count   int
	missing string // the first class of the chain that is not known
}

// maxSlots is what the engine's 16-bit counts allow.
const maxSlots = 1 << 16

func (c *Coder) slotsOf(owner string) *slotTable {
	if t := c.env.slots[owner]; t != nil {
		return t
	}
	t := &slotTable{missing: owner}
	for range limits.UnrealOuters {
		layout := c.layout(t.missing)
		if layout == nil || t.count+layout.Slots > maxSlots {
			break
		}
		t.layouts, t.count, t.missing = append(t.layouts, layout), t.count+layout.Slots, layout.Super
	}
	if c.env.slots == nil {
		c.env.slots = map[string]*slotTable{}
	}
	c.env.slots[owner] = t
	return t
}

// declare gives a struct a layout that no schema has, in place of any that it had.
func (c *Coder) declare(layout *Layout) {
	if c.env.slots == nil {
		c.env.slots = map[string]*slotTable{}
	}
	c.env.slots[layout.Name] = &slotTable{layouts: []*Layout{layout}, count: layout.Slots}
}

// at returns the member that has a slot, and which of its elements that is. It
// returns nil for a property that is never saved.
func (t *slotTable) at(slot int) (m *Member, index int32) {
	for _, layout := range t.layouts {
		if slot >= layout.Slots {
			slot -= layout.Slots
			continue
		}
		members := layout.Members
		i := sort.Search(len(members), func(i int) bool { return members[i].Slot > slot }) - 1
		if i < 0 || slot >= members[i].Slot+members[i].Count {
			break
		}
		return &members[i], int32(slot - members[i].Slot)
	}
	return nil, 0
}

// unversioned moves a header that lists slots, then their values with no tags.
// The header's bytes are kept in Text.
func (c *Coder) unversioned(owner string, v *Value) {
	slots := c.slotsOf(owner)
	if !c.Loading() {
		c.saveUnversioned(owner, slots, v)
		return
	}
	start, before := c.Mark(), c.Len()
	present := c.loadHeader()
	if !c.OK() {
		return
	}
	size := before - c.Len()
	c.Rewind(start)
	v.Text, v.Fields = string(c.Take(size)), c.newFields(len(present))[:0]
	for _, at := range present {
		m, index := slots.at(int(at.slot))
		if m == nil {
			c.failSlot(owner, slots, at.slot)
			return
		}
		v.Fields = append(v.Fields, Property{Name: wire.Name{Text: m.Name}, Type: m.Type, Index: index, tag: at})
		p := &v.Fields[len(v.Fields)-1]
		c.current = p.Name
		if at.masked {
			p.Value = c.zero(&p.Type)
		} else {
			c.slotValue(&p.Type, &p.Value)
		}
		if !c.OK() {
			v.Fields = v.Fields[:len(v.Fields)-1]
			return
		}
	}
}

func (c *Coder) failSlot(owner string, slots *slotTable, slot int32) {
	if slots.missing != "" || owner == "" {
		c.Failf("%w of %s", ErrNoLayout, slots.missing)
		return
	}
	if c.depth > 1 {
		// Mappings list a struct's members, and do not say whether it has a Serialize method.
		c.Failf("the struct %s has no member number %d: either it has a native layout that is not supported yet, "+
			"or the mappings or the engine version do not suit this package", owner, slot)
		return
	}
	c.Failf("%s has no property number %d, so the mappings or the engine version do not suit this package", owner, slot)
}

var zeroBytes [512]byte

// zero returns the value that the zero mask stands for, by loading it from zeros.
func (c *Coder) zero(t *Type) (v Value) {
	ctx := *c.Context
	ctx.Names = &wire.Names{Entries: []wire.NameEntry{{String: wire.String{Text: wire.None}}}}
	z := &Coder{Archive: wire.Load(&ctx, zeroBytes[:], c.Offset()), env: c.env, loadingZeros: true, budget: len(zeroBytes)}
	z.slotValue(t, &v)
	if !z.OK() {
		return Value{}
	}
	c.spend(len(zeroBytes) - z.budget)
	return v
}

func (c *Coder) slotValue(t *Type, v *Value) {
	if t.Text == EnumType || t.Text == ByteType {
		c.enumNumber(t, v)
		return
	}
	c.Value(t, v)
}

// enumNumber moves an enum as its underlying integer. The value is a Name if the schema has one for it.
func (c *Coder) enumNumber(t *Type, v *Value) {
	number := numberCodec(t.Param(1).Text)
	if number == nil {
		number = u8
	}
	var members []Enumerator
	if c.env.Schema != nil && t.Param(0).known() {
		members = c.env.Schema.Enum(t.Param(0).Text)
	}
	if !c.Loading() {
		number(c, c.numberOf(members, v))
		return
	}
	number(c, v)
	if i := slices.IndexFunc(members, func(e Enumerator) bool { return uint64(e.Value) == v.Bits }); i >= 0 {
		v.Kind, v.Text = Name, members[i].Name
	}
}

func (c *Coder) numberOf(members []Enumerator, v *Value) *Value {
	if v.Kind == Literal {
		if c.source(v).Kind() != jsonedit.String {
			return v
		}
	} else if v.Kind != Name && v.Kind != String {
		return v
	}
	text := c.textToSave(v)
	var names []string
	n := IntValue(0)
	found := false
	for _, e := range members {
		names = append(names, e.Name)
		if strings.EqualFold(unqualified(e.Name), unqualified(text)) && (!found || v.Kind == Name && uint64(e.Value) == v.Bits) {
			n, found = IntValue(e.Value), true
		}
	}
	if !found {
		c.refuse(v, "want a number or one of %v", names)
	}
	return &n
}

func unqualified(member string) string { return member[strings.LastIndexByte(member, ':')+1:] }

func (c *Coder) saveUnversioned(owner string, slots *slotTable, v *Value) {
	list := slices.Clone(v.Fields)
	for i := range list {
		p := &list[i]
		if !p.tag.loaded {
			c.place(owner, slots, p)
		}
		if p.tag.masked {
			zero := c.zero(&p.Type)
			p.tag.masked = Equal(&p.Value, &zero)
		}
	}
	slices.SortStableFunc(list, func(a, b Property) int { return int(a.tag.slot - b.tag.slot) })
	present := make([]tag, len(list))
	for i := range list {
		present[i] = list[i].tag
		if i > 0 && present[i].slot == present[i-1].slot {
			c.refuse(&list[i].Value, "%s is given twice", list[i].Label())
			return
		}
	}
	c.saveHeader(present, v.Text, slots.count)
	for i := 0; i < len(list) && c.OK(); i++ {
		if p := &list[i]; !p.tag.masked {
			c.current = p.Name
			c.slotValue(&p.Type, &p.Value)
		}
	}
}

// place gives a new property its slot and its declared type.
func (c *Coder) place(owner string, slots *slotTable, p *Property) {
	for slot := range slots.count {
		m, index := slots.at(slot)
		if m == nil || index != p.Index || !strings.EqualFold(m.Name, p.Name.Text) {
			continue
		}
		if p.Type.Text != "" && p.Type.Text != m.Type.Text {
			c.refuse(&p.Value, "%s is declared as %s", m.Name, &m.Type)
		}
		p.Type, p.tag = m.Type, tag{loaded: true, slot: int32(slot)}
		return
	}
	c.refuse(&p.Value, "the mappings give %s no property %s", owner, p.Label())
}
