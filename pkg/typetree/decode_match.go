package typetree

import (
	"reflect"
	"slices"
	"strings"
)

// Renamed is the change, found only in a [Match], of a field that is stored under a former name.
const Renamed Change = "renamed"

// Match says which reader fills a Go type from stored data, and why.
type Match struct {
	// Differences leads from the stored tree to the Go type's: a field that is
	// [Added] is missing from the data, and one that is [Removed] is skipped.
	Differences []Difference
}

// Fast reports whether the trees match, so that the fast reader runs and
// nothing is skipped, defaulted, converted or upgraded.
func (m Match) Fast() bool { return len(m.Differences) == 0 }

func (m Match) String() string {
	if m.Fast() {
		return "fast reader: the trees match"
	}
	reasons := make([]string, len(m.Differences))
	for i, d := range m.Differences {
		reasons[i] = d.String()
		if d.Change == Renamed {
			reasons[i] += " from " + printable(d.Old.Name)
		}
	}
	return "safe reader: " + strings.Join(reasons, "; ")
}

// Match says how [Value.Decode] reads the value into a variable like into. It reads no data.
func (v Value) Match(into any) (Match, error) {
	if err := v.Err(); err != nil {
		return Match{}, err
	}
	known, err := learnValue(into)
	if err != nil {
		return Match{}, err
	}
	var c comparison
	stored, tree := v.field.Node.Clone(), known.tree
	c.rename("", stored, known.shape)
	if v.field.Kind == Struct && tree.element() == nil && scalarKind(tree.Type) == Invalid {
		c.contents("", stored, tree)
	} else {
		c.field("", stored, tree)
	}
	return Match{c}, nil
}

// rename gives the nodes that are stored under former names their current ones.
func (c *comparison) rename(path string, stored *Node, s *shape) {
	element := stored.element()
	switch kind := s.of.Kind; {
	case kind == reflect.Struct && element == nil:
		c.renameFields(path, stored, s)
	case kind == reflect.Map && element != nil:
		c.renameFields(path, element, s)
	case kind != reflect.Slice && kind != reflect.Array:
	case element != nil:
		c.rename(path, element, s.parts[0])
	default:
		for _, child := range stored.Children {
			c.rename(joinPath(path, printable(child.Name)), child, s.parts[0])
		}
	}
}

func (c *comparison) renameFields(path string, stored *Node, s *shape) {
	for _, part := range s.parts {
		names := append([]string{part.Name}, part.Former...)
		found := slices.IndexFunc(names, func(name string) bool { return stored.Child(name) != nil })
		if found < 0 {
			continue
		}
		child, childPath := stored.Child(names[found]), joinPath(path, part.Name)
		if found > 0 {
			old := *child
			child.Name = part.Name
			c.add(Renamed, childPath, &old, child)
		}
		c.rename(childPath, child, part)
	}
}
