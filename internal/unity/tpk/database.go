package tpk

import (
	"maps"
	"slices"
	"sort"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const (
	hasEditorRoot  = 0x40
	hasReleaseRoot = 0x80

	nodeHeadSize = 15 // ahead of the number of children
	noRoot       = -1

	// formatStringOffsets is the first TPK format that lists the common strings of each version with their offsets.
	formatStringOffsets = 2
)

// Database is a class database. It is safe for concurrent use.
type Database struct {
	// Newest is the last engine version that it describes.
	Newest unityver.Version
	// Versions lists the engine versions that it was made from, oldest first.
	Versions []unityver.Version

	content cursor.Cursor // copied for each read
	classes map[int32][]Revision
	nodes   []int32 // offsets
	texts   []int32

	mu    sync.Mutex
	built map[int32]built
}

// Revision is the layout that a class has had from some version on.
type Revision struct {
	Since           unityver.Version
	editor, release int32 // root nodes
}

func (r Revision) exists() bool { return r.editor != noRoot || r.release != noRoot }

type built struct {
	node   *typetree.Node
	nodes  int // with shared parts counted each time
	height int
}

func (d *Database) index(c *cursor.Cursor, format uint8) {
	d.content = *c
	c.U64() // when it was made
	d.Versions = make([]unityver.Version, c.Count(8))
	for i := range d.Versions {
		d.Versions[i] = unityver.Version(c.U64())
		d.Newest = max(d.Newest, d.Versions[i])
	}
	slices.Sort(d.Versions)
	d.classes = map[int32][]Revision{}
	for n := c.Count(8); n > 0 && c.OK(); n-- {
		id := c.I32()
		revisions := make([]Revision, c.Count(9))
		for i := range revisions {
			revisions[i] = readRevision(c)
		}
		d.classes[id] = revisions
	}
	skipCommonStrings(c, format)
	d.nodes = make([]int32, c.Count(nodeHeadSize+2))
	for i := range d.nodes {
		d.nodes[i] = int32(c.Offset())
		c.Bytes(nodeHeadSize)
		c.Bytes(2 * int(c.U16()))
	}
	d.texts = make([]int32, c.Count(1))
	for i := range d.texts {
		d.texts[i] = int32(c.Offset())
		readText(c)
	}
	d.built = map[int32]built{}
}

func readRevision(c *cursor.Cursor) Revision {
	r := Revision{Since: unityver.Version(c.U64()), editor: noRoot, release: noRoot}
	if c.U8() == 0 { // the class is gone
		return r
	}
	c.Bytes(4) // its name and that of its base
	flags := c.U8()
	if flags&hasEditorRoot != 0 {
		r.editor = int32(c.U16())
	}
	if flags&hasReleaseRoot != 0 {
		r.release = int32(c.U16())
	}
	return r
}

// skipCommonStrings passes the one part in which the two formats differ.
func skipCommonStrings(c *cursor.Cursor, format uint8) {
	if format < formatStringOffsets {
		c.Bytes(9 * c.Count(9))
		c.Bytes(2 * c.Count(2))
		return
	}
	for n := c.Count(12); n > 0 && c.OK(); n-- {
		c.U64()
		c.Bytes(4 * c.Count(4))
	}
}

// Classes returns the IDs of the classes that it describes, in order.
func (d *Database) Classes() []int32 { return slices.Sorted(maps.Keys(d.classes)) }

// At returns the layout that a class has in a version, if the class exists there.
func (d *Database) At(class int32, version unityver.Version) (r Revision, ok bool) {
	for _, next := range d.classes[class] {
		if next.Since <= version {
			r, ok = next, next.exists()
		}
	}
	return r, ok
}

// Revisions returns every layout of a class, nearest to a version first: the
// one then in force, the next, the one before, and so on outward. For an
// unknown version the newest comes first.
func (d *Database) Revisions(class int32, version unityver.Version) []Revision {
	all := d.classes[class]
	later := sort.Search(len(all), func(i int) bool { return version != 0 && all[i].Since > version })
	var nearest []Revision
	for step := range len(all) {
		for _, i := range [...]int{later - 1 - step, later + step} {
			if i >= 0 && i < len(all) && all[i].exists() {
				nearest = append(nearest, all[i])
			}
		}
	}
	return nearest
}

// Tree returns a revision's layout in the editor or in players, or nil if the
// class does not exist there. Trees share their parts.
func (d *Database) Tree(r Revision, editor bool) (*typetree.Node, error) {
	root := r.release
	if editor {
		root = r.editor
	}
	if root == noRoot {
		return nil, nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	c := d.content
	tree := d.build(&c, root, 0)
	return tree.node, c.Err()
}

// build leaves the cursor where it was, unless it fails.
func (d *Database) build(c *cursor.Cursor, index int32, depth int) built {
	b, ok := d.built[index]
	switch {
	case int(index) >= len(d.nodes):
		c.Failf("node %d is not among the %d nodes", index, len(d.nodes))
	case depth+b.height > limits.Depth:
		c.Failf("a tree contains itself or is nested more than %d deep", limits.Depth)
	case !ok:
		back := c.Offset()
		c.MoveTo(int64(d.nodes[index]))
		b = d.readNode(c, depth)
		c.MoveTo(back)
	}
	if !c.OK() {
		return built{}
	}
	d.built[index] = b
	return b
}

func (d *Database) readNode(c *cursor.Cursor, depth int) built {
	n := &typetree.Node{
		Type: d.text(c), Name: d.text(c), ByteSize: c.I32(), Version: int32(c.I16()),
		TypeFlags: typetree.TypeFlags(c.U8()), MetaFlags: typetree.MetaFlags(c.U32()),
	}
	b := built{node: n, nodes: 1}
	for count := c.U16(); count > 0 && c.OK(); count-- {
		child := d.build(c, int32(c.U16()), depth+1)
		n.Children = append(n.Children, child.node)
		b.height = max(b.height, child.height+1)
		b.nodes += child.nodes
		if b.nodes > limits.LayoutNodes {
			c.Failf("a tree has more than %d nodes", limits.LayoutNodes)
		}
	}
	return b
}

func (d *Database) text(c *cursor.Cursor) string {
	index := int(c.U16())
	if index >= len(d.texts) {
		c.Failf("string %d is not among the %d strings", index, len(d.texts))
		return ""
	}
	at := d.content
	at.MoveTo(int64(d.texts[index]))
	text := readText(&at)
	if len(text) > limits.LayoutName {
		c.Failf("string %d is longer than %d bytes", index, limits.LayoutName)
		return ""
	}
	return string(text)
}

// Check builds every tree, and returns the first damage that it meets.
func (d *Database) Check() error {
	for _, class := range d.Classes() {
		for _, r := range d.classes[class] {
			for _, editor := range []bool{false, true} {
				if _, err := d.Tree(r, editor); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
