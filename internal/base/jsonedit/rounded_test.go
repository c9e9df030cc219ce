package jsonedit_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
)

func scalar(t *testing.T, text string) jsonedit.Value {
	t.Helper()
	for record, err := range jsonedit.Records("a.json", strings.NewReader(`{"v":`+text+`}`)) {
		if err != nil {
			t.Fatal(err)
		}
		return record.Get("v")
	}
	return jsonedit.Value{}
}

func TestEveryPrinterOfDoublesIsNoEdit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		was := int64(random.Uint64()) >> random.IntN(14)
		d := float64(was)
		for _, text := range []string{
			strconv.FormatFloat(d, 'f', -1, 64), strconv.FormatFloat(d, 'f', 1, 64),
			strconv.FormatFloat(d, 'E', -1, 64), strconv.FormatFloat(d, 'g', 17, 64),
		} {
			v := scalar(t, text)
			if got, err := v.IntOver(64, was); got != was || err != nil || !v.SameNumber(scalar(t, strconv.FormatInt(was, 10))) {
				t.Fatalf("%s over %d gave %d, %v", text, was, got, err)
			}
		}
	}
	if got, err := scalar(t, "18446744073709552000").UintOver(64, math.MaxUint64); got != math.MaxUint64 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestExactEditsAreKept(t *testing.T) {
	const was = 1234567890123456789
	for text, want := range map[string]int64{
		"1234567890123456790":   was + 1, // the same double, but no printer writes it so
		`"1234567890123456800"`: 1234567890123456800,
		"1234567890123456800":   was,
		`"-7"`:                  -7,
	} {
		if got, err := scalar(t, text).IntOver(64, was); got != want || err != nil {
			t.Errorf("%s: got %d, %v", text, got, err)
		}
	}
}

func TestSignOfZero(t *testing.T) {
	negative := math.Copysign(0, -1)
	for _, c := range []struct {
		text      string
		was, want float64
	}{{"0", negative, negative}, {`"0"`, negative, 0}, {"-0.0", 0, negative}, {"0", -1, 0}} {
		if got, err := scalar(t, c.text).FloatOver(32, c.was); math.Float64bits(got) != math.Float64bits(c.want) || err != nil {
			t.Errorf("%s over %v: got %v, %v", c.text, c.was, got, err)
		}
	}
}

func TestLargeInts(t *testing.T) {
	var base jsonedit.LargeInts[int64]
	base.Add(-1234567890123456789)
	v := scalar(t, "-1234567890123456800")
	if got, found, err := base.Restore(v); got != -1234567890123456789 || !found || err != nil {
		t.Errorf("got %d, %t, %v", got, found, err)
	}
	if _, found, err := base.Restore(scalar(t, "1234567890123456800")); found || err != nil {
		t.Errorf("another number: got %t, %v", found, err)
	}
	base.Add(-1234567890123456788)
	if _, _, err := base.Restore(v); err == nil {
		t.Error("an ambiguous number passed")
	}
}
