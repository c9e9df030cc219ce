package typetree

import (
	"errors"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// Visitor receives the values of an object in stored order. Byte slices are
// valid only during the call, and must not be changed.
type Visitor interface {
	// Scalar receives a number or boolean: the bits of a float, an unsigned
	// integer, or a signed one extended to 64 bits.
	Scalar(f *Field, bits uint64)
	// Text receives a string, which need not be UTF-8.
	Text(f *Field, text []byte)
	// Begin opens a struct, or an array of count elements. If it returns false
	// the contents are skipped. Otherwise End follows them, even after damage.
	Begin(f *Field, count int) bool
	// Scalars receives the elements of the array f from index first on, always
	// little-endian. A long array takes several calls, each but the last with
	// a multiple of 600 elements, so that rows and base64 groups stay whole.
	Scalars(f *Field, first int, data []byte)
	End(f *Field)
}

const scalarsPerCall = 600 * 64

var errTooManyValues = errors.New("more values than an object of this size can hold")

// walker is the one reader of object data. Without a visitor it only skips.
type walker struct {
	window
	plan    *Plan
	visitor Visitor
	budget  int64
	swapped []byte
	// careful turns off skipping by size, so that an error names the exact field.
	careful bool
}

func newWalker(plan *Plan, source *Source, offset int64) walker {
	return walker{
		window: newWindow(source, offset),
		plan:   plan,
		budget: limits.FreeValues + limits.ValuesPerByte*source.size(),
	}
}

// spend counts elements against the object's limit of values, as those that take
// few bytes or none are not bounded by its size.
func (w *walker) spend(at int64, count int, weight int64) bool {
	w.budget -= int64(count) * weight
	if w.budget < 0 {
		w.fail(at, errTooManyValues)
	}
	return w.err == nil
}

// within puts a step ahead of the error's path, as each enclosing field returns.
func (w *walker) within(step string) { w.err.Path = joinPath(step, w.err.Path) }

func (w *walker) skip(f *Field) {
	visitor := w.visitor
	w.visitor = nil
	w.value(f)
	w.visitor = visitor
}

func (w *walker) value(f *Field) {
	switch {
	case w.err != nil:
		return
	case w.visitor == nil && f.fixed && !w.careful:
		w.advance(f.minSize)
	case f.Kind == Struct:
		w.structure(f)
	case f.Kind == Array:
		w.array(f)
	case f.Kind == String:
		w.string(f)
	default:
		if bits := w.scalar(f.Kind); w.visitor != nil && w.err == nil {
			w.visitor.Scalar(f, bits)
		}
	}
	w.pad(f)
}

func (w *walker) string(f *Field) {
	if w.visitor == nil {
		w.advance(int64(w.count(1)))
	} else if text := w.text(); w.err == nil {
		w.visitor.Text(f, text)
	}
}

func (w *walker) structure(f *Field) {
	switch {
	case w.visitor == nil:
		w.fields(f)
	case w.visitor.Begin(f, 0):
		w.fields(f)
		w.visitor.End(f)
	default:
		w.skip(f)
	}
}

func (w *walker) fields(f *Field) {
	start := w.offset()
	for _, child := range f.Fields {
		w.value(child)
		if w.err != nil {
			w.within(child.Name)
			return
		}
	}
	if f.Role != ManagedEntry {
		return
	}
	if data := w.managedData(f, start); data != nil {
		w.value(data)
	}
	if w.err != nil {
		w.within("data")
	}
}

// length reads the count of the array f, leaving the walker at its first element.
func (w *walker) length(f *Field) int {
	if f.Role == TerminatedList {
		return w.countTerminated(f.Elem)
	}
	at := w.offset()
	count := w.count(f.Elem.minSize)
	if !w.spend(at, count, f.Elem.weight) {
		return 0
	}
	return count
}

func (w *walker) array(f *Field) {
	count := w.length(f)
	visitor := w.visitor
	switch {
	case w.err != nil:
	case visitor == nil || !visitor.Begin(f, count):
		w.visitor = nil
		w.elements(f, count)
		w.visitor = visitor
	default:
		w.elements(f, count)
		visitor.End(f)
	}
	if f.Role == TerminatedList && w.err == nil {
		w.managedType(f.Elem)
	}
}

func (w *walker) elements(f *Field, count int) {
	switch {
	case w.visitor == nil && f.Elem.fixed:
		w.advance(int64(count) * f.Elem.minSize)
	case f.Elem.Kind.IsScalar():
		w.scalars(f, count)
	default:
		for i := range count {
			w.value(f.Elem)
			if w.err != nil {
				w.within(indexStep(i))
				return
			}
		}
	}
}

func (w *walker) scalars(f *Field, count int) {
	size := f.Elem.Kind.Size()
	for first := 0; first < count; {
		n := min(count-first, scalarsPerCall)
		data := w.take(n * size)
		if w.err != nil {
			return
		}
		if w.source.BigEndian && size > 1 {
			w.swapped = append(w.swapped[:0], data...)
			data = w.swapped
			cursor.SwapEach(data, size)
		}
		w.visitor.Scalars(f, first, data)
		first += n
	}
}
