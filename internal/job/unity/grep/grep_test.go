package grep

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/pkg/typetree"
)

type (
	GUID    struct{ A, B, C, D uint32 }
	Hash128 struct{ A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P uint8 }
)

func TestValues(t *testing.T) {
	tree, data, err := typetree.Encoder{}.Encode(struct {
		Speed  float32
		Mass   float64
		On     bool
		Signed int64
		Huge   uint64
		Counts []int16
		Lines  []string
		Data   []byte
		ID     GUID
		Sum    Hash128
	}{
		0.1, math.Inf(-1), true, -1, math.MaxUint64, []int16{0, 16, -1},
		[]string{"", "a.c", "one Gull, two Gulls\r\n\ngull"}, []byte("\x00\xffa Gull\x01"), GUID{A: 0x87654321}, Hash128{A: 0xab, B: 0xcd, C: 0xef, D: 9},
	})
	if err != nil {
		t.Fatal(err)
	}
	plan, err := typetree.Compile(tree, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		Options
		want string
	}{
		{Options{Pattern: "0.1"}, "[{Speed 0.1 0 -1}]"},
		{Options{Pattern: "1"}, "[]"},
		{Options{Pattern: "-1"}, "[{Signed -1 0 -1} {Counts[2] -1 0 -1}]"},
		{Options{Pattern: "18446744073709551615"}, "[{Huge 18446744073709551615 0 -1}]"},
		{Options{Pattern: "0x10"}, "[{Counts[1] 16 0 -1}]"},
		{Options{Pattern: "-Infinity"}, "[{Mass -Infinity 0 -1}]"},
		{Options{Pattern: "."}, "[{Lines[1] a.c 0 -1}]"},
		{Options{Pattern: "Gull"}, "[{Lines[2] one Gull, two Gulls 1 -1} {Data a Gull 0 4}]"},
		{Options{Pattern: "^gull$", Regexp: true}, "[{Lines[2] gull 3 -1}]"},
		{Options{Pattern: "GULL", IgnoreCase: true}, "[{Lines[2] one Gull, two Gulls 1 -1} {Lines[2] gull 3 -1} {Data a Gull 0 4}]"},
		{Options{Pattern: "12345678"}, "[{ID 12345678000000000000000000000000 0 -1}]"},
		{Options{Pattern: "ABCDEF09"}, "[{Sum abcdef09000000000000000000000000 0 -1}]"},
	} {
		p, err := compile(c.Pattern, c.Regexp, c.IgnoreCase)
		if err != nil {
			t.Fatal(err)
		}
		var got []match
		err = plan.Open(typetree.Source{Data: data}).Walk(&search{pattern: p, found: func(m match) { got = append(got, m) }})
		if fmt.Sprint(got) != c.want || err != nil {
			t.Errorf("%s: got %v, %v", c.Pattern, got, err)
		}
	}
}

func searchBytes(t testing.TB, text string, bigEndian bool, pieces ...[]byte) (offsets []int64, values []string) {
	t.Helper()
	p, err := compile(text, false, false)
	if err != nil {
		t.Skip(err)
	}
	s := &byteSearch{pattern: p, numbers: p.stored(bigEndian), found: func(offset int64, value string) {
		offsets, values = append(offsets, offset), append(values, value)
	}}
	for _, piece := range pieces {
		_, _ = s.Write(piece)
	}
	s.finish()
	return offsets, values
}

func TestNumbersInUndecodedBytes(t *testing.T) {
	// The last 300 is not aligned.
	offsets, values := searchBytes(t, "300", true, []byte("\x43\x96\x00\x00\x00\x00\x01\x2c\x00300\x00\x00\x00\x01\x2c"))
	if got := fmt.Sprintf("%v %q", offsets, values); got != `[0 4 9] ["300 as a float" "300 as a 32-bit integer" "300"]` {
		t.Error(got)
	}
}

func TestMatchesSpanPieces(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		data := make([]byte, 2*pieceSize)
		var want []int64
		// Around where the first search stops, and where the first piece ends.
		for _, near := range []int{pieceSize - limits.MatchLength - contextBytes, pieceSize} {
			at := near - 8 + random.IntN(12)
			copy(data[at-2:], "a needle!")
			want = append(want, int64(at))
		}
		got, values := searchBytes(t, "needle", false, slices.Collect(slices.Chunk(data, 1<<12))...)
		if !slices.Equal(got, want) || values[0] != "a needle!" || values[1] != values[0] {
			t.Fatalf("got %q at %v, want %v", values, got, want)
		}
	}
}

func TestExcerptIsCutBetweenCharacters(t *testing.T) {
	side := strings.Repeat("é", 100)
	got := excerpt([]byte(side+"x"+side), len(side), len(side)+1)
	if want := "..." + side[:56] + "x" + side[:56] + "..."; got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzByteSearch(f *testing.F) {
	f.Add("aa", []byte("aaaé\xffaa"))
	f.Add("-1.5e3", []byte("\x00\x80\xbb\xc4"))
	f.Fuzz(func(t *testing.T, text string, data []byte) {
		offsets, _ := searchBytes(t, text, false, data)
		if len(offsets) < bytes.Count(data, []byte(text)) || !slices.IsSorted(offsets) {
			t.Errorf("got %v", offsets)
		}
	})
}
