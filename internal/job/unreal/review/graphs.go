package review

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/unreal/blueprint"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// graphComparison compares the nodes of all graphs of a package.
type graphComparison struct {
	*comparison
	partners map[*blueprint.Pin]*blueprint.Pin // both ways
	numbers  map[*blueprint.Pin]int            // equal for partners
	wires    map[[2]int]int                    // on how many sides a wire between two numbers is
}

func (c *comparison) graphs() {
	g := graphComparison{comparison: c, partners: map[*blueprint.Pin]*blueprint.Pin{}, numbers: map[*blueprint.Pin]int{}, wires: map[[2]int]int{}}
	g.pairPins()
	olds, news := c.before.nodesByGraph(), c.after.nodesByGraph()
	for _, it := range c.after.byTitle() {
		if it.role == graph {
			g.graph(it, olds[it.partner], news[it])
		}
	}
	for _, it := range c.before.byTitle() {
		if inRemoved := it.outer != nil && it.outer.graph() != nil && it.outer.partner == nil; it.role == graph && it.partner == nil && !inRemoved {
			it.section(&c.report).add(diff.Removed, 0, "the graph")
			g.nodes(it.section(&c.report), olds[it], nil)
		}
	}
	if len(olds[nil])+len(news[nil]) > 0 { // nodes whose outers are damaged
		g.nodes(c.section(logic, ""), olds[nil], news[nil])
	}
}

func (g *graphComparison) pairPins() {
	for _, it := range g.after.items {
		if it.role != node || it.partner == nil {
			continue
		}
		was, now := it.partner.node, it.node
		pins := blueprint.PairPins(was, now)
		diff.PairBy(pins, was.Pins, now.Pins, func(p *blueprint.Pin) (wire.GUID, bool) { return p.ID, g.after.Uses(wire.InlinePins) })
		for j, i := range pins.Old {
			if i >= 0 {
				g.partners[was.Pins[i]], g.partners[now.Pins[j]] = now.Pins[j], was.Pins[i]
			}
		}
	}
	for _, r := range []*revision{g.before, g.after} {
		for p := range r.graphs.Pins {
			g.numbers[p] = cmp.Or(g.numbers[g.partners[p]], len(g.numbers)+1)
		}
		for from := range r.graphs.Pins {
			for _, to := range from.Wires {
				g.wires[[2]int{g.numbers[from], g.numbers[to]}]++
			}
		}
	}
}

// identify names a pin so that it is equal on both sides. Any two nodes that get the same variable are the same.
func (g *graphComparison) identify(r *revision, p *blueprint.Pin) string {
	if !isGetter(p.Node) {
		return strconv.Itoa(g.numbers[p])
	}
	variable := cmp.Or(r.ownMember(r.item(p.Node.Index)), strings.ToLower(p.Node.Title))
	if p.Parent.Node != 0 { // one member of a split struct
		return variable + "." + p.Name[strings.IndexByte(p.Name, '_')+1:]
	}
	return variable
}

func (g *graphComparison) input(r *revision, p *blueprint.Pin) diff.Value {
	return r.input(p, func(from *blueprint.Pin) string { return g.identify(r, from) })
}

func (g *graphComparison) graph(it *item, olds, news []*item) {
	s := it.section(&g.report)
	if it.partner == nil {
		olds = nil
		g.added(s, "the graph", contents(g.after.describe(it).fields))
	} else {
		var renamed []string
		if it.partner.name != it.name && (it.outer == nil || it.outer.class != "AnimStateTransitionNode") {
			renamed = []string{"renamed from " + it.partner.name}
		}
		g.changed(it, renamed)
	}
	g.nodes(s, olds, news)
}

// nodes reports a graph's nodes in the order in which they run, each with the execution wires that leave it.
func (g *graphComparison) nodes(s *section, olds, news []*item) {
	for _, it := range news {
		switch {
		case it.partner != nil:
			g.changedNode(it)
			g.flow(s, diff.Removed, g.before, it.partner.node)
		case !isImplied(it.node):
			g.added(s, it.title, g.after.nodeDetails(it))
		case it.node.IsReroute() && g.pair.Old != nil:
			g.counts[layout]++
		}
		g.flow(s, diff.Added, g.after, it.node)
	}
	for _, it := range olds {
		switch {
		case it.partner != nil:
		case it.node.IsReroute() && isImplied(it.node):
			g.counts[layout]++
		case !isImplied(it.node):
			s.entry(diff.Removed, it.title, g.before.nodeDetails(it), g.limit)
			g.flow(s, diff.Removed, g.before, it.node)
		}
	}
}

// flow reports the execution wires from a node that only one side has.
func (g *graphComparison) flow(s *section, op diff.Op, r *revision, n *blueprint.Node) {
	for _, from := range n.Pins {
		for _, to := range from.Wires {
			if from.Leads(to) && (to.IsFlow() || to.Output) && g.wires[[2]int{g.numbers[from], g.numbers[to]}] < 2 {
				s.add(op, 0, "wire "+r.end(from)+" => "+r.end(to))
			}
		}
	}
}

func (g *graphComparison) changedNode(it *item) {
	was := it.partner
	if it.node.IsReroute() && isImplied(it.node) {
		g.changed(it, nil)
		return
	}
	details := g.retitled(was, it)
	for _, p := range it.node.Pins {
		if old := g.partners[p]; old != nil {
			details = append(details, g.changedPin(old, p)...)
		} else {
			details = append(details, g.lonePin(g.after, p, "new pin ")...)
		}
	}
	for _, p := range was.node.Pins {
		if g.partners[p] == nil {
			details = append(details, g.lonePin(g.before, p, "lost pin ")...)
		}
	}
	g.changed(it, details)
}

// retitled says if a node has come to stand for something else.
func (g *graphComparison) retitled(was, now *item) []string {
	sameTitle := strings.EqualFold(was.node.Title, now.node.Title) && (len(now.node.Pins) > 0 || was.node.Title == now.node.Title)
	member := g.after.ownMember(now)
	switch before, after := g.before.origin(was), g.after.origin(now); {
	case sameTitle && !strings.EqualFold(before, after):
		return []string{"declared by: " + before + " -> " + after}
	case sameTitle, member != "" && member == g.before.ownMember(was), now.class == "K2Node_FunctionEntry":
		return nil
	case isGetter(was.node) && isGetter(now.node) && isImplied(now.node):
		return nil // the pins that it feeds show it
	}
	return []string{"was " + was.title}
}

// lonePin spells a pin that only one revision of a node has.
func (g *graphComparison) lonePin(r *revision, p *blueprint.Pin, words string) (details []string) {
	if isDeclaredElsewhere(p.Node) && r.isUntouched(p) && !p.IsFlow() || p.Flags&kismet.Hidden != 0 && r.isUntouched(p) {
		g.counts[derived]++
		return nil
	}
	for _, detail := range r.pinDetail(p) {
		details = append(details, words+detail)
	}
	if details == nil {
		return []string{words + cmp.Or(p.Title(), p.Name)}
	}
	return details
}

func (g *graphComparison) changedPin(was, now *blueprint.Pin) (details []string) {
	name := cmp.Or(now.Title(), now.Name)
	follows := isDeclaredElsewhere(now.Node)
	if !follows && (!strings.EqualFold(was.Name, now.Name) || was.Label != "" && now.Label != "" && !sameWords(was.Label, now.Label)) {
		details = append(details, "pin "+cmp.Or(was.Title(), was.Name)+" is now "+name)
	}
	if before, after := was.Type.Spell(g.before.File), now.Type.Spell(g.after.File); before != after && isOwnPin(now) {
		details = append(details, "type of "+name+": "+before+" -> "+after)
	} else if before != after {
		g.counts[derived]++
	}
	if orphaned := now.Flags & kismet.Orphaned; orphaned != 0 && was.Flags&kismet.Orphaned == 0 {
		details = append(details, name+" is now orphaned")
	}
	if now.IsFlow() || now.Output && !isOwnPin(now) {
		return details
	}
	before, after := g.input(g.before, was), g.input(g.after, now)
	isUnset := func(r *revision, p *blueprint.Pin, v diff.Value) bool {
		return len(p.Wires) == 0 && (isEmptyLiteral(v) || p.Flags&kismet.Hidden != 0 && r.isUntouched(p))
	}
	if isUnset(g.before, was, before) && isUnset(g.after, now, after) {
		return details
	}
	return append(details, g.changes(name, before, after, true)...)
}

// sameWords reports whether two labels differ only in spaces and case, as they do between engines and editor settings.
func sameWords(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, " ", ""), strings.ReplaceAll(b, " ", ""))
}
