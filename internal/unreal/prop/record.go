package prop

import (
	"slices"

	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// record moves the members of a Record one by one. When saving, a missing member
// is written as zero, but is an error in a value that came from an edit.
type record struct {
	*Coder
	v    *Value
	seen []string // when saving
}

func (c *Coder) record(v *Value, members int) record {
	if c.Loading() {
		v.Kind, v.Items = Record, c.newItems(members)[:0]
		c.spend(members)
	} else {
		c.expect(v, Record, "an object with the struct's members")
	}
	return record{Coder: c, v: v}
}

// member moves a member. The result is valid until the next call.
func (r *record) member(label string, move codec) *Value {
	m := r.slot(label)
	if r.v.Source != 0 && m.Label == "" {
		r.refuse(r.v, "lacks the member %q", label)
	}
	if r.OK() {
		move(r.Coder, m)
	}
	return m
}

func (r *record) slot(label string) *Value {
	if r.Loading() {
		r.v.Items = append(r.v.Items, Value{Label: label})
		return &r.v.Items[len(r.v.Items)-1]
	}
	r.seen = append(r.seen, label)
	if m := r.v.Member(label); m != nil {
		return m
	}
	return &Value{}
}

// members moves several members of one type.
func (r *record) members(move codec, labels ...string) {
	for _, label := range labels {
		r.member(label, move)
	}
}

// flag moves a boolean member that decides what follows.
func (r *record) flag(label string) bool { return r.member(label, bool32).Bits != 0 }

// maybe moves a member that is preceded by whether it is there.
func (r *record) maybe(label string, move codec) {
	present := !r.Loading() && r.slot(label).Kind != None
	r.Bool(&present, 4)
	if present {
		r.member(label, move)
	}
}

// end refuses an edit's members that the layout does not have.
func (r *record) end() {
	for i := range r.v.Items {
		if m := &r.v.Items[i]; m.Source != 0 && !slices.Contains(r.seen, m.Label) {
			r.refuse(m, "there is no such member here, only %v", r.seen)
		}
	}
}

// run is consecutive members of one type.
type run struct {
	move   codec
	labels []string
}

func of(move codec, labels ...string) run { return run{move, labels} }

func when(present bool, r run) run {
	if present {
		return r
	}
	return run{}
}

// fixed returns the codec of a Record whose members do not depend on each other.
func fixed(runs ...run) codec {
	count := 0
	for _, r := range runs {
		count += len(r.labels)
	}
	return func(c *Coder, v *Value) {
		r := c.record(v, count)
		for _, each := range runs {
			r.members(each.move, each.labels...)
		}
		r.end()
	}
}

func listOf(move codec) codec { return func(c *Coder, v *Value) { c.list(v, move) } }

func propertiesOf(owner string) codec { return func(c *Coder, v *Value) { c.Properties(owner, v) } }

func (c *Coder) typed(t *Type) codec {
	if scalar := c.scalarCodec(t.Text); scalar != nil {
		return scalar
	}
	return func(c *Coder, v *Value) { c.Value(t, v) }
}

// list moves a count and that many elements.
func (c *Coder) list(v *Value, move codec) { c.elements(v, c.Count(len(v.Items), 1), move) }

func (c *Coder) elements(v *Value, n int, move codec) {
	if c.Loading() {
		v.Kind = List
	}
	if !c.expect(v, List, "a list") || n > 0 && c.Loading() && !c.withinBudget(n) {
		return
	}
	if c.Loading() { // a long list grows only as its elements really load
		v.Items = c.newItems(min(n, arenaChunk))[:0]
	}
	for i := 0; i < n && c.OK() && c.spend(1); i++ {
		if c.Loading() {
			v.Items = append(v.Items, Value{})
		}
		move(c, &v.Items[i])
	}
}

// withinBudget fails if a list of n elements is over the budget, and leaves the budget as it is.
func (c *Coder) withinBudget(n int) bool { return n <= c.budget || c.spend(n) }

func delegate(c *Coder, v *Value) {
	r := c.record(v, 2)
	r.member("object", object)
	r.member("function", name)
	r.end()
}

func delegates(c *Coder, v *Value) { c.list(v, delegate) }

func fieldPath(c *Coder, v *Value) {
	r := c.record(v, 2)
	r.member("path", listOf(name))
	if c.Uses(wire.FieldPathOwners) {
		r.member("owner", object)
	}
	r.end()
}
