package assets_test

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/testkit/tpktest"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// A shipped player has no type trees. Its scripts are read with the assemblies
// in its Managed folder, and most engine classes with a class database.
func ExampleTypeSources() {
	types, err := assets.TypeSources{Managed: "../../fixtures/players/ScriptAssemblies"}.Load()
	if err != nil {
		log.Fatal(err)
	}
	build, err := assets.Open("../../fixtures/players/Game_Data/level0", assets.WithTypes(types))
	if err != nil {
		log.Fatal(err)
	}
	defer build.Close()
	for object, err := range build.Objects() {
		if err == nil && object.TypeName() == "MonoBehaviour" {
			script, _ := object.Script()
			reload, _ := object.Field("reloadSeconds").Float()
			fmt.Println(script, reload, object.TreeOrigin().Guessed)
		}
	}
	// Output: Assembly-CSharp:Turret 2.5 false
}

const lightClass = 108

func lightTree(fields ...string) *typetree.Node {
	var nodes []*typetree.Node
	for _, name := range fields {
		nodes = append(nodes, playertest.Float(name))
	}
	return enginetype.Struct("Light", "Base", nodes...)
}

func firstOfClass(t *testing.T, path string, class int32, sources assets.TypeSources) *assets.Object {
	t.Helper()
	types, err := sources.Load()
	if err != nil {
		t.Fatal(err)
	}
	build, err := assets.Open(path, assets.WithTypes(types))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = build.Close() })
	for o, err := range build.Objects() {
		if err == nil && o.Class == class {
			return o
		}
	}
	t.Fatalf("%s has no object of class %d", path, class)
	return nil
}

// outcome says how an object reads, with paths made relative to dir.
func outcome(o *assets.Object, dir string) string {
	origin, text := o.TreeOrigin(), ""
	if plan, err := o.Plan(); err == nil {
		text = fmt.Sprintf("to %s from %s", plan.Root.Fields[len(plan.Root.Fields)-1].Name, origin.Source)
	}
	if origin.Guessed {
		text += ", guessed"
	}
	if err := o.Value().Walk(nil); errors.Is(err, assets.ErrNoTypeTree) {
		_, why, _ := strings.Cut(err.Error(), "no type tree")
		text += "; no type tree" + why
	} else if err != nil {
		text += "; does not fit"
	}
	return filepath.ToSlash(strings.ReplaceAll(text, dir+string(filepath.Separator), ""))
}

func TestEngineClassesWithoutTrees(t *testing.T) {
	playertest.WithoutUserSources(t)
	bundleOf := func(version string, trees bool, fields ...string) []byte {
		b := playertest.Windows()
		b.UnityVersion, b.TypeTrees, b.Classes = version, trees, map[int32]*typetree.Node{lightClass: lightTree(fields...)}
		return b.Bundle("CAB-1")
	}
	database := tpktest.File(tpktest.Class{ID: lightClass, Revisions: []tpktest.Revision{
		{Since: "2019.1", Release: lightTree("a")},
		{Since: "2021.1", Release: lightTree("a", "b")},
		{Since: "2023.1", Release: lightTree("a", "c")},
	}})
	dir := playertest.Write(t, t.TempDir(), map[string][]byte{
		"db.tpk": database, "db.zip": playertest.Zip(map[string][]byte{"lz4.tpk": database}), "other.tpk": tpktest.File(),
		"lenders/a": bundleOf("2022.3.1f1", true, "a", "b"), "lenders/z": bundleOf("2022.3.1f1", true, "z"), "lenders/junk": []byte("junk"),
		"usual": bundleOf("2022.3.1f1", false, "a", "b"), "early": bundleOf("2022.3.1f1", false, "a", "c"),
		"stripped": bundleOf("0.0.0", false, "a"), "renamed": bundleOf("2022.3.1f1", false, "z"), "grown": bundleOf("2022.3.1f1", false, "a", "b", "c"),
	})
	for _, c := range []struct{ file, source, want string }{
		{"usual", "db.tpk", "to b from db.tpk (Unity 2021.1.0f1)"},
		{"usual", "db.zip", "to b from db.zip/lz4.tpk (Unity 2021.1.0f1)"},
		{"early", "db.tpk", "to c from db.tpk (Unity 2023.1.0f1)"},
		{"stripped", "db.tpk", "to a from db.tpk (Unity 2019.1.0f1)"},
		{"renamed", "db.tpk", "to a from db.tpk (Unity 2019.1.0f1), guessed"},
		{"grown", "db.tpk", "to b from db.tpk (Unity 2021.1.0f1), guessed; no type tree: the class database lacks this layout: 4 bytes follow the last field (layout guessed from db.tpk (Unity 2021.1.0f1))"},
		{"renamed", "lenders", "to z from lenders/z/CAB-1"},
		{"usual", "lenders/z", "; no type tree: no class database is set up"},
		{"usual", "other.tpk", "; no type tree: the class database lacks this layout (it ends at Unity 0.0.0a0)"},
	} {
		o := firstOfClass(t, filepath.Join(dir, c.file), lightClass, assets.TypeSources{Paths: []string{filepath.Join(dir, c.source)}})
		if got := outcome(o, dir); got != c.want {
			t.Errorf("%s with %s:\n got %s\nwant %s", c.file, c.source, got, c.want)
		}
	}

	t.Setenv("ASSETLENS_TYPES", filepath.Join(dir, "db.tpk"))
	if o := firstOfClass(t, filepath.Join(dir, "usual"), lightClass, assets.TypeSources{}); o.Value().Walk(nil) != nil {
		t.Errorf("the environment is not used: %s", outcome(o, dir))
	}
	t.Setenv("ASSETLENS_TYPES", "")
	config, _ := os.UserConfigDir()
	playertest.Write(t, config, map[string][]byte{"assetlens/types/any name": database})
	if o := firstOfClass(t, filepath.Join(dir, "usual"), lightClass, assets.TypeSources{}); o.Value().Walk(nil) != nil {
		t.Errorf("the configuration folder is not used: %s", outcome(o, dir))
	}
}

func under(folder string, sets ...map[string][]byte) map[string][]byte {
	files := map[string][]byte{}
	for _, set := range sets {
		for name, data := range set {
			files[folder+"/"+name] = data
		}
	}
	return files
}

func TestScriptsWithoutTrees(t *testing.T) {
	playertest.WithoutUserSources(t)
	shipped, withTrees := playertest.Windows(), playertest.Windows()
	withTrees.TypeTrees = true
	data, assembly := shipped.Player(playertest.Turret(false)), playertest.Fixture(t, "Game_Data/Managed/Assembly-CSharp.dll")
	code := map[string][]byte{"Managed/Assembly-CSharp.dll": assembly}
	il2cpp := map[string][]byte{"il2cpp_data/Metadata/global-metadata.dat": nil}
	files := map[string][]byte{"lender": withTrees.Bundle("CAB-1", playertest.Turret(false))}
	for _, set := range []map[string][]byte{
		under("mono", data, code, map[string][]byte{"StreamingAssets/aa/b": shipped.Bundle("CAB-1", playertest.Turret(false))}),
		under("stale", shipped.Player(playertest.Turret(true)), code),
		under("alone", map[string][]byte{"level0": data["level0"]}, code),
		under("bare", data),
		under("native", data, il2cpp),
		under("Game_Data", data, il2cpp), under("Game_BackUpThisFolder_ButDontShipItWithYourGame", code),
		under("cut", data, map[string][]byte{"Managed/Assembly-CSharp.dll": assembly[:30]}),
	} {
		maps.Copy(files, set)
	}
	dir := playertest.Write(t, t.TempDir(), files)
	const base = "to m_Name from built-in layouts; no type tree past the base fields: script Assembly-CSharp:Turret: "
	for file, want := range map[string]string{
		"mono/level0":               "to shell from mono/Managed/Assembly-CSharp.dll",
		"mono/StreamingAssets/aa/b": "to shell from mono/Managed/Assembly-CSharp.dll",
		"alone/level0":              "to shell from alone/Managed/Assembly-CSharp.dll",
		"stale/level0":              "to shell from stale/Managed/Assembly-CSharp.dll, guessed; does not fit",
		"Game_Data/level0":          "to shell from Game_BackUpThisFolder_ButDontShipItWithYourGame/Managed/Assembly-CSharp.dll",
		"bare/level0":               base + "no Managed folder lies beside the input",
		"native/level0":             base + "the IL2CPP code cannot be read: global-metadata.dat: is an empty file, not IL2CPP metadata",
		"cut/level0":                base + "cut/Managed/Assembly-CSharp.dll: at offset 2: need 58 bytes, 28 remain: unexpected EOF",
	} {
		if got := outcome(firstOfClass(t, filepath.Join(dir, file), classid.MonoBehaviour, assets.TypeSources{}), dir); got != want {
			t.Errorf("%s:\n got %s\nwant %s", file, got, want)
		}
	}
	native := filepath.Join(dir, "native/level0")
	if owner, err := firstOfClass(t, native, classid.MonoBehaviour, assets.TypeSources{}).Follow("m_GameObject"); err != nil || owner.Name() != "Gate Turret" {
		t.Errorf("the base fields lead to %v, %v", owner, err)
	}
	borrowed := firstOfClass(t, native, classid.MonoBehaviour, assets.TypeSources{Paths: []string{filepath.Join(dir, "lender")}})
	if got := outcome(borrowed, dir); got != "to shell from lender/CAB-1" {
		t.Errorf("borrowed: %s", got)
	}
}

func TestBadSourcesAreRefused(t *testing.T) {
	dir := playertest.Write(t, t.TempDir(), map[string][]byte{
		"cut.tpk": tpktest.File()[:30], "stripped": playertest.Windows().Bundle("CAB-1"), "notes": []byte("hello"),
	})
	for want, sources := range map[string]assets.TypeSources{
		"cut.tpk: at offset 20":         {Paths: []string{dir}},
		"stripped: holds no type trees": {Paths: []string{filepath.Join(dir, "stripped")}},
		"a class database":              {Paths: []string{filepath.Join(dir, "notes")}},
		"is an assembly":                {Paths: []string{"../../fixtures/players/zoo/Zoo.dll"}},
		"holds no .dll files":           {Managed: dir},
		"is not a Unity version":        {UnityVersion: "six"},
	} {
		if _, err := sources.Load(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "--") {
			t.Errorf("got %v, want %q and no flag", err, want)
		}
	}
}

func TestOneTypesServesManyBuilds(t *testing.T) {
	types, _ := assets.TypeSources{Managed: "../../fixtures/players/ScriptAssemblies"}.Load()
	trees := make([]*typetree.Node, 8)
	objects := make([]*assets.Object, len(trees))
	var readers sync.WaitGroup
	for i := range trees {
		build, err := assets.Open("../../fixtures/players/Game_Data/level0", assets.WithTypes(types))
		if err != nil {
			t.Fatal(err)
		}
		defer build.Close()
		readers.Go(func() {
			for o := range build.Objects() {
				objects[i] = o
			}
			trees[i] = objects[i].Value().Layout().Node
		})
	}
	readers.Wait()
	for i, tree := range trees {
		if tree != trees[0] || objects[i].TreeOrigin().Guessed {
			t.Errorf("build %d has a tree of its own", i)
		}
	}
}
