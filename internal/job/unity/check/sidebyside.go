package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/pkg/typetree"
)

// Row is one line of two layouts side by side.
type Row struct {
	Mark  byte // - removed, + added, ~ changed, > moved, or a space where the two agree
	Sides [2]string
	// leads is set for a field that holds a difference, and so is always shown.
	leads bool
}

const (
	contextRows = 2
	maxRows     = 40
)

// SideBySide lists the fields around each change. A row with no text stands for those left out.
func SideBySide(p *Problem) []Row {
	l := lister{changes: map[string][]Change{}, above: map[string]bool{}}
	for _, c := range p.Changes {
		l.changes[c.Path] = append(l.changes[c.Path], c)
		for i := range len(c.Path) {
			if c.Path[i] == '.' {
				l.above[c.Path[:i]] = true
			}
		}
	}
	l.fields("", 0, p.Sides[0].Tree, p.Sides[1].Tree)
	var shown []Row
	for i, r := range l.rows {
		near := l.rows[max(i-contextRows, 0):min(i+contextRows+1, len(l.rows))]
		if !r.leads && !slices.ContainsFunc(near, func(r Row) bool { return r.Mark != ' ' }) || len(shown) >= maxRows {
			r = Row{}
		}
		if r != (Row{}) || len(shown) == 0 || shown[len(shown)-1] != (Row{}) {
			shown = append(shown, r)
		}
	}
	if !slices.ContainsFunc(shown, func(r Row) bool { return r != Row{} }) {
		return nil
	}
	return shown
}

type lister struct {
	changes map[string][]Change // by path
	above   map[string]bool     // the paths that have a change further in
	rows    []Row
}

func (l *lister) has(path string, kinds ...typetree.Change) bool {
	return slices.ContainsFunc(l.changes[path], func(c Change) bool { return slices.Contains(kinds, c.Change) })
}

// fields lists the children of two nodes. A field that has moved is listed at both of its places.
func (l *lister) fields(path string, depth int, a, b *typetree.Node) {
	for elementOf(a) != nil && elementOf(b) != nil {
		a, b = elementOf(a), elementOf(b)
	}
	inA, inB := nameSet(a), nameSet(b)
	for left, right := a.Children, b.Children; len(left)+len(right) > 0; {
		switch {
		case len(left) > 0 && (len(right) == 0 || !inB[left[0].Name] || l.has(join(path, left[0].Name), typetree.Moved)):
			l.alone(join(path, left[0].Name), depth, 0, left[0])
			left = left[1:]
		case len(left) == 0 || !inA[right[0].Name] || left[0].Name != right[0].Name || l.has(join(path, right[0].Name), typetree.Moved):
			l.alone(join(path, right[0].Name), depth, 1, right[0])
			right = right[1:]
		default:
			l.both(join(path, left[0].Name), depth, left[0], right[0])
			left, right = left[1:], right[1:]
		}
	}
}

func nameSet(n *typetree.Node) map[string]bool {
	names := make(map[string]bool, len(n.Children))
	for _, child := range n.Children {
		names[child.Name] = true
	}
	return names
}

func (l *lister) alone(path string, depth, side int, n *typetree.Node) {
	r := Row{Mark: ' '} // unless it belongs to this problem
	if l.has(path, typetree.Moved) {
		r.Mark = '>'
	} else if l.has(path, typetree.Removed, typetree.Added) {
		r.Mark = "-+"[side]
	}
	r.Sides[side] = l.declaration(path, depth, n)
	l.rows = append(l.rows, r)
}

func (l *lister) both(path string, depth int, a, b *typetree.Node) {
	r := Row{Mark: ' ', Sides: [2]string{l.declaration(path, depth, a), l.declaration(path, depth, b)}, leads: l.above[path]}
	if len(l.changes[path]) > 0 {
		r.Mark = '~'
	}
	l.rows = append(l.rows, r)
	if r.leads {
		l.fields(path, depth+1, a, b)
	}
}

func (l *lister) declaration(path string, depth int, n *typetree.Node) string {
	text := strings.Repeat("  ", depth) + typeName(n) + " " + n.Name
	if l.has(path, typetree.Reversioned) {
		text += " (version " + strconv.Itoa(int(n.Version)) + ")"
	}
	padded := n.MetaFlags&typetree.Aligned != 0 || elementOf(n) != nil && n.Children[0].MetaFlags&typetree.Aligned != 0
	if l.has(path, typetree.Realigned) && padded {
		text += " (padded)"
	}
	return text
}
