package wire_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/unreal/wire"
)

var (
	ue1 = wire.Version{UE3: 69}
	ue3 = wire.Version{UE3: 868}
	ue4 = wire.Version{Legacy: -7, UE4: 522}
)

func context(v wire.Version, names ...string) *wire.Context {
	ctx := &wire.Context{Version: v, Names: &wire.Names{}}
	for _, name := range names {
		ctx.Names.Entries = append(ctx.Names.Entries, wire.NameEntry{String: wire.String{Text: name}})
	}
	return ctx
}

func load(t *testing.T, ctx *wire.Context, stored string) *wire.Archive {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(stored, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return wire.Load(ctx, data, 0)
}

// bothWays checks that the stored bytes load as want, and want saves as them.
func bothWays[T comparable](t *testing.T, ctx *wire.Context, stored string, want T, move func(*wire.Archive, *T)) {
	t.Helper()
	var got T
	in, out := load(t, ctx, stored), wire.Save(ctx, 0)
	move(in, &got)
	if !in.OK() || in.Len() > 0 || got != want {
		t.Errorf("%s loads as %v, %v, want %v", stored, got, in.Err(), want)
	}
	move(out, &want)
	if hex.EncodeToString(out.Data()) != strings.ReplaceAll(stored, " ", "") {
		t.Errorf("%v saves as %x, %v, want %s", want, out.Data(), out.Err(), stored)
	}
}

func TestCompact(t *testing.T) {
	for stored, n := range map[string]int32{"00": 0, "3f": 63, "4001": 64, "81": -1, "c001": -64, "408001": 8192, "7fffffff0f": 1<<31 - 1} {
		bothWays(t, context(ue1), stored, n, (*wire.Archive).Compact)
	}
	bothWays(t, context(ue3), "ffffffff", -1, (*wire.Archive).Compact)
	for _, padded := range []string{"80", "4100"} {
		a := load(t, context(ue1), padded)
		a.Compact(new(int32))
		if !a.OK() || a.Irregular == 0 {
			t.Errorf("%s would not save back, yet is not irregular: %v", padded, a.Err())
		}
	}
}

func TestStrings(t *testing.T) {
	big := context(ue3)
	big.BigEndian = true
	move := (*wire.Archive).String
	bothWays(t, context(ue1), "00", wire.String{}, move)
	bothWays(t, context(ue1), "03 61e9 00", wire.String{Text: "aé", Form: wire.Latin1}, move)
	bothWays(t, context(ue4), "01000000 00", wire.String{Form: wire.Latin1}, move)
	bothWays(t, context(ue4), "fdffffff 3dd8 80de 0000", wire.String{Text: "🚀", Form: wire.Wide}, move)
	bothWays(t, big, "fffffffe 6c34 0000", wire.String{Text: "水", Form: wire.Wide}, move)
}

// The engine stores a name's number plus one, so 1 is the suffix _0 and only 0 is none.
func TestNameNumbers(t *testing.T) {
	text := func(a *wire.Archive, s *string) {
		n := wire.Name{Text: *s}
		a.Name(&n)
		*s = n.Text
	}
	for _, v := range []wire.Version{ue3, ue4} {
		ctx := context(v, "Brush_03", "Brush")
		bothWays(t, ctx, "01000000 00000000", "Brush", text)
		bothWays(t, ctx, "01000000 01000000", "Brush_0", text)
		bothWays(t, ctx, "01000000 04000000", "Brush_3", text)
		bothWays(t, ctx, "00000000 00000000", "Brush_03", text)
	}
	bothWays(t, context(ue1, "Brush", "Brush_0"), "01", "Brush_0", text)
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		version      wire.Version
		stored, want string
		load         func(*wire.Archive)
	}{
		{ue1, "7fffffff7f", "overflows", func(a *wire.Archive) { a.Compact(new(int32)) }},
		{ue1, "02 6162", "no terminator", func(a *wire.Archive) { a.String(new(wire.String)) }},
		{ue4, "00000080", "", func(a *wire.Archive) { a.String(new(wire.String)) }},
		{ue4, "ffffff7f 00", "", func(a *wire.Archive) { a.Count(0, 1) }},
		{ue4, "01000000 00000000", "not in a table of 1", func(a *wire.Archive) { a.Name(new(wire.Name)) }},
		{ue4, "ffffffff", "in neither table", func(a *wire.Archive) { a.Index(new(wire.Index)) }},
		{ue4, "02000000", "not a boolean", func(a *wire.Archive) { a.Bool(new(bool), 4) }},
	} {
		a := load(t, context(c.version, wire.None), c.stored)
		c.load(a)
		if a.OK() || !strings.Contains(a.Err().Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.stored, a.Err(), c.want)
		}
	}
}

func TestNameHashes(t *testing.T) {
	if got := wire.NameHashesOf(wire.None); got != [2]uint16{0x03F4, 0x0DC5} {
		t.Errorf("got %04x", got)
	}
}

func TestParseRelease(t *testing.T) {
	for text, want := range map[string]wire.Release{
		"4.27": 427, "UE4_27": 427, "VER_UE5_1": 501, "game_ue5_4": 504, "5.3.2": 503, "4.2": 402, "4.20": 420,
		"Unreal Engine 5.6": 506, "\uFEFF“5.6”,\r": 506, "": 0, "5": 0, "3.5": 0, "4.28": 0, "4.100": 0,
	} {
		if got, err := wire.ParseRelease(text); got != want || (err == nil) != (want != 0) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestAReferenceOutsideTheTablesLoadsAsNull(t *testing.T) {
	for _, stored := range []string{"2e000000", "d2ffffff"} {
		var got wire.Index
		in := load(t, context(ue3), stored)
		in.Index(&got)
		if in.OK() || got != 0 {
			t.Errorf("%s loads as %d, %v", stored, got, in.Err())
		}
	}
}
