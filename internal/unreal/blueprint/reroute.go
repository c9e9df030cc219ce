package blueprint

import (
	"slices"

	"github.com/assetlens/assetlens/internal/base/limits"
)

// IsReroute reports whether the node only bends a wire.
func (n *Node) IsReroute() bool { return n.Class == "K2Node_Knot" || n.Class == "NiagaraNodeReroute" }

// SkipReroutes joins the pins that are wired through reroute nodes, and leaves those
// nodes without wires. If they form too large a web it changes nothing, and returns false.
func (g *Graphs) SkipReroutes() bool {
	steps := 0
	for p := range g.Pins {
		steps += limits.RerouteSteps * (1 + len(p.Wires))
	}
	direct := map[*Pin][]*Pin{}
	for p := range g.Pins {
		if p.Node.IsReroute() || !slices.ContainsFunc(p.Wires, func(other *Pin) bool { return other.Node.IsReroute() }) {
			continue
		}
		direct[p] = farEnds(p, &steps)
		if steps < 0 {
			return false
		}
	}
	for p := range g.Pins {
		if ends, rerouted := direct[p]; rerouted || p.Node.IsReroute() {
			p.Wires = ends
		}
	}
	return true
}

// farEnds follows the wires of a pin through reroutes, which may go round in a circle.
func farEnds(from *Pin, steps *int) (ends []*Pin) {
	seen := map[*Pin]bool{from: true}
	for queue := slices.Clone(from.Wires); len(queue) > 0 && *steps >= 0; queue = queue[1:] {
		at := queue[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		if !at.Node.IsReroute() {
			ends = append(ends, at)
			continue
		}
		for _, across := range at.Node.Pins {
			*steps--
			if across.Output != at.Output {
				queue = append(queue, across.Wires...)
				*steps -= len(across.Wires)
			}
		}
	}
	return ends
}
