package check_test

import (
	"archive/zip"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/bundletest"
	"github.com/assetlens/assetlens/internal/testkit/catalogtest"
	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/testkit/tpktest"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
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
	s.Fields = slices.Concat(fields, s.Fields[len(s.Fields)-1:])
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
	content, player files  // without content, the player is checked alone
	types           []byte // a class database, or a bundle that lends its trees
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
	needsThree := with(func(b *playertest.Build) { b.Externals = []string{"CAB-b", "CAB-c", "CAB-d"} })
	early, earlyBundles := shipped(), usual()
	early.UnityVersion, earlyBundles.UnityVersion = "2019.4.9f1", "2019.4.9f1"
	settings := tpktest.File(tpktest.Class{ID: classid.BuildSettings, Revisions: []tpktest.Revision{{Since: "2019.1", Release: playertest.BuildSettings()}}})
	flag, raised := enginetype.Leaf("UInt8", "m_On", 1), lit(usual(), "2022.3.10f1", float("m_Range"))
	raised.Classes[light].Version = 2
	swapped, renamed := turret(integer("ammo"), float("range"), float("reloadSeconds")), turret(float("reach"), integer("ammo"), float("reloadSeconds"))
	event := func(typeName bool) playertest.Script {
		return turret(enginetype.Struct("UnityEvent", "onFire", shipped().Engine().EventFields(typeName)...))
	}
	button := func(fields ...*node) playertest.Script {
		return playertest.Script{ManagedType: typetree.ManagedType{Class: "Button", Assembly: "UnityEngine.UI"}, Fields: fields}
	}
	waiting := shipped().Player(zoo("Waiting", integer("a"), integer("b")))
	zooCode, withEngine := files{"Zoo.dll": code["Managed/Zoo.dll"]}, merged(flattened(code), editorCode)
	noZoo := merged(mono)
	delete(noZoo, "Managed/Zoo.dll")
	pointer := files{"level0": []byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n")}
	plain := bundle(usual())
	crc, size, err := catalogtest.Measure(filepath.Join(playertest.Write(t, t.TempDir(), plain), "a.bundle"))
	if err != nil {
		t.Fatal(err)
	}
	listed := catalogtest.Options{CRC: crc, Size: size}
	server := merged(plain, files{"catalog_2.json": catalog(listed, "a.bundle")})

	return []scenario{
		{name: "a healthy player", player: mono},
		{name: "a healthy bundle", content: bundle(usual(), good), player: mono},
		{name: "a healthy bundle without trees", content: bundle(shipped(), good), player: il2cpp},
		{name: "a healthy bundle and the editor's code", content: bundle(usual(), bad), player: editorCode},
		{name: "an editor-only field that the build dealt with", content: editorCode, player: mono},
		{name: "the same in a script without objects", content: editorCode, player: merged(code, files{"globalgamemanagers": data["globalgamemanagers"]})},
		{name: "an old player and the editor's code", content: monoWith(old, editorHashed), player: editorCode, all: true, want: "layout harmless"},
		{name: "the same without its own code", content: old.Player(editorHashed), player: editorCode, all: true, want: "unchecked harmless"},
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
		{name: "another desktop", content: bundle(with(func(b *playertest.Build) { b.Platform = 2 })), player: mono, all: true, want: "platform harmless"},
		{name: "Tuanjie's built-in files", content: bundle(with(func(b *playertest.Build) {
			b.Externals = []string{"Library/tuanjie default resources", "Resources/tuanjie_builtin_extra"}
		})), player: mono},
		{name: "another word size", content: bundle(with(func(b *playertest.Build) { b.Platform = 5 })), player: mono},
		{name: "a newer format", content: bundle(with(func(b *playertest.Build) { b.Format = 23 })), player: mono, want: "format fails"},
		{name: "a newer engine", content: bundle(with(func(b *playertest.Build) { b.UnityVersion = "6000.0.1f1" })), player: mono, want: "version fails"},
		{name: "another patch without trees", content: bundle(with(func(b *playertest.Build) { b.UnityVersion, b.TypeTrees = "2022.3.9f1", false })), player: mono, want: "version fails"},
		{name: "no AssetBundle object", content: bundle(with(func(b *playertest.Build) { b.NoBundleObject = true }), good), player: mono, want: "no-bundle-object fails"},
		{name: "a missing dependency", content: bundle(needy), player: mono, want: "missing-dependency loses-data"},
		{name: "a dependency in the player", content: bundle(needy), player: merged(mono, files{"StreamingAssets/b": usual().Bundle("CAB-b")})},
		{name: "a missing file", player: merged(code, files{"level0": data["level0"], "globalgamemanagers": data["globalgamemanagers"]}), want: "missing-dependency fails"},
		{name: "a cut file", player: merged(mono, files{"level0": data["level0"][:len(data["level0"])-4]}), want: "damaged fails, damaged fails"},
		{name: "cut default resources", player: merged(mono, files{"Resources/unity default resources": data["level0"][:len(data["level0"])-4]}), want: "damaged fails, damaged fails"},
		{name: "data after a bundle", content: files{"a": append(usual().Bundle("CAB-a", good), "more"...)}, player: mono},
		{name: "an app without a first part", player: merged(mono, files{"a.obb": bundletest.Zip(zip.Store, []bundletest.File{
			{Name: "level1.split1", Data: []byte("middle")}, {Name: "level1.split2", Data: []byte("end")},
		})}), want: "damaged fails"},
		{name: "a cut assembly", player: merged(mono, files{"Managed/Assembly-CSharp.dll": code["Managed/Zoo.dll"][:900]}), want: "damaged fails"},
		{name: "a stripped class", content: bundle(oldLight), player: mono, want: "missing-class fails"},
		{name: "an older class", content: bundle(oldLight), player: monoWith(newLight), want: "hash copes"},
		{name: "the same, in full", content: bundle(oldLight), player: monoWith(newLight), types: database, all: true, want: "layout copes"},
		{name: "the editor's form", content: bundle(editorLight), player: monoWith(newLight), types: database, all: true, want: "layout loses-data, layout harmless"},
		{name: "the editor's form of a script", content: bundle(with(func(b *playertest.Build) { b.Editor = true }), good), player: bundle(usual(), good), all: true, want: "layout harmless"},
		{name: "realigned", content: bundle(lit(usual(), "2022.3.10f1", flag)), player: bundle(lit(usual(), "2022.3.10f1", enginetype.Aligned(flag.Clone()))), all: true, want: "layout copes"},
		{name: "another version of a class", content: bundle(lit(usual(), "2022.3.10f1", float("m_Range"))), player: bundle(raised), all: true, want: "layout copes"},
		{name: "an older engine's event", content: bundle(usual(), event(true)), player: bundle(usual(), event(false)), all: true, want: "layout harmless"},
		{name: "another version of a package", content: bundle(usual(), button(integer("m_Old"))), player: bundle(usual(), button()), want: "layout loses-data"},
		{name: "swapped, with sizes that agree", player: monoWith(shipped(), swapped), types: usual().Bundle("CAB-a", swapped), want: "layout loses-data"},
		{name: "a rename that reads the same", player: monoWith(shipped(), renamed), types: usual().Bundle("CAB-a", renamed), want: "layout copes"},
		{name: "a stale bundle with borrowed trees", content: bundle(shipped(), bad), player: mono, types: usual().Bundle("CAB-a", bad), want: "layout fails"},
		{name: "a float taken for a length", player: monoWith(shipped(), zoo("Lists", float("flags"))), want: "size fails"},
		{name: "a bundle with an old editor-only field", content: bundle(old, editorHashed), player: monoWith(old, good), want: "hash fails"},
		{name: "the same field on both sides", content: bundle(old, editorHashed), player: monoWith(old, editorHashed)},
		{name: "a player with an old editor-only field", content: bundle(old, good), player: monoWith(old, editorHashed), want: "hash fails"},
		{name: "a scene of another build, and only hashes", player: merged(il2cpp, files{"level1": shipped().Player(bad)["level0"]}), want: "hash fails"},
		{name: "a scene whose scripts have moved", player: merged(monoWith(shipped(), zoo("Tree"), good), files{"level0": data["level0"]}), want: "inconsistent fails"},
		{name: "the code of a newer player", content: withEngine, player: mono, want: "layout fails"},
		{name: "a project", content: files{"Library/ScriptAssemblies/Assembly-CSharp.dll": editorCode["Assembly-CSharp.dll"]}, player: monoWith(shipped(), bad), want: "layout fails"},
		{name: "a type that is not at hand", content: waiting, player: zooCode, all: true, want: "unchecked harmless"},
		{name: "the content has that type", content: merged(waiting, code), player: zooCode, want: "size fails"},
		{name: "early tables without a database", content: bundle(earlyBundles, gone), player: early.Player(good)},
		{name: "early tables", content: bundle(earlyBundles, gone), player: early.Player(good), types: settings, want: "missing-script loses-data"},
		{name: "no script", content: bundle(usual(), playertest.Script{Owner: "Ghost"}), player: mono, want: "no-script copes"},
		{name: "a missing assembly", content: bundle(usual(), zoo("Cat"), zoo("Tree"), zoo("Lists")), player: noZoo, want: times(3, "missing-script loses-data")},
		{name: "many missing dependencies", content: bundle(needsThree), player: mono, want: times(3, "missing-dependency loses-data")},
		{name: "an LFS pointer in the player", content: bundle(usual(), good), player: merged(mono, pointer)},
		{name: "the same, checked itself", player: merged(mono, pointer), want: "damaged fails"},
		{name: "a healthy server", player: server},
		{name: "a deleted bundle", player: merged(plain, files{"catalog.json": catalog(listed, "a.bundle", "b.bundle")}), want: "missing-bundle fails"},
		{name: "many deleted bundles", player: files{"catalog.json": catalog(listed, "a", "b", "c")}, want: times(3, "missing-bundle fails")},
		{name: "another CRC", player: merged(plain, files{"catalog.json": catalog(catalogtest.Options{CRC: 1, Size: size}, "a.bundle")}), want: "stale-bundle fails"},
		{name: "another size and the same CRC", player: merged(plain, files{"catalog.json": catalog(catalogtest.Options{CRC: crc, Size: 1}, "a.bundle")})},
		{name: "another size and no CRC", player: merged(plain, files{"catalog.json": catalog(catalogtest.Options{Size: 1}, "a.bundle")}), want: "stale-bundle loses-data"},
		{name: "an older catalog", player: merged(server, files{"catalog_1.json": catalog(catalogtest.Options{CRC: 1}, "a.bundle")}), want: "stale-bundle fails"},
	}
}

// catalog lists remote bundles, each with one address.
func catalog(o catalogtest.Options, names ...string) []byte {
	var locations []catalogtest.Location
	for _, name := range names {
		address := catalogtest.Location{Keys: []string{"In " + name}, ID: "0", Type: "UnityEngine.GameObject", Needs: []int{len(locations)}}
		locations = append(locations, catalogtest.Bundle(catalogtest.Remote, name, o), address)
	}
	return catalogtest.JSON(locations, catalogtest.JSONStyle{})
}

// flattened returns a Managed folder's files as a folder of their own.
func flattened(managed files) files {
	flat := files{}
	for name, data := range managed {
		flat[filepath.Base(name)] = data
	}
	return flat
}

func times(n int, finding string) string {
	return strings.Join(slices.Repeat([]string{finding}, n), ", ")
}
