package govalue

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Decoder fills Go values from the properties of one package, by name.
type Decoder struct {
	*Types
	Package *wire.Context
	Env     *prop.Env

	// Refer sets a pointer or a Ref.
	Refer func(reference reflect.Value, to wire.Index) error

	// Mismatch is told of each value that does not suit its field, which is left as it was.
	Mismatch func(path string, err error)

	path []string
}

// Fill sets the fields of the struct dst that from, a Struct or a Record, has values for.
func (d *Decoder) Fill(t *gotype.Type, dst reflect.Value, from *prop.Value) error {
	stored := from.Fields
	if from.Kind == prop.Record {
		stored = make([]prop.Property, len(from.Items))
		for i, member := range from.Items {
			stored[i] = prop.New(member.Label, prop.Type{}, member)
		}
	}
	if !t.Transfers {
		return t.Each(dst, func(f *gotype.Field, field reflect.Value) error {
			d.field(f.Tag, f.Type, field, stored)
			return nil
		})
	}
	method := dst.Addr().Interface().(gotype.Lister).Transfer
	return gotype.Run(method, gotype.Reading, t.Version, func(tag gotype.Tag, field reflect.Value) (bool, error) {
		fieldType, err := gotype.Of(field.Type())
		return err == nil && d.field(tag, fieldType, field, stored), err
	})
}

// field reports whether the data has the field, under its name or else a former one.
func (d *Decoder) field(tag gotype.Tag, t *gotype.Type, dst reflect.Value, stored []prop.Property) (found bool) {
	for _, name := range slices.Concat([]string{tag.Name}, tag.Former) {
		for i := range stored {
			if p := &stored[i]; strings.EqualFold(p.Name.Text, name) {
				found, d.path = true, append(d.path, p.Label())
				if err := d.property(t, dst, p); err != nil {
					d.Mismatch(strings.Join(d.path, "."), err)
				}
				d.path = d.path[:len(d.path)-1]
			}
		}
		if found {
			return true
		}
	}
	return false
}

func (d *Decoder) property(t *gotype.Type, dst reflect.Value, p *prop.Property) error {
	switch index := int(p.Index); {
	case t.Kind == reflect.Array && p.Value.Kind == prop.List && p.Type.Text == "":
		return d.elements(t.Elem, dst, p.Value.Items)
	case t.Kind == reflect.Array && index < dst.Len():
		t, dst = t.Elem, dst.Index(index)
	case index > 0:
		return fmt.Errorf("%s has no element %d", t.Go, index)
	}
	value := &p.Value
	if !d.Package.Has(wire.Engine4) && (value.Kind == prop.Raw || p.Type.AnyGuessed()) {
		var err error
		if value, err = d.reread(t, p); err != nil {
			return err
		}
	}
	return d.assign(t, dst, value)
}

// reread decodes a value whose type the package does not declare as the Go type says.
func (d *Decoder) reread(t *gotype.Type, p *prop.Property) (*prop.Value, error) {
	as, err := d.typeOf(t)
	if err != nil {
		return nil, err
	}
	out := prop.NewCoder(wire.Save(d.Package, 0), d.Env)
	out.Value(&p.Type, &p.Value)
	var value prop.Value
	in := prop.NewCoder(wire.Load(d.Package, out.Data(), 0), &prop.Env{Schema: either{d.Env.Schema, d.Types}})
	in.Value(&as, &value)
	if as.Text != p.Type.Text || !in.OK() || in.Len() > 0 {
		return nil, fmt.Errorf("the %d bytes of this %s are no %s", len(out.Data()), p.Type.Text, t.Go)
	}
	return &value, nil
}

// either prefers what the package declares to what the Go types suggest.
type either struct {
	prop.Schema
	fallback prop.Schema
}

func (e either) Layout(name string) *prop.Layout {
	if layout := e.Schema.Layout(name); layout != nil {
		return layout
	}
	return e.fallback.Layout(name)
}

func (d *Decoder) assign(t *gotype.Type, dst reflect.Value, v *prop.Value) error {
	switch {
	case v.Kind == prop.None:
		dst.SetZero()
		return nil
	case d.isReference(t) && v.Kind == prop.Object:
		return d.Refer(dst, v.Index())
	case d.isReference(t):
	case t.Kind == reflect.Struct && (v.Kind == prop.Struct || v.Kind == prop.Record):
		return d.Fill(t, dst, v)
	case t.Kind == reflect.Slice && (v.Kind == prop.List || v.Kind == prop.Bytes):
		return d.slice(t, dst, v)
	case t.Kind == reflect.Map && v.Kind == prop.List:
		return d.entries(t, dst, v.Items)
	case t.Kind == reflect.String && setText(dst, v), setNumber(dst, v):
		return nil
	}
	return fmt.Errorf("%s does not fit in %s", describe(v), t.Go)
}

func (d *Decoder) slice(t *gotype.Type, dst reflect.Value, v *prop.Value) error {
	items := v.Items
	if v.Kind == prop.Bytes && v.Text != "" {
		if t.Elem.Kind == reflect.Uint8 {
			dst.SetBytes([]byte(v.Text))
			return nil
		}
		items = make([]prop.Value, len(v.Text))
		for i := range items {
			items[i] = prop.IntValue(int64(v.Text[i]))
		}
	}
	list := reflect.Zero(t.Go)
	if len(items) > 0 {
		list = reflect.MakeSlice(t.Go, len(items), len(items))
	}
	err := d.elements(t.Elem, list, items)
	if err == nil {
		dst.Set(list)
	}
	return err
}

func (d *Decoder) elements(element *gotype.Type, dst reflect.Value, items []prop.Value) error {
	for i := range items {
		if i == dst.Len() {
			return fmt.Errorf("%s has no element %d", dst.Type(), i)
		}
		if err := d.assign(element, dst.Index(i), &items[i]); err != nil {
			return fmt.Errorf("element %d: %w", i, err)
		}
	}
	return nil
}

func (d *Decoder) entries(t *gotype.Type, dst reflect.Value, items []prop.Value) error {
	entries := reflect.Zero(t.Go)
	if len(items) > 0 {
		entries = reflect.MakeMapWithSize(t.Go, len(items))
	}
	for i := range items {
		pair := items[i].Items
		if len(pair) != 2 || !strings.EqualFold(pair[0].Label, "key") {
			return errors.New("the list does not hold keys and values")
		}
		key, value := reflect.New(t.Key.Go).Elem(), reflect.New(t.Elem.Go).Elem()
		stored := prop.New("", prop.Type{}, pair[1])
		if err := errors.Join(d.assign(t.Key, key, &pair[0]), d.property(t.Elem, value, &stored)); err != nil {
			return fmt.Errorf("entry %d: %w", i, err)
		}
		entries.SetMapIndex(key, value)
	}
	dst.Set(entries)
	return nil
}

func setText(dst reflect.Value, v *prop.Value) bool {
	if source := v.Member(prop.TextSource); source != nil { // localised text
		v = source
	}
	switch {
	case v.Kind == prop.Name && strings.EqualFold(v.Text, wire.None):
		dst.SetString("")
	case v.Kind == prop.Name || v.Kind == prop.String:
		dst.SetString(v.Text)
	default:
		return false
	}
	return true
}

// setNumber converts between numbers where the value survives; floats may round.
func setNumber(dst reflect.Value, v *prop.Value) bool {
	switch v.Kind {
	case prop.Bool:
		if dst.Kind() == reflect.Bool {
			dst.SetBool(v.Bits != 0)
		}
		return dst.Kind() == reflect.Bool
	case prop.Int, prop.Uint:
		return setWhole(dst, v.Bits, v.Kind == prop.Int && int64(v.Bits) < 0)
	case prop.Float32, prop.Float64:
		f := v.Float()
		if dst.CanFloat() && !dst.OverflowFloat(f) {
			dst.SetFloat(f)
			return true
		}
		return f == math.Trunc(f) && math.Abs(f) < 1<<53 && (f >= 0 || dst.CanInt()) && setWhole(dst, uint64(int64(f)), f < 0)
	}
	return false
}

func setWhole(dst reflect.Value, bits uint64, negative bool) bool {
	signed := int64(bits)
	switch {
	case dst.CanInt() && (signed < 0) == negative && !dst.OverflowInt(signed):
		dst.SetInt(signed)
	case dst.CanUint() && !negative && !dst.OverflowUint(bits):
		dst.SetUint(bits)
	case dst.Kind() == reflect.Uint32 && negative && signed >= math.MinInt32:
		dst.SetUint(uint64(uint32(bits)))
	case dst.CanFloat() && negative:
		dst.SetFloat(float64(signed))
	case dst.CanFloat():
		dst.SetFloat(float64(bits))
	default:
		return false
	}
	return true
}

func describe(v *prop.Value) string {
	switch v.Kind {
	case prop.Bool:
		return "a boolean"
	case prop.Int:
		return fmt.Sprint("the number ", int64(v.Bits))
	case prop.Uint:
		return fmt.Sprint("the number ", v.Bits)
	case prop.Float32, prop.Float64:
		return fmt.Sprint("the number ", v.Float())
	case prop.String, prop.Name:
		return "text"
	case prop.Object:
		return "a reference"
	case prop.List, prop.Bytes:
		return "a list"
	case prop.Struct, prop.Record:
		return "a struct"
	}
	return "a value that could not be decoded"
}
