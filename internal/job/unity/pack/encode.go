package pack

import (
	"bytes"
	"io"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const (
	countSize = 4
	longArray = 64 << 10
)

// encoder turns the data of a record into an object's bytes. Beside each value
// goes the base's, if there is one. It fills in for fields that the record
// leaves out, and for what JSON hides: a NaN's payload, a true that is not 1,
// and what jq and JavaScript lose: the last digits of a large integer, the sign of zero.
type encoder struct {
	plan    *typetree.Plan
	stored  stored
	out     cursor.Writer
	padding []int // offsets of the bytes that only align
	numbers *unrounder
	isTrial bool // see keepIfEqual
}

// stored is the bytes of the base that the tree describes, which may be too many to load.
type stored struct {
	*io.SectionReader
	view typetree.Value
}

// encode returns the object's bytes, or nil if no value differs from the base's.
// fileInts is called only if a number may be a rounded one from elsewhere in the file.
func encode(plan *typetree.Plan, data jsonedit.Value, base stored, bigEndian bool, fileInts func() *largeInts) ([]byte, error) {
	e := encoder{plan: plan, stored: base, out: cursor.Writer{BigEndian: bigEndian, Data: make([]byte, 0, min(base.Size(), longArray))}}
	e.numbers = &unrounder{
		hasExact: sync.OnceValue(data.HasExactInts), file: fileInts,
		object: sync.OnceValue(func() *largeInts { return largeIntsOfObject(base.view) }),
	}
	if err := e.value(plan.Root, data, base.view); err != nil {
		return nil, err
	}
	if base.view.Layout() != nil && e.equalsBesidesPadding() {
		return nil, nil
	}
	return e.out.Data, nil
}

// equalsBesidesPadding allows for padding that holds junk, or is missing from the end.
func (e *encoder) equalsBesidesPadding() bool {
	size, encoded, padding := e.stored.Size(), e.out.Data, e.padding
	for n := len(padding) - 1; n >= 0 && int64(padding[n]) >= size && padding[n] == len(encoded)-1; n-- {
		encoded, padding = encoded[:padding[n]], padding[:n]
	}
	if int64(len(encoded)) != size {
		return false
	}
	buffer, start := make([]byte, min(size, longArray)), 0
	for want := range slices.Chunk(encoded, longArray) {
		got := buffer[:len(want)]
		err := cursor.ReadFull(e.stored, got, int64(start))
		for ; len(padding) > 0 && padding[0] < start+len(got); padding = padding[1:] {
			got[padding[0]-start] = 0
		}
		if err != nil || !bytes.Equal(got, want) {
			return false
		}
		start += len(want)
	}
	return true
}

func (e *encoder) value(f *typetree.Field, v jsonedit.Value, base typetree.Value) error {
	var err error
	switch {
	case f.Kind == typetree.Struct:
		err = e.structure(f, v, base)
	case f.Kind == typetree.String || dump.IsBytes(f) && v.Kind() != jsonedit.Array:
		err = e.bytes(f, v, base)
	case f.Kind == typetree.Array:
		err = e.array(f, v, base)
	default:
		err = e.scalar(f.Kind, v, base)
	}
	e.pad(f)
	return err
}

func (e *encoder) pad(f *typetree.Field) {
	for f.Aligned && e.out.Len()%4 != 0 {
		e.padding = append(e.padding, e.out.Len())
		e.out.U8(0)
	}
}

// kept reports whether the record leaves the value to the base.
func kept(v jsonedit.Value, base typetree.Value) bool { return !v.Exists() && base.Layout() != nil }

func (e *encoder) scalar(kind typetree.Kind, v jsonedit.Value, base typetree.Value) (err error) {
	var bits uint64
	if kept(v, base) {
		bits, err = base.Bits()
	} else {
		bits, err = e.scalarBits(kind, v, base)
	}
	e.out.Uint(bits, kind.Size())
	return err
}

func (e *encoder) scalarBits(kind typetree.Kind, v jsonedit.Value, base typetree.Value) (uint64, error) {
	switch {
	case kind.IsFloat():
		return floatBits(kind, v, base)
	case kind.Size() == 8:
		return e.numbers.bits(kind, v, base)
	case kind.IsSigned():
		n, err := v.Int(8 * kind.Size())
		return uint64(n), err
	case kind != typetree.Bool && (kind != typetree.Uint8 || v.Kind() != jsonedit.Bool):
		return v.Uint(8 * kind.Size())
	}
	// Scripts store their booleans as UInt8, and people write true for them.
	truth, err := v.Bool()
	if !truth {
		return 0, err
	}
	if was, _ := base.Bits(); was != 0 && kind == typetree.Bool {
		return was, nil
	}
	return 1, nil
}

func floatBits(kind typetree.Kind, v jsonedit.Value, base typetree.Value) (uint64, error) {
	was, _ := base.Bits()
	if v.IsNaN() && math.IsNaN(kind.Float(was)) {
		return was, nil
	}
	number, err := v.FloatOver(8*kind.Size(), kind.Float(was))
	return bitsOfFloat(kind, number), err
}

// bytes encodes a string or a byte array, with no copy besides the encoded one.
func (e *encoder) bytes(f *typetree.Field, v jsonedit.Value, base typetree.Value) error {
	if !kept(v, base) {
		if f.Kind == typetree.String {
			e.reserve(v.TextSize())
		} else {
			e.reserve(v.BytesSize())
		}
		return appendCounted(&e.out, f, v)
	}
	n, err := base.Len()
	if err != nil {
		return err
	}
	e.reserve(countSize + n)
	start := e.out.Len()
	e.out.Zeros(countSize + n)
	return cursor.ReadFull(e.stored, e.out.Data[start:], base.Offset())
}

// reserve makes room for a long array, and for what is likely to follow it, as
// growing afterwards would hold it twice.
func (e *encoder) reserve(n int) {
	if n > longArray && n > cap(e.out.Data)-e.out.Len() {
		size := max(int64(n), e.stored.Size()-int64(e.out.Len()))
		e.out.Data = slices.Grow(e.out.Data, int(min(size+size/16, math.MaxInt32)))
	}
}

// appendCounted writes a string or a byte array, after its length.
func appendCounted(out *cursor.Writer, f *typetree.Field, v jsonedit.Value) error {
	at, decode := out.Len(), jsonedit.Value.AppendBytes
	if f.Kind == typetree.String {
		decode = jsonedit.Value.AppendText
	}
	out.I32(0)
	data, err := decode(v, out.Data)
	if err == nil {
		out.Data = data
		out.PatchUint(at, uint64(len(data)-at-countSize), countSize)
	}
	return err
}

func (e *encoder) array(f *typetree.Field, v jsonedit.Value, base typetree.Value) error {
	count := v.Len()
	baseCount, _ := base.Len()
	if kept(v, base) {
		count = baseCount
	} else if err := v.Expect(jsonedit.Array); err != nil {
		return err
	}
	if f.Role != typetree.TerminatedList {
		e.out.I32(int32(count))
	}
	encodeElements := e.pairedElements
	if count != baseCount || base.Layout() == nil {
		encodeElements = e.newElements
	}
	if err := encodeElements(f.Elem, elementsOf(v), base); err != nil {
		return err
	}
	if f.Role == typetree.TerminatedList {
		e.terminus(f.Elem)
	}
	return nil
}

func elementsOf(list jsonedit.Value) []jsonedit.Value {
	items := make([]jsonedit.Value, 0, list.Len())
	for _, item := range list.Elements() {
		items = append(items, item)
	}
	return items
}

// pairedElements is for an array that kept its length. There are no items if the record leaves it out.
func (e *encoder) pairedElements(elem *typetree.Field, items []jsonedit.Value, base typetree.Value) error {
	i := 0
	for was := range base.All() {
		var item jsonedit.Value
		if i < len(items) {
			item = items[i]
		}
		if err := e.value(elem, item, was); err != nil {
			return err
		}
		i++
	}
	return nil
}

// newElements is for an array that grew or shrank. The element at the same index
// may be a different one, so each item must be complete.
func (e *encoder) newElements(elem *typetree.Field, items []jsonedit.Value, base typetree.Value) error {
	var old []typetree.Value
	if !e.isTrial && (!elem.Kind.IsScalar() || elem.Kind.IsFloat()) {
		old = slices.Collect(children(base))
	}
	for i, item := range items {
		start := e.out.Len()
		if err := e.value(elem, item, typetree.Value{}); err != nil {
			return err
		}
		// An element that was left alone is as far from the start as it was, or from the end.
		for _, at := range [...]int{i, i + len(old) - len(items)} {
			if at >= 0 && at < len(old) && e.keepIfEqual(start, elem, item, old[at]) {
				break
			}
		}
	}
	return nil
}

// keepIfEqual puts the bytes of an old element over those encoded from start on,
// if the item differs from it only in what JSON hides.
func (e *encoder) keepIfEqual(start int, elem *typetree.Field, item jsonedit.Value, old typetree.Value) bool {
	encoded := e.out.Data[start:]
	stored, err := old.Raw()
	if err != nil || len(stored) != len(encoded) {
		return false
	}
	if bytes.Equal(stored, encoded) {
		return true
	}
	trial := encoder{plan: e.plan, stored: e.stored, out: cursor.Writer{BigEndian: e.out.BigEndian}, numbers: e.numbers, isTrial: true}
	trial.out.Zeros(start % 4)
	if trial.value(elem, item, old) != nil || !bytes.Equal(trial.out.Data[start%4:], stored) {
		return false
	}
	copy(encoded, stored)
	return true
}

func children(base typetree.Value) iter.Seq[typetree.Value] {
	if base.Layout() == nil {
		return func(func(typetree.Value) bool) {}
	}
	return base.All()
}

func (e *encoder) terminus(entry *typetree.Field) {
	end, names := typetree.Terminus(), entry.Fields[len(entry.Fields)-1]
	for i, name := range []string{end.Class, end.Namespace, end.Assembly} {
		e.out.I32(int32(len(name)))
		e.out.Bytes([]byte(name))
		e.pad(names.Fields[i])
	}
	e.pad(names)
}

func (e *encoder) structure(f *typetree.Field, v jsonedit.Value, base typetree.Value) error {
	values, err := members(f, v, base)
	if err != nil {
		return err
	}
	bases := make([]typetree.Value, 0, len(values))
	bases = slices.AppendSeq(bases, children(base))[:len(values)]
	for i, child := range f.Fields {
		if err := e.value(child, values[i], bases[i]); err != nil {
			return err
		}
	}
	if f.Role != typetree.ManagedEntry {
		return nil
	}
	last := len(f.Fields) - 1
	return e.managedData(f.Fields[last], values[last:], bases[last:])
}

// members returns the values of a struct's fields, in their order. A managed
// reference has one more, for its data.
func members(f *typetree.Field, v jsonedit.Value, base typetree.Value) ([]jsonedit.Value, error) {
	names := make([]string, len(f.Fields), len(f.Fields)+1)
	for i, child := range f.Fields {
		names[i] = child.Name
	}
	if f.Role == typetree.ManagedEntry {
		names = append(names, "data")
	}
	values := make([]jsonedit.Value, len(names))
	if kept(v, base) {
		return values, nil
	}
	if err := v.Expect(jsonedit.Object); err != nil {
		return nil, err
	}
	next := 0
	for key, member := range v.Members() {
		if strings.HasPrefix(key, "@") {
			continue
		}
		if next >= len(names) || names[next] != key {
			next = slices.Index(names, key)
		}
		if next < 0 || values[next].Exists() {
			return nil, v.Only(names...)
		}
		values[next] = member
		next++
	}
	for i, name := range names {
		if !values[i].Exists() {
			values[i] = v.Get(name) // so that its absence is reported by name
		}
	}
	return values, nil
}

// managedData takes the values of an entry's type and data, and those of the base.
func (e *encoder) managedData(typeField *typetree.Field, values []jsonedit.Value, bases []typetree.Value) error {
	var names [3]string
	for i, f := range typeField.Fields {
		// The names have just been encoded, so they can be read.
		if name, was := values[0].Get(f.Name), bases[0].Field(f.Name); kept(name, was) {
			names[i], _ = was.Text()
		} else {
			names[i], _ = name.Text()
		}
	}
	layout, err := e.plan.Managed(typetree.ManagedType{Class: names[0], Namespace: names[1], Assembly: names[2]})
	switch {
	case err != nil:
		return values[0].Errorf("%w", err)
	case layout == nil && values[1].Len() > 0:
		return values[1].Errorf("a null reference has no data")
	case layout == nil:
		return nil
	case bases[1].Layout() != layout:
		return e.value(layout, values[1], typetree.Value{})
	}
	return e.value(layout, values[1], bases[1])
}
