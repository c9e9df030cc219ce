package scriptlayout

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Every script of a player is listed with its hash, used or not, so each player
// tests the rules on hundreds of classes.
func TestRealPlayersConfirmTheirHashes(t *testing.T) {
	for _, folder := range realManagedFolders(t) {
		library, err := OpenFolder(folder)
		if err != nil {
			t.Fatal(err)
		}
		engine, hashes := storedHashes(t, filepath.Join(folder, "../globalgamemanagers.assets"))
		var confirmed, missed int
		for name, hash := range hashes {
			layout, ok, err := Rules{Library: library, Engine: engine}.Confirm(name, hash, nil)
			switch {
			case hash.IsZero() || errors.Is(err, ErrNoAssembly) || errors.Is(err, ErrNoClass):
			case err != nil:
				t.Errorf("%s: %v", name, err)
			case ok:
				confirmed++
			default:
				missed++
				t.Logf("%s: %s misses; unresolved: %v", engine.Version, name, layout.Unresolved)
			}
		}
		t.Logf("%s: %d confirmed, %d missed", engine.Version, confirmed, missed)
		if confirmed < 10*missed || missed > 0 && !HashesEditorClass(engine.Version) {
			t.Errorf("%s: %d of %d hashes are missed", folder, missed, confirmed+missed)
		}
	}
}

func storedHashes(t *testing.T, path string) (enginetype.Engine, map[typetree.ManagedType]typetree.Hash) {
	t.Helper()
	file := must(serialized.Open(path))
	defer file.Close()
	engine := enginetype.Engine{Version: unityver.Parse(file.UnityVersion)}
	plan := must(typetree.Compile(engine.Class(classid.MonoScript), nil))
	hashes := map[typetree.ManagedType]typetree.Hash{}
	for _, o := range file.Objects {
		if o.Class != classid.MonoScript {
			continue
		}
		v := plan.Open(typetree.Source{Data: must(io.ReadAll(must(file.Data(&o))))})
		text := func(field string) string { return must(v.Field(field).Text()) }
		name := typetree.ManagedType{Class: text("m_ClassName"), Namespace: text("m_Namespace"), Assembly: text("m_AssemblyName")}
		hashes[name] = typetree.Hash(must(v.Field("m_PropertiesHash").Raw()))
	}
	return engine, hashes
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// What stands in for the engine's assemblies must be what they give.
func TestStandInsMatchRealEngines(t *testing.T) {
	for _, folder := range realManagedFolders(t) {
		engine, _ := storedHashes(t, filepath.Join(folder, "../globalgamemanagers.assets"))
		rules := Rules{Library: must(OpenFolder(folder)), Engine: engine}
		for name, fields := range map[typetree.ManagedType][]*typetree.Node{
			{Class: "UnityEvent", Namespace: "UnityEngine.Events", Assembly: "UnityEngine"}: engine.EventFields(newGenerator(rules).eventsNameTheirType()),
			{Class: "Tile", Namespace: "UnityEngine.Tilemaps", Assembly: "UnityEngine"}:     engine.TileFields(),
		} {
			actual := rules.Resolve(name)
			if standIn := enginetype.Struct(name.Class, "Base", fields...); actual != nil && actual.Hash() != standIn.Hash() {
				t.Errorf("%s in %s: %v", name, engine.Version, typetree.Compare(standIn, actual))
			}
		}
	}
}

func realManagedFolders(t *testing.T) []string {
	folders, _ := filepath.Glob(filepath.Join(os.Getenv("ASSETLENS_CORPUS"), "players/*/*/*/*/Managed"))
	if len(folders) == 0 {
		t.Skip("ASSETLENS_CORPUS names no players")
	}
	return folders
}
