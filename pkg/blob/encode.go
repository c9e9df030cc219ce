package blob

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const (
	// maxDepth is where a long chain of pointers is cut and resumed later, to spare the stack.
	maxDepth = 10_000
	// largeSlice is the size from which finding a slice by address beats storing it again.
	largeSlice = 1024
)

// encoder runs plans over one source value.
type encoder struct {
	*blobfmt.Builder
	plans *planner
	err   error

	seen      map[run]int // index into refs
	refs      []blobfmt.Ref
	postponed []postponedRun
	maps      map[run][2]address
	depth     int
	transfers int // Transfer methods under way
	listings  []*listing
	read      *snapshots
}

// postponedRun is the rest of a chain that was cut at maxDepth.
type postponedRun struct {
	run
	index     int
	unchanged func() bool
}

// run is the source of one block: consecutive values.
type run struct {
	plan  *plan
	first address
	count int
}

func (r run) memory() []byte { return r.first.bytes(r.count * int(r.plan.stride)) }

func (e *encoder) root(r run) blobfmt.Ref {
	ref := e.shared(r)
	for i := 0; i < len(e.postponed); i++ {
		next := e.postponed[i]
		if !next.unchanged() {
			e.err = cmp.Or(e.err, errChangedLate)
		}
		e.finish(next.run, next.index)
	}
	return ref
}

// shared stores a run once, however often it is met, even from inside itself.
func (e *encoder) shared(r run) blobfmt.Ref {
	index, known := e.seen[r]
	switch {
	case !known:
		return e.first(r)
	case e.read.isStale(index):
		return e.again(r)
	}
	e.read.noteChild(index)
	if e.refs[index] == 0 {
		e.refs[index] = e.Ticket()
	}
	return e.refs[index]
}

// first stores a run that has not been met.
func (e *encoder) first(r run) blobfmt.Ref {
	index := len(e.refs)
	e.seen[r], e.refs = index, append(e.refs, 0)
	e.read.noteChild(index)
	if e.depth < maxDepth {
		return e.finish(r, index)
	}
	e.postponed = append(e.postponed, postponedRun{r, index, e.read.watch(r)})
	e.refs[index] = e.Ticket()
	return e.refs[index]
}

// again stores a run whose memory has changed since it was met.
func (e *encoder) again(r run) blobfmt.Ref {
	if e.read.restoring == 0 {
		e.read.restored = 0
	}
	e.read.restored++
	if e.read.restored > limits.BlobRestored {
		e.err = cmp.Or(e.err, errChangedWide)
		return 0
	}
	e.read.restoring++
	defer func() { e.read.restoring-- }()
	return e.first(r)
}

func (e *encoder) finish(r run, index int) blobfmt.Ref {
	e.depth++
	end := e.read.begin(index)
	ref := e.block(r)
	end()
	e.depth--
	if ticket := e.refs[index]; ticket != 0 {
		e.Redeem(ticket, ref)
	}
	e.refs[index] = ref
	return ref
}

func (e *encoder) block(r run) blobfmt.Ref {
	defer e.read.note(r) // afterwards, as a Transfer method may write to its receiver
	view := r.plan.view
	if r.plan.op == opCopy {
		return e.Put(view, r.count, r.first.bytes(r.count*view.Size))
	}
	draft, ok := e.Begin(view, r.count)
	if !ok {
		return 0
	}
	e.each(draft, r)
	return e.End(view, r.count)
}

func (e *encoder) each(draft []byte, r run) {
	for i := 0; i < r.count && e.err == nil; i++ {
		e.value(draft[i*r.plan.view.Size:], r.plan, r.first.plus(uintptr(i)*r.plan.stride))
	}
}

func (e *encoder) value(draft []byte, p *plan, source address) {
	switch p.op {
	case opStruct:
		e.structure(draft, p, source)
	case opCopy:
		copy(draft, source.bytes(p.view.Size))
	case opInteger:
		e.integer(draft, p, source.value(p.source.Go))
	case opString:
		text := source.text()
		blobfmt.SetSlice(draft, e.Put(p.view.Elem, len(text), text), len(text))
	case opSlice:
		first, count := source.slice()
		e.slice(draft, run{p.elem, first, count})
	case opPointer:
		if target := source.pointer(); !target.isNil() {
			blobfmt.SetPointer(draft, e.shared(run{p.elem, target, 1}))
		}
	case opBox:
		blobfmt.SetPointer(draft, e.block(run{p.elem, source, 1}))
	case opArray:
		e.each(draft, run{p.elem, source, p.view.Len})
	case opMap:
		e.entries(draft, p, source.value(p.source.Go))
	case opTransfer:
		e.transfer(draft, p, source.value(p.source.Go))
	}
}

func (e *encoder) structure(draft []byte, p *plan, source address) {
	for i := range p.steps {
		s := &p.steps[i]
		if s.plan == nil {
			copy(draft[s.to:], source.plus(s.from).bytes(s.size))
			continue
		}
		e.value(draft[s.to:], s.plan, source.plus(s.from))
		if e.err != nil {
			e.failIn(p, s.name, e.err)
			return
		}
	}
}

// failIn names only the innermost field: the path to it may be a very long chain.
func (e *encoder) failIn(p *plan, field string, err error) {
	e.err = err
	if named := new(gotype.Error); !errors.As(err, &named) {
		e.err = gotype.Within(p.source.Go, field, err)
	}
}

func (e *encoder) slice(draft []byte, r run) {
	// A Transfer method often passes a buffer that it refills, which is not worth looking up.
	large := e.transfers == 0 && int64(r.count)*int64(r.plan.view.Size) >= largeSlice
	switch {
	case r.count == 0:
	case large || r.plan.recursive:
		blobfmt.SetSlice(draft, e.shared(r), r.count)
	default:
		blobfmt.SetSlice(draft, e.block(r), r.count)
	}
}

func (e *encoder) integer(draft []byte, p *plan, v reflect.Value) {
	bits, negative := uint64(0), v.CanInt() && v.Int() < 0
	if v.CanInt() {
		bits = uint64(v.Int())
	} else {
		bits = v.Uint()
	}
	magnitude, width, signed := bits, 8*p.view.Size, typetree.Kind(p.view.Kind).IsSigned()
	if negative {
		magnitude = ^bits
	}
	if signed {
		width--
	}
	if negative && !signed || magnitude>>width != 0 {
		e.err = fmt.Errorf("%v does not fit the view's %s", v, p.view)
	}
	blobfmt.SetScalar(draft, bits, p.view.Size)
}

func (e *encoder) entries(draft []byte, p *plan, m reflect.Value) {
	if m.Len() == 0 {
		e.read.noteMap(p, m, [2]address{})
		return
	}
	// One map must always give the same slices, or a cycle through it would not close.
	id := run{p, addressOf(m), m.Len()}
	columns, known := e.maps[id]
	if !known || e.read != nil && !sameColumns(p, m, columns) {
		columns = sortedColumns(m)
		if p.recursive {
			e.maps[id] = columns
		}
	}
	e.read.noteMap(p, m, columns)
	e.slice(draft[p.view.Fields[0].Offset:], run{p.key, columns[0], m.Len()})
	e.slice(draft[p.view.Fields[1].Offset:], run{p.elem, columns[1], m.Len()})
}

// sortedColumns copies the keys and the values of a map into two arrays.
func sortedColumns(m reflect.Value) [2]address {
	order := m.MapKeys()
	slices.SortFunc(order, func(a, b reflect.Value) int {
		switch {
		case a.CanInt():
			return cmp.Compare(a.Int(), b.Int())
		case a.CanUint():
			return cmp.Compare(a.Uint(), b.Uint())
		}
		return cmp.Compare(a.String(), b.String())
	})
	keys := reflect.MakeSlice(reflect.SliceOf(m.Type().Key()), len(order), len(order))
	values := reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), len(order), len(order))
	for i, key := range order {
		keys.Index(i).Set(key)
		values.Index(i).Set(m.MapIndex(key))
	}
	return [2]address{addressOf(keys), addressOf(values)}
}
