package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/limits"
	packagediff "github.com/assetlens/assetlens/internal/job/unreal/diff"
	"github.com/assetlens/assetlens/internal/job/unreal/render"
	"github.com/assetlens/assetlens/internal/unreal/blueprint"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
)

// outline describes one revision. It leaves out what a review would, and nothing else, so that it suits a diff of lines.
func outline(from *packagediff.Revision) *report {
	r, out := load(from, true, map[string]string{}), &report{}
	nodes := r.nodesByGraph()
	r.walk(nodes[nil], out.section(logic, ""))
	for _, it := range r.byTitle() {
		if it.role != graph && it.role != plain || it.isBlankRigPin() {
			continue
		}
		s, d := it.section(out), r.describe(it)
		details := r.outlineDetails(it, d)
		if it.role == graph {
			r.walk(nodes[it], s)
		}
		if it.role == plain || len(details) > 0 {
			s.entry("", it.heading(), details, 0)
		}
		for _, p := range d.parts {
			out.section(p.topic, "").entry("", p.heading(), contents(p.fields), 0)
		}
	}
	return out
}

func (r *revision) outlineDetails(it *item, d description) []string {
	details := contents(slices.DeleteFunc(d.fields, func(m diff.Member) bool { return m.Name == "Code" && it.Script() != nil }))
	for _, s := range kismet.Statements(it.Script(), r.File) {
		details = append(details, fmt.Sprintf("%5d  %s", s.Offset, s.Text))
	}
	if len(d.unread) > 0 {
		details = append(details, render.Checksum(" that cannot be read", d.unread))
	}
	return details
}

// walker visits each node of a graph once: along the execution wires, and from each node back to where its inputs come from.
type walker struct {
	*revision
	out   *section // may be nil
	graph *item
	seen  map[*item]bool
	order []*item
}

// walk writes the outline of a graph's nodes, if out is not nil, and returns them in its order.
func (r *revision) walk(nodes []*item, out *section) []*item {
	if len(nodes) == 0 {
		return nil
	}
	w := walker{revision: r, out: out, graph: nodes[0].graph(), seen: map[*item]bool{}}
	rank := map[*item]int{}
	for _, it := range nodes {
		rank[it] = startRank(it.node)
	}
	// Titles give an order that moving nodes about does not change.
	for _, it := range slices.SortedStableFunc(slices.Values(nodes), func(a, b *item) int {
		return cmp.Or(cmp.Compare(rank[a], rank[b]), strings.Compare(a.title, b.title), strings.Compare(a.name, b.name))
	}) {
		switch {
		case w.seen[it]:
		case isImplied(it.node):
			w.visit(it)
		default:
			w.run(it, 0, "")
		}
	}
	return w.order
}

// startRank orders the nodes at which a tree of the outline may start: events, results, what is left over, and comments.
func startRank(n *blueprint.Node) int {
	var leadsOn, isReached, isUsed bool
	for _, p := range n.Pins {
		wired := len(p.Wires) > 0
		leadsOn, isReached = leadsOn || p.IsFlow() && p.Output, isReached || wired && p.IsFlow() && !p.Output
		isUsed = isUsed || wired && p.Output
	}
	takesFlow := slices.ContainsFunc(n.Pins, func(p *blueprint.Pin) bool { return p.IsFlow() && !p.Output })
	switch {
	case len(n.Pins) == 0:
		return 5
	case leadsOn && !takesFlow:
		return 0
	case !leadsOn && !takesFlow && !isUsed:
		return 1
	case takesFlow && !isReached:
		return 2
	case takesFlow:
		return 3
	}
	return 4
}

func (w *walker) visit(it *item) {
	w.seen[it] = true
	w.order = append(w.order, it)
}

func (w *walker) write(depth int, text string) {
	if w.out != nil {
		w.out.add("", depth, text)
	}
}

// canEnter reports whether a node is still to be written, and may be at this depth.
func (w *walker) canEnter(it *item, depth int) bool {
	return !w.seen[it] && it.role == node && it.graph() == w.graph && depth <= limits.OutlineDepth
}

// run writes a node and everything that runs after it. Via is the pin by which it is entered, if that has a name.
func (w *walker) run(it *item, depth int, via string) {
	for first := depth == 0; ; first = false {
		w.visit(it)
		w.write(depth, cmp.Or(via, it.title))
		w.inputs(it, depth, 0)
		if first {
			depth++
		}
		next := w.branches(it, depth, first)
		if next == nil {
			return
		}
		it, via = w.item(next.Node.Index), w.end(next)
		if !w.canEnter(it, depth) {
			w.write(depth, "go to "+via)
			return
		}
	}
}

// branches writes the named outputs of a node, and returns where its main output leads.
func (w *walker) branches(it *item, depth int, isStart bool) (next *blueprint.Pin) {
	if !isStart {
		depth++
	}
	for _, from := range it.node.Pins {
		if !from.Output || !from.IsFlow() || len(from.Wires) == 0 {
			continue
		}
		if from.Title() == "" && len(from.Wires) == 1 && next == nil {
			next = from.Wires[0]
			continue
		}
		for _, to := range w.targets(from) {
			w.write(depth, cmp.Or(from.Title(), "Then")+":")
			if target := w.item(to.Node.Index); w.canEnter(target, depth+1) {
				w.run(target, depth+1, w.end(to))
			} else {
				w.write(depth+1, "go to "+w.end(to))
			}
		}
	}
	return next
}

// targets orders the wires of an output: by title, or in a behaviour tree from left to right, as they run.
func (w *walker) targets(from *blueprint.Pin) []*blueprint.Pin {
	return slices.SortedStableFunc(slices.Values(from.Wires), func(a, b *blueprint.Pin) int {
		left, right := w.item(a.Node.Index), w.item(b.Node.Index)
		if from.Type.Category == "MultipleNodes" {
			return cmp.Compare(int64(left.get("NodePosX").Bits), int64(right.get("NodePosX").Bits))
		}
		return strings.Compare(left.title, right.title)
	})
}

// inputs writes what a node is given. A node that only computes a value has its own inputs written below its first use.
func (w *walker) inputs(it *item, depth, nesting int) {
	prefix := "  | " + strings.Repeat("  ", nesting)
	for _, p := range it.node.Pins {
		if w.out != nil {
			for _, detail := range w.pinDetail(p) {
				w.write(depth, prefix+detail)
			}
		}
		if p.Output || p.IsFlow() {
			continue
		}
		for _, from := range p.Wires {
			source := w.item(from.Node.Index)
			if w.canEnter(source, nesting) && !from.Node.HasFlow {
				w.visit(source)
				w.inputs(source, depth, nesting+1)
			}
		}
	}
	if w.out != nil {
		for _, detail := range w.outlineDetails(it, w.describe(it)) {
			w.write(depth, prefix+detail)
		}
	}
}
