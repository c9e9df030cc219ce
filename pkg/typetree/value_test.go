package typetree_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	tt "github.com/assetlens/assetlens/internal/testkit/treetest"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func compiled(t testing.TB, root, apple *typetree.Node) *typetree.Plan {
	t.Helper()
	plan, err := typetree.Compile(root, func(name typetree.ManagedType) *typetree.Node {
		if name == tt.Apple {
			return apple
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func windowed(data []byte) typetree.Source {
	return typetree.Source{Reader: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))}
}

// transcript is a visitor that notes every event.
type transcript struct{ strings.Builder }

func (v *transcript) Scalar(f *typetree.Field, bits uint64) {
	fmt.Fprintf(v, "%s=%d ", f.Name, int64(bits))
}
func (v *transcript) Text(f *typetree.Field, text []byte) { fmt.Fprintf(v, "%s=%q ", f.Name, text) }
func (v *transcript) End(*typetree.Field)                 { v.WriteString(") ") }

func (v *transcript) Scalars(_ *typetree.Field, first int, data []byte) {
	fmt.Fprintf(v, "#%d:%x ", first, data)
}

func (v *transcript) Begin(f *typetree.Field, _ int) bool {
	if f.Name == "hidden" {
		return false
	}
	fmt.Fprintf(v, "%s( ", f.Name)
	return true
}

func walked(v typetree.Value) (string, error) {
	var events transcript
	err := v.Walk(&events)
	return events.String(), err
}

func packedCrate() (*typetree.Node, []byte) {
	summary := tt.Node("UInt8", "flag")
	summary.MetaFlags = typetree.AnyChildAligned
	root := tt.Node("Crate", "Base",
		tt.String("m_Name"), summary, tt.Aligned(tt.Node("SInt8", "flag")),
		tt.Vector("hidden", tt.String("data")),
		tt.Vector("parts", tt.Node("Part", "data", tt.String("label"), tt.Node("float", "mass"))),
		tt.Node("Hash", "hash", tt.Node("int", "bytes[0]")),
		tt.Node("PPtr<Material>", "paint", tt.Node("int", "m_FileID"), tt.Node("SInt64", "m_PathID")),
		tt.Vector("ids", tt.Node("UInt16", "data")))
	return root, tt.Data("Crate", []byte{1, 0xfe, 0, 0}, 1, "x", 2, "lid", float32(0.5), "nail", float32(2), 9, 1, int64(-7), 2, []byte{1, 2, 3, 4})
}

func TestWalkEmitsEveryValue(t *testing.T) {
	root, data := packedCrate()
	const want = `Base( m_Name="Crate" flag=1 flag#2=-2 parts( data( label="lid" mass=1056964608 ) data( label="nail" mass=1073741824 ) ) ` +
		`hash( bytes[0]=9 ) paint( m_FileID=1 m_PathID=-7 ) ids( #0:01020304 ) ) `
	for _, source := range []typetree.Source{{Data: data}, windowed(data)} {
		if got, err := walked(compiled(t, root, nil).Open(source)); got != want || err != nil {
			t.Errorf("got %s(%v)\nwant %s", got, err, want)
		}
	}
}

func TestFieldsByPath(t *testing.T) {
	root, data := packedCrate()
	v := compiled(t, root, nil).Open(typetree.Source{Data: data})
	got := func(value any, err error) string { return fmt.Sprint(value, " ", err) }
	for _, c := range [][2]string{
		{got(v.Field("parts[1].label").Text()), "nail <nil>"},
		{got(v.Field("parts").Index(0).Field("mass").Float()), "0.5 <nil>"},
		{got(v.Field("flag#2").Int()), "-2 <nil>"},
		{got(v.Field("hash.bytes[0]").Int()), "9 <nil>"},
		{got(v.Field("ids[1]").Uint()), "1027 <nil>"},
		{got(v.Field("paint").Pointer()), "{1 -7} <nil>"},
		{got(v.Field("parts").Len()), "2 <nil>"},
		{got(v.Field("parts[0]").Raw()), "[3 0 0 0 108 105 100 0 0 0 0 63] <nil>"},
		{got(v.Field("flag#2").Uint()), "0 field flag#2 is -2, which is negative"},
		{got(v.Field("parts[2].mass").Float()), "0 no such field: parts[2] of 2 elements"},
		{got(v.Field("parts[0].weight").Float()), "0 no such field: weight in Part"},
		{got(v.Field("m_Name").Int()), "0 field m_Name is of type string, not a number"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestDamageNamesFileOffsetAndField(t *testing.T) {
	root, data := packedCrate()
	data[bytes.Index(data, []byte("nail"))-1] = 0x7f
	v := compiled(t, root, nil).Open(typetree.Source{Data: data, File: "level0", Offset: 1000})
	events, walkErr := walked(v)
	if strings.Count(events, "(") != strings.Count(events, ")") {
		t.Errorf("a Begin has no End: %s", events)
	}
	for _, err := range []error{walkErr, v.Field("paint").Err(), v.Field("parts[1]").Walk(nil)} {
		e, ok := errors.AsType[*typetree.FormatError](err)
		if !ok || e.File != "level0" || e.Offset != 1044 || e.Path != "parts[1].label" {
			t.Errorf("got %v", err)
		}
	}
}

func TestUnreadBytesAreAnError(t *testing.T) {
	root, data := packedCrate()
	if err := compiled(t, root, nil).Open(typetree.Source{Data: append(data, 0)}).Walk(nil); !errors.Is(err, typetree.ErrUnreadBytes) {
		t.Errorf("got %v", err)
	}
}

func TestBigEndianArraysArriveLittleEndian(t *testing.T) {
	plan := compiled(t, tt.Node("T", "Base", tt.Vector("a", tt.Node("SInt16", "data")), tt.Node("SInt16", "b")), nil)
	got, err := walked(plan.Open(typetree.Source{Data: []byte{0, 0, 0, 2, 1, 2, 3, 4, 0xff, 0xfe}, BigEndian: true}))
	if want := "Base( a( #0:02010403 ) b=-2 ) "; got != want || err != nil {
		t.Errorf("got %s(%v), want %s", got, err, want)
	}
}

func TestEmptyElementsCannotMultiply(t *testing.T) {
	plan := compiled(t, tt.Node("T", "Base", tt.Vector("a", tt.Node("Empty", "data"))), nil)
	if _, err := walked(plan.Open(typetree.Source{Data: tt.Data(1000)})); err != nil {
		t.Errorf("a thousand empty elements: %v", err)
	}
	if _, err := walked(plan.Open(typetree.Source{Data: tt.Data(1<<31 - 1)})); err == nil {
		t.Error("two billion empty elements were walked")
	}
}

func TestManagedReferences(t *testing.T) {
	for version := 1; version <= 2; version++ {
		root, apple, data := tt.Managed(version)
		v := compiled(t, root, apple).Open(windowed(data))
		count, _ := v.Field("references.RefIds").Len()
		pips, _ := v.Field("references.RefIds[0].data.pips").Int()
		last, _ := v.Field("last").Int()
		if err := v.Walk(nil); count != 2 || pips != 7 || last != 99 || err != nil {
			t.Errorf("version %d: %d entries, %d pips, then %d: %v", version, count, pips, last, err)
		}
		if err := v.Field("references.RefIds[1].data").Err(); !errors.Is(err, typetree.ErrNoField) {
			t.Errorf("version %d: the null has data: %v", version, err)
		}
		err := compiled(t, root, nil).Open(windowed(data)).Walk(nil)
		if !errors.Is(err, typetree.ErrUnknownManagedType) || !strings.Contains(err.Error(), "references.RefIds[0].data") {
			t.Errorf("version %d without the apple's tree: %v", version, err)
		}
	}
}

func TestLargeObjectReadsTheSameThroughAWindow(t *testing.T) {
	const count = 40_000
	plan := compiled(t, tt.Node("T", "Base", tt.Vector("names", tt.String("data")), tt.Vector("bytes", tt.Node("UInt8", "data"))), nil)
	values := []any{count}
	for i := range count {
		values = append(values, fmt.Sprint("name ", i))
	}
	data := tt.Data(append(values, strings.Repeat("0123456", 200_000))...)
	want, _ := walked(plan.Open(typetree.Source{Data: data}))
	if got, err := walked(plan.Open(windowed(data))); got != want || err != nil {
		t.Errorf("the walks differ: %v", err)
	}
	for i, element := range slices.Collect(plan.Open(windowed(data)).Field("names").All()) {
		if name, err := element.Text(); name != values[i+1] {
			t.Fatalf("element %d is %q: %v", i, name, err)
		}
	}
}

func TestNamesAreSafeToPrint(t *testing.T) {
	plan := compiled(t, tt.Node("T", "Base", tt.Node("int", "@a\"\x1b"), tt.Node("int", "灯台")), nil)
	if a, b := plan.Root.Fields[0].Name, plan.Root.Fields[1].Name; a != "%40a%22%1B" || b != "灯台" {
		t.Errorf("got %q and %q", a, b)
	}
}

func TestCompareNamesTheTopmostField(t *testing.T) {
	number := func(name string) *typetree.Node { return tt.Node("int", name) }
	before := tt.Node("T", "Base", number("a"), number("b"), number("c"), number("gone"), tt.Node("bool", "on"),
		tt.Vector("list", tt.Node("Item", "data", number("n"))), number("same"))
	after := tt.Node("T", "Base", number("b"), number("c"), number("a"), tt.Aligned(tt.Node("bool", "on")),
		tt.Vector("list", tt.Node("Item", "data", tt.Node("float", "n"), tt.Node("Extra", "new", number("x")))), number("same"))
	after.Version = 2
	const want = "[the object changed from version 1 to 2 gone removed a moved on realigned list.n retyped from int to float list.new added]"
	if got := fmt.Sprint(typetree.Compare(before, after)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if before.Hash() == after.Hash() || before.Hash() != before.Clone().Hash() || len(typetree.Compare(after, after.Clone())) > 0 {
		t.Error("the hash and the comparison should tell these two apart, and no clone")
	}
}

// FuzzWalk checks that any bytes read the same in memory, through a window and when skipped.
func FuzzWalk(f *testing.F) {
	root, data := packedCrate()
	plans := []*typetree.Plan{compiled(f, root, nil)}
	f.Add(uint8(0), data)
	for version := 1; version <= 2; version++ {
		root, apple, data := tt.Managed(version)
		plans = append(plans, compiled(f, root, apple))
		f.Add(uint8(version), data)
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		plan := plans[int(which)%len(plans)]
		want, wantErr := walked(plan.Open(typetree.Source{Data: data}))
		got, err := walked(plan.Open(windowed(data)))
		skipErr := plan.Open(windowed(data)).Walk(nil)
		if got != want || fmt.Sprint(err) != fmt.Sprint(wantErr) || fmt.Sprint(skipErr) != fmt.Sprint(wantErr) {
			t.Errorf("in memory %s(%v)\nwindowed %s(%v)\nskipped (%v)", want, wantErr, got, err, skipErr)
		}
	})
}
