package typetree_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/pkg/typetree"
)

func storedValue(t testing.TB, v any) typetree.Value {
	t.Helper()
	plan, source := encodeForTest(t, v, false)
	return plan.Open(source)
}

// expectDecoded reads stored into a new variable of want's type.
func expectDecoded[T any](t *testing.T, stored any, want T, converters ...typetree.Converter) {
	t.Helper()
	var got T
	if err := typetree.NewDecoder(converters...).Decode(storedValue(t, stored), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("from %+v got %+v, %v; want %+v", stored, got, err, want)
	}
}

func expectRefused(t *testing.T, stored, into any, path string, cause error) {
	t.Helper()
	err := storedValue(t, stored).Decode(into)
	var refusal *typetree.ConversionError
	if !errors.As(err, &refusal) || refusal.Path != path || !errors.Is(err, cause) {
		t.Errorf("from %+v got %v; want %q at %s", stored, err, cause, path)
	}
}

type holding[T any] struct{ X T }

func hold[T any](x T) holding[T] { return holding[T]{x} }

func exactly(v reflect.Value) *big.Float {
	switch {
	case v.CanInt():
		return new(big.Float).SetInt64(v.Int())
	case v.CanUint():
		return new(big.Float).SetUint64(v.Uint())
	}
	return big.NewFloat(v.Float())
}

func edgeNumbers(types []any) (edges []reflect.Value) {
	seeds := []any{0.5, 1e300, math.Inf(1), float64(1 << 63), float64(1 << 64)}
	for _, shift := range []int{0, 7, 8, 15, 16, 24, 31, 32, 53, 63} {
		seeds = append(seeds, int64(1)<<shift, int64(1)<<shift-1, int64(1)<<shift+1, int64(-1)<<shift, int64(-1)<<shift-1)
	}
	for _, t := range types {
		for _, seed := range seeds {
			edges = append(edges, reflect.ValueOf(seed).Convert(reflect.TypeOf(t)))
		}
	}
	return edges
}

func TestNumbersConvertOnlyWithoutLoss(t *testing.T) {
	types := []any{int8(0), uint8(0), int16(0), uint16(0), int32(0), uint32(0), int64(0), uint64(0), 0, uint(0), float32(0), 0.0}
	for _, from := range edgeNumbers(types) {
		stored := storedValue(t, from.Interface())
		for _, to := range types {
			got := reflect.New(reflect.TypeOf(to))
			err := stored.Decode(got.Interface())
			// Go's conversion may saturate, but it finds the equal value if there is one.
			fits := exactly(from.Convert(got.Elem().Type())).Cmp(exactly(from)) == 0
			if fits && (err != nil || exactly(got.Elem()).Cmp(exactly(from)) != 0) || !fits && !errors.Is(err, typetree.ErrLoss) {
				t.Errorf("%s %v as %T: got %v, %v", from.Type(), from, to, got.Elem(), err)
			}
		}
	}
}

func TestRelatedTypesConvert(t *testing.T) {
	type vector struct{ X, Y, Z float32 }
	expectDecoded(t, hold[uint8](1), hold(true))
	expectDecoded(t, hold(true), hold[float32](1))
	expectDecoded(t, hold("hi"), hold([]byte("hi")))
	expectDecoded(t, hold([]byte("hi")), hold("hi"))
	expectDecoded(t, hold(vector{1, 2, 3}), hold([4]float64{1, 2, 3}))
	expectDecoded(t, hold([2]string{"a", "b"}), hold([]string{"a", "b"}))
	expectDecoded(t, hold([]string{"a"}), hold([2]string{"a"}))
	expectDecoded(t, hold(map[string]int8{"b": 2, "a": 1}), hold([]typetree.Pair[string, int]{{Key: "a", Value: 1}, {Key: "b", Value: 2}}))
}

func TestRefusalsNameTheStoredField(t *testing.T) {
	expectRefused(t, hold([]holding[int32]{{1}, {300}}), new(holding[[]holding[uint8]]), "X[1].X", typetree.ErrLoss)
	expectRefused(t, hold(2), new(holding[bool]), "X", typetree.ErrLoss)
	expectRefused(t, hold(math.NaN()), new(holding[int]), "X", typetree.ErrLoss)
	expectRefused(t, hold([]int{1, 2, 3}), new(holding[[2]int]), "X", typetree.ErrLoss)
	expectRefused(t, hold([3]int{}), new(holding[[2]int]), "X", typetree.ErrLoss)
	expectRefused(t, hold(make([]typetree.Pair[int, int], 2)), new(holding[map[int]int]), "X[1]", typetree.ErrLoss)
	expectRefused(t, hold(hold("7")), new(holding[holding[int]]), "X.X", typetree.ErrNoConversion)
	expectRefused(t, hold(hold(7)), new(holding[typetree.PPtr[any]]), "X", typetree.ErrNoConversion)
}

func TestSignallingNaNKeepsItsBits(t *testing.T) {
	const signalling = 0x7fa00001
	type floats struct {
		Flag bool
		One  float32 `asset:",align"`
		Many []float32
	}
	in := floats{Many: []float32{math.Float32frombits(signalling)}}
	in.One = in.Many[0]
	for _, bigEndian := range []bool{false, true} {
		plan, source := encodeForTest(t, &in, bigEndian)
		var got floats
		if err := plan.Open(source).Decode(&got); err != nil || math.Float32bits(got.One) != signalling || math.Float32bits(got.Many[0]) != signalling {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestConverters(t *testing.T) {
	type packed struct{ RGBA uint32 }
	type colour struct{ R, G uint8 }
	converters := []typetree.Converter{
		typetree.Convert(strconv.Atoi),
		typetree.Convert(func(p packed) (colour, error) { return colour{uint8(p.RGBA), uint8(p.RGBA >> 8)}, nil }),
		typetree.Convert(func(f float64) (float32, error) { return float32(f), nil }),
	}
	expectDecoded(t, hold([]string{"4", "-2"}), hold([]int{4, -2}), converters...)
	expectDecoded(t, hold(packed{0x0201}), hold(colour{1, 2}), converters...)
	expectDecoded(t, hold(colour{3, 4}), hold(colour{3, 4}), converters...)
	expectDecoded(t, hold(0.1), hold[float32](0.1), converters...)
	expectDecoded(t, hold[int8](5), hold(5), converters...)

	stored := storedValue(t, hold("four"))
	if err := typetree.NewDecoder(converters...).Decode(stored, new(holding[int])); !errors.Is(err, strconv.ErrSyntax) {
		t.Errorf("a failing converter gave %v", err)
	}
	if err := stored.Decode(new(holding[int])); !errors.Is(err, typetree.ErrNoConversion) {
		t.Errorf("another decoder's converter was used: %v", err)
	}
}

var sharedSpokes = []int{1, 2, 3}

type wheel struct {
	Size, Grip int
	Spokes     []int
	awoken     int
}

func (w *wheel) Reset()         { w.Size, w.Grip, w.Spokes = 10, 20, sharedSpokes }
func (w *wheel) AwakeFromLoad() { w.awoken = w.Size }

type cart struct {
	Front, Back wheel
	Spares      []wheel
	Label       string
	Note        string `asset:"-"`
	total       int
}

func (c *cart) Reset() { c.Front.Grip = 30 }

var errNoFront = errors.New("no front wheel")

func (c *cart) AwakeFromLoad() error {
	c.total = c.Front.awoken + len(c.Spares)
	if c.Front.Size == 0 {
		return errNoFront
	}
	return nil
}

func TestResetAndAwake(t *testing.T) {
	type oldWheel struct {
		Size   int32
		Spokes []int
	}
	type oldCart struct {
		Spares []oldWheel
		Front  oldWheel
	}
	got := cart{Label: "stale", Note: "kept", Spares: make([]wheel, 3)}
	stored := storedValue(t, oldCart{[]oldWheel{{6, nil}}, oldWheel{5, []int{7}}})
	for range 2 {
		if err := stored.Decode(&got); err != nil {
			t.Fatal(err)
		}
	}
	want := cart{wheel{5, 30, []int{7}, 5}, wheel{10, 20, sharedSpokes, 0}, []wheel{{6, 20, nil, 6}}, "", "kept", 6}
	if !reflect.DeepEqual(got, want) || !slices.Equal(sharedSpokes, []int{1, 2, 3}) {
		t.Errorf("got %+v, and the shared default is %v", got, sharedSpokes)
	}
	expectRefused(t, hold(oldCart{}), new(holding[cart]), "X", errNoFront)
}

type lamp struct {
	_       struct{} `asset:",version=2"`
	Radians float64
	Mode    int8
	Power   int8 `asset:",align"`
}

func (l *lamp) Upgrade(old *typetree.Transfer) {
	var degrees float64
	var mode string
	if old.Field("Degrees", &degrees) && old.Field("Mode", &mode) {
		l.Radians, l.Mode = degrees*math.Pi/180, int8(len(mode)*old.Version())
	}
}

func TestUpgrade(t *testing.T) {
	type first struct {
		Power   int
		Mode    string
		Degrees int16
	}
	expectDecoded(t, hold([]first{{9, "spot", 180}, {8, "", 0}}), hold([]lamp{{Radians: math.Pi, Mode: 4, Power: 9}, {Power: 8}}))
	expectDecoded(t, lamp{Mode: 1}, lamp{Mode: 1})
	expectRefused(t, first{Power: 1000}, new(lamp), "Power", typetree.ErrLoss)
}

// collider has fields that depend on its value, in an order that does too.
type collider struct {
	_      struct{} `asset:",version=2"`
	Kind   uint8
	radius float32
	label  string
	parts  []collider
}

var errUnknownKind = errors.New("unknown kind")

func (c *collider) Transfer(t *typetree.Transfer) {
	t.Field("kind,align", &c.Kind)
	switch {
	case t.Version() == 1:
		var diameter float32
		t.Field("diameter", &diameter)
		c.radius = diameter / 2
	case c.Kind == 1:
		t.Field("radius", &c.radius)
		t.Field("label", &c.label)
	case c.Kind == 2:
		t.Field("label", &c.label)
		t.Field("parts", &c.parts)
		t.Field("radius", &c.radius)
	case c.Kind > 2:
		t.Fail(errUnknownKind)
	}
}

func TestTransferBranches(t *testing.T) {
	ball := collider{Kind: 1, radius: 2, label: "ball"}
	all := hold([]collider{{}, ball, {Kind: 2, label: "group", parts: []collider{ball, {}}}})
	expectDecoded(t, all, all)
	if radius, err := storedValue(t, all).Field("X[2].parts[0].radius").Float(); radius != 2 {
		t.Errorf("the tree does not describe the data: %v, %v", radius, err)
	}
	type first struct {
		Diameter float32 `asset:"diameter"`
		Kind     int32   `asset:"kind"`
	}
	expectDecoded(t, first{8, 1}, collider{Kind: 1, radius: 4})

	used := ball
	if err := storedValue(t, collider{}).Decode(&used); err != nil || !reflect.DeepEqual(used, collider{}) {
		t.Errorf("a used variable holds %+v, %v", used, err)
	}
	if _, _, err := (typetree.Encoder{}).Encode(hold([]collider{{}, {Kind: 3}})); !errors.Is(err, errUnknownKind) || !strings.Contains(err.Error(), "X[1]") {
		t.Errorf("writing an unknown kind gave %v", err)
	}
	endless := make([]collider, 1)
	endless[0] = collider{Kind: 2, parts: endless}
	if _, _, err := (typetree.Encoder{}).Encode(endless); err == nil {
		t.Error("a value that contains itself was written")
	}
}

func TestMatchFindsFormerNamesAtAnyDepth(t *testing.T) {
	type before struct{ A int }
	type after struct {
		_ struct{} `asset:"before"`
		B int      `asset:"@b,was=A"`
	}
	match, err := storedValue(t, hold(map[int][]before{})).Match(hold(map[int][]after{}))
	if want := "safe reader: X.second.@b renamed from A"; err != nil || match.String() != want {
		t.Errorf("got %q, %v", match, err)
	}
	expectDecoded(t, after{B: 1}, after{B: 1})
}

// reference reads an entry of the managed reference registry as the type that it names.
type reference struct {
	Lamp  lamp
	Count holding[int]
}

func (r *reference) Transfer(t *typetree.Transfer) {
	var class struct {
		Name string `asset:"class"`
	}
	t.Field("type", &class)
	if class.Name == "Lamp" {
		t.Field("data", &r.Lamp)
	} else {
		t.Field("data", &r.Count)
	}
}

func TestDecodeManagedReferences(t *testing.T) {
	type typeName struct {
		Class string `asset:"class"`
		NS    string `asset:"ns"`
		Asm   string `asset:"asm"`
	}
	type entry[T any] struct {
		Type typeName `asset:"type"`
		Data T        `asset:"data"`
	}
	type registry[T any] struct {
		Version int32
		Entries T
	}
	tree, _ := typetree.TreeOf(hold(registry[entry[struct{}]]{}))
	tree = tree.Clone()
	tree.Children[0].TypeFlags = typetree.IsManagedReferenceRegistry
	plan, err := typetree.Compile(tree, func(name typetree.ManagedType) *typetree.Node {
		tree, _ := typetree.TreeOf(map[string]any{"Lamp": lamp{}, "Count": hold(0)}[name.Class])
		return tree
	})
	if err != nil {
		t.Fatal(err)
	}
	end := typetree.Terminus()
	type entries struct {
		A    entry[holding[int]]
		Null typeName
		B    entry[lamp]
		End  typeName
	}
	_, source := encodeForTest(t, registry[entries]{1, entries{
		A:   entry[holding[int]]{typeName{Class: "Count"}, hold(4)},
		B:   entry[lamp]{typeName{Class: "Lamp"}, lamp{Power: 9}},
		End: typeName{end.Class, end.Namespace, end.Assembly},
	}}, false)
	var got holding[struct {
		References []reference `asset:"RefIds"`
	}]
	want := []reference{{Count: hold(4)}, {}, {Lamp: lamp{Power: 9}}}
	if err := plan.Open(source).Decode(&got); err != nil || !reflect.DeepEqual(got.X.References, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestDamageIsAFormatError(t *testing.T) {
	plan, source := encodeForTest(t, cart{Front: wheel{Size: 1}, Spares: []wheel{{Spokes: []int{1}}}, Label: "four"}, false)
	whole := source.Data
	for size := range len(whole) {
		source.Data = whole[:size]
		var damage *typetree.FormatError
		if err := plan.Open(source).Decode(new(cart)); !errors.As(err, &damage) || damage.Path == "" || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("cut to %d bytes: %v", size, err)
		}
	}
	source.Data = slices.Concat(whole, []byte{0})
	var got cart
	if err := plan.Open(source).Decode(&got); !errors.Is(err, typetree.ErrUnreadBytes) || got.total != 0 {
		t.Errorf("with a byte too many: %v, %+v", err, got)
	}
	plan, source = encodeForTest(t, []struct{}{}, false)
	source.Data = []byte{255, 255, 255, 127}
	if err := plan.Open(source).Decode(new([]wheel)); err == nil {
		t.Error("two billion empty elements were read")
	}
	source.Data = []byte{255, 255, 0, 0}
	if err := plan.Open(source).Decode(new([]holding[[1 << 16]byte])); err == nil {
		t.Error("four bytes took 4 GiB of memory")
	}
}

func TestLargeArraysThroughAReader(t *testing.T) {
	want := hold([][]uint16{slices.Repeat([]uint16{1, 2, 3}, 5001), {4}})
	plan, source := encodeForTest(t, want, true)
	source.Reader, source.Data = io.NewSectionReader(bytes.NewReader(source.Data), 0, int64(len(source.Data))), nil
	var got holding[[][]uint16]
	if err := plan.Open(source).Decode(&got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the arrays differ: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	type target struct {
		Cart      cart
		Lamps     map[string]lamp
		Colliders []collider
		Next      typetree.PPtr[any]
		Long      [70]bool
	}
	type other struct {
		Next  typetree.PPtr[any]
		Lamps []typetree.Pair[[]byte, holding[int8]]
		Long  []float32
		Cart  struct{ Spares [2]holding[string] }
	}
	group := collider{Kind: 2, label: "g", parts: []collider{{Kind: 1}}}
	var plans []*typetree.Plan
	for i, seed := range []any{
		target{Cart: cart{Front: wheel{Size: 1}}, Lamps: map[string]lamp{"a": {}}, Colliders: []collider{group}},
		other{Long: []float32{1}, Lamps: make([]typetree.Pair[[]byte, holding[int8]], 1)},
	} {
		plan, source := encodeForTest(f, seed, false)
		plans = append(plans, plan)
		f.Add(source.Data, uint8(i))
	}
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		value := plans[choice&1].Open(typetree.Source{Data: data, BigEndian: choice&2 != 0})
		expectAgreesWithWalk(t, value, new(target), new(other))
	})
}

// FuzzDecodeLayouts pairs random stored types with random Go types that share field names.
func FuzzDecodeLayouts(f *testing.F) {
	for seed := range uint8(20) {
		f.Add(seed, seed+seed%2, []byte{seed, 1, 0})
	}
	f.Fuzz(func(t *testing.T, storedSeed, targetSeed uint8, edits []byte) {
		in := newInventor(uint64(storedSeed))
		plan, source := encodeForTest(t, in.value(in.structType(3)).Interface(), false)
		for ; len(edits) >= 3 && len(source.Data) > 0; edits = edits[3:] {
			source.Data[(int(edits[0])|int(edits[1])<<8)%len(source.Data)] = edits[2]
		}
		expectAgreesWithWalk(t, plan.Open(source), reflect.New(newInventor(uint64(targetSeed)).structType(3)).Interface())
	})
}

func expectAgreesWithWalk(t *testing.T, value typetree.Value, targets ...any) {
	t.Helper()
	walked := value.Walk(nil)
	for _, into := range targets {
		err := value.Decode(into)
		if _, refused := errors.AsType[*typetree.ConversionError](err); !refused && (err == nil) != (walked == nil) {
			t.Errorf("decoding gave %v, and walking %v", err, walked)
		}
	}
}
