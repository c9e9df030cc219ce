package blobassets

import (
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// presenter shows any value as objects. The root is object 1, and each target of
// a pointer is a further one, so sharing and cycles appear as references. Slices
// are written in place, except that a type tree cannot hold itself: a slice that
// leads back to its own type is a reference too.
type presenter struct {
	*expander
	ids       map[target]int64
	queue     []blobfmt.Value
	classes   map[*blobfmt.Type]*serialized.Type
	recursive map[*blobfmt.Type]bool
	written   map[target]expansion
}

// expansion is a large slice as it was first written.
type expansion struct {
	data []byte
	cost int64
}

const largeExpansion = 4096

type target struct {
	t                 *blobfmt.Type
	at, count, keysAt int
}

// valueClass is the class of every such object. Unity gives it to Object itself.
const valueClass = 0

func present(e *expander, root blobfmt.Value) (File, error) {
	w, err := serialized.NewWriter(serialized.Header{TypeTrees: true})
	if err != nil {
		return File{}, err
	}
	p := presenter{
		expander: e, ids: map[target]int64{}, written: map[target]expansion{},
		classes: map[*blobfmt.Type]*serialized.Type{}, recursive: map[*blobfmt.Type]bool{},
	}
	p.id(target{t: root.Type, at: root.At}, root)
	for i := 0; i < len(p.queue); i++ {
		v := p.queue[i]
		class := p.class(v)
		p.contents(v)
		if p.err != nil {
			return File{}, p.err
		}
		if err := w.Add(int64(i+1), class, p.take()); err != nil {
			p.fail(v, "%w", err)
			return File{}, p.err
		}
	}
	return serialize(w)
}

func (p *presenter) id(key target, v blobfmt.Value) int64 {
	if p.ids[key] == 0 && p.spend(v, objectCost) {
		p.queue = append(p.queue, v)
		p.ids[key] = int64(len(p.queue))
	}
	return p.ids[key]
}

// isReference reports whether a field or element of this type is shown as a PPtr.
func (p *presenter) isReference(v blobfmt.Value, t *blobfmt.Type) bool {
	if t.Kind != blobfmt.Slice && t.Kind != blobfmt.Map {
		return t.Kind == blobfmt.Pointer || t.Kind == blobfmt.Any
	}
	if _, known := p.recursive[t]; !known {
		p.recursive[t] = p.holds(v, t)
	}
	return p.recursive[t]
}

// holds reports whether t leads back to itself without passing a pointer.
func (p *presenter) holds(v blobfmt.Value, t *blobfmt.Type) bool {
	seen := map[*blobfmt.Type]bool{}
	for work := parts(t); len(work) > 0 && p.spend(v, nodeCost); work = work[1:] {
		if work[0] == t {
			return true
		}
		if !seen[work[0]] {
			seen[work[0]], work = true, append(work, parts(work[0])...)
		}
	}
	return false
}

func parts(t *blobfmt.Type) (types []*blobfmt.Type) {
	if t.Kind == blobfmt.Slice || t.Kind == blobfmt.Array {
		return []*blobfmt.Type{t.Elem}
	}
	for _, field := range t.Fields {
		types = append(types, field.Type)
	}
	return types
}

func (p *presenter) value(v blobfmt.Value) {
	if !p.spend(v, valueCost) {
		return
	}
	if !p.isReference(v, v.Type) {
		p.contents(v)
		return
	}
	p.spend(v, 12)
	p.I32(0)
	p.I64(p.referenceID(v))
}

func (p *presenter) referenceID(v blobfmt.Value) int64 {
	if v.Type.Kind == blobfmt.Pointer || v.Type.Kind == blobfmt.Any {
		if to, ok := v.Target(); ok {
			return p.id(target{t: to.Type, at: to.At}, to)
		}
		return 0
	}
	elements := v
	if v.Type.Kind == blobfmt.Map {
		elements = v.Field(1)
	}
	if elements.Len() == 0 {
		return 0
	}
	key := target{t: v.Type, at: elements.Index(0).At, count: elements.Len()}
	if v.Type.Kind == blobfmt.Map {
		key.keysAt = v.Field(0).Index(0).At
	}
	return p.id(key, v)
}

func (p *presenter) contents(v blobfmt.Value) {
	switch v.Type.Kind {
	case blobfmt.Struct:
		for i := 0; i < len(v.Type.Fields) && p.err == nil; i++ {
			p.value(v.Field(i))
		}
	case blobfmt.Map:
		keys, values := v.Field(0), v.Field(1)
		p.U32(uint32(keys.Len()))
		for i := 0; i < keys.Len() && p.err == nil; i++ {
			p.value(keys.Index(i))
			p.value(values.Index(i))
		}
	case blobfmt.String, blobfmt.Array:
		p.sequence(v, p.value)
	case blobfmt.Slice:
		p.slice(v)
	case blobfmt.Pointer, blobfmt.Any:
		p.value(v)
	default:
		p.scalar(v)
	}
}

// slice copies what it has written before, so a graph that explodes meets the limit at once.
func (p *presenter) slice(v blobfmt.Value) {
	key, start, spent := target{t: v.Type, at: v.Index(0).At, count: v.Len()}, p.Len(), p.spent
	if known, ok := p.written[key]; ok {
		if p.spend(v, known.cost) {
			p.Bytes(known.data)
		}
		return
	}
	p.sequence(v, p.value)
	if p.spent-spent >= largeExpansion {
		p.written[key] = expansion{p.Data[start:], p.spent - spent}
	}
}

// class returns the Unity type of an object. One that is no struct gets a single field.
func (p *presenter) class(v blobfmt.Value) *serialized.Type {
	if p.classes[v.Type] == nil {
		t := treeMaker{p, v}
		root := t.contents(v.Type, "Base", 0)
		if v.Type.Kind != blobfmt.Struct {
			root.Name = "value"
			root = structNode(typeName(v.Type, 0), "Base", root)
		}
		if !p.spend(v, 16*nodeCost+int64(len(root.Type))) {
			return nil
		}
		p.classes[v.Type] = serialized.NewType(valueClass, root)
	}
	return p.classes[v.Type]
}

// treeMaker describes what a presenter writes for one object.
type treeMaker struct {
	*presenter
	object blobfmt.Value
}

func (m treeMaker) node(t *blobfmt.Type, name string, depth int) *typetree.Node {
	var n *typetree.Node
	if m.isReference(m.object, t) {
		n = pointerNode(t, name)
	} else {
		n = m.contents(t, name, depth)
	}
	m.spend(m.object, 16*nodeCost+int64(len(n.Type)+len(n.Name)))
	return n
}

func (m treeMaker) contents(t *blobfmt.Type, name string, depth int) *typetree.Node {
	if depth > limits.Depth {
		m.fail(m.object, "its type is nested more than %d deep", limits.Depth)
	}
	if m.err != nil {
		return &typetree.Node{}
	}
	switch t.Kind {
	case blobfmt.Struct:
		children := make([]*typetree.Node, 0, len(t.Fields))
		for i := 0; i < len(t.Fields) && m.err == nil; i++ {
			children = append(children, m.node(t.Fields[i].Type, t.Fields[i].Name, depth+1))
		}
		return structNode(typeName(t, 0), name, children...)
	case blobfmt.Map:
		key, value := m.node(t.Fields[0].Type.Elem, "first", depth+3), m.node(t.Fields[1].Type.Elem, "second", depth+3)
		return arrayNode("map", name, structNode("pair", "data", key, value))
	case blobfmt.String:
		return arrayNode("string", name, scalarNode(typetree.Char, "data"))
	case blobfmt.Slice, blobfmt.Array:
		return arrayNode("vector", name, m.node(t.Elem, "data", depth+2))
	case blobfmt.Pointer, blobfmt.Any:
		return pointerNode(t, name)
	}
	return scalarNode(typetree.Kind(t.Kind), name)
}
