package scriptlayout

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
	"github.com/assetlens/assetlens/internal/unity/dotnet"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const (
	zooFolder    = "../../../fixtures/players/zoo"
	engineModule = "../../../fixtures/players/Game_Data/Managed/UnityEngine.CoreModule.dll"
)

func zooRules(version string, withEngine bool) Rules {
	library := must(OpenFolder(zooFolder))
	if withEngine {
		library.AddFile(engineModule)
	}
	return Rules{Library: library, Engine: enginetype.Engine{Version: unityver.Parse(version)}}
}

func zoo(class string) typetree.ManagedType {
	return typetree.ManagedType{Class: class, Namespace: "Zoo", Assembly: "Zoo.dll"}
}

// spell writes a node on one line. ^ marks padding.
func spell(n *typetree.Node) string {
	text := n.Type + " " + n.Name
	if n.MetaFlags&typetree.Aligned != 0 {
		text += "^"
	}
	children := n.Children
	if n.TypeFlags&typetree.IsArray != 0 {
		children = children[1:]
	}
	if len(children) == 0 || n.IsPointer() || n.Type == "string" && children[0].Name == "Array" {
		return text
	}
	var parts []string
	for _, child := range children {
		parts = append(parts, spell(child))
	}
	return text + " {" + strings.Join(parts, ", ") + "}"
}

func ownFields(l *Layout) []*typetree.Node { return l.Tree.Children[4:] }

func TestRules(t *testing.T) {
	var out bytes.Buffer
	seen := map[string]bool{}
	for _, version := range []string{"2022.3", "6000.6", "2019.4.1", "5.4", "4.3"} {
		rules := zooRules(version, true)
		for _, class := range []string{"Marks", "Numbers", "Lists", "Cat", "Engine", "Waiting", "Circus"} {
			text := ""
			for _, field := range ownFields(must(rules.Script(zoo(class)))) {
				text += "  " + spell(field) + "\n"
			}
			if !seen[text] {
				fmt.Fprintf(&out, "%s in %s\n%s", class, version, text)
			}
			seen[text] = true
		}
	}
	if strings.Contains(out.String(), " no") {
		t.Error("a field named no... is serialized")
	}
	clitest.Golden(t, "testdata/zoo.txt", out.Bytes())
}

func TestDepthLimit(t *testing.T) {
	for version, want := range map[string]int{"2018.3": 7, "2019.4.8": 7, "2019.4.9": 10, "2020.1.3": 7, "2022.3": 10} {
		tree := must(zooRules(version, true).Script(zoo("Tree"))).Tree
		if got := strings.Count(spell(tree), "twigs"); got != want {
			t.Errorf("%s: %d levels, want %d", version, got, want)
		}
	}
	if _, err := zooRules("2022.3", true).Script(zoo("Thicket")); err == nil || !strings.Contains(err.Error(), "more than") {
		t.Errorf("a million fields give %v", err)
	}
}

func TestRulesThatCameLate(t *testing.T) {
	stored := func(version, namespace, class string) *typetree.Node {
		name := dotnet.Name{Assembly: "UnityEngine", Namespace: namespace, Name: class}
		n, _ := newGenerator(zooRules(version, false)).value(&dotnet.Type{Name: name}, slot{name: "field"}, nil)
		return n
	}
	if stored("5.6", "UnityEngine", "Hash128") != nil || stored("2019.4", "UnityEngine", "Hash128") == nil {
		t.Error("a Hash128 is stored in 5.6, or not in 2019.4")
	}
	for version, want := range map[string]bool{"2018.3.8": true, "2018.4.20": false, "2019.1.8": true, "2019.3": false} {
		if got := stored(version, "UnityEngine.Events", "UnityEvent").Child("m_TypeName") != nil; got != want {
			t.Errorf("an event of %s names its type: %v", version, got)
		}
	}
}

func TestUnresolvedTypeMayHoldReferences(t *testing.T) {
	rules := zooRules("2022.3", false)
	running := enginetype.Struct("Coroutine", "running", enginetype.Reference("managedReference", "inner", 2))
	rules.Like = rules.Engine.Script(running, enginetype.Leaf("int", "after", 4), rules.Registry(2))
	if differences := typetree.Compare(rules.Like, must(rules.Script(zoo("Waiting"))).Tree); len(differences) > 0 {
		t.Error(differences)
	}
}

func TestWhatIsNoScript(t *testing.T) {
	for name, want := range map[typetree.ManagedType]error{
		zoo("Dog"):                         ErrNoClass,
		zoo("Meal"):                        ErrNotScript,
		zoo("Animal`1"):                    ErrNotScript,
		{Class: "Cat", Assembly: "../Zoo"}: ErrNoAssembly,
	} {
		if _, err := zooRules("2022.3", true).Script(name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}

func TestForwardedClass(t *testing.T) {
	class, err := zooRules("2022.3", true).Library.class(dotnet.Name{Assembly: "unityengine", Namespace: "UnityEngine", Name: "Material"})
	if err != nil || class.Assembly != "UnityEngine.CoreModule" {
		t.Errorf("got %v, %v", class, err)
	}
}

func TestWithoutTheEngine(t *testing.T) {
	whole, bare := zooRules("2022.3", true), zooRules("2022.3", false)
	for _, class := range []string{"Lists", "Cat", "Circus"} {
		if l := must(bare.Script(zoo(class))); l.Tree.Hash() != must(whole.Script(zoo(class))).Tree.Hash() || l.Unresolved != nil {
			t.Errorf("%s needs the engine: %s", class, spell(l.Tree))
		}
	}
	if roar := must(bare.Script(zoo("Engine"))).Tree.Child("roar"); roar.Child("m_PersistentCalls") == nil {
		t.Errorf("an event has no calls: %s", spell(roar))
	}

	// Nothing says whether a Coroutine is an object, so the guess is wrong until something does.
	name := zoo("Waiting")
	truth := must(whole.Script(name)).Tree
	if guess := must(bare.Script(name)); guess.Tree.Child("running") == nil || !guess.Unsure || !slices.Contains(guess.Unresolved, "UnityEngine.Coroutine") {
		t.Errorf("guessed %s, unresolved %v", spell(guess.Tree), guess.Unresolved)
	}
	byHash, confirmed, _ := bare.Confirm(name, truth.Hash(), nil)
	bySize, _, _ := bare.Confirm(name, typetree.Hash{}, func(l *Layout) bool { return len(ownFields(l)) == 1 })
	spare, like := bare, bare
	spare.Spare, like.Like = whole.Library, truth
	for how, l := range map[string]*Layout{"hash": byHash, "size": bySize, "spare": must(spare.Script(name)), "like": must(like.Script(name))} {
		if l.Tree.Hash() != truth.Hash() || !confirmed {
			t.Errorf("by %s: %s", how, spell(l.Tree))
		}
	}
}

func TestEveryKindOfHash(t *testing.T) {
	rules, name := zooRules("2021.3", true), zoo("Engine")
	editor := rules
	editor.Editor = true
	layout := must(rules.Script(name))
	for _, tree := range []*typetree.Node{layout.Tree, must(editor.Script(name)).Tree} {
		for _, names := range []string{"", "EngineZooZoo", "EngineZooZoo.dll"} {
			if !layout.HasHash(name, tree.ScriptHash(names)) {
				t.Errorf("not confirmed with %d fields and names %q", len(tree.Children), names)
			}
		}
	}
	if layout.HasHash(name, typetree.Hash{}) || layout.HasHash(name, layout.Tree.ScriptHash("Other")) {
		t.Error("confirmed by another hash")
	}
}

func TestBeforeFindsAddedFields(t *testing.T) {
	for _, version := range []string{"2021.3", "2022.3"} {
		rules, name := zooRules(version, true), zoo("Numbers")
		hashed := rules
		hashed.Editor = HashesEditorClass(rules.Version)
		old := must(hashed.Script(name)).Tree
		old.Children = slices.DeleteFunc(old.Children, func(n *typetree.Node) bool { return n.Name == "wide" || n.Name == "exact" })
		now := must(rules.Script(name))
		if found := now.Before(name, old.Hash()); found == nil || fmt.Sprint(typetree.Compare(found, now.Tree)) != "[wide added exact added]" {
			t.Errorf("%s: found %v", version, found)
		}
	}
}

func TestReferencedTypes(t *testing.T) {
	for class, want := range map[string]string{
		"Circus/Juggle":                                       "Juggle Base {int balls}",
		"Box`1[[Zoo.Circus+Juggle, Zoo]]":                     "Box`1 Base {Juggle item {int balls}, Juggle spares {Array Array {Juggle data {int balls}}}}",
		"Box`1[[System.Single[], mscorlib, Version=4.0.0.0]]": "Box`1 Base {vector item {Array Array^ {float data}}}",
		"Box`1[[Zoo.Box`1[[System.Action, mscorlib]], Zoo]]":  "Box`1 Base {Box`1 item, Box`1 spares {Array Array {Box`1 data}}}",
	} {
		if got := spell(zooRules("2023.2", true).Resolve(zoo(class))); got != want {
			t.Errorf("%s:\n got %s\nwant %s", class, got, want)
		}
	}
}

func TestNamedByID(t *testing.T) {
	library := zooRules("2022.3", true).Library
	for _, id := range IDs(zoo("Cat")) {
		if name, _ := library.Named(id); name.String() != "Zoo:Zoo.Cat" {
			t.Errorf("%s names %s", id, name)
		}
	}
}

func FuzzLayouts(f *testing.F) {
	// Thicket would make every run as slow as the limit allows.
	seed := bytes.Replace(must(os.ReadFile(zooFolder+"/Zoo.dll")), []byte("Thicket"), []byte("<Skip>_"), 1)
	f.Add(seed, "Box`1[[Zoo.Box`1[[System.Int32[], mscorlib]], Zoo]]", uint16(2022))
	f.Add(seed, "Circus/Juggle", uint16(5))
	f.Fuzz(func(t *testing.T, assembly []byte, class string, major uint16) {
		rules := Rules{Library: NewLibrary("fuzz"), Engine: enginetype.Engine{Version: unityver.At(major, 6, 0)}}
		rules.Library.Add("Zoo.dll", bytes.NewReader(assembly))
		trees := []*typetree.Node{rules.Resolve(zoo(class))}
		names, _ := rules.Library.Classes("Zoo")
		for _, name := range names {
			if strings.HasPrefix(name.Class, "<") {
				continue
			}
			if l, _, err := rules.Confirm(name, typetree.Hash{1}, nil); err == nil {
				trees = append(trees, l.Tree)
			}
		}
		for _, tree := range trees {
			if tree != nil && len(typetree.Compare(tree, tree.Clone())) > 0 {
				t.Errorf("a tree differs from itself: %s", spell(tree))
			}
		}
	})
}
