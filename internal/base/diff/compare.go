package diff

import (
	"iter"
	"slices"
	"strconv"
)

// Op says what happened to a field or a whole subject.
type Op string

// The operations, as JSON spells them.
const (
	Added   Op = "added"
	Removed Op = "removed"
	Changed Op = "changed"
)

// Change is one difference. An index in Field is the new side's, or the old
// side's for a removed element.
type Change struct {
	Field    string // such as m_Materials[2].m_Color.r
	Old, New Value
}

// Op returns what happened to the field.
func (c Change) Op() Op {
	switch {
	case !c.Old.Exists():
		return Added
	case !c.New.Exists():
		return Removed
	}
	return Changed
}

// Compare yields the innermost fields that differ, in the new side's order.
func Compare(before, after Value) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		c := comparison{yield: yield}
		c.values(before, after)
	}
}

type comparison struct {
	path    []byte
	yield   func(Change) bool
	stopped bool
}

func (c *comparison) values(a, b Value) {
	switch {
	case c.stopped:
	case a.kind == b.kind && (a.kind == structure || a.kind == keyed):
		c.members(a, b)
	case a.kind == list && b.kind == list:
		c.elements(a, b)
	case a.kind != b.kind || a.bits != b.bits || a.kind == text && a.text != b.text:
		c.stopped = !c.yield(Change{string(c.path), a, b})
	}
}

func (c *comparison) members(a, b Value) {
	partners := pairMembers(a.members, b.members)
	paired := make([]bool, len(a.members))
	for j, member := range b.members {
		var before Value
		if i := partners[j]; i >= 0 {
			before, paired[i] = a.members[i].Value, true
		}
		c.member(a.kind, member.Name, before, member.Value)
	}
	for i, member := range a.members {
		if !paired[i] {
			c.member(a.kind, member.Name, member.Value, Value{})
		}
	}
}

func (c *comparison) member(parent kind, name string, a, b Value) {
	mark := len(c.path)
	switch {
	case parent == keyed:
		c.path = append(append(append(c.path, '['), name...), ']')
	case mark > 0:
		c.path = append(append(c.path, '.'), name...)
	default:
		c.path = append(c.path, name...)
	}
	c.values(a, b)
	c.path = c.path[:mark]
}

// pairMembers returns, for each of b, its index in a or -1. Where a name
// repeats, equal values pair first and the rest in order.
func pairMembers(a, b []Member) []int {
	partners := make([]int, len(b))
	if slices.EqualFunc(a, b, func(x, y Member) bool { return x.Name == y.Name }) && !hasRun(a) {
		for j := range partners {
			partners[j] = j
		}
		return partners
	}
	type exact struct {
		name string
		hash uint64
	}
	p := NewPairing(len(a), len(b))
	PairBy(p, a, b, func(m Member) (exact, bool) { return exact{m.Name, m.Value.Hash()}, true })
	PairBy(p, a, b, func(m Member) (string, bool) { return m.Name, true })
	return p.Old
}

// hasRun reports whether neighbours share a name, as in a sorted multimap.
func hasRun(members []Member) bool {
	for i := 1; i < len(members); i++ {
		if members[i].Name == members[i-1].Name {
			return true
		}
	}
	return false
}

func (c *comparison) elements(a, b Value) {
	for _, h := range align(a.elementHashes(), b.elementHashes()) {
		for i, j := range h.pairs(a, b) {
			if c.stopped {
				return
			}
			c.element(a, b, i, j)
		}
	}
}

// element compares a[i] with b[j], either of which may be -1 for none.
func (c *comparison) element(a, b Value, i, j int) {
	var before, after Value
	index := j
	if i >= 0 {
		before = a.at(i)
	}
	if j >= 0 {
		after = b.at(j)
	} else {
		index = i
	}
	mark := len(c.path)
	c.path = append(strconv.AppendInt(append(c.path, '['), int64(index), 10), ']')
	c.values(before, after)
	c.path = c.path[:mark]
}
