package prop_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

var (
	ue1         = wire.Context{Version: wire.Version{UE3: 69}}
	earlyUE3    = wire.Context{Version: wire.Version{UE3: 512}}
	ue4         = wire.Context{Version: wire.Version{Legacy: -7, UE4: 522}}
	ue54        = wire.Context{Version: wire.Version{Legacy: -8, UE4: 522, UE5: 1012}}
	unversioned = wire.Context{Version: ue54.Version, Flags: wire.UnversionedProperties}
)

// assemble turns words into bytes without the code under test. A word is
// hexadecimal, or a name if it starts with a capital, or #N for a 32-bit number.
func assemble(t *testing.T, ctx *wire.Context, text string) (data []byte) {
	t.Helper()
	ctx.Names = &wire.Names{}
	slots := map[string]byte{}
	for word := range strings.FieldsSeq(text) {
		var n int32
		if _, err := fmt.Sscanf(word, "#%d", &n); err == nil {
			data = append(data, byte(n), byte(n>>8), byte(n>>16), byte(n>>24))
			continue
		}
		if word[0] < 'A' || word[0] > 'Z' {
			b, err := hex.DecodeString(word)
			if err != nil {
				t.Fatal(err)
			}
			data = append(data, b...)
			continue
		}
		if _, known := slots[word]; !known {
			slots[word] = byte(len(slots))
			ctx.Names.Entries = append(ctx.Names.Entries, wire.NameEntry{String: wire.String{Text: word}})
		}
		data = append(data, slots[word])
		if ctx.Has(wire.NumberedNames) {
			data = append(data, make([]byte, 7)...)
		}
	}
	return data
}

func show(v *prop.Value) string {
	var parts []string
	switch v.Kind {
	case prop.Struct:
		for i := range v.Fields {
			parts = append(parts, v.Fields[i].Label()+"="+show(&v.Fields[i].Value))
		}
	case prop.List, prop.Record:
		for i := range v.Items {
			parts = append(parts, strings.TrimPrefix(v.Items[i].Label+"=", "=")+show(&v.Items[i]))
		}
	case prop.Raw:
		return fmt.Sprintf("raw:%x", v.Text)
	case prop.String, prop.Name:
		return v.Text
	case prop.Float32, prop.Float64:
		return fmt.Sprint(v.Float())
	default:
		return fmt.Sprint(int64(v.Bits))
	}
	return "{" + strings.Join(parts, " ") + "}"
}

type schema map[string]*prop.Layout

func (s schema) Layout(name string) *prop.Layout { return s[name] }
func (s schema) Enum(string) []prop.Enumerator   { return []prop.Enumerator{{Name: "Flash", Value: 2}} }

var lamp = schema{
	"Lamp": {Super: "Actor", Slots: 4, Members: []prop.Member{
		{Name: "Beats", Count: 2, Type: prop.TypeOf(prop.IntType)},
		{Name: "Mode", Slot: 2, Count: 1, Type: prop.TypeOf(prop.EnumType, prop.TypeOf("EMode"))},
		{Name: "Fuel", Slot: 3, Count: 1, Type: prop.StructOf("Unmapped")},
	}},
	"Actor": {Slots: 1, Members: []prop.Member{{Name: "Hidden", Count: 1, Type: prop.TypeOf(prop.BoolType)}}},
}

func load(t *testing.T, ctx *wire.Context, stored string) (data []byte, v *prop.Value, c *prop.Coder) {
	t.Helper()
	data, v = assemble(t, ctx, stored), &prop.Value{}
	c = prop.NewCoder(wire.Load(ctx, data, 0), &prop.Env{Schema: lamp})
	c.Properties("Lamp", v)
	return data, v, c
}

func TestLoadsAndSavesBack(t *testing.T) {
	const noGUID = " #0 #0 #0 #0 "
	for _, c := range []struct {
		name         string
		ctx          wire.Context
		stored, want string
	}{
		{"boolean in the info byte", ue1, "Lit d3 00 Dark 53 00 None", "{Lit=1 Dark=0}"},
		{"big-endian index", ue1, "Beats a2 05 #1 Beats a2 8102 #2 None", "{Beats[5]=1 Beats[258]=2}"},
		{"size spelled out", ue1, "Watts 52 04 #40 None", "{Watts=40}"},
		{"bare members", ue1, "Tint 2a Color 01020304 None", "{Tint={R=1 G=2 B=3 A=4}}"},
		{"undeclared struct", ue1, "Odd 1a Mystery beef Watts 22 #40 None", "{Odd=raw:beef Watts=40}"},
		{"boolean as a mask", earlyUE3, "Lit BoolProperty #0 #0 #16 None", "{Lit=1}"},
		{"byte as a name", earlyUE3, "Mode ByteProperty #8 #0 Flash Dim ByteProperty #1 #0 07 None", "{Mode=Flash Dim=7}"},
		{"untyped floats", earlyUE3, "Times ArrayProperty #12 #0 #2 0000803f 00000040 None", "{Times={1 2}}"},
		{"wrong size", ue4, "Watts IntProperty #2 #0 00 2800 Ohms IntProperty #4 #0 00 #3 None", "{Watts=raw:2800 Ohms=3}"},
		{"unknown type", ue4, "Odd GameProperty #1 #0 00 ff None", "{Odd=raw:ff}"},
		{"tag with a GUID", ue4, "Watts IntProperty #4 #0 01 #1 #2 #3 #4 #40 None", "{Watts=40}"},
		{
			"repeated tag", ue4,
			"Dots ArrayProperty #61 #0 StructProperty 00 #1 Dots StructProperty #8 #0 IntPoint" + noGUID + "00 #3 #-4 None",
			"{Dots={{X=3 Y=-4}}}",
		},
		{"set with removals", ue4, "Hours SetProperty #16 #0 IntProperty 00 #1 #6 #1 #18 None", "{Hours={removed={6} entries={18}}}"},
		{
			"map of unnamed structs", ue4,
			"Spots MapProperty #24 #0 IntProperty StructProperty 00 #0 #1 #7 0000803f 00000040 00004040 None",
			"{Spots={{key=7 value={X=1 Y=2 Z=3}}}}",
		},
		{
			"map that is known by its name", ue4,
			"BoneRotationOffsets MapProperty #32 #0 NameProperty StructProperty 00 #0 #1 Hand #0 #0 #0 0000803f None",
			"{BoneRotationOffsets={{key=Hand value={X=0 Y=0 Z=0 W=1}}}}",
		},
		{
			"MIDI events", ue54,
			"Events ArrayProperty #1 StructProperty #1 MidiEvent #0 #19 08 #2 #480 01 903c7f #0 04 0304 None",
			"{Events={{Tick=480 Type=1 Status=144 Data1=60 Data2=127} {Tick=0 Type=4 Numerator=3 Denominator=4}}}",
		},
		{
			"track of floats in UE5", ue54,
			"Track StructProperty #1 RawAnimSequenceTrack #0 #36 08 #12 #1 0000803f #0 #0 #16 #0 #12 #0 None",
			"{Track={PosKeys={elementSize=12 values={{X=1 Y=0 Z=0}}} RotKeys={elementSize=16 values={}} ScaleKeys={elementSize=12 values={}}}}",
		},
		{
			"property bag", ue54,
			"Bag StructProperty #1 InstancedPropertyBag #0 #82 08 #1 #1 #0" + noGUID + "Watts 03 #0 #37 Watts IntProperty #0 #4 00 #40 None None",
			"{Bag={bHasData=1 PropertyDescs={{ValueTypeObject=0 ID=00000000-00000000-00000000-00000000 Name=Watts ValueType=3 bHasMetaData=0}} Value={Watts=40}}}",
		},
		{
			"locator", ue54,
			"At StructProperty #1 UniversalObjectLocatorFragment #0 #8 08 None None", "{At={FragmentType=None}}",
		},
		{"boolean in the flags", ue54, "Lit BoolProperty #0 #0 10 None", "{Lit=1}"},
		{
			"doubles, with an index", ue54,
			"Size StructProperty #1 Vector2D #0 #16 09 #3 000000000000f03f 00000000000000c0 None", "{Size[3]={X=1 Y=-2}}",
		},
		{"slots, own class first", unversioned, "0104 0103 #7 02 01", "{Beats[1]=7 Mode=Flash Hidden=1}"},
		{"zero mask", unversioned, "8005 01 #9", "{Beats=0 Beats[1]=9}"},
	} {
		data, v, in := load(t, &c.ctx, c.stored)
		if got := show(v); got != c.want || !in.OK() || in.Len() > 0 {
			t.Errorf("%s: got %s, %v, want %s", c.name, got, in.Err(), c.want)
		}
		out := prop.NewCoder(wire.Save(&c.ctx, 0), &prop.Env{Schema: lamp})
		out.Properties("Lamp", v)
		if !bytes.Equal(out.Data(), data) {
			t.Errorf("%s: saves as %x, %v, want %x", c.name, out.Data(), out.Err(), data)
		}
	}
}

func TestFailureKeepsWhatCameBefore(t *testing.T) {
	for _, c := range []struct {
		ctx                 wire.Context
		stored, want, cause string
	}{
		{ue4, "Watts IntProperty #4 #0 00 #40 Ohms IntProperty #99 #0 00 None", "{Watts=40}", "at offset 54"},
		{ue4, "Watts IntProperty #-4 #0 00 None", "{}", "at offset 25"},
		{ue1, "Watts 22 #40 Ohms 00 00 None", "{Watts=40}", "Ohms has no type"},
		{unversioned, "0002 0903 #7", "{Beats=7}", "Lamp has no property number 10"},
		{unversioned, "0002 0203 #7 0003", "{Beats=7}", "no mappings give the layout of Unmapped"},
		{unversioned, strings.Repeat("7f00", 600), "{}", "has no end"},
	} {
		_, v, in := load(t, &c.ctx, c.stored)
		if got := show(v); got != c.want || in.OK() || !strings.Contains(in.Err().Error(), c.cause) {
			t.Errorf("%.40s: got %s, %v", c.stored, got, in.Err())
		}
		if strings.Contains(c.cause, "mappings") && !errors.Is(in.Err(), prop.ErrNoLayout) {
			t.Errorf("%v is not ErrNoLayout", in.Err())
		}
	}
}

func TestDeepNestingStaysAsBytes(t *testing.T) {
	const depth, tagSize, noneSize = 2000, 32, 8
	var stored strings.Builder
	for inside := depth - 1; inside >= 0; inside-- {
		fmt.Fprintf(&stored, "Inner StructProperty #%d #0 Nest ", inside*(tagSize+noneSize)+noneSize)
	}
	ctx := earlyUE3
	_, v, in := load(t, &ctx, stored.String()+strings.Repeat("None ", depth+1))
	if got := show(v); !in.OK() || !strings.Contains(got, "raw:") {
		t.Errorf("got %.100s, %v", got, in.Err())
	}
}

func TestParamsReadBack(t *testing.T) {
	const text = "NameProperty,StructProperty(Vector(/Script/CoreUObject))"
	params, err := prop.ParseParams(text)
	if got := prop.TypeOf(prop.MapType, params...); err != nil || got.String() != "MapProperty("+text+")" {
		t.Errorf("got %s, %v", &got, err)
	}
	for _, bad := range []string{"A(", "A)", "(A)", "A,,B"} {
		if _, err := prop.ParseParams(bad); err == nil {
			t.Errorf("%q passes", bad)
		}
	}
}

// allocated returns the bytes that run allocates.
func allocated(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestFailedGuessesDoNotMultiplyTheBytesRead(t *testing.T) {
	const depth, blob = 12, 64 << 10
	stored := fmt.Sprintf("Blob OddProperty #0 #%d 00 %s None", blob, strings.Repeat("00", blob))
	for range depth { // each level has two readings, and its last byte fails both
		ctx := ue54
		size := 4 + len(assemble(t, &ctx, stored)) + 1
		stored = fmt.Sprintf("List ArrayProperty #1 StructProperty #1 Nest #0 #%d 00 #1 %s ff None", size, stored)
	}
	ctx := ue54
	var v *prop.Value
	if n := allocated(func() { _, v, _ = load(t, &ctx, stored) }); n > 256*blob {
		t.Errorf("allocated %d bytes for %d", n, blob)
	}
	if len(v.Fields) != 1 || v.Fields[0].Value.Kind != prop.Raw {
		t.Errorf("got %.100s", show(v))
	}
}

func TestExportsShareTheFreeValues(t *testing.T) {
	hollow := schema{"Empty": {}, "Hollow": {Members: []prop.Member{{Name: "Many", Count: 500, Type: prop.StructOf("Empty")}}}}
	for exports, wantDecoded := range map[int]bool{10: true, 100_000: false} {
		ctx, hollowType := ue1, prop.StructOf("Hollow")
		ctx.ExportCount = exports
		c := prop.NewCoder(wire.Load(&ctx, nil, 0), &prop.Env{Schema: hollow})
		c.Value(&hollowType, &prop.Value{})
		if c.OK() != wantDecoded {
			t.Errorf("among %d exports: got %v", exports, c.Err())
		}
	}
}

func TestLongStaticArraysCostNothingUntilStored(t *testing.T) {
	classes := schema{}
	for i := range 100 {
		classes[fmt.Sprint("Class", i)] = &prop.Layout{Slots: 60_000, Members: []prop.Member{{Name: "Many", Count: 60_000, Type: prop.TypeOf(prop.IntType)}}}
	}
	ctx, env := unversioned, &prop.Env{Schema: classes}
	data := assemble(t, &ctx, "0503 #7")
	n := allocated(func() {
		for class := range classes {
			var v prop.Value
			prop.NewCoder(wire.Load(&ctx, data, 0), env).Properties(class, &v)
			if show(&v) != "{Many[5]=7}" {
				t.Fatalf("got %s", show(&v))
			}
		}
	})
	if n > 1<<20 {
		t.Errorf("allocated %d bytes", n)
	}
}

func TestNativeStructsAreNotBlamedOnMappings(t *testing.T) {
	ctx := unversioned
	mapped := schema{"Cape": {Slots: 1, Members: []prop.Member{{Name: "Cloth", Count: 1, Type: prop.StructOf("ClothTetherData")}}}}
	c := prop.NewCoder(wire.Load(&ctx, assemble(t, &ctx, "0003 #7"), 0), &prop.Env{Schema: mapped})
	c.Properties("Cape", &prop.Value{})
	if err := c.Err(); !errors.Is(err, prop.ErrNativeStruct) || strings.Contains(err.Error(), "mappings") {
		t.Errorf("got %v", err)
	}
}
