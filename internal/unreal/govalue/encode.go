package govalue

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Encoder turns the fields of objects into properties.
type Encoder struct {
	*Types

	// Refer returns the value of a pointer or a Ref, which may be nil.
	Refer func(reference reflect.Value) (prop.Value, error)

	depth int
}

// Properties returns every field of the struct v. An array gives a property an element.
func (e *Encoder) Properties(t *gotype.Type, v reflect.Value) (list []prop.Property, err error) {
	err = t.Each(v, func(f *gotype.Field, field reflect.Value) error {
		m, err := e.member(f)
		if err != nil {
			return gotype.Within(t.Go, f.GoName, err)
		}
		value, err := e.value(f.Type, field)
		values := []prop.Value{value}
		if m.Count > 1 {
			values = value.Items
		}
		for i := range values {
			list = append(list, prop.New(m.Name, m.Type, values[i]))
			list[len(list)-1].Index = int32(i)
		}
		return within(t, f, err)
	})
	return list, err
}

func within(t *gotype.Type, f *gotype.Field, err error) error {
	if err == nil {
		return nil
	}
	return gotype.Within(t.Go, f.GoName, err)
}

// Without returns the properties whose values differ from those in base.
func Without(list, base []prop.Property) []prop.Property {
	var changed []prop.Property
	for i, p := range list {
		isBase := func(b prop.Property) bool { return b.Name.Text == p.Name.Text && b.Index == p.Index }
		at := i // only a Transfer method lists other fields for other values
		if at >= len(base) || !isBase(base[at]) {
			at = slices.IndexFunc(base, isBase)
		}
		if at < 0 || !prop.Equal(&p.Value, &base[at].Value) {
			changed = append(changed, p)
		}
	}
	return changed
}

func (e *Encoder) value(t *gotype.Type, v reflect.Value) (prop.Value, error) {
	// The coder counts a list and its element apart, as this does.
	e.depth++
	if e.depth > limits.Depth {
		return prop.Value{}, fmt.Errorf("values nest more than %d deep", limits.Depth)
	}
	defer func() { e.depth-- }()
	switch {
	case e.isReference(t):
		return e.Refer(v)
	case t.Kind == reflect.Struct:
		return e.record(t, v)
	case t.Kind == reflect.Map:
		return e.entries(t, v)
	case t.Kind == reflect.Array && v.Len() == 1:
		return e.value(t.Elem, v.Index(0))
	case t.Kind == reflect.Slice && t.Elem.Kind == reflect.Uint8:
		return prop.Value{Kind: prop.Bytes, Text: string(v.Bytes())}, nil
	case t.Kind == reflect.Slice || t.Kind == reflect.Array:
		return e.list(t.Elem, v)
	case t.Kind == reflect.String:
		return e.text(t, v.String())
	}
	return number(v)
}

func (e *Encoder) list(element *gotype.Type, v reflect.Value) (list prop.Value, err error) {
	list = prop.Value{Kind: prop.List, Items: make([]prop.Value, v.Len())}
	for i := 0; i < v.Len() && err == nil; i++ {
		list.Items[i], err = e.value(element, v.Index(i))
	}
	return list, err
}

func (e *Encoder) record(t *gotype.Type, v reflect.Value) (prop.Value, error) {
	record := prop.Value{Kind: prop.Record}
	err := t.Each(v, func(f *gotype.Field, field reflect.Value) error {
		if t.Transfers && t.Field(f.Name) == nil {
			return within(t, f, errors.New("a struct inside an object has one layout, which is what Transfer lists for a zero value"))
		}
		member, err := e.value(f.Type, field)
		member.Label = f.Name
		record.Items = append(record.Items, member)
		return within(t, f, err)
	})
	return record, err
}

func ordered(key reflect.Value) bool {
	return key.CanInt() || key.CanUint() || key.Kind() == reflect.String
}

func compareKeys(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	}
	return cmp.Compare(a.String(), b.String())
}

func (e *Encoder) entries(t *gotype.Type, v reflect.Value) (prop.Value, error) {
	list := prop.Value{Kind: prop.List}
	for _, k := range slices.SortedFunc(slices.Values(v.MapKeys()), compareKeys) {
		key, keyErr := e.value(t.Key, k)
		value, err := e.value(t.Elem, v.MapIndex(k))
		if err = cmp.Or(keyErr, err); err != nil {
			return list, err
		}
		key.Label, value.Label = "Key", "Value"
		list.Items = append(list.Items, prop.Value{Kind: prop.Record, Items: []prop.Value{key, value}})
	}
	return list, nil
}

func (e *Encoder) text(t *gotype.Type, s string) (prop.Value, error) {
	if !utf8.ValidString(s) {
		return prop.Value{}, fmt.Errorf("%q is not UTF-8; use []byte for bytes", s)
	}
	if t.Go != e.Name {
		return prop.StringValue(s), nil
	}
	if s == "" || strings.EqualFold(s, wire.None) {
		s = wire.None
	}
	return prop.Value{Kind: prop.Name, Text: s}, nil
}

// number narrows to UE1's 32 bits. A uint32 keeps its bits.
func number(v reflect.Value) (prop.Value, error) {
	switch {
	case v.Kind() == reflect.Bool:
		return prop.BoolValue(v.Bool()), nil
	case v.Kind() == reflect.Uint8:
		return prop.Value{Kind: prop.Uint, Bits: v.Uint()}, nil
	case v.CanUint() && (v.Kind() == reflect.Uint32 || v.Uint() <= math.MaxInt32):
		return prop.IntValue(int64(int32(v.Uint()))), nil
	case v.CanInt() && int64(int32(v.Int())) == v.Int():
		return prop.IntValue(v.Int()), nil
	case v.CanFloat() && !reflect.Zero(reflect.TypeFor[float32]()).OverflowFloat(v.Float()):
		return prop.Value{Kind: prop.Float32, Bits: uint64(math.Float32bits(float32(v.Float())))}, nil
	}
	return prop.Value{}, fmt.Errorf("%v does not fit in the 32 bits that UE1 has for a number", v)
}
