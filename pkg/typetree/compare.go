package typetree

import (
	"fmt"
	"strings"

	"github.com/assetlens/assetlens/internal/base/rising"
)

// Change says how a field differs between two layouts.
type Change string

// The changes that [Compare] reports.
const (
	Added       Change = "added"
	Removed     Change = "removed"
	Retyped     Change = "retyped"
	Moved       Change = "moved"
	Realigned   Change = "realigned"
	Reversioned Change = "version"
)

// Difference is one way in which two layouts differ.
type Difference struct {
	Change Change
	// Path leads to the topmost field that differs. It is dotted, has no levels
	// for the elements of arrays, and is empty for the root.
	Path string
	// Old is nil for an added field, and New for a removed one.
	Old, New *Node
}

func (d Difference) String() string {
	name := d.Path
	if name == "" {
		name = "the object"
	}
	switch d.Change {
	case Retyped:
		return fmt.Sprintf("%s retyped from %s to %s", name, d.Old.Type, d.New.Type)
	case Reversioned:
		return fmt.Sprintf("%s changed from version %d to %d", name, d.Old.Version, d.New.Version)
	}
	return name + " " + string(d.Change)
}

// Compare lists how the layout after differs from the layout before, matching
// fields by name. The type names of the two roots are not compared.
func Compare(before, after *Node) []Difference {
	var c comparison
	c.contents("", before, after)
	return c
}

type comparison []Difference

func (c *comparison) add(change Change, path string, before, after *Node) {
	*c = append(*c, Difference{change, path, before, after})
}

func (c *comparison) field(path string, before, after *Node) {
	if !sameType(before, after) {
		c.add(Retyped, path, before, after)
		return
	}
	if before.aligned() != after.aligned() {
		c.add(Realigned, path, before, after)
	}
	if element := before.element(); element != nil {
		c.elements(path, element, after.element())
		return
	}
	c.contents(path, before, after)
}

// elements leaves out the alignment of scalars, which counts as their array's.
func (c *comparison) elements(path string, before, after *Node) {
	if len(before.Children) > 0 || !sameType(before, after) {
		c.field(path, before, after)
	}
}

// sameType goes by name, as the engine does: UInt64 is not FileSize.
func sameType(a, b *Node) bool {
	return usualName(a.Type) == usualName(b.Type) && (a.element() == nil) == (b.element() == nil)
}

// usualName gives one name to the integers that Unity has spelled in two ways.
func usualName(typeName string) string {
	switch typeName {
	case "short":
		return "SInt16"
	case "unsigned short":
		return "UInt16"
	case "SInt32":
		return "int"
	case "UInt32":
		return "unsigned int"
	case "long long":
		return "SInt64"
	case "unsigned long long":
		return "UInt64"
	}
	return typeName
}

func (c *comparison) contents(path string, before, after *Node) {
	if before.Version != after.Version {
		c.add(Reversioned, path, before, after)
	}
	keys := after.childKeys()
	places, removed := matchKeys(before.childKeys(), keys)
	for _, i := range removed {
		c.add(Removed, joinPath(path, before.Children[i].Name), before.Children[i], nil)
	}
	inOrder := keptOrder(places)
	for i, child := range after.Children {
		childPath := joinPath(path, child.Name)
		if places[i] < 0 {
			c.add(Added, childPath, nil, child)
			continue
		}
		if !inOrder[i] {
			c.add(Moved, childPath, before.Children[places[i]], child)
		}
		c.field(childPath, before.Children[places[i]], child)
	}
}

// matchKeys returns where each key of after stood before (-1 if nowhere), and
// the places of the keys that after lacks.
func matchKeys(before, after []string) (places, removed []int) {
	unmatched := make(map[string]int, len(before))
	for i, key := range before {
		unmatched[key] = i + 1
	}
	for _, key := range after {
		places = append(places, unmatched[key]-1)
		delete(unmatched, key)
	}
	for i, key := range before {
		if unmatched[key] != 0 {
			removed = append(removed, i)
		}
	}
	return places, removed
}

// keptOrder marks the fields that did not move.
func keptOrder(places []int) []bool {
	kept := make([]bool, len(places))
	for _, i := range rising.Longest(places, func(place int) int { return place }) {
		kept[i] = true
	}
	return kept
}

// joinPath appends a field name, an index in brackets or a whole path to a path.
func joinPath(path, rest string) string {
	if path == "" || rest == "" || strings.HasPrefix(rest, "[") {
		return path + rest
	}
	return path + "." + rest
}
