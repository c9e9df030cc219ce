package govalue

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

type (
	name          string
	holder[T any] struct {
		_    struct{} `asset:"Holder"`
		Held T
	}
)

func testTypes() *Types {
	return NewTypes(Special{Object: reflect.TypeFor[interface{ object() }](), Name: reflect.TypeFor[name]()})
}

func describeValue(t *testing.T, pointer any) (*gotype.Type, reflect.Value) {
	t.Helper()
	v := reflect.ValueOf(pointer).Elem()
	described, err := gotype.Of(v.Type())
	if err != nil {
		t.Fatal(err)
	}
	return described, v
}

func encoded[T any](t *testing.T, value T) ([]prop.Property, error) {
	return (&Encoder{Types: testTypes()}).Properties(describeValue(t, &holder[T]{Held: value}))
}

// loaded returns what a field that holds start becomes, or the mismatch.
func loaded[T any](t *testing.T, start T, stored ...prop.Property) string {
	var mismatch error
	d := Decoder{Types: testTypes(), Package: &wire.Context{}, Mismatch: func(_ string, err error) { mismatch = err }}
	h := &holder[T]{Held: start}
	described, v := describeValue(t, h)
	if err := d.Fill(described, v, new(upktest.Fields(stored...))); err != nil {
		t.Fatal(err)
	}
	if mismatch != nil {
		return fmt.Sprint(h.Held, ": ", mismatch)
	}
	return fmt.Sprint(h.Held)
}

func TestValuesConvertOnlyWhereTheySurvive(t *testing.T) {
	whole := func(n int64) prop.Property { return upktest.Int("held", n) }
	float := func(f float64) prop.Property { return upktest.Float("Held", f) }
	third := whole(5)
	third.Index = 2
	for want, got := range map[string]string{
		"-128":                                   loaded(t, int8(1), whole(-128)),
		"1: the number 128 does not fit in int8": loaded(t, int8(1), whole(128)),
		"4294967295":                             loaded(t, uint32(1), whole(-1)),
		"1: the number -1 does not fit in uint64": loaded(t, uint64(1), whole(-1)),
		"-3":                                    loaded(t, 1.5, whole(-3)),
		"7":                                     loaded(t, 1, float(7)),
		"1: the number 7.5 does not fit in int": loaded(t, 1, float(7.5)),
		"1: the number NaN does not fit in int": loaded(t, 1, float(math.NaN())),
		"1: the number 1e+300 does not fit in float32": loaded(t, float32(1), float(1e300)),
		"true: the number 0 does not fit in bool":      loaded(t, true, whole(0)),
		"a: the number 0 does not fit in string":       loaded(t, "a", whole(0)),
		"[0 0 5]":                                      loaded(t, [3]int{}, third),
		"[0 0]: [2]int has no element 2":               loaded(t, [2]int{}, third),
		"kept":                                         loaded(t, "kept", upktest.Str("Other", "new")),
		"[1]: element 1: text does not fit in int": loaded(t, []int{1},
			upktest.Array("Held", prop.TypeOf(prop.IntType), prop.IntValue(2), prop.StringValue("x"))),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestUnrealTypes(t *testing.T) {
	typeOf := func(list []prop.Property, err error) string {
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(len(list), " ", &list[0].Type)
	}
	type Vector struct{ X, Y, Z float32 }
	type Color struct{ Name string }
	for want, got := range map[string]string{
		"1 NameProperty":                         typeOf(encoded(t, name("a"))),
		"3 ByteProperty":                         typeOf(encoded(t, [3]uint8{})),
		"1 StructProperty(Vector)":               typeOf(encoded(t, Vector{})),
		"1 StructProperty(Color2)":               typeOf(encoded(t, Color{})),
		"1 ArrayProperty(StructProperty(Entry))": typeOf(encoded(t, map[int]bool{})),
		"does not fit in the 32 bits":            typeOf(encoded(t, int64(math.MaxInt32+1))),
		"is not UTF-8":                           typeOf(encoded(t, "\xff")),
		"no lists of lists":                      typeOf(encoded(t, [][]int{})),
		"keys of a map":                          typeOf(encoded(t, map[bool]int{})),
		"does not point to an object":            typeOf(encoded(t, &Vector{})),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWithoutKeepsWhatDiffers(t *testing.T) {
	base, baseErr := encoded(t, [3]int{1, 2, 3})
	list, err := encoded(t, [3]int{1, 0, 3})
	if got := Without(list, base); len(got) != 1 || got[0].Index != 1 || err != nil || baseErr != nil {
		t.Errorf("got %+v, %v, %v", got, err, baseErr)
	}
}
