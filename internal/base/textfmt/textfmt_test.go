package textfmt

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestFloatSpelling(t *testing.T) {
	for _, c := range []struct {
		f          float64
		text, json string
	}{
		{42, "42", "42.0"},
		{math.Copysign(0, -1), "-0", "-0.0"},
		{float64(float32(0.1)), "0.1", "0.1"},
		{float64(float32(1e-7)), "1e-07", "1e-07"},
		{1 << 30, "1073741800", "1073741800.0"},
		{math.Inf(-1), "-Infinity", `"-Infinity"`},
		{math.NaN(), "NaN", `"NaN"`},
	} {
		if text, asJSON := string(AppendFloat(nil, c.f, 32)), string(AppendJSONFloat(nil, c.f, 32)); text != c.text || asJSON != c.json {
			t.Errorf("%v: got %s and %s, want %s and %s", c.f, text, asJSON, c.text, c.json)
		}
	}
}

func TestFloatsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		want := math.Float32frombits(random.Uint32())
		text := string(AppendFloat(nil, float64(want), 32))
		if got, err := strconv.ParseFloat(text, 32); err != nil || float32(got) != want && !math.IsNaN(got) {
			t.Fatalf("%x was written %s", math.Float32bits(want), text)
		}
	}
}

func FuzzStrings(f *testing.F) {
	f.Add("plain \"quoted\" back\\slash \x1b[31m \u009b \u202e 灯台 \xff\r\n\r")
	f.Fuzz(func(t *testing.T, s string) {
		var got string
		if err := json.Unmarshal(AppendJSONString(nil, s), &got); err != nil || got != string([]rune(s)) {
			t.Errorf("JSON of %q read back as %q: %v", s, got, err)
		}
		if safe := Safe(s); strings.ContainsAny(safe, "\x1b\n\r\u009b\u202e\ufffd") && !strings.Contains(s, "\ufffd") {
			t.Errorf("Safe(%q) is %q", s, safe)
		}
	})
}

func TestSafeLines(t *testing.T) {
	if got, want := SafeLines("a\tb\r\n灯\rc\x1b\xff"), "a\tb\r\n灯\\rc\\x1b\\xff"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSize(t *testing.T) {
	for n, want := range map[int64]string{1023: "1023 B", 1536: "1.5 KiB", -3 << 20: "-3.0 MiB", math.MaxInt64: "8.0 EiB"} {
		if got := Size(n); got != want {
			t.Errorf("Size(%d) is %q, want %q", n, got, want)
		}
	}
}

func TestJSONEscapesWhatATerminalObeys(t *testing.T) {
	if got, want := string(AppendJSONString(nil, "\u706f\x1b\u009b\u202e")), "\"\u706f"+`\u001b\u009b\u202e"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
