package typetree

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/gotype"
)

// list reads a stored array into a Go slice or array.
type list struct {
	stored  *Field
	into    reflect.Type
	element *program
	stride  int

	// width is not zero if the elements are copied in one move. It is then the
	// size of the numbers whose bytes need reversing, or 1.
	width       int
	pointerFree bool
	hidden      bool // elements have fields that reading does not set, so their memory is not reused
	preset      bool
}

// sequence binds a Go slice or array.
func (b *binder) sequence(stored *Field, at place) bool {
	switch {
	case stored.Kind == Struct:
		return b.inlineSequence(stored, at)
	case stored.Kind == String && storedKind(at.of.Elem).Size() != 1:
		return false
	case stored.Kind == String:
		char := &Field{Node: leafNode("char", "data"), Kind: Char, minSize: 1, fixed: true, weight: 1}
		stored = &Field{Node: stored.Node, Kind: Array, Elem: char}
	}
	l := b.newList(at.of)
	l.stored, l.element = stored, b.apart(stored.Elem, at.of.Elem)
	l.width = l.element.plainWidth(l.stride)
	if at.of.Kind == reflect.Array {
		b.presetArray(l, at)
		return true
	}
	if b.preset {
		// Whatever the slice holds after this, Reset put there.
		b.initialize(at, func(a address) { variable[sliceHeader](a).len = 0 })
	}
	b.end(step{tail: sliceTail, list: l, to: at.to, path: at.path})
	return true
}

func (b *binder) newList(t *gotype.Type) *list {
	return &list{
		into: t.Go, stride: int(t.Elem.Go.Size()),
		pointerFree: !holdsPointers(t.Elem.Go), hidden: holdsHidden(t.Elem), preset: b.preset,
	}
}

// presetArray binds a Go array, which a stored array may fill only in part.
func (b *binder) presetArray(l *list, at place) {
	if l.width > 0 {
		b.zero(at.to, at.of.Go)
	} else {
		b.absentElements(at, 0)
		inner := binder{converters: b.converters, swap: b.swap, preset: true}
		inner.field(l.stored.Elem, place{of: at.of.Elem})
		l.element = &program{steps: inner.finish().steps}
	}
	b.call(at, func(r *reader, a address) {
		start := r.offset()
		count := r.length(l.stored)
		if count > l.into.Len() {
			r.refuse(start, tooMany(count, l.into))
		}
		l.readElements(r, a, count)
	})
}

func tooMany(count int, into reflect.Type) error {
	return fmt.Errorf("%w: %d elements do not fit in %s", ErrLoss, count, into)
}

// plainWidth returns [list.width] for elements of the given size in memory.
func (p *program) plainWidth(size int) int {
	if len(p.defaults) > 0 || len(p.steps) != 1 {
		return 0
	}
	s := p.steps[0]
	if s.tail != noTail || s.pad || s.size != size || len(s.moves) != 1 || s.moves[0].size != size {
		return 0
	}
	switch m := s.moves[0]; {
	case m.op == copySwapped:
		return m.stored.Size()
	case m.op <= copy16:
		return 1
	}
	return 0
}

func (l *list) readSlice(r *reader, at address) {
	if l.width == 1 {
		if count, data := r.counted(l.stride); data != nil {
			if first := l.resize(r, at, count); r.err == nil {
				copy(first.bytes(len(data)), data)
			}
			return
		}
	}
	count := r.length(l.stored)
	l.readElements(r, l.resize(r, at, count), count)
}

// resize makes the slice count long, in the memory that it has if that is safe.
func (l *list) resize(r *reader, at address, count int) address {
	slice := variable[sliceHeader](at)
	if l.hidden || l.preset && slice.len > 0 {
		*slice = sliceHeader{}
	}
	switch size := int64(count) * int64(l.stride); {
	case count <= slice.cap:
		slice.len = count
	case size > min(r.memory, math.MaxInt-8):
		r.refuseMemory(count)
	case l.pointerFree && l.stride > 0:
		r.memory -= size
		*slice = sliceHeader{r.slab.take(count * l.stride), count, count}
	default:
		r.memory -= size
		*slice = sliceHeader{}
		at.value(l.into).Grow(count)
		slice.len = count
	}
	return slice.elements
}

func (r *reader) refuseMemory(count int) {
	r.refuse(r.offset(), fmt.Errorf("%d elements need more memory than an object of %d bytes may take", count, r.size))
}

func (l *list) readElements(r *reader, first address, count int) {
	switch {
	case r.err != nil:
		return
	case l.width > 0:
		memory := first.bytes(count * l.stride)
		r.fill(memory)
		if l.width > 1 {
			cursor.SwapEach(memory, l.width)
		}
		return
	}
	for i := range count {
		r.read(l.element, first.add(uintptr(i*l.stride)))
		if r.err != nil {
			r.within(indexStep(i))
			return
		}
	}
	if l.stored.Role == TerminatedList {
		r.managedType(l.stored.Elem)
	}
}

// inlineSequence takes the fields of a stored struct as elements: any struct,
// such as Vector3f, for a Go array, and only an inline array for a slice.
func (b *binder) inlineSequence(stored *Field, at place) bool {
	count := len(stored.Fields)
	switch {
	case stored.Role == ManagedEntry:
		return false
	case at.of.Kind == reflect.Array && count > at.of.Go.Len():
		b.call(at, func(r *reader, _ address) { r.refuse(r.offset(), tooMany(count, at.of.Go)) })
	case at.of.Kind == reflect.Array:
		b.inlineElements(stored, at)
		b.absentElements(at, count)
	case count > 0 && !strings.HasSuffix(stored.Fields[0].Name, "]"):
		return false
	default:
		l, inner := b.newList(at.of), binder{converters: b.converters, swap: b.swap}
		inner.inlineElements(stored, place{of: at.of})
		elements := inner.finish()
		b.call(at, func(r *reader, a address) {
			if first := l.resize(r, a, count); r.err == nil {
				r.read(elements, first)
			}
		})
	}
	return true
}

func (b *binder) inlineElements(stored *Field, at place) {
	for i, child := range stored.Fields {
		b.field(child, at.part(at.of.Elem, uintptr(i)*at.of.Elem.Go.Size(), child.Name))
	}
}

// entries binds a Go map to a stored array of pairs.
func (b *binder) entries(stored *Field, at place) {
	t, pair := at.of, stored.Elem
	entrySize := int64(t.Key.Go.Size() + t.Elem.Go.Size())
	parts := [2]*program{b.apart(pair.Fields[0], t.Key), b.apart(pair.Fields[1], t.Elem)}
	b.call(at, func(r *reader, a address) {
		m, count := a.value(t.Go), r.length(stored)
		r.memory -= int64(count) * entrySize
		if r.memory < 0 {
			r.refuseMemory(count)
			return
		}
		m.SetZero()
		if count > 0 {
			m.Set(reflect.MakeMapWithSize(t.Go, min(count, int(min(r.remaining(), math.MaxInt32)))))
		}
		for i := range count {
			r.readEntry(pair, parts, m)
			if r.err != nil {
				r.within(indexStep(i))
				return
			}
		}
	})
}

func (r *reader) readEntry(pair *Field, parts [2]*program, m reflect.Value) {
	start, size := r.offset(), m.Len()
	entry := [2]reflect.Value{reflect.New(m.Type().Key()).Elem(), reflect.New(m.Type().Elem()).Elem()}
	for i, part := range parts {
		r.read(part, addressOf(entry[i]))
		if r.err != nil {
			r.within(pair.Fields[i].Name)
			return
		}
	}
	r.pad(pair)
	m.SetMapIndex(entry[0], entry[1])
	if m.Len() == size {
		r.refuse(start, fmt.Errorf("%w: the key %#v repeats; a slice of Pair keeps every entry", ErrLoss, entry[0]))
	}
}
