package typetree

import (
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// FormatError reports bytes that do not fit their type tree. Get it
// with [errors.As] as a *FormatError. Every package of this module has the same
// type, with these fields:
//
//	File   string // such as level0.bundle/CAB-1f; empty for bare bytes
//	Offset int64  // from the start of File
//	Path   string // such as m_Materials[2].m_PathID; empty outside an object
//	Err    error  // the cause, which Unwrap returns
type FormatError = cursor.Error

var (
	// ErrNoField is the cause when a path leads nowhere.
	ErrNoField = errors.New("no such field")
	// ErrUnreadBytes is the cause when an object goes on after its last field.
	ErrUnreadBytes = errors.New("bytes follow the last field")
)

// Value is a lazy view of an object or of a field in it. Reaching a field
// skips what precedes it and decodes nothing else.
//
// A step that fails gives a Value that holds the error, and so does every step
// from there, so a chain needs one check at its end:
//
//	width, err := object.Field("m_Rect.width").Float()
type Value struct {
	object *object
	field  *Field
	offset int64
	err    error
}

type object struct {
	plan   *Plan
	source Source
}

// Open returns the object that source holds.
func (p *Plan) Open(source Source) Value {
	source.explain = p.Explain
	if source.Reader != nil {
		source.recent = new(atomic.Pointer[chunk])
	}
	return Value{object: &object{p, source}, field: p.Root}
}

// Failed returns a Value that only holds an error.
func Failed(err error) Value { return Value{err: err} }

// Err returns the reason why the value could not be reached, or nil.
func (v Value) Err() error {
	if v.err == nil && v.field == nil {
		return ErrNoField
	}
	return v.err
}

// Layout returns the compiled node of the value, or nil if it holds an error.
func (v Value) Layout() *Field { return v.field }

// Kind returns the kind of the value, which is [Invalid] if it holds an error.
func (v Value) Kind() Kind {
	if v.field == nil {
		return Invalid
	}
	return v.field.Kind
}

// Offset returns where the value starts in its object.
func (v Value) Offset() int64 { return v.offset }

func (v Value) walker() walker { return newWalker(v.object.plan, &v.object.source, v.offset) }

// at returns the field f at the walker's place, or the walker's failure.
func (v Value) at(w *walker, f *Field) Value {
	if w.err != nil {
		return Failed(v.explain(w))
	}
	return Value{object: v.object, field: f, offset: w.offset()}
}

// explain returns the walker's failure. The walker may have started anywhere, so
// a walk from the root meets the failure again to learn its whole path.
func (v Value) explain(w *walker) error {
	if w.err == nil {
		return nil
	}
	again := newWalker(v.object.plan, &v.object.source, 0)
	again.careful = true
	again.value(v.object.plan.Root)
	if again.err != nil {
		return again.err
	}
	if v.field != v.object.plan.Root {
		w.within(v.field.Name)
	}
	return w.err
}

// Walk sends the value and everything in it to the visitor, or with a nil
// visitor only checks it. For a whole object, bytes that no field accounts for
// are an error too, with the cause [ErrUnreadBytes].
func (v Value) Walk(visitor Visitor) error {
	if v.field == nil {
		return v.Err()
	}
	w := v.walker()
	w.visitor = visitor
	w.value(v.field)
	if w.err != nil {
		return v.explain(&w)
	}
	if v.field == v.object.plan.Root && w.remaining() > 0 {
		w.fail(w.offset(), fmt.Errorf("%d %w", w.remaining(), ErrUnreadBytes))
		return w.err
	}
	return nil
}

// Size returns the bytes that the value takes, with the padding after it.
func (v Value) Size() (int64, error) {
	if v.field == nil {
		return 0, v.Err()
	}
	w := v.walker()
	w.skip(v.field)
	if w.err != nil {
		return 0, v.explain(&w)
	}
	return w.offset() - v.offset, nil
}

// Len returns the number of elements of an array, or of bytes of a string.
func (v Value) Len() (int, error) {
	if v.Kind() != Array && v.Kind() != String {
		return 0, v.mismatch("an array")
	}
	w := v.walker()
	if v.Kind() == String {
		return w.count(1), v.explain(&w)
	}
	return w.length(v.field), v.explain(&w)
}

// All yields the fields of a struct or the elements of an array. After damage,
// the last Value holds the error.
func (v Value) All() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		switch v.Kind() {
		case Struct:
			v.eachField(yield)
		case Array:
			v.eachElement(yield)
		default:
			yield(Failed(v.mismatch("a struct or an array")))
		}
	}
}

func (v Value) eachField(yield func(Value) bool) {
	w := v.walker()
	for i, f := range v.field.Fields {
		if i > 0 {
			w.skip(v.field.Fields[i-1])
		}
		if !yield(v.at(&w, f)) || w.err != nil {
			return
		}
	}
	if v.field.Role != ManagedEntry {
		return
	}
	if data := w.managedData(v.field, v.offset); data != nil || w.err != nil {
		yield(v.at(&w, data))
	}
}

func (v Value) eachElement(yield func(Value) bool) {
	w := v.walker()
	count := w.length(v.field)
	for i := 0; i < count || w.err != nil; i++ {
		if i > 0 {
			w.skip(v.field.Elem)
		}
		if !yield(v.at(&w, v.field.Elem)) || w.err != nil {
			return
		}
	}
}

// Index returns an element of an array. Unless the elements have one size it
// skips those before, so use [Value.All] to visit many.
func (v Value) Index(i int) Value {
	if v.Kind() != Array {
		return Failed(v.mismatch("an array"))
	}
	w := v.walker()
	if count := w.length(v.field); w.err == nil && (i < 0 || i >= count) {
		return Failed(fmt.Errorf("%w: %s[%d] of %d elements", ErrNoField, v.field.Name, i, count))
	}
	if w.err == nil {
		w.elements(v.field, i)
	}
	return v.at(&w, v.field.Elem)
}

// Field returns the value at a path such as m_Materials[2].m_PathID.
func (v Value) Field(path string) Value {
	for path != "" && v.field != nil {
		if v.field.Kind == Array && path[0] == '[' {
			v, path = v.stepIndex(path)
		} else {
			v, path = v.stepField(path)
		}
		path = strings.TrimPrefix(path, ".")
	}
	return v
}

func (v Value) stepIndex(path string) (Value, string) {
	digits, rest, closed := strings.Cut(path[1:], "]")
	i, err := strconv.Atoi(digits)
	if !closed || err != nil {
		return v.noField(path), ""
	}
	return v.Index(i), rest
}

// stepField takes the longest name that the path starts with, as names can
// themselves hold dots and brackets: m_Hash.bytes[3].
func (v Value) stepField(path string) (Value, string) {
	name := ""
	if v.field.Role == ManagedEntry && startsWithName(path, "data") {
		name = "data"
	}
	for _, f := range v.field.Fields {
		if len(f.Name) > len(name) && startsWithName(path, f.Name) {
			name = f.Name
		}
	}
	// The first field needs no walk, and is often the one wanted: m_Name, m_GameObject.
	if name != "" && v.field.Fields[0].Name == name {
		return Value{object: v.object, field: v.field.Fields[0], offset: v.offset}, path[len(name):]
	}
	if name != "" {
		for child := range v.eachField {
			if child.err != nil || child.field.Name == name {
				return child, path[len(name):]
			}
		}
	}
	return v.noField(path), ""
}

func startsWithName(path, name string) bool {
	rest, ok := strings.CutPrefix(path, name)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func (v Value) noField(path string) Value {
	return Failed(fmt.Errorf("%w: %s in %s", ErrNoField, path, v.field.Type))
}

// mismatch returns the value's own error, or says that it is not what was asked for.
func (v Value) mismatch(want string) error {
	if v.field == nil {
		return v.Err()
	}
	return fmt.Errorf("field %s is of type %s, not %s", v.field.Name, v.field.Type, want)
}
