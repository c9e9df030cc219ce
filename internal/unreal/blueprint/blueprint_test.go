package blueprint_test

import (
	"slices"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/blueprint"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/object"
)

func load(t *testing.T, b *upktest.Blueprint) *blueprint.Graphs {
	f := b.Read(t)
	return blueprint.Load(f, object.NewDecoder(f, nil).Decode)
}

func newBlueprint() *upktest.Blueprint { return upktest.NewBlueprint("BP", upktest.Editor(503)) }

func TestTitles(t *testing.T) {
	b := newBlueprint()
	want := map[string]*upktest.Node{
		"Set Actor Hidden In HUD": b.Call("K2_SetActorHiddenInHUD"),
		"Float <= Float":          b.Pure("LessEqual_DoubleDouble"),
		"Int To String":           b.Pure("Conv_IntToString"),
		"Event BeginPlay":         b.Event("ReceiveBeginPlay"),
		"Cast To BP_Hero":         b.Node("K2Node_DynamicCast", upktest.Object("TargetType", b.Import("Class", "/Game/BP_Hero.BP_Hero_C"))),
		"Save Cached Pose Legs":   b.Node("AnimGraphNode_SaveCachedPose", upktest.Str("CacheName", "Legs")),
		"Dialogue Line":           b.Node("DialogueLine"), // a plugin's, known by its NodeGuid
	}
	g := load(t, b)
	for title, n := range want {
		if got := g.Node(n.Index); got == nil || got.Title != title {
			t.Errorf("got %+v, want %s", got, title)
		}
	}
}

func TestAnOrphanKeepsItsOwnWire(t *testing.T) {
	b := newBlueprint()
	call := b.Call("Use").In("Value", "int", "").In("Value", "int", "")
	call.Pin("Value").Flags = uint32(kismet.Orphaned)
	b.Get("Count", "int").Wire("Count", call, "Value")
	if pins := load(t, b).Node(call.Index).Pins; len(pins[2].Wires) != 0 || len(pins[3].Wires) != 1 {
		t.Errorf("the live pin has %d wires, and the orphan %d", len(pins[2].Wires), len(pins[3].Wires))
	}
}

// The second revision gives each node the other's name.
func TestNodesPairByGUIDBeforePath(t *testing.T) {
	before, after := newBlueprint(), newBlueprint()
	for _, b := range []*upktest.Blueprint{before, after} {
		first, second := b.Pure("First").Index, b.Pure("Second").Index
		if b == after {
			b.At(first).Name, b.At(second).Name = b.At(second).Name, b.At(first).Name
		}
	}
	if got := blueprint.Pair(load(t, before), load(t, after)).Old; !slices.Equal(got, []int{0, 1}) {
		t.Errorf("got %v", got)
	}
}

// Every source reaches every target through one reroute, so the wires would square.
func TestAWebOfReroutesIsLeftAlone(t *testing.T) {
	b := newBlueprint()
	knot := b.Reroute("int")
	for range 400 {
		b.Get("Count", "int").Wire("Count", knot, "InputPin").Wire("OutputPin", b.Pure("Use").In("Value", "int", ""), "Value")
	}
	g := load(t, b)
	if g.SkipReroutes() || len(g.Node(knot.Index).Pins[0].Wires) != 400 {
		t.Error("the reroute was followed")
	}
}
