package diagnose

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/clitest"
	"github.com/assetlens/assetlens/internal/enginetype"
	"github.com/assetlens/assetlens/internal/playertest"
	"github.com/assetlens/assetlens/internal/tpk/tpktest"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

type (
	files = map[string][]byte
	node  = typetree.Node
)

const light = 108

var float, integer = playertest.Float, playertest.Int

func shipped() playertest.Build { return playertest.Windows() }

func with(change func(*playertest.Build)) playertest.Build {
	b := shipped()
	b.TypeTrees = true
	change(&b)
	return b
}

func usual() playertest.Build { return with(func(*playertest.Build) {}) }

func lit(b playertest.Build, version string, fields ...*node) playertest.Build {
	b.UnityVersion, b.Classes = version, map[int32]*node{light: enginetype.Struct("Light", "Base", fields...)}
	return b
}

// turret has these fields, then the pointer that the real one ends with.
func turret(fields ...*node) playertest.Script {
	s := playertest.Turret(false)
	s.Fields = append(fields, s.Fields[len(s.Fields)-1])
	return s
}

func zoo(class string, fields ...*node) playertest.Script {
	return playertest.Script{ManagedType: typetree.ManagedType{Class: class, Namespace: "Zoo", Assembly: "Zoo"}, Owner: "Cage", Fields: fields}
}

func circus(held string, fields ...*node) playertest.Script {
	acts := enginetype.List("Object", "acts", enginetype.Reference("managedRefArrayItem", "", 2))
	acts.TypeFlags = typetree.IsArrayOfReferences
	s := zoo("Circus", enginetype.Reference("managedReference", "opener", 2), acts, shipped().Engine().Registry(2))
	s.Holds, s.HoldsTree = zoo(held).ManagedType, enginetype.Struct(held, "Base", fields...)
	return s
}

func cat(mealFields func() []*node) playertest.Script {
	meal := func(name string) *node { return enginetype.Struct("Meal", name, mealFields()...) }
	engine := shipped().Engine()
	return zoo("Cat", meal("food"), enginetype.Struct("MealBox", "lunch", meal("item"), engine.Instances("spares", meal(""))),
		enginetype.Struct("Box`1", "moods", integer("item"), engine.Vector("spares", integer(""))))
}

func merged(sets ...files) files {
	all := files{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}

type scenario struct {
	name            string
	content, player files // without content, the player is checked alone
	database        []byte
	all             bool
	want            string // the kind and severity of each problem shown
}

func scenarios(t *testing.T) []scenario {
	code := files{
		"Managed/Assembly-CSharp.dll":        playertest.Fixture(t, "Game_Data/Managed/Assembly-CSharp.dll"),
		"Managed/UnityEngine.CoreModule.dll": playertest.Fixture(t, "Game_Data/Managed/UnityEngine.CoreModule.dll"),
		"Managed/Zoo.dll":                    playertest.Fixture(t, "zoo/Zoo.dll"),
	}
	editorCode := files{"Assembly-CSharp.dll": playertest.Fixture(t, "ScriptAssemblies/Assembly-CSharp.dll")}
	good, bad := playertest.Turret(false), playertest.Turret(true)
	data := shipped().Player(good)
	mono, il2cpp := merged(data, code), merged(data, files{"il2cpp_data/x": nil})
	monoWith := func(b playertest.Build, s ...playertest.Script) files { return merged(b.Player(s...), code) }
	bundle := func(b playertest.Build, s ...playertest.Script) files {
		return files{"a.bundle": b.Bundle("CAB-a", s...)}
	}
	old := shipped()
	old.UnityVersion = "2021.3.5f1"
	editorHashed := good
	editorHashed.Hashed = bad.Fields
	gone := good
	gone.Class = "Gone"
	oldLight, newLight := lit(usual(), "2022.1.1f1", float("m_Range"), integer("m_Halo")), lit(shipped(), "2022.3.10f1", float("m_Range"), float("m_Glow"))
	editorLight := lit(usual(), "2022.3.10f1", integer("m_ObjectHideFlags"), float("m_Range"), float("m_Glow"), integer("m_Baked"))
	database := tpktest.File(tpktest.Class{ID: light, Revisions: []tpktest.Revision{{
		Since: "2022.2", Release: newLight.Classes[light],
		Editor: enginetype.Struct("Light", "Base", integer("m_ObjectHideFlags"), float("m_Range"), float("m_Glow")),
	}}})
	needy := with(func(b *playertest.Build) { b.Externals = []string{"CAB-b"} })

	return []scenario{
		{name: "a healthy player", player: mono},
		{name: "a healthy bundle", content: bundle(usual(), good), player: mono},
		{name: "a healthy bundle without trees", content: bundle(shipped(), good), player: il2cpp},
		{name: "a healthy bundle and the editor's code", content: bundle(usual(), bad), player: editorCode},
		{name: "an editor-only field that the build dealt with", content: editorCode, player: mono},
		{name: "an editor-only field in an old hash", player: monoWith(old, editorHashed), all: true, want: "hash harmless"},
		{name: "the same hash miss in a newer engine", player: monoWith(shipped(), editorHashed), want: "hash loses-data"},
		{name: "an editor-only field that was stored", player: monoWith(shipped(), bad), want: "size fails"},
		{name: "the same, with the editor's code", content: editorCode, player: monoWith(shipped(), bad), want: "layout fails"},
		{name: "code against code", content: editorCode, player: flattened(code), want: "layout fails"},
		{name: "code against hashes", content: editorCode, player: il2cpp, all: true, want: "layout harmless"},
		{name: "code that is newer than the hashes", content: editorCode, player: old.Player(good), want: "layout fails"},
		{name: "other code against hashes", content: editorCode, player: shipped().Player(turret(float("x"))), want: "hash fails"},
		{name: "a field added to the assembly alone", player: monoWith(shipped(), turret(float("range"), float("reloadSeconds"))), want: "layout fails"},
		{name: "other code, which no hash can name", player: monoWith(shipped(), turret(float("x"))), want: "size fails"},
		{name: "a bundle in the player is stale", player: merged(mono, files{"StreamingAssets/a": usual().Bundle("CAB-a", bad)}), want: "layout loses-data"},
		{name: "a bundle lacks a field", content: bundle(usual(), turret(float("range"), float("reloadSeconds"))), player: mono, want: "layout copes"},
		{name: "moved and retyped", content: bundle(usual(), turret(float("reloadSeconds"), float("range"), float("ammo"))), player: mono, want: "layout loses-data"},
		{name: "renamed", content: bundle(usual(), zoo("Marks", integer("shown"), integer("forced"), integer("<Backed>k__BackingField"), integer("changing"), integer("before"))), player: mono, want: "layout loses-data"},
		{name: "nested classes", content: bundle(usual(), cat(func() []*node { return []*node{integer("weight")} })), player: mono, want: "layout loses-data"},
		{name: "a stale bundle without trees", content: bundle(shipped(), bad), player: mono, want: "size fails"},
		{name: "a stale bundle and only hashes", content: bundle(usual(), bad), player: il2cpp, want: "hash loses-data"},
		{name: "the same without trees", content: bundle(shipped(), bad), player: il2cpp, want: "hash fails"},
		{name: "bundles that disagree", player: files{"a": usual().Bundle("CAB-a", good), "b": usual().Bundle("CAB-b", bad)}, want: "inconsistent loses-data"},
		{name: "a missing script", content: bundle(usual(), gone, zoo("Meal")), player: mono, want: "missing-script loses-data, missing-script loses-data"},
		{name: "a script that the table lacks", content: bundle(usual(), gone), player: il2cpp, want: "missing-script loses-data"},
		{name: "a healthy reference", content: bundle(shipped(), circus("Circus/Juggle", integer("balls"))), player: mono},
		{name: "a changed reference", content: bundle(usual(), circus("Circus/Juggle", integer("balls"), integer("clubs"))), player: mono, want: "layout loses-data"},
		{name: "a missing reference", content: bundle(usual(), circus("Clown")), player: mono, want: "missing-type loses-data"},
		{name: "the same without trees", content: bundle(shipped(), circus("Clown", integer("nose"))), player: mono, want: "missing-type loses-data"},
		{name: "another platform", content: bundle(with(func(b *playertest.Build) { b.Platform = 13 })), player: mono, want: "platform fails"},
		{name: "another word size", content: bundle(with(func(b *playertest.Build) { b.Platform = 5 })), player: mono},
		{name: "a newer format", content: bundle(with(func(b *playertest.Build) { b.Format = 23 })), player: mono, want: "format fails"},
		{name: "a newer engine", content: bundle(with(func(b *playertest.Build) { b.UnityVersion = "6000.0.1f1" })), player: mono, want: "version fails"},
		{name: "another patch without trees", content: bundle(with(func(b *playertest.Build) { b.UnityVersion, b.TypeTrees = "2022.3.9f1", false })), player: mono, want: "version fails"},
		{name: "no AssetBundle object", content: bundle(with(func(b *playertest.Build) { b.NoBundleObject = true }), good), player: mono, want: "no-bundle-object fails"},
		{name: "a missing dependency", content: bundle(needy), player: mono, want: "missing-dependency loses-data"},
		{name: "a dependency in the player", content: bundle(needy), player: merged(mono, files{"StreamingAssets/b": usual().Bundle("CAB-b")})},
		{name: "a missing file", player: merged(code, files{"level0": data["level0"], "globalgamemanagers": data["globalgamemanagers"]}), want: "missing-dependency fails"},
		{name: "a cut file", player: merged(mono, files{"level0": data["level0"][:len(data["level0"])-4]}), want: "damaged fails, damaged fails"},
		{name: "a cut assembly", player: merged(mono, files{"Managed/Assembly-CSharp.dll": code["Managed/Zoo.dll"][:900]}), want: "damaged fails"},
		{name: "a stripped class", content: bundle(oldLight), player: mono, want: "missing-class fails"},
		{name: "an older class", content: bundle(oldLight), player: monoWith(newLight), want: "hash copes"},
		{name: "the same, in full", content: bundle(oldLight), player: monoWith(newLight), database: database, all: true, want: "layout copes"},
		{name: "the editor's form", content: bundle(editorLight), player: monoWith(newLight), database: database, all: true, want: "layout loses-data, layout harmless"},
	}
}

// flattened returns a Managed folder's files as a folder of their own.
func flattened(managed files) files {
	flat := files{}
	for name, data := range managed {
		flat[filepath.Base(name)] = data
	}
	return flat
}

func (s scenario) run(t *testing.T, jobs int) (report *Report, text string) {
	dir := t.TempDir()
	options := Options{Content: playertest.Write(t, filepath.Join(dir, "player"), s.player), Jobs: jobs}
	if s.content != nil {
		options.Content, options.Player = playertest.Write(t, filepath.Join(dir, "content"), s.content), options.Content
	}
	if s.database != nil {
		options.Sources = assets.TypeSources{Paths: []string{playertest.Write(t, filepath.Join(dir, "types"), files{"a.tpk": s.database})}}
	}
	t.Chdir(dir)
	options.Content, options.Player = strings.TrimPrefix(options.Content, dir+string(filepath.Separator)), strings.TrimPrefix(options.Player, dir+string(filepath.Separator))
	report, err := Check(options)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	report.WriteText(&out, s.all, false)
	return report, filepath.ToSlash(out.String())
}

func TestScenarios(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("ASSETLENS_TYPES", "")
	var golden bytes.Buffer
	for _, s := range scenarios(t) {
		t.Run(s.name, func(t *testing.T) {
			report, text := s.run(t, 1)
			var got []string
			for _, p := range report.Shown(s.all) {
				got = append(got, p.Kind.String()+" "+p.Severity.String())
			}
			if got := strings.Join(got, ", "); got != s.want {
				t.Errorf("got %q, want %q:\n%s", got, s.want, text)
			}
			if s.want == "" && strings.Count(text, "\n") != 1 {
				t.Errorf("a healthy build takes more than a line:\n%s", text)
			}
			if _, threaded := s.run(t, 4); threaded != text {
				t.Errorf("threads change the report:\n%s", threaded)
			}
			fmt.Fprintf(&golden, "==== %s\n%s\n", s.name, text)
		})
	}
	clitest.Golden(t, "testdata/scenarios.txt", golden.Bytes())
}

func TestFirstWrongField(t *testing.T) {
	row := func(fields ...*node) *node { return enginetype.Struct("Row", "Base", fields...) }
	list := func(fields ...*node) *node { return enginetype.List("vector", "list", row(fields...)) }
	one := []byte{1, 0, 0, 0}
	for _, c := range []struct {
		name            string
		written, wanted *node
		data            []byte
		want            string
	}{
		{"removed", row(integer("a"), integer("b")), row(integer("b")), nil, "a"},
		{"added", row(integer("b")), row(integer("a"), integer("b")), nil, "a"},
		{"appended", row(integer("a")), row(integer("a"), integer("b")), nil, "b"},
		{"swapped", row(integer("a"), integer("b")), row(integer("b"), integer("a")), nil, "a"},
		{"retyped", row(integer("a")), row(float("a")), nil, "a"},
		{"renamed", row(integer("a")), row(integer("b")), nil, ""},
		{"in an element", row(list(integer("a"))), row(list(float("a"))), one, "list[0].a"},
		{"in an empty array", row(list(integer("a"))), row(list(float("a"))), nil, ""},
	} {
		written, _ := typetree.Compile(c.written, nil)
		wanted, _ := typetree.Compile(c.wanted, nil)
		got, wrong := firstWrong(written.Open(typetree.Source{Data: slices.Concat(c.data, make([]byte, 8))}), wanted.Root)
		if got != c.want || wrong != (c.want != "") {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, wrong, c.want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	held := circus("Circus/Juggle", integer("balls"))
	for _, b := range []playertest.Build{shipped(), usual()} {
		data := b.Player(playertest.Turret(true), held)
		f.Add(data["globalgamemanagers"], data["globalgamemanagers.assets"], data["level0"])
	}
	code := files{
		"Managed/Assembly-CSharp.dll": playertest.Fixture(f, "Game_Data/Managed/Assembly-CSharp.dll"),
		"Managed/Zoo.dll":             playertest.Fixture(f, "zoo/Zoo.dll"),
	}
	dir := playertest.Write(f, f.TempDir(), code)
	f.Fuzz(func(t *testing.T, managers, scripts, scene []byte) {
		playertest.Write(t, dir, files{"globalgamemanagers": managers, "globalgamemanagers.assets": scripts, "level0": scene})
		report, err := Check(Options{Content: dir, Jobs: 1})
		if err != nil {
			return
		}
		var text, records bytes.Buffer
		report.WriteText(&text, true, false)
		if err := report.WriteJSON(&records, true); err != nil || bytes.ContainsAny(text.Bytes(), "\x1b\x00\r") {
			t.Errorf("error %v, text %q", err, text.Bytes())
		}
	})
}

// BenchmarkBundles shows that the cost of a bundle does not grow with their number.
func BenchmarkBundles(b *testing.B) {
	for _, count := range []int{200, 2000} {
		bundles := files{}
		for i := range count {
			bundles[fmt.Sprint(i)] = usual().Bundle(fmt.Sprint("CAB-", i), playertest.Turret(i%2 == 0))
		}
		options := Options{Content: playertest.Write(b, b.TempDir(), bundles), Player: "../../fixtures/players/Game_Data"}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if report, err := Check(options); err != nil || report.Problems[0].Count != count/2 {
					b.Fatal(report, err)
				}
			}
		})
	}
}
