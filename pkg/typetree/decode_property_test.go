package typetree_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/pkg/typetree"
)

const propertySeeds = 200

// inventor makes random Go types and values.
type inventor struct {
	*rand.Rand
	names int
}

func newInventor(seed uint64) *inventor { return &inventor{Rand: rand.New(rand.NewPCG(seed, 3))} }

func forEachSeed(t *testing.T, test func(t *testing.T, in *inventor, value reflect.Value)) {
	for seed := range uint64(propertySeeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			in := newInventor(seed)
			test(t, in, in.value(in.structType(3)))
		})
	}
}

func pick[T any](in *inventor, choices ...T) T { return choices[in.IntN(len(choices))] }

func (in *inventor) name() string {
	in.names++
	return fmt.Sprint("F", in.names)
}

func (in *inventor) leafType() reflect.Type {
	return reflect.TypeOf(pick[any](in, false, int8(0), uint8(0), int16(0), uint16(0), int32(0), uint32(0),
		int64(0), uint64(0), 0, uint(0), float32(0), float32(0), 0.0, "", typetree.PPtr[any]{}))
}

func (in *inventor) anyType(depth int) reflect.Type {
	if depth == 0 {
		return in.leafType()
	}
	switch in.IntN(12) {
	case 0, 1:
		return in.structType(depth - 1)
	case 2, 3, 4:
		return reflect.SliceOf(in.anyType(depth - 1))
	case 5:
		return reflect.ArrayOf(in.IntN(4), in.anyType(depth-1))
	case 6:
		return reflect.ArrayOf(62+in.IntN(5), in.leafType())
	case 7:
		return reflect.MapOf(in.leafType(), in.anyType(depth-1))
	}
	return in.leafType()
}

func (in *inventor) field(depth int) reflect.StructField {
	name := in.name()
	tag := `asset:"m_` + name + pick(in, "", "", ",align", ",noalign") + `"`
	return reflect.StructField{Name: name, Type: in.anyType(depth), Tag: reflect.StructTag(tag)}
}

func (in *inventor) structType(depth int) reflect.Type {
	var fields []reflect.StructField
	for range in.IntN(5) + depth {
		fields = append(fields, in.field(depth))
	}
	return reflect.StructOf(fields)
}

// value returns an addressable value whose empty slices and maps are nil.
func (in *inventor) value(t reflect.Type) reflect.Value {
	v, count := reflect.New(t).Elem(), in.IntN(4)
	switch {
	case v.CanInt():
		v.SetInt(int64(in.Uint64()) >> in.IntN(64))
	case v.CanUint():
		v.SetUint(in.Uint64() >> in.IntN(64))
	case v.CanFloat():
		v.SetFloat(in.NormFloat64())
	case t.Kind() == reflect.Bool:
		v.SetBool(count > 1)
	case t.Kind() == reflect.String:
		v.SetString("a\x00é\xffbcdef"[:in.IntN(10)])
	case t.Kind() == reflect.Struct:
		for f, part := range v.Fields() {
			if f.IsExported() {
				part.Set(in.value(f.Type))
			}
		}
	default:
		in.fillElements(v, count)
	}
	return v
}

func (in *inventor) fillElements(v reflect.Value, count int) {
	switch t := v.Type(); {
	case t.Kind() == reflect.Array:
		for i := range v.Len() {
			v.Index(i).Set(in.value(t.Elem()))
		}
	case t.Kind() == reflect.Slice:
		for range count {
			v.Set(reflect.Append(v, in.value(t.Elem())))
		}
	case count > 0:
		v.Set(reflect.MakeMap(t))
		for range count {
			v.SetMapIndex(in.value(t.Key()), in.value(t.Elem()))
		}
	}
}

// stored encodes v in a random byte order, to be read from memory or through a reader.
func (in *inventor) stored(t *testing.T, v reflect.Value) typetree.Value {
	t.Helper()
	plan, source := encodeForTest(t, v.Interface(), in.IntN(2) == 0)
	if in.IntN(3) == 0 {
		source.Reader, source.Data = io.NewSectionReader(bytes.NewReader(source.Data), 0, int64(len(source.Data))), nil
	}
	value := plan.Open(source)
	if err := value.Walk(nil); err != nil {
		t.Fatalf("the data does not fit its own tree: %v", err)
	}
	return value
}

func encodeForTest(t testing.TB, v any, bigEndian bool) (*typetree.Plan, typetree.Source) {
	t.Helper()
	tree, data, err := typetree.Encoder{BigEndian: bigEndian}.Encode(v)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := typetree.Compile(tree, nil)
	if err != nil {
		t.Fatal(err)
	}
	return plan, typetree.Source{Data: data, BigEndian: bigEndian}
}

// expect reads into a new variable and into a used one, and reports which reader ran.
func (in *inventor) expect(t *testing.T, from typetree.Value, want reflect.Value) typetree.Match {
	t.Helper()
	fresh, used := reflect.New(want.Type()), in.value(want.Type()).Addr()
	for _, into := range []reflect.Value{fresh, used} {
		if err := from.Decode(into.Interface()); err != nil {
			t.Fatal(err)
		}
	}
	// A used slice may end up empty rather than nil, which prints the same.
	if !reflect.DeepEqual(fresh.Elem().Interface(), want.Interface()) || fmt.Sprint(used.Elem()) != fmt.Sprint(want) {
		t.Fatalf("%s\n new %v\nused %v\nwant %v", want.Type(), fresh.Elem(), used.Elem(), want)
	}
	match, err := from.Match(fresh.Interface())
	if err != nil {
		t.Fatal(err)
	}
	return match
}

func TestWriteThenReadIsTheIdentity(t *testing.T) {
	forEachSeed(t, func(t *testing.T, in *inventor, value reflect.Value) {
		if match := in.expect(t, in.stored(t, value), value); !match.Fast() {
			t.Error(match)
		}
	})
}

// The safe reader gets the same values as the fast one, shuffled among strangers.
func TestReadersAgree(t *testing.T) {
	forEachSeed(t, func(t *testing.T, in *inventor, value reflect.Value) {
		byFast := reflect.New(value.Type())
		if err := in.stored(t, value).Decode(byFast.Interface()); err != nil {
			t.Fatal(err)
		}
		twin := in.evolve(in.evolve(value, addField), reorderFields)
		if match := in.expect(t, in.stored(t, twin), byFast.Elem()); match.Fast() {
			t.Error("the fast reader ran on other data")
		}
	})
}

func TestChangesToATypeKeepSurvivingValues(t *testing.T) {
	forEachSeed(t, func(t *testing.T, in *inventor, value reflect.Value) {
		oldest := in.stored(t, value)
		for range 1 + in.IntN(6) {
			value = in.evolve(value, pick(in, addField, removeField, reorderFields, renameField, widenNumbers))
			in.expect(t, oldest, value)
		}
	})
}

type typeChange int

const (
	addField typeChange = iota
	removeField
	reorderFields
	renameField
	widenNumbers
)

// evolve changes every struct in v's type, and carries the value over by Go's own conversions.
func (in *inventor) evolve(v reflect.Value, change typeChange) reflect.Value {
	return carry(v, in.changed(v.Type(), change))
}

func (in *inventor) changed(t reflect.Type, change typeChange) reflect.Type {
	switch {
	case t == reflect.TypeFor[typetree.PPtr[any]]():
		return t
	case t.Kind() == reflect.Struct:
		return in.changedStruct(slices.Collect(t.Fields()), change)
	case t.Kind() == reflect.Slice:
		return reflect.SliceOf(in.changed(t.Elem(), change))
	case t.Kind() == reflect.Map:
		return reflect.MapOf(in.changed(t.Key(), change), in.changed(t.Elem(), change))
	case t.Kind() == reflect.Array && change == widenNumbers:
		return reflect.ArrayOf(t.Len()+in.IntN(3), in.changed(t.Elem(), change))
	case t.Kind() == reflect.Array:
		return reflect.ArrayOf(t.Len(), in.changed(t.Elem(), change))
	case change == widenNumbers:
		return in.wider(t)
	}
	return t
}

func (in *inventor) wider(t reflect.Type) reflect.Type {
	choices := map[reflect.Kind][]any{
		reflect.Int8:    {int16(0), int64(0), float32(0)},
		reflect.Uint8:   {int16(0), uint16(0), uint(0)},
		reflect.Int16:   {int32(0), 0, float32(0)},
		reflect.Uint16:  {int32(0), uint32(0), 0.0},
		reflect.Int32:   {int64(0), 0, 0.0},
		reflect.Uint32:  {int64(0), uint64(0), 0.0},
		reflect.Float32: {0.0},
	}
	return reflect.TypeOf(pick(in, append(choices[t.Kind()], reflect.Zero(t).Interface())...))
}

func (in *inventor) changedStruct(fields []reflect.StructField, change typeChange) reflect.Type {
	for i, f := range fields {
		fields[i].Type = in.changed(f.Type, change)
	}
	switch i := in.IntN(len(fields) + 1); {
	case change == addField:
		fields = slices.Insert(fields, i, in.field(1))
	case change == reorderFields:
		in.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
	case i == len(fields):
	case change == removeField:
		fields = slices.Delete(fields, i, i+1)
	case change == renameField:
		fields[i].Tag = reflect.StructTag(strings.Replace(string(fields[i].Tag), `:"`, `:"`+in.name()+",was=", 1))
	}
	return reflect.StructOf(fields)
}

func carry(old reflect.Value, t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	switch {
	case old.Type() == t:
		v.Set(old)
	case t.Kind() == reflect.Struct:
		for f, part := range v.Fields() {
			if survivor := old.FieldByName(f.Name); survivor.IsValid() {
				part.Set(carry(survivor, f.Type))
			}
		}
	case t.Kind() == reflect.Slice:
		for _, element := range old.Seq2() {
			v.Set(reflect.Append(v, carry(element, t.Elem())))
		}
	case t.Kind() == reflect.Array:
		for i := range old.Len() {
			v.Index(i).Set(carry(old.Index(i), t.Elem()))
		}
	case t.Kind() != reflect.Map:
		v.Set(old.Convert(t))
	case old.Len() > 0:
		v.Set(reflect.MakeMap(t))
		for key, element := range old.Seq2() {
			v.SetMapIndex(carry(key, t.Key()), carry(element, t.Elem()))
		}
	}
	return v
}
