package typesource

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/testkit/tpktest"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

type files = map[string][]byte

const lightClass = 108

func light(field string) *typetree.Node {
	return enginetype.Struct("Light", "Base", playertest.Float(field))
}

// lights returns a database whose one field is named after the version that it came with.
func lights(versions ...string) []byte {
	class := tpktest.Class{ID: lightClass}
	for _, v := range versions {
		class.Revisions = append(class.Revisions, tpktest.Revision{Since: v, Release: light(v)})
	}
	return tpktest.File(class)
}

func at(version string) []unityver.Version { return []unityver.Version{unityver.Parse(version)} }

// inFolder runs the test in a folder of these files, with no sources set up.
func inFolder(t *testing.T, content files) {
	playertest.WithoutUserSources(t)
	t.Chdir(playertest.Write(t, t.TempDir(), content))
}

func load(t *testing.T, paths ...string) *Set {
	t.Helper()
	s, err := Load(paths, "", "")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOrderOfDatabases(t *testing.T) {
	inFolder(t, files{"old": lights("2018.1", "2019.1"), "named": lights("2020.1", "2022.1", "2023.1"), "listed": lights("2023.2")})
	playertest.Write(t, ConfigFolder(), files{"a.tpk": lights("2023.3")})
	t.Setenv(Variable, string(os.PathListSeparator)+"listed")
	var got []string
	for found := range load(t, "old", "named").Layouts(lightClass, at("2022.3"), false) {
		got = append(got, found.Tree.Children[0].Name)
	}
	if want := []string{"2022.1", "2023.1", "2020.1", "2023.2", "2023.3", "2019.1", "2018.1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHashOutranksVersion(t *testing.T) {
	inFolder(t, files{"db": lights("2019.1", "2022.1")})
	s := load(t, "db")
	if found := s.ByHash(lightClass, light("2019.1").Hash(), at("2022.3")); !found.Confirmed || found.Source != "db (Unity 2019.1.0f1)" {
		t.Errorf("found %+v", found)
	}
	if found := s.ByHash(lightClass, light("other").Hash(), at("2022.3")); found.Tree != nil {
		t.Errorf("another hash finds %+v", found)
	}
}

func TestGuessThatDoesNotFit(t *testing.T) {
	inFolder(t, files{"db": lights("2019.1", "2022.1")})
	s, stored := load(t, "db"), light("other").Hash()
	never := func(*typetree.Node) bool { return false }
	if found, err := s.Guess(lightClass, stored, at("6000.0"), never); err != nil || found.Confirmed ||
		!errors.Is(found.Lacking, ErrNotInDatabase) || !strings.Contains(found.Lacking.Error(), "ends at Unity 2022.1") {
		t.Errorf("with a hash, the database is at fault: got %+v, %v", found, err)
	}
	if found, err := s.Guess(lightClass, typetree.Hash{}, at("2022.3"), never); err != nil || found.Tree == nil || found.Lacking != nil {
		t.Errorf("without one, the object may be: got %+v, %v", found, err)
	}
}

func TestBrokenSetUpIsNamed(t *testing.T) {
	for want, content := range map[string][]byte{"a.tpk: at offset 20": lights("2022.1")[:30], "holds no type trees": []byte("<!DOCTYPE html>")} {
		inFolder(t, nil)
		playertest.Write(t, ConfigFolder(), files{"a.tpk": content})
		_, err := load(t).Guess(lightClass, typetree.Hash{}, at("2022.3"), nil)
		if _, ours := errors.AsType[SourceError](err); !ours || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhatIsLent(t *testing.T) {
	turret, build := playertest.Turret(false), playertest.Windows()
	build.TypeTrees, build.Classes = true, map[int32]*typetree.Node{lightClass: light("a")}
	editor := build
	editor.Editor = true
	inFolder(t, files{"player": build.Bundle("CAB-1", turret), "editor": editor.Bundle("CAB-1", turret)})
	hash := build.Engine().Script(turret.Fields...).Hash()
	if found := load(t, "player").Borrow(classid.MonoBehaviour, hash); found.Source != "player/CAB-1" || !found.Confirmed {
		t.Errorf("found %+v", found)
	}
	if found := load(t, "editor").Borrow(classid.MonoBehaviour, hash); found.Tree != nil {
		t.Error("the editor's form of a script is borrowed for a player")
	}
	if found := load(t, "player").Borrow(lightClass+1, light("a").Hash()); found.Tree != nil {
		t.Error("a tree is borrowed for another class")
	}
}

func TestVersions(t *testing.T) {
	forced, _ := Load(nil, "", "5.6.1f1")
	for want, got := range map[string][]unityver.Version{
		"2022.3.10f1": new(Set).Versions("2022.3.10f1", 22),
		"2019.4.40f1": new(Set).Versions("0.0.0", 21),
		"5.6.1f1":     forced.Versions("2022.3.10f1", 22),
	} {
		if got[0].String() != want {
			t.Errorf("got %v, want %s first", got, want)
		}
	}
}

func placeOf(code Code) string {
	if errors.Is(code.Err, ErrIL2CPP) {
		return ErrIL2CPP.Error()
	}
	if code.Err != nil {
		return code.Err.Error()
	}
	return filepath.ToSlash(code.Library.Place)
}

func TestFindingCode(t *testing.T) {
	inFolder(t, files{
		"win/UnityPlayer.dll": nil, "win/G_Data/Managed/A.dll": nil, "mac.app/Contents/Resources/Data/Managed/A.dll": nil,
		"project/Library/ScriptAssemblies/A.dll": nil,
		"native/G_Data/il2cpp_data/x":            nil,
		"kept/G_Data/il2cpp_data/x":              nil, "kept/G" + il2cppBackup + "/Managed/A.dll": nil,
		"native.apk": playertest.Zip(files{"assets/bin/Data/Managed/Metadata/" + il2cppMetadata: nil, "lib/plugin.dll": nil}),
	})
	s := new(Set)
	for folder, want := range map[string]string{
		"win/G_Data":                    "win/G_Data/Managed",
		"win/G_Data/StreamingAssets/aa": "win/G_Data/Managed",
		"win/G_Data/Mods":               ErrNoCode.Error(),
		"native/G_Data":                 ErrIL2CPP.Error(),
		"kept/G_Data":                   "kept/G" + il2cppBackup + "/Managed",
	} {
		if got := placeOf(s.CodeNear(folder)); got != want {
			t.Errorf("near %s: got %s, want %s", folder, got, want)
		}
	}
	if got := placeOf(s.CodeInside("native.apk")); got != ErrIL2CPP.Error() {
		t.Errorf("in an IL2CPP app: %s", got)
	}
	for named, want := range map[string]string{
		"win": "win/G_Data/Managed", "win/G_Data": "win/G_Data/Managed", "win/G_Data/Managed/A.dll": "win/G_Data/Managed",
		"mac.app": "mac.app/Contents/Resources/Data/Managed", "project": "project/Library/ScriptAssemblies",
	} {
		library, err := openManaged(named)
		if got := placeOf(Code{Library: library, Err: err}); got != want {
			t.Errorf("--managed %s: got %s, want %s", named, got, want)
		}
	}
}

func TestSpareCode(t *testing.T) {
	const zoo = "../../../fixtures/players/zoo"
	named, _ := openManaged(zoo)
	code := Code{Library: named, Spare: new(Set).CodeNear("../../../fixtures/players/Game_Data").Library}
	for _, name := range []typetree.ManagedType{{Class: "Waiting", Namespace: "Zoo", Assembly: "Zoo"}, {Class: "Turret", Assembly: "Assembly-CSharp"}} {
		l, _, err := new(Set).Script(code.For(name.Assembly), name, typetree.Hash{}, at("2022.3"), nil)
		if err != nil || l.Unresolved != nil {
			t.Errorf("%s: got %+v, %v", name, l, err)
		}
	}
}

func TestRemedies(t *testing.T) {
	script := serialized.Type{Class: classid.MonoBehaviour}
	for _, c := range []struct {
		of   *serialized.Type
		why  error
		want string
	}{
		{&serialized.Type{Class: lightClass}, ErrNoDatabase, InstallCommand},
		{&serialized.Type{Class: lightClass}, ErrNotInDatabase, "a newer class database"},
		{&serialized.Type{TreeHash: typetree.Hash{1}}, ErrNoDatabase, ".typetreedata"},
		{&script, ErrNoCode, "the player's Managed folder"},
		{&script, ErrIL2CPP, il2cppBackup},
		{&script, SourceError("A.dll is cut short"), "all the assemblies"},
	} {
		if got := Remedy(c.of, fmt.Errorf("no type tree: %w", c.why)); !strings.Contains(got, c.want) {
			t.Errorf("%v: got %q, want %q in it", c.why, got, c.want)
		}
	}
}
