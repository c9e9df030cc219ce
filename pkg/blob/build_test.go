package blob_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/blobtest"
	"github.com/assetlens/assetlens/pkg/blob"
	"github.com/assetlens/assetlens/pkg/offsetptr"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func build[View, Source any](t testing.TB, source *Source, options ...blob.Option) []byte {
	t.Helper()
	data, err := blob.Build[View](source, options...)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func load[View any](t testing.TB, data []byte) *View {
	t.Helper()
	view, err := blob.Load[View](data)
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func sample(t testing.TB, options ...blob.Option) []byte {
	return build[blobtest.MachineView](t, blobtest.NewMachine(), options...)
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func TestStatsGiveTheRealSaving(t *testing.T) {
	var reduced, plain blob.Stats
	small, large := sample(t, blob.WithStats(&reduced)), sample(t, blob.WithStats(&plain), blob.WithoutReduce())
	if reduced.Saved() <= 0 || reduced.Saved() != int64(len(large)-len(small)) || plain.Saved() != 0 || plain.Plain != reduced.Plain {
		t.Errorf("%+v for %d bytes, %+v for %d", reduced, len(small), plain, len(large))
	}
}

type node struct {
	Left, Right *node
	Value       int32
}

type nodeView struct {
	Left, Right offsetptr.Ptr[nodeView]
	Value       int32
}

func uniformTree(levels int) *node {
	if levels == 0 {
		return nil
	}
	return &node{uniformTree(levels - 1), uniformTree(levels - 1), 1}
}

func TestEqualSubtreesMerge(t *testing.T) {
	var stats blob.Stats
	build[nodeView](t, uniformTree(12), blob.WithStats(&stats))
	if want := (blob.Stats{Plain: 4095 * 12, Reduced: 12 * 12}); stats != want {
		t.Errorf("got %+v, want %+v", stats, want)
	}
}

// sameGraph pairs each source node with one view, and without reduce each view with one node.
func sameGraph(source *node, view *nodeView, reduced bool) bool {
	views, sources := map[*node]*nodeView{nil: nil}, map[*nodeView]*node{nil: nil}
	var same func(n *node, v *nodeView) bool
	same = func(n *node, v *nodeView) bool {
		if known, seen := views[n]; seen {
			return known == v
		}
		if _, taken := sources[v]; v == nil || taken && !reduced {
			return false
		}
		views[n], sources[v] = v, n
		return n.Value == v.Value && same(n.Left, v.Left.Get()) && same(n.Right, v.Right.Get())
	}
	return same(source, view)
}

func TestRandomGraphsSurvive(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for round := range 300 {
		nodes := make([]*node, 1+random.IntN(30))
		for i := range nodes {
			nodes[i] = &node{Value: random.Int32N(2)}
		}
		targets := append(make([]*node, len(nodes)/2), nodes...)
		for _, n := range nodes {
			n.Left, n.Right = targets[random.IntN(len(targets))], targets[random.IntN(len(targets))]
		}
		reduced, plain := build[nodeView](t, nodes[0]), build[nodeView](t, nodes[0], blob.WithoutReduce())
		if !sameGraph(nodes[0], load[nodeView](t, reduced), true) || !sameGraph(nodes[0], load[nodeView](t, plain), false) {
			t.Fatalf("round %d: the graph changed", round)
		}
		if !bytes.Equal(reduced, build[nodeView](t, nodes[0])) {
			t.Fatalf("round %d: a second build differs", round)
		}
	}
}

func TestLongSharedChain(t *testing.T) {
	const levels = 50_000
	var top *node
	for i := range int32(levels) {
		top = &node{top, top, i}
	}
	count := 0
	for v := load[nodeView](t, build[nodeView](t, top)); v != nil && v.Left.Get() == v.Right.Get(); v = v.Left.Get() {
		count++
	}
	if count != levels {
		t.Errorf("%d levels, want %d", count, levels)
	}
}

func TestCyclesThroughSlicesAndMaps(t *testing.T) {
	branches := make([]blobtest.Branch, 1)
	branches[0].Children = branches
	if b := load[blobtest.BranchView](t, build[blobtest.BranchView](t, &branches[0])).Children.At(0); b.Children.At(0) != b {
		t.Error("the slice does not hold itself")
	}

	type scope struct{ Inner map[string]scope }
	type scopeView struct {
		Inner offsetptr.StringMap[scopeView]
	}
	s := scope{map[string]scope{}}
	s.Inner["self"] = s
	if v := load[scopeView](t, build[scopeView](t, &s)).Inner.Get("self"); v.Inner.Get("self") != v {
		t.Error("the map does not hold itself")
	}
}

func TestPaddingAndHiddenFieldsAreZero(t *testing.T) {
	type source struct {
		A      uint8
		secret [3]uint8
		B      uint32
		Skip   uint32 `asset:"-"`
	}
	type view struct {
		A uint8
		B uint32
		_ [4]byte
	}
	dirty, clean := []source{{1, [3]uint8{9, 9, 9}, 2, 9}}, []source{{A: 1, B: 2}}
	if !bytes.Equal(build[offsetptr.Slice[view]](t, &dirty), build[offsetptr.Slice[view]](t, &clean)) {
		t.Error("bytes outside the fields reached the blob")
	}
}

func TestFloatsMergeByBits(t *testing.T) {
	source := [][]uint32{{0}, {1 << 31}, {0x7FA00001}}
	floats := make([][]float32, len(source))
	for i := range source {
		floats[i] = []float32{math.Float32frombits(source[i][0])}
	}
	type view = offsetptr.Slice[offsetptr.Slice[float32]]
	for i, got := range load[view](t, build[view](t, &floats)).All() {
		if bits := math.Float32bits(*got.At(0)); bits != source[i][0] {
			t.Errorf("got %#x, want %#x", bits, source[i][0])
		}
	}
}

func TestFieldsMatchByName(t *testing.T) {
	type Common struct{ ID uint64 }
	type source struct {
		Unused string
		Range  float32 `asset:"m_Range"`
		Common
		Title string `asset:"m_Name"`
		Pose  [2]int
	}
	type Inner struct{ Range float32 }
	type view struct {
		Name offsetptr.String `asset:"m_Name"`
		ID   uint8
		Inner
		Pose offsetptr.Ptr[[2]int8]
	}
	v := load[view](t, build[view](t, &source{"x", 1.5, Common{200}, "lamp", [2]int{-128, 127}}))
	if v.Name.String() != "lamp" || v.ID != 200 || v.Range != 1.5 || *v.Pose.Get() != [2]int8{-128, 127} {
		t.Errorf("got %s %d %v %v", &v.Name, v.ID, v.Range, *v.Pose.Get())
	}
}

type shape struct {
	radius float32
	points []int32
}

func (s *shape) Transfer(t *typetree.Transfer) {
	round := s.radius != 0
	t.Field("Round", &round)
	if round {
		t.Field("Radius", &s.radius)
	} else {
		t.Field("Points", &s.points)
	}
}

func TestTransferDescribesASource(t *testing.T) {
	type view = offsetptr.Slice[struct {
		Round  bool
		Radius float32
		Points offsetptr.Slice[int32]
	}]
	v := load[view](t, build[view](t, &[]shape{{radius: 2, points: []int32{9}}, {points: []int32{3, 4}}}))
	round, polygon := v.At(0), v.At(1)
	if !round.Round || round.Radius != 2 || round.Points.Len() != 0 || polygon.Round || *polygon.Points.At(1) != 4 {
		t.Error("the branches were not followed")
	}
	_, err := blob.Build[struct{ Radius int32 }](&shape{radius: 1})
	wantError(t, err, "field Radius: float32 cannot be stored as the view's int32")
}

func TestVectorsAreAlignedAtAnyAddress(t *testing.T) {
	type view struct {
		Name   offsetptr.String
		_      [8]byte
		Inline blobtest.Vector
		Raw    [4]float32 `asset:",align=16"`
		Listed offsetptr.Slice[blobtest.Vector]
	}
	type source struct {
		Name   string
		Inline blobtest.Vector
		Raw    [4]float32
		Listed []blobtest.Vector
	}
	data := build[view](t, &source{"a", blobtest.Vector{W: 1}, [4]float32{2}, []blobtest.Vector{{W: 3}}})
	for shift := range 17 {
		v := load[view](t, append(make([]byte, shift, 4096), data...)[shift:])
		for _, vector := range []any{&v.Inline, &v.Raw, v.Listed.At(0)} {
			if address := reflect.ValueOf(vector).Pointer(); address%16 != 0 {
				t.Errorf("shifted by %d, a %T lies at %#x", shift, vector, address)
			}
		}
		if v.Inline.W != 1 || v.Raw[0] != 2 || v.Listed.At(0).W != 3 {
			t.Errorf("shifted by %d, the values differ", shift)
		}
	}
}

func refusal[View, Source any](source Source) error {
	_, err := blob.Build[View](&source)
	return err
}

func TestRefusals(t *testing.T) {
	type one struct{ A int }
	type odd struct {
		_ struct{} `asset:",align=16"`
		A int32
	}
	for text, err := range map[string]error{
		"field A: a view cannot hold a string":                refusal[struct{ A string }](one{}),
		"field A: a view cannot hold a slice":                 refusal[offsetptr.Ptr[struct{ A []int32 }]](one{}),
		"field A: the size of int depends on the machine":     refusal[one](one{}),
		"field B: the view has this field and the source":     refusal[struct{ B int32 }](one{}),
		"field A: int cannot be stored as the view's float32": refusal[struct{ A float32 }](one{}),
		"[3]int cannot be stored as the view's array of 2":    refusal[[2]int32]([3]int{}),
		"field A: 128 does not fit the view's int8":           refusal[offsetptr.Slice[struct{ A int8 }]]([]one{{1}, {128}}),
		"field A: -129 does not fit the view's int8":          refusal[struct{ A int8 }](one{-129}),
		"field A: -1 does not fit the view's uint64":          refusal[struct{ A uint64 }](one{-1}),
		"9223372036854775808 does not fit the view's int64":   refusal[int64](uint64(1 << 63)),
		"field a: a view cannot have a skipped or unexported": refusal[struct{ a *int }](one{}),
		"field _: a blank field of a view must be a number":   refusal[struct{ _ *int }](one{}),
		"field B: to align it to 16, put `_ [12]byte` before": refusal[struct {
			A int32
			B odd
		}](one{}),
		"odd with `_ [12]byte`":                     refusal[offsetptr.Slice[odd]]([]one{}),
		"the source has align=16, so the view need": refusal[struct{ A int32 }](odd{}),
		"a blob aligns to at most 16 bytes, not 32": refusal[struct {
			A int32 `asset:",align=32"`
		}](one{}),
		"a view cannot have a Transfer method": refusal[shape](shape{}),
		"field A: func() has no stored form":   refusal[struct{ A int32 }](struct{ A func() }{}),
	} {
		wantError(t, err, text)
	}
	_, err := blob.Build[int32, int32](nil)
	wantError(t, err, "nil")
}

func TestSizeLimit(t *testing.T) {
	type megabyte struct{ _ [1 << 20]byte }
	if err := refusal[offsetptr.Slice[megabyte]](make([]struct{}, 2048)); !errors.Is(err, blob.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestEmptyTargets(t *testing.T) {
	type view struct {
		One  offsetptr.Ptr[struct{}]
		Many offsetptr.Slice[struct{}]
	}
	type source struct {
		One  *struct{}
		Many []struct{}
	}
	if v := load[view](t, build[view](t, &source{&struct{}{}, make([]struct{}, 5)})); v.One.IsNil() || v.Many.Len() != 5 {
		t.Error("targets without bytes were lost")
	}
}
