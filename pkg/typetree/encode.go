package typetree

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// Encoder writes Go values as object data. Its zero value is little-endian.
// To write whole files, use an assets.Builder.
type Encoder struct {
	BigEndian bool
	// Locate returns the IDs to store for a pointer made by [PointTo]. Without
	// it such a pointer is an error. Other pointers keep the IDs that they have.
	Locate func(target any) (Pointer, error)
}

// Encode returns the data of v, or of what v points to, and the tree that
// describes it. Equal values give equal bytes: maps are written in key order.
//
// The tree is the one from [TreeOf], unless a Transfer method takes a branch
// that it does not take for a zero value. The tree then has the fields of all
// branches taken, and a value stores zeros for those that it does not list.
func (e Encoder) Encode(v any) (tree *Node, data []byte, err error) {
	value := reflect.Indirect(reflect.ValueOf(v))
	if !value.IsValid() {
		return nil, nil, errors.New("cannot encode nil")
	}
	known, err := learn(value.Type())
	if err != nil {
		return nil, nil, err
	}
	if !value.CanAddr() {
		value = copyOf(value)
	}
	root, tree := known.shape.clone(), known.tree
	var grower shapeGrower
	if err := grower.grow(root, value, 0); err != nil {
		return nil, nil, encodeError(value, err)
	}
	if grower.grew {
		tree = root.node()
	}
	w := writer{cursor.Writer{BigEndian: e.BigEndian}, e.Locate}
	if err := w.value(root, value); err != nil {
		return nil, nil, encodeError(value, err)
	}
	return tree, w.Data, nil
}

func copyOf(v reflect.Value) reflect.Value {
	duplicate := reflect.New(v.Type()).Elem()
	duplicate.Set(v)
	return duplicate
}

// pathError says where in a value writing failed.
type pathError struct {
	path string
	err  error
}

func (e *pathError) Error() string { return e.path + ": " + e.err.Error() }
func (e *pathError) Unwrap() error { return e.err }

// under extends the path of a failure while the writer unwinds.
func under(step string, err error) error {
	if inner, ok := err.(*pathError); ok { //nolint:errorlint // a wrapper has already fixed its text
		return &pathError{joinPath(step, inner.path), inner.err}
	}
	return &pathError{step, err}
}

func encodeError(v reflect.Value, err error) error {
	return fmt.Errorf("encoding %s: %w", v.Type(), err)
}

type writer struct {
	cursor.Writer
	locate func(any) (Pointer, error)
}

// value writes v, which is addressable.
func (w *writer) value(s *shape, v reflect.Value) (err error) {
	switch {
	case s.width > 0:
		w.plain(addressOf(v).bytes(int(s.of.Go.Size())), s.width)
	case s.pointer:
		err = w.pointer(variable[anyPPtr](addressOf(v)))
	case s.counted():
		err = w.counted(s, v)
	case s.of.Kind == reflect.Array:
		err = w.elements(s.parts[0], v)
	case s.of.Transfers:
		err = w.transferred(s, v)
	case s.of.Kind == reflect.Struct:
		err = w.fields(s, v)
	case v.CanInt():
		w.Uint(uint64(v.Int()), storedKind(s.of).Size())
	case v.CanUint():
		w.Uint(v.Uint(), storedKind(s.of).Size())
	default:
		size := storedKind(s.of).Size()
		w.plain(addressOf(v).bytes(size), size)
	}
	if s.padded() {
		w.Align(4)
	}
	return err
}

// plain writes memory that holds only numbers of the given width.
func (w *writer) plain(memory []byte, width int) {
	start := w.Len()
	w.Bytes(memory)
	if swaps(w.BigEndian) {
		cursor.SwapEach(w.Data[start:], width)
	}
}

func (w *writer) pointer(p *anyPPtr) (err error) {
	ids := Pointer{p.FileID, p.PathID}
	if direct, ok := p.link.(inMemory); ok {
		if w.locate == nil {
			return errors.New("a pointer made by PointTo needs Encoder.Locate")
		}
		ids, err = w.locate(direct.target)
	}
	w.I32(ids.FileID)
	w.I64(ids.PathID)
	return err
}

func (w *writer) counted(s *shape, v reflect.Value) error {
	if v.Len() > math.MaxInt32 {
		return fmt.Errorf("%d elements are more than a 32-bit count can hold", v.Len())
	}
	w.I32(int32(v.Len()))
	switch s.of.Kind {
	case reflect.String:
		w.Data = append(w.Data, v.String()...)
		return nil
	case reflect.Map:
		return w.entries(s, v)
	}
	return w.elements(s.parts[0], v)
}

func (w *writer) elements(element *shape, v reflect.Value) error {
	if element.width > 0 && v.Len() > 0 {
		w.plain(addressOf(v.Index(0)).bytes(v.Len()*int(element.of.Go.Size())), element.width)
		return nil
	}
	for i := range v.Len() {
		if err := w.value(element, v.Index(i)); err != nil {
			return under(indexStep(i), err)
		}
	}
	return nil
}

func (w *writer) fields(s *shape, v reflect.Value) error {
	for i, part := range s.parts {
		if err := w.value(part, v.FieldByIndex(s.of.Fields[i].Index)); err != nil {
			return under(part.Name, err)
		}
	}
	return nil
}

func (w *writer) entries(s *shape, v reflect.Value) error {
	entries, err := sortedEntries(v)
	for i, entry := range entries {
		for j, part := range s.parts {
			if err := w.value(part, entry[j]); err != nil {
				return under(joinPath(indexStep(i), part.Name), err)
			}
		}
	}
	return err
}

// sortedEntries returns copies of a map's keys and values, in key order.
func sortedEntries(m reflect.Value) ([][2]reflect.Value, error) {
	entries := make([][2]reflect.Value, 0, m.Len())
	for key, value := range m.Seq2() {
		entries = append(entries, [2]reflect.Value{copyOf(key), copyOf(value)})
	}
	slices.SortFunc(entries, func(a, b [2]reflect.Value) int { return compareKeys(a[0], b[0]) })
	for i := 1; i < len(entries); i++ {
		if compareKeys(entries[i-1][0], entries[i][0]) == 0 {
			return nil, errors.New("the keys have no fixed order, like NaNs and pointers from PointTo; use a slice of Pair")
		}
	}
	return entries, nil
}

func compareKeys(a, b reflect.Value) (order int) {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.Kind() == reflect.Bool:
		return cmp.Compare(bit(a.Bool()), bit(b.Bool()))
	case a.Kind() == reflect.Array:
		for i := 0; i < a.Len() && order == 0; i++ {
			order = compareKeys(a.Index(i), b.Index(i))
		}
	case a.Kind() == reflect.Struct:
		for i := 0; i < a.NumField() && order == 0; i++ {
			order = compareKeys(a.Field(i), b.Field(i))
		}
	}
	return order
}
