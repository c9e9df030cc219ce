package diff

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func ints(values ...int64) Value {
	return LazyList(len(values), func(i int) Value { return Int(values[i]) })
}

func item(name string, cost int64) Value {
	return Struct(Member{"name", Text(name)}, Member{"cost", Int(cost)})
}

func render(s Style, a, b Value) string {
	subject := Subject{Kind: "object", Title: "T", Attrs: []Member{{"id", Int(-1)}, {"oldId", Value{}}}}
	out, _ := s.AppendChanges(nil, subject, Compare(Struct(Member{"f", a}), Struct(Member{"f", b})))
	return string(out)
}

func TestCompare(t *testing.T) {
	long, zeros := strings.Repeat("é", 200), make([]byte, 100)
	tests := []struct {
		name string
		a, b Value
		want string
	}{
		{"integer widths", Int(5), Uint(5), ""},
		{"same NaN", Float32Bits(0x7fc00000), Float32Bits(0x7fc00000), ""},
		{"NaN payload", Float32Bits(0x7fc00000), Float32Bits(0x7f800001), "~ f: NaN -> NaN  (bits 0x7fc00000 became 0x7f800001)"},
		{"negative zero", Float64Bits(0), Float64Bits(1 << 63), "~ f: 0 -> -0"},
		{"insertion", ints(1, 2, 3, 4), ints(1, 9, 2, 3, 4), "+ f[1]: 9"},
		{"removal", ints(1, 2, 3, 4), ints(1, 2, 4), "- f[2]: 3"},
		{"swap stays in place", ints(1, 2), ints(2, 1), "~ f[0]: 1 -> 2|~ f[1]: 2 -> 1"},
		{"insertion before an edit", List(item("a", 1)), List(item("x", 7), item("a", 2)), `+ f[0]: {name: "x", cost: 7}|~ f[1].cost: 1 -> 2`},
		{"removal before an edit", List(item("x", 7), item("a", 1)), List(item("a", 2)), `- f[0]: {name: "x", cost: 7}|~ f[0].cost: 1 -> 2`},
		{"fields", item("a", 1), Struct(Member{"on", Bool(true)}, Member{"name", Text("a")}), "+ f.on: true|- f.cost: 1"},
		{"map order", Map(Entry{Int(1), Null()}, Entry{Int(2), Int(3)}), Map(Entry{Int(2), Int(3)}, Entry{Int(1), Null()}), ""},
		{"repeated key", Map(Entry{Text("k"), Int(1)}, Entry{Text("k"), Int(2)}), Map(Entry{Text("k"), Int(2)}, Entry{Text("k"), Int(3)}), `~ f["k"]: 1 -> 3`},
		{"moved target", Ref("crate", "#1"), Ref("crate", "#2"), ""},
		{"other target", Ref("crate", "#1"), Ref("barrel", "#1\x1b"), `~ f: #1 -> #1\x1b`},
		{"short bytes", Bytes([]byte{1}), Bytes(nil), "~ f: <01> -> <empty>"},
		{"digest of the same bytes", Bytes(zeros), Digest(100, Bytes(zeros).bits), ""},
		{"long text", Text(long + "a"), Text(long + "b"), `~ f: ..."ééééééééééééa" -> ..."ééééééééééééb"`},
	}
	for _, test := range tests {
		got := strings.TrimPrefix(render(Style{}, test.a, test.b), "~ T\n    ")
		got = strings.ReplaceAll(strings.TrimSpace(got), "\n    ", "|")
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
		if equal := test.a.Hash() == test.b.Hash(); equal != (test.want == "") {
			t.Errorf("%s: equal hashes is %v", test.name, equal)
		}
	}
}

func TestStyles(t *testing.T) {
	data := bytes.Repeat([]byte{1}, 64)
	other := bytes.Clone(data)
	other[9] = 2
	tests := []struct {
		style Style
		a, b  Value
		want  string
	}{
		{Style{JSON: true}, Float32Bits(0), Text("\xff"), `{"kind":"object","change":"changed","id":-1,"field":"f","old":0.0,"new":{"$base64":"/w=="}}` + "\n"},
		{Style{JSON: true}, List(), List(item("a", 1)), `"change":"added","id":-1,"field":"f[0]","new":{"name":"a","cost":1}}`},
		{Style{JSON: true}, Bytes(data), Bytes(other), `"detail":"1 of 64 bytes changed, first at 9"`},
		{Style{MaxFields: 1}, ints(), ints(1, 2, 3), "~ T\n    + f[0]: 1\n      ... and 2 more\n"},
		{Style{Colour: true}, Int(1), Int(2), "f: \x1b[31m1\x1b[0m -> \x1b[32m2\x1b[0m\n"},
		{Style{}, Null(), ints(make([]int64, 1000)...), "0, ... 967 more]"},
	}
	for _, test := range tests {
		if got := render(test.style, test.a, test.b); !strings.Contains(got, test.want) {
			t.Errorf("got %q, want %q in it", got, test.want)
		}
	}
}

func TestCompareStopsWhenAsked(t *testing.T) {
	seen := 0
	for range Compare(List(item("a", 1), ints(1)), List(item("b", 2), ints(2, 3))) {
		seen++
		break
	}
	if seen != 1 {
		t.Errorf("saw %d changes", seen)
	}
}

// The nth old item of a key must pair with the nth new one, however the lists interleave.
func TestPairByKeepsOrderWithinAKey(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	keys := func() []int {
		all := make([]int, rng.IntN(12))
		for i := range all {
			all[i] = rng.IntN(5)
		}
		return all
	}
	for range 2000 {
		olds, news := keys(), keys()
		want, got := NewPairing(len(olds), len(news)), NewPairing(len(olds), len(news))
		left := slices.Clone(olds)
		for j, key := range news {
			if i := slices.Index(left, key); i >= 0 && key != 0 {
				want.Join(i, j)
				left[i] = 0
			}
		}
		PairBy(got, olds, news, func(key int) (int, bool) { return key, key != 0 })
		if !slices.Equal(got.Old, want.Old) {
			t.Fatalf("%v and %v pair as %v, want %v", olds, news, got.Old, want.Old)
		}
	}
}
