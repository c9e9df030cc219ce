package review

import (
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/unreal/prop"
)

// findRenames notes the variables, functions, components and widgets that have
// new names. Each is reported once, and not again at every node that uses it.
func (c *comparison) findRenames() {
	renames := map[string]string{}
	for _, it := range c.after.items {
		was := it.partner
		switch {
		case was == nil:
		case it.role == graph:
			renames[was.name] = it.name
		case it.role == plain && (it.topic == components || it.topic == widgets):
			renames[was.title] = it.title
		case it.role == plain && it.get("NewVariables").Items != nil:
			olds, news := c.before.describe(was).parts, c.after.describe(it).parts
			c.followVariables(olds, news, renames)
		}
	}
	c.before.renames = renames
}

// followVariables notes renamed variables, and those that only one side has, whose defaults go with them.
func (c *comparison) followVariables(olds, news []part, renames map[string]string) {
	p := pairParts(olds, news)
	for j, i := range p.Old {
		if i >= 0 {
			renames[olds[i].name] = news[j].name
		} else {
			c.after.loneVariables[news[j].name] = true
		}
	}
	for i, j := range p.New {
		if j < 0 {
			c.before.loneVariables[olds[i].name] = true
		}
	}
}

// loneDefault returns the default of a variable that only this side has, if it is stored.
func (r *revision) loneDefault(name string) []diff.Member {
	if !r.loneVariables[name] || r.defaults == nil || r.defaults.get(name).Kind == prop.None {
		return nil
	}
	d := describer{revision: r, subject: r.defaults}
	return []diff.Member{member("Default", d.value(r.defaults.get(name)))}
}

func pairParts(olds, news []part) diff.Pairing {
	p := diff.NewPairing(len(olds), len(news))
	diff.PairBy(p, olds, news, func(v part) (string, bool) { return strings.ToLower(v.name), true })
	diff.PairBy(p, olds, news, func(v part) (string, bool) { return v.key, strings.Trim(v.key, "0-") != "" })
	return p
}

// newName returns what a member of the Blueprint is called on the new side.
func (r *revision) newName(name string) string {
	if renamed, ok := r.renames[name]; ok {
		return renamed
	}
	return name
}

// ownMember returns the new name of the Blueprint's own variable or function that a node uses, or nothing.
func (r *revision) ownMember(it *item) string {
	for _, reference := range []string{"VariableReference", "FunctionReference", "DelegateReference"} {
		if v := it.get(reference); v.Get("MemberParent").Ref() >= 0 && v.Get("MemberScope").Words() == "" && v.Get("MemberName").Words() != "" {
			return it.class + " " + strings.ToLower(r.newName(v.Get("MemberName").Words()))
		}
	}
	return ""
}
