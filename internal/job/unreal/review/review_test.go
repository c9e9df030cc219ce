package review_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unreal/diff"
	"github.com/assetlens/assetlens/internal/job/unreal/dump"
	"github.com/assetlens/assetlens/internal/job/unreal/render"
	"github.com/assetlens/assetlens/internal/job/unreal/review"
	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"

	fielddiff "github.com/assetlens/assetlens/internal/base/diff"
)

func run(t *testing.T, before, after *upktest.Package, o review.Options) (text string, matters bool) {
	t.Helper()
	var out strings.Builder
	var log status.Log
	if err := review.Run(t.Context(), &out, before.Write(t, t.TempDir()), after.Write(t, t.TempDir()), o, &log); err != nil || log.Err() != nil {
		t.Fatal(err, log.Err())
	}
	return out.String(), !log.Clean()
}

func outline(t *testing.T, p *upktest.Package) string {
	t.Helper()
	var out strings.Builder
	var log status.Log
	if err := review.Outline(t.Context(), &out, p.Write(t, t.TempDir()), review.Options{}, &log); err != nil || log.Err() != nil {
		t.Fatal(err, log.Err())
	}
	return out.String()
}

func door(release wire.Release, changed bool) *upktest.Package {
	return upktest.Door("BP_Door", upktest.Editor(release), changed).Package
}

// Pins are exports in 4.12, and their layout changed in each of the later releases.
func TestEveryReleaseReadsAlike(t *testing.T) {
	want, _ := run(t, door(503, false), door(503, true), review.Options{})
	if !strings.Contains(want, "Yaw: 90 -> 110") {
		t.Fatal(want)
	}
	for _, release := range []wire.Release{412, 413, 414, 417, 419, 426, 500, 504} {
		if got, _ := run(t, door(release, false), door(release, true), review.Options{}); got != want {
			t.Errorf("%v:\n%s\nwant:\n%s", release, got, want)
		}
		if got, matters := run(t, door(release, true), door(505, true), review.Options{}); matters || !strings.Contains(got, "the move from") {
			t.Errorf("from %v to 5.5:\n%s", release, got)
		}
		if got := outline(t, door(release, true)); got != outline(t, door(503, true)) {
			t.Errorf("the outline in %v:\n%s", release, got)
		}
	}
}

// variant builds one revision; changed says which.
type variant func(b *upktest.Blueprint, changed bool)

func pick[T any](changed bool, before, after T) T {
	if changed {
		return after
	}
	return before
}

func (v variant) build(changed bool) *upktest.Package {
	b := upktest.NewBlueprint("BP_Test", upktest.Editor(503))
	v(b, changed)
	return b.Package
}

func literal(category, before, after string) variant {
	return func(b *upktest.Blueprint, changed bool) {
		b.Call("Use").In("Value", category, pick(changed, before, after))
	}
}

func property(before, after prop.Property) variant {
	return func(b *upktest.Blueprint, changed bool) { b.Set(b.Defaults, pick(changed, before, after)) }
}

func guid(name string, n uint32) prop.Property {
	return prop.New(name, prop.StructOf("Guid"), prop.StringValue(wire.GUID{n}.String()))
}

func TestWhatDoesNotMatter(t *testing.T) {
	for name, v := range map[string]variant{
		"respelled number": literal("real", "", "0.000000"),
		"respelled vector": literal("struct", "0, 0, 1", "0.000000,0.000000,1.000000"),
		"new empty member": literal("struct", "(A=1)", "(A=1.0,B=False,C=None)"),
		"new text key":     literal("struct", `(T=NSLOCTEXT("a", "1", "Hi"))`, `(T=NSLOCTEXT("b", "2", "Hi"))`),
		"widened float":    property(upktest.Float("Speed", 0.1), prop.New("Speed", prop.TypeOf("DoubleProperty"), prop.FloatValue(float64(float32(0.1))))),
		"moved": func(b *upktest.Blueprint, changed bool) {
			b.Set(b.Call("Use").Index, upktest.Int("NodePosX", pick[int64](changed, 1, 2)))
		},
		"regenerated GUIDs": func(b *upktest.Blueprint, changed bool) {
			b.Seed = pick[uint32](changed, 1, 2)
			b.Event("Tick").Then(b.Call("Use"))
		},
		"rerouted": func(b *upktest.Blueprint, changed bool) {
			from, to, pin := b.Event("Tick"), b.Call("Use"), "then"
			if changed {
				from, pin = from.Wire(pin, b.Reroute("exec"), "InputPin"), "OutputPin"
			}
			from.Wire(pin, to, "execute")
		},
		"recompiled": func(b *upktest.Blueprint, changed bool) { b.Function(b.Class, "Tick", pick(changed, "53", "04 0b 53")) },
	} {
		if got, matters := run(t, v.build(false), v.build(true), review.Options{}); matters || strings.Count(got, "\n") > 1 {
			t.Errorf("%s:\n%s", name, got)
		}
		if before, after := outline(t, v.build(false)), outline(t, v.build(true)); before != after {
			t.Errorf("%s changes the outline from\n%s\nto\n%s", name, before, after)
		}
	}
}

func TestWhatMatters(t *testing.T) {
	const suffix = "_4_0123456789ABCDEF0123456789ABCDEF"
	for want, v := range map[string]variant{
		"Value.B: 2 -> 3":             literal("struct", "(A=1,B=2)", "(A=1,B=3)"),
		`Value: "1" -> "1.0"`:         literal("string", "1", "1.0"),
		`Value: "hi" -> "Hi"`:         literal("string", "hi", "Hi"),
		"Value: (empty) -> (0, 0, 1)": literal("struct", "0, 0, 0", "0,0,1"),
		"Stats.Speed: 1 -> 2":         property(upktest.Struct("Stats", "S", upktest.Int("Speed"+suffix, 1)), upktest.Struct("Stats", "S", upktest.Int("Speed"+suffix, 2))),
		"QuestGuid: ":                 property(guid("QuestGuid", 1), guid("QuestGuid", 2)),
		"bOpen: (default) -> false":   property(upktest.Int("Other", 1), upktest.Bool("bOpen", false)),
		"Data that cannot be read\n  ~ [Use]: 3 B": func(b *upktest.Blueprint, changed bool) {
			e := b.At(b.Call("Use").Index)
			pins := e.Native
			e.Native = func(c *prop.Coder) { pins(c); c.Bytes([]byte{200, 200, pick[byte](changed, 201, 202)}) }
		},
		"~ Rate (Float): renamed from Speed\nNo": func(b *upktest.Blueprint, changed bool) {
			name := pick(changed, "Speed", "Rate")
			b.Variable("real", upktest.Float(name, 2))
			b.Set(b.Get(name, "real").Wire(name, b.Call("Use").In("Value", "real", ""), "Value").Index, upktest.Int("NodePosX", int64(len(name))))
		},
		"Ranges[Bow].Far: (default) -> 0": func(b *upktest.Blueprint, changed bool) {
			value := upktest.Struct("value", "Range", pick(changed, nil, []prop.Property{upktest.Int("Far", 0)})...)
			b.Set(b.Defaults, prop.New("Ranges", prop.TypeOf(prop.MapType, prop.TypeOf(prop.NameType), prop.StructOf("Range")),
				upktest.List(upktest.Record(upktest.Str("key", "Bow"), value))))
		},
		"~ [Inner]: Value: 1 -> 2": func(b *upktest.Blueprint, changed bool) {
			outer := b.Call("Outer").Index
			b.At(b.Pure("Inner").In("Value", "int", pick(changed, "1", "2")).Index).Outer = outer
		},
		"~ Lamp (PointLight): Watts: 40 -> 60": func(b *upktest.Blueprint, changed bool) {
			b.Export("PointLight", 0, "PointLight_UAID_7", upktest.Str("ActorLabel", "Lamp"), upktest.Int("Watts", pick[int64](changed, 40, 60)))
		},
		"+ [Multiply #0]: ConstB = 100": func(b *upktest.Blueprint, changed bool) {
			if changed {
				b.Export("MaterialExpressionMultiply", b.Asset, "MaterialExpressionMultiply_0", upktest.Float("ConstB", 100))
			}
		},
		"~ Lid (Image): Slot.Size: 1 -> 2": func(b *upktest.Blueprint, changed bool) {
			tree := b.Export("WidgetTree", b.Asset, "WidgetTree")
			box, lid := b.Export("VerticalBox", tree, "Box"), b.Export("Image", tree, "Lid")
			b.Set(lid, upktest.Object("Slot", b.Export("VerticalBoxSlot", box, "VerticalBoxSlot_0",
				upktest.Object("Parent", box), upktest.Object("Content", lid), upktest.Int("Size", pick[int64](changed, 1, 2)))))
		},
	} {
		if got, matters := run(t, v.build(false), v.build(true), review.Options{}); !matters || !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
		if before := outline(t, v.build(false)); before == outline(t, v.build(true)) {
			t.Errorf("%q does not change the outline:\n%s", want, before)
		}
	}
}

// Inserted code moves the targets of later jumps, which are not changes.
func TestCookedCodeIsComparedByStatement(t *testing.T) {
	cooked := func(code string) *upktest.Package {
		p := upktest.New("Cooked", upktest.UE4Cooked)
		p.Function(0, "Tick", code)
		return p
	}
	got, _ := run(t, cooked("06 06000000 4d 04 0b 53"), cooked("06 14000000 4d 1b n:Ring 16 04 0b 53"), review.Options{})
	if want := "Functions\n  ~ Tick: Code[2] added: Ring()\n"; got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestMarkdownKeepsNamesAsText(t *testing.T) {
	v := literal("string", "", "\n```\n@team <img src=x> \x1b[2J")
	after := v.build(true)
	after.Exports[3].Name.Text = "`[x](y)"
	got, _ := run(t, v.build(false), after, review.Options{Markdown: true})
	lines := strings.Split(got, "\n")
	if lines[0] != "#### `` `[x](y) ``" || lines[2] != "````diff" || strings.Count(got, "\n```") != 2 || strings.Contains(got, "\x1b") {
		t.Errorf("got:\n%s", got)
	}
}

// tangle has circles of execution, of data, of reroutes and of outers.
func tangle() *upktest.Blueprint {
	b := upktest.NewBlueprint("BP_Tangle", upktest.Editor(427))
	first := b.Event("Tick").Then(b.Call("First").In("Value", "int", ""))
	first.Then(b.Call("Second")).Then(first)
	add := b.Pure("Add_IntInt").In("A", "int", "").Out("ReturnValue", "int")
	add.Wire("ReturnValue", add, "A")
	knot := add.Wire("ReturnValue", b.Reroute("int"), "InputPin")
	knot.Wire("OutputPin", b.Reroute("int"), "InputPin").Wire("OutputPin", knot, "InputPin").Wire("OutputPin", first, "Value")
	b.Function(b.Class, "Loop", "06 00000000 53", "Count")
	return b
}

func TestCirclesEnd(t *testing.T) {
	const want = `EventGraph
  [Event Tick]
    [First]
      | Value = [Int + Int]
      |   A = [Int + Int]
    [Second]
    go to [First]
`
	if got := outline(t, tangle().Package); !strings.HasPrefix(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

// FuzzGraphs changes the bytes of packages with graphs, and gives them to every job that follows wires.
func FuzzGraphs(f *testing.F) {
	folder := f.TempDir()
	base := tangle().Write(f, folder)
	looped := tangle()
	looped.At(looped.Asset).Outer = looped.EventGraph
	for _, p := range []*upktest.Package{tangle().Package, looped.Package, door(412, true), door(417, true), door(504, true)} {
		data, _ := p.Bytes(f)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		path := filepath.Join(folder, "Fuzzed.uasset")
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		ctx, log, o := t.Context(), &status.Log{}, review.Options{Jobs: 1}
		// Errors are for input that is no package.
		_ = review.Outline(ctx, &out, path, o, log)
		_ = review.Run(ctx, &out, base, path, o, log)
		_ = review.Run(ctx, &out, path, base, o, log)
		_ = diff.Run(ctx, &out, base, path, diff.Options{Jobs: 1, Detail: diff.Detail{Contents: true}}, fielddiff.Style{}, log)
		if strings.ContainsFunc(out.String(), func(r rune) bool { return r < ' ' && r != '\n' }) {
			t.Errorf("the text has a control code: %q", out.String())
		}
	})
}

// chain writes a Blueprint in which n calls run one after another, and all read one variable.
func chain(b *testing.B, n int) string {
	p := upktest.NewBlueprint("BP_Chain", upktest.Editor(503))
	last, speed := p.Event("Tick"), p.Get("Speed", "real")
	for i := range n {
		last = last.Then(speed.Wire("Speed", p.Call(fmt.Sprint("Step", i%10)).In("Rate", "real", ""), "Rate"))
	}
	return p.Write(b, b.TempDir())
}

// BenchmarkNodes shows how time grows with the size of one graph.
func BenchmarkNodes(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		path, log := chain(b, n), &status.Log{}
		for name, job := range map[string]func() error{
			"dump": func() error {
				return dump.Run(b.Context(), io.Discard, []string{path}, dump.Options{Sections: render.Sections{Properties: true}, JSON: true}, log)
			},
			"outline": func() error { return review.Outline(b.Context(), io.Discard, path, review.Options{}, log) },
			"review":  func() error { return review.Run(b.Context(), io.Discard, path, path, review.Options{}, log) },
		} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					if err := job(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
