package typetree

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/gotype"
)

// binding is all that a program depends on.
type binding struct {
	stored     *Field
	into       reflect.Type
	converters *[]Converter
	swap       bool
	nested     bool // it reads a field for a method, and not what Decode was given
}

// programCache holds the programs of one plan, so that they are freed with it.
type programCache struct {
	all sync.Map // binding to *program
	// whole is the last program for a whole object, which saves small objects the lookup.
	whole atomic.Pointer[program]
}

// program returns the cached program for a stored field and a Go type.
func (r *reader) program(stored *Field, into reflect.Type, nested bool) (*program, error) {
	key := binding{stored, into, r.converters, swaps(r.source.BigEndian), nested}
	cache := &r.plan.bindings
	if p := cache.whole.Load(); p != nil && p.key == key {
		return p, nil
	}
	if p, ok := cache.all.Load(key); ok {
		return p.(*program), nil
	}
	compiled, err := key.compile()
	if err != nil {
		return nil, err
	}
	cache.all.Store(key, compiled)
	if stored == r.plan.Root {
		cache.whole.Store(compiled)
	}
	return compiled, nil
}

func (key binding) compile() (*program, error) {
	known, err := learn(key.into)
	if err != nil {
		return nil, err
	}
	b := binder{program: program{key: key}, swap: key.swap, preset: key.nested}
	if key.converters != nil {
		b.converters = *key.converters
	}
	for _, c := range b.converters {
		if _, err := learn(c.from); err != nil {
			return nil, fmt.Errorf("converter to %s: %w", c.to, err)
		}
	}
	if key.nested {
		b.field(key.stored, place{of: known.shape.of})
	} else {
		b.contents(key.stored, place{of: known.shape.of}) // Decode awakes it, after a last check
	}
	return b.finish(), nil
}

// binder compiles a program.
type binder struct {
	program
	converters []Converter
	swap       bool
	// preset says that a Reset method may have filled the current field, so a
	// slice in it may be shared with other values.
	preset bool
}

// place is a part of the variable that a program fills.
type place struct {
	of   *gotype.Type
	to   uintptr
	path string // the stored path, for errors
}

func (p place) part(of *gotype.Type, offset uintptr, name string) place {
	return place{of, p.to + offset, joinPath(p.path, name)}
}

// apart compiles a program for a variable of its own, such as an element.
func (b *binder) apart(stored *Field, of *gotype.Type) *program {
	inner := binder{converters: b.converters, swap: b.swap}
	inner.field(stored, place{of: of})
	return inner.finish()
}

func (b *binder) finish() *program {
	for _, s := range b.steps {
		for i, m := range s.moves {
			if m.op == copyBytes && m.size%4 == 0 && m.size <= 16 {
				s.moves[i].op = copy4 + moveOp(m.size/4-1)
			}
		}
	}
	return &b.program
}

func (b *binder) field(stored *Field, at place) {
	b.contents(stored, at)
	if awakes(at.of.Go) {
		b.call(at, func(r *reader, a address) { r.refuse(r.offset(), awake(a.pointer(at.of.Go).Interface())) })
	}
}

func (b *binder) contents(stored *Field, at place) {
	if has[resetter](at.of.Go) {
		defer func(preset bool) { b.preset = preset }(b.preset)
		b.preset = true
	}
	if !b.converted(stored, at) && !b.bind(stored, at) {
		b.call(at, func(r *reader, _ address) {
			r.refuse(r.offset(), fmt.Errorf("%w from the stored %s to %s", ErrNoConversion, stored.Node.Type, at.of.Go))
		})
	}
	b.reset(at)
	if stored.Aligned {
		b.pad()
	}
}

// bind reports false if the two types have nothing in common.
func (b *binder) bind(stored *Field, at place) bool {
	switch kind := at.of.Kind; {
	case stored.Kind.IsScalar():
		return b.scalar(stored.Kind, at)
	case kind == reflect.String && isText(stored):
		b.end(step{tail: stringTail, to: at.to, path: at.path})
	case kind == reflect.Struct && stored.Kind == Struct:
		return b.structure(stored, at)
	case kind == reflect.Map && stored.Kind == Array && len(stored.Elem.Fields) == 2:
		b.entries(stored, at)
	case kind == reflect.Slice || kind == reflect.Array:
		return b.sequence(stored, at)
	default:
		return false
	}
	return true
}

func isText(f *Field) bool {
	return f.Kind == String || f.Kind == Array && (f.Elem.Kind == Char || f.Elem.Kind == Uint8)
}

func (b *binder) scalar(stored Kind, at place) bool {
	m := move{op: convertNumber, stored: stored, as: memoryKind(at.of), size: stored.Size(), to: at.to, path: at.path}
	switch same := sameBits(stored, m.as); {
	case m.as == Invalid:
		return false
	case same && stored == Bool:
		m.op = copyBool
	case same && b.swap && m.size > 1:
		m.op = copySwapped
	case same:
		m.op = copyBytes
	case stored == Int32 && m.as == Int64 && !b.swap:
		m.op = widen32
	}
	b.move(m)
	return true
}

func (b *binder) structure(stored *Field, at place) bool {
	pointer := pointerTarget(at.of.Go) != nil
	switch {
	case pointer && findField(stored.Fields, gotype.Tag{Name: "m_PathID"}) < 0:
		return false
	case at.of.Transfers || upgrades(stored, at.of) || stored.Role == ManagedEntry:
		b.onDemand(stored, at)
		return true
	}
	targets := make([]*gotype.Field, len(stored.Fields))
	for i := range at.of.Fields {
		f := &at.of.Fields[i]
		if found := findField(stored.Fields, f.Tag); found >= 0 && targets[found] == nil {
			targets[found] = f
		} else {
			b.absent(at.part(f.Type, f.Offset, ""))
		}
	}
	for i, child := range stored.Fields {
		if f := targets[i]; f != nil {
			b.field(child, at.part(f.Type, f.Offset, child.Name))
		} else {
			b.skip(child)
		}
	}
	if pointer {
		b.move(move{op: linkPointer, to: at.to})
	}
	return true
}

// findField returns the index of the field with the tag's name, else of that
// with the first of its former names, else -1.
func findField(fields []*Field, tag gotype.Tag) int {
	for i, name := 0, tag.Name; ; i++ {
		// A name that is unsafe to print is escaped in Name, and a repeated one numbered.
		found := slices.IndexFunc(fields, func(f *Field) bool { return f.Name == name || f.Node.Name == name })
		if found >= 0 || i == len(tag.Former) {
			return found
		}
		name = tag.Former[i]
	}
}

func (b *binder) skip(stored *Field) {
	if stored.fixed {
		b.open().size += int(stored.minSize)
	} else {
		b.end(step{tail: skipTail, field: stored})
	}
}

// open returns the last step if more fixed bytes can join it, and else a new one.
func (b *binder) open() *step {
	if n := len(b.steps); n == 0 || b.steps[n-1].tail != noTail || b.steps[n-1].pad {
		b.steps = append(b.steps, step{})
	}
	return &b.steps[len(b.steps)-1]
}

// move adds m, as part of the move before it if both sides are contiguous.
func (b *binder) move(m move) {
	s := b.open()
	m.from = s.size
	s.size += m.size
	if n := len(s.moves); n > 0 {
		last := &s.moves[n-1]
		alike := last.op == m.op && (m.op == copyBytes || m.op == copySwapped && last.stored.Size() == m.stored.Size())
		if alike && last.from+last.size == m.from && last.to+uintptr(last.size) == m.to {
			last.size += m.size
			return
		}
	}
	s.moves = append(s.moves, m)
}

// end gives the open step its tail.
func (b *binder) end(tail step) {
	s := b.open()
	tail.size, tail.moves = s.size, s.moves
	*s = tail
}

func (b *binder) call(at place, call func(*reader, address)) {
	b.end(step{tail: callTail, call: call, to: at.to, path: at.path})
}

func (b *binder) pad() {
	if len(b.steps) == 0 {
		b.open()
	}
	b.steps[len(b.steps)-1].pad = true
}
